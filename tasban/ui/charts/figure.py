"""What every chart has: a title, a summary, and a figure in either language."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

from tasban.text import DIRECTION, Words
from tasban.ui.markup import Element

Json = dict[str, Any]

NARROWEST = 330
"""The least width in pixels. With less room, charts.js scales the whole chart down."""
STILL_WIDTHS = (340, 470)
"""The widths in pixels at which a chart is drawn ahead: for a phone, and for a wide screen."""
_CLEAR = "rgba(0,0,0,0)"


@dataclass(frozen=True)
class CaptionedChart:
    title: Words
    summary: Words
    """What it shows, for a screen reader."""
    figure: Callable[[str], Json]
    """The plotly figure in a language."""
    still: Callable[[str, int], Element] | None = None
    """The same picture as SVG, in a language and a width, until plotly.js has come."""


def isolated(text: str, lang: str, *, bold: bool = False) -> str:
    """Return text escaped for plotly, and marked to keep its direction in any chart."""
    safe = escape(text, quote=False)
    # Without the second mark, WebKit puts a leading number at the wrong end.
    safe = f"\u2067\u200f{safe}\u2069" if DIRECTION[lang] == "rtl" else safe
    return f"<b>{safe}</b>" if bold else safe


def label(words: Words, lang: str) -> str:
    """Return words in a language, ready for plotly."""
    return isolated(words.text(lang), lang)


def layout(height: int, **settings: object) -> Json:
    """Return a plotly layout with a clear background and no legend, plus any `settings`."""
    return {
        "height": height,
        "font": {"size": 14},
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "showlegend": False,
        **settings,
    }
