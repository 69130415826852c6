"""A user's game on the table: the author's drawing, or else the state's parts as counters."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tasban.engine.custom.words import Draw, drawing_of
from tasban.text import LANGUAGES, Words, _, quoted
from tasban.ui.games.drawing import INK, PAPER, draw_die
from tasban.ui.markup import Child, Element, el

_COUNTER = (
    f"min-width:2.2em;padding:.1em .45em;border-radius:.4em;background:{PAPER};color:{INK};"
    f"border:1px solid {INK};font-size:1.5em;font-weight:700;overflow-wrap:anywhere"
)
_ROW = "display:flex;flex-wrap:wrap;justify-content:center;gap:.4em .8em;text-align:center"


def counters(parts: Sequence[tuple[Words, Words]]) -> Element:
    """Draw a row of counters, from the name and the value of each."""
    shown = (
        el("div", el("div", value, style=_COUNTER), el("div.tb-caption", name))
        for name, value in parts
    )
    return el("div", shown, style=_ROW)


def lettered_die(words: Words, role: str) -> Element:
    """Draw a die with words on it, in letters small enough for them to fit in every language."""
    longest = max(1, *(len(words.text(lang)) for lang in LANGUAGES))
    size = max(7, min(22, 50 // longest))
    look: dict[str, Any] = {
        "font_size": size,
        "font_weight": 700,
        "fill": INK,
        "text_anchor": "middle",
    }
    return draw_die(el("text", _Plain(words), x=20, y=20 + size * 0.36, **look), words, role)


@dataclass(frozen=True)
class _Plain(Words):
    """Words without their markup, since HTML's elements are not drawn within SVG."""

    words: Words

    def text(self, lang: str = "en") -> str:
        return self.words.text(lang)


@dataclass(frozen=True)
class Drawn(Words):
    """What an author's `draw` makes of a state: SVG, which is shown as a picture, or text."""

    draw: Draw
    state: object
    otherwise: Words
    """The state in words, for a screen reader and in case the drawing fails."""

    def text(self, lang: str = "en") -> str:
        return self.otherwise.text(lang)

    def html(self, lang: str = "en") -> str:
        try:
            drawing = drawing_of(self.draw, self.state, lang).strip()
        except Exception as error:
            failure = _(
                "The game's own drawing failed: {trouble}", trouble=quoted(repr(error), 120)
            )
            return el("div", self.otherwise, el("p.tb-caption", failure)).html(lang)
        shown: Child = el("div", drawing, dir="auto", style="white-space:pre-wrap;font-size:1.2em")
        if drawing.startswith(("<svg", "<?xml")):
            if "xmlns=" not in drawing:
                drawing = drawing.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
            source = f"data:image/svg+xml;base64,{b64encode(drawing.encode()).decode()}"
            shown = el(
                "img", src=source, alt=self.otherwise, style="max-width:100%;max-height:14em"
            )
        return el("div", shown, style="text-align:center").html(lang)
