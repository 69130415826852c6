"""A lesson's own sentences, with computed numbers in them. docs/lessons.md gives the marks."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from string import Formatter

from tasban.text.language import Words, left_to_right
from tasban.text.markup import Child, el
from tasban.text.messages import InputError, _
from tasban.text.numbers import Number, Percent, Ratio, localised

_MARKED = re.compile(r"\[\[(.+?)\]\]|\*\*(.+?)\*\*", re.DOTALL)
_GAP = re.compile(
    r"(?P<brace>\{\{|\}\})"
    r"|\{(?P<name>[^\W\d]\w*(?:\.\w+|\[[^\]]+\])*)(?:![rsa])?(?::(?P<style>[^{}]*))?\}"
    r"|(?P<set>\{[^{}]*\})"
)
_FRACTION = re.compile(r"(\d+)/(\d+)")


def _gaps(template: str) -> Iterator[tuple[str, str, str]]:
    """Each piece of text, then a number's name and style, or no name and a set in braces."""
    at = 0
    for gap in _GAP.finditer(template):
        literal, at = template[at : gap.start()] + (gap["brace"] or "")[:1], gap.end()
        yield literal, gap["name"] or "", gap["style"] or gap["set"] or ""
    yield template[at:], "", ""


def number_words(value: object, style: str = "") -> Child:
    """A number as a percentage ("%"), a decimal (".2"), reduced ("r"), or as it was counted."""
    if not isinstance(value, int | float | Fraction):
        return value if isinstance(value, Words) else str(value)
    if style.startswith("%"):
        return Percent(value, int(style[1:] or 1), marked=False)
    if style.startswith(".") or isinstance(value, float):
        return Number(float(value), int(style[1:] or 2))
    if isinstance(value, int):
        return value
    if style == "r" or not hasattr(value, "ways"):
        return Ratio.of(value)
    return Ratio(value.ways, getattr(value, "total"))  # noqa: B009


@dataclass(frozen=True, eq=False)
class Prose(Words):
    template: str
    values: Mapping[str, object] = field(default_factory=dict)

    def _filled(self, template: str, lang: str, *, in_formula: bool = False) -> Child:
        parts: list[Child] = []
        for literal, name, style in _gaps(template):
            parts.append(_stacked(literal, lang) if in_formula else literal)
            if name:
                try:
                    value = Formatter().get_field(name, (), self.values)[0]
                except (LookupError, AttributeError, ValueError) as error:
                    raise InputError(
                        _("The lesson has no number called {name}.", name=name)
                    ) from error
                parts.append(number_words(value, style))
            elif style:
                parts.append(left_to_right(localised(style, lang), lang))
        return parts

    def _parts(self, lang: str, *, markup: bool) -> Child:
        pieces = _MARKED.split(self.template)
        parts: list[Child] = []
        for at, piece in enumerate(pieces):
            if piece and at % 3 == 1:
                shown = el("span.tb-formula", self._filled(piece, lang, in_formula=True), dir="ltr")
                parts.append(shown if markup else left_to_right(shown.text(lang), lang))
            elif piece:
                filled = self._filled(piece, lang)
                parts.append(el("b", filled) if at % 3 else filled)
        return parts

    def text(self, lang: str = "en") -> str:
        return el("span", self._parts(lang, markup=False)).text(lang)

    def html(self, lang: str = "en") -> str:
        return el("span", self._parts(lang, markup=True)).html(lang)


def _raised(literal: str, lang: str) -> Child:
    """Persian has no superscript digits of its own."""
    pieces = re.split("([⁰¹²³⁴-⁹]+)", literal) if lang == "fa" else [literal]
    shown = (
        localised(unicodedata.normalize("NFKC", p) if at % 2 else p, lang)
        for at, p in enumerate(pieces)
    )
    return [el("sup", piece) if at % 2 else piece for at, piece in enumerate(shown)]


def _stacked(literal: str, lang: str) -> Child:
    pieces = _FRACTION.split(literal)
    return [
        _raised(piece, lang) if at % 3 == 0 else Ratio(int(piece), int(pieces[at + 1]))
        for at, piece in enumerate(pieces)
        if at % 3 < 2
    ]


def formula(template: str, /, **values: object) -> Prose:
    """Arithmetic, which reads left to right in every language."""
    return Prose(f"[[{template}]]", values)
