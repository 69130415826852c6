"""What every chart has: a title, a summary, and a figure in either language."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

from tasban.text import DIRECTION, Words

Json = dict[str, Any]

_CLEAR = "rgba(0,0,0,0)"


@dataclass(frozen=True)
class Chart:
    title: Words
    summary: Words
    """What it shows, for a screen reader."""
    figure: Callable[[str], Json]
    """The plotly figure in a language."""


def label(words: Words, lang: str) -> str:
    """Words for plotly, which reads some HTML tags and lays every chart out left to right."""
    text = escape(words.text(lang), quote=False)
    # Without the second mark, WebKit puts a leading number at the wrong end.
    return f"\u2067\u200f{text}\u2069" if DIRECTION[lang] == "rtl" else text


def layout(height: int, **settings: object) -> Json:
    return {
        "height": height,
        "font": {"size": 14},
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "showlegend": False,
        **settings,
    }
