"""Typesetting the part of TeX that school mathematics needs: what each command draws."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from tasban.text.messages import InputError, _, quoted
from tasban.text.numbers import Ratio, localised, normalise
from tasban.ui.formulas import atoms, tex
from tasban.ui.formulas.atoms import Atom, Kind
from tasban.ui.markup import Child, el

if TYPE_CHECKING:
    from latex2mathml.walker import Node

_KINDS: dict[Kind, str] = {
    "sign": "+−×÷·±∓∩∪∖∧∨∗∘",
    "relation": "=≠<>≤≥⩽⩾≈≃≅∼≡∝≪≫∈∉⊂⊆⊃⊇⊄⊈|:→←↔⇒⇐⇔⟹⟺⟶⊥⟂",
    "open": "([{⟨⌊⌈",
    "close": ")]}⟩⌋⌉",
    "comma": ",;،",
    "name": "∑∏",
}
# These are missing from latex2mathml's symbol table, or have a sign there that few fonts have.
_SYMBOLS = {"-": "−", "*": "×", r"\cdot": "·", r"\mid": "|", r"\vert": "|", r"\setminus": "∖"}
_SYMBOLS |= {rf"\{sign}": sign for sign in "{}%$&#_"} | {r"\colon": ":", r"\varnothing": "∅"}
_SYMBOLS |= {r"\prime": "′", r"\dprime": "″", r"\trprime": "‴", r"\ldots": "…"}
_SPACES = {r"\,": 0.17, r"\:": 0.22, r"\>": 0.22, r"\;": 0.28, "\\ ": 0.3, "~": 0.3, r"\!": -0.17}
_SPACES |= {r"\quad": 1, r"\qquad": 2}
_NAMES = re.compile(r"\\(Pr|max|min|log|ln|exp|lim|sin|cos|tan|gcd)")
_IGNORED = ("", r"\displaystyle", r"\textstyle")
_FRACTIONS = (r"\frac", r"\dfrac", r"\tfrac", r"\cfrac", r"\binom", r"\dbinom", r"\tbinom")
_ACCENTS = {r"\bar": "bar", r"\overline": "bar", r"\hat": "hat", r"\widehat": "hat"}
_FONTS = {r"\mathrm": "span.tb-upright", r"\mathbf": "b.tb-upright", r"\boxed": "span.tb-boxed"}

_PERSIAN_WORD = r"[\u0621-\u065f\u066e-\u06d3\u200c]+"
_SET_ASIDE = (
    r"\\(?:text(?P<look>bf|it|rm)?|mbox)\s*\{(?P<words>(?:\\.|[^{}\\]|\{[^{}]*\})*)\}"
    r"|\\(?:operatorname|mathrm)\s*\{(?P<name>\w+)\}"
    rf"|(?P<persian>{_PERSIAN_WORD}(?: +{_PERSIAN_WORD})*)"
    r"|(?P<grouped>\d+(?:(?:\{,\}|٬)\d{3})+(?:[.٫]\d+)?)"
    r"|\\.|(?P<braced>\{[^{}\\]+\})|(?P<percent>[%٪])|(?P<point>٫)"
)
"""The parts that are set aside before parsing, because the parser would misread them."""
_FIRST_SLOT = 0xF0000
"""The first of the private-use characters that stand in for the parts that are set aside."""


class _Typesetter:
    """The typesetting of one formula. The arguments are as for `typeset`."""

    def __init__(self, lang: str, number: Callable[[str], Child], drawn: Mapping[str, Child]):
        self.lang, self.number, self.drawn = lang, number, drawn
        self.slots: dict[str, Atom] = {}

    def read(self, source: str, stop: str) -> Atom:
        """Return the formula as one atom. What the parser would misread is first set aside."""
        for mark, drawing in self.drawn.items():
            source = source.replace(mark, self._slot(self._value(drawing)))
        source = re.sub(_SET_ASIDE, self._set_aside, source, flags=re.DOTALL)
        return atoms.line(self._all(tex.parse(source)), stop)

    def _slot(self, atom: Atom) -> str:
        """Keep a finished atom, and return the character that stands for it in the source."""
        slot = chr(_FIRST_SLOT + len(self.slots))
        self.slots[slot] = atom
        return slot

    def _set_aside(self, match: re.Match[str]) -> str:
        """Return what the parser is given in place of a part that it would misread."""
        if (words := match["persian"] or match["words"]) is not None:
            return self._slot(self._words(words, match["look"]))
        if match["name"]:
            return self._slot(Atom(match["name"], match["name"], "name"))
        if match["grouped"]:
            return self._slot(self._digits(re.sub(r"\{,\}|٬", ",", match[0])))
        if not match["braced"]:
            if match["percent"]:
                return r"\%"
            return "." if match["point"] else match[0]
        if (value := self.number(match[0])) is not None:
            return f"{{{self._slot(self._value(value))}}}"
        return f"{{{re.sub(_SET_ASIDE, self._set_aside, match[0][1:-1])}}}"

    def _value(self, value: Child) -> Atom:
        """Return the atom of a number or a drawing that the lesson puts into the formula."""
        if isinstance(value, Ratio) and value.bottom != 1:
            top, bottom = (Atom(part, part) for part in value.parts(self.lang))
            return atoms.fraction(top, bottom, self.lang)
        text = el("span", value).text(self.lang)
        return Atom(value, text, is_whole=not re.search("[−, ]", text))

    def _digits(self, written: str) -> Atom:
        """Return the atom of a written number, in the language's digits and separators."""
        shown = localised(normalise(written), self.lang)
        shown = shown.replace(".", "٫").replace(",", "٬") if self.lang == "fa" else shown
        return Atom(shown, shown)

    def _words(self, words: str, look: str | None) -> Atom:
        """Draw ordinary words within a formula, such as those of \\text."""

        def piece(written: str) -> Child:
            if written in self.slots:
                return self.slots[written].html
            if re.fullmatch(r"\\[a-zA-Z]+", written):
                return tex.symbol(written)
            if re.fullmatch(r"\d+(\.\d+)?", written):
                return self._digits(written).html
            value = self.number(written) if written.startswith("{") else None
            return localised(written.removeprefix("\\"), self.lang) if value is None else value

        pattern = rf"(\\[a-zA-Z]+|\\.|\{{[^{{}}]*\}}|\d+(?:\.\d+)?|[{chr(_FIRST_SLOT)}-\U000fffff])"
        tag = {"bf": "b", "it": "em"}.get(look or "", "span")
        inner = el(tag, map(piece, re.split(pattern, " ".join(words.split()))))
        text = inner.text(self.lang)
        # Spaces at its ends face the formula, whichever way the words run.
        is_persian = bool(re.search(_PERSIAN_WORD, text))
        before, after = ("\u00a0" if end.isspace() else "" for end in (words[:1], words[-1:]))
        shown = el("span.tb-words", inner, dir="rtl" if is_persian else "ltr")
        plain_text = f"\u2067{text}\u2069" if is_persian else text
        return Atom([before, shown, after], before + plain_text + after, is_whole=" " not in text)

    def _all(self, nodes: "Iterable[Node]") -> list[Atom]:
        """Return the atoms of several nodes, in one flat list."""
        return [atom for node in nodes for atom in self._atoms(node)]

    def _parts(self, node: "Node", count: int) -> list[Atom]:
        """Return a command's arguments, or raise an InputError unless it has `count` of them."""
        children = node.children or ()
        if len(children) != count or any(child.token in ("}", r"\right") for child in children):
            raise tex.incomplete(node.token[-1] if node.token == "_^" else node.token)
        return [atoms.row(self._atoms(child)) for child in children]

    def _atoms(self, node: "Node") -> list[Atom]:
        """Return the atoms that one node of the syntax tree stands for."""
        token, children = node.token, node.children or ()
        if token in ("^", "_", "_^"):
            return self._scripted(node)
        if token in (r"\left", r"\right"):
            fence = Atom("", "") if node.delimiter == "." else self._symbol(node.delimiter or "")
            return [replace(fence, kind="open" if children else "close"), *self._all(children)]
        if re.fullmatch(r"\\middle|\\[bB]igg?[lrm]?", token):
            return [self._symbol(node.text or "")]
        if token in _IGNORED:
            return []
        # The parser takes a product such as 2pt for a length, and keeps it as one token.
        if match := re.fullmatch(r"(-?)([\d.]+)\s*([a-z]*)", token):
            sign, letters = (map(self._symbol, part) for part in (match[1], match[3]))
            return [*sign, self._digits(match[2]) if match[2] != "." else Atom(".", "."), *letters]
        if node.children is None and node.text is None and node.attributes is None:
            return [self._symbol(token)]
        return [self._compound(node)]

    def _compound(self, node: "Node") -> Atom:
        """Draw a group in braces, or a command that takes arguments."""
        token = node.token
        if token == "{}":
            return atoms.row(self._all(node.children or ()))
        if token in _FRACTIONS:
            top, bottom = self._parts(node, 2)
            if token.endswith("binom") or node.delimiter == "()":
                return atoms.binomial(top, bottom)
            return atoms.fraction(top, bottom, self.lang)
        if token in (r"\sqrt", r"\root"):
            return atoms.root(*self._parts(node, 1 if token == r"\sqrt" else 2))
        if token in _ACCENTS:
            return atoms.accented(self._parts(node, 1)[0], _ACCENTS[token])
        if token in _FONTS:
            [inner] = self._parts(node, 1)
            return replace(inner, html=el(_FONTS[token], inner.html))
        raise tex.unknown(token)

    def _scripted(self, node: "Node") -> list[Atom]:
        """Draw a base with its subscript, its superscript or both."""
        first, *rest = node.children or ()
        parts = self._parts(node._replace(children=tuple(rest)), len(node.token))
        scripts = dict(zip(node.token, parts, strict=True))
        *before, base = self._atoms(first) or [Atom("", "")]
        if base.kind == "fraction":
            *before, base = atoms.in_brackets(base)
        if (above := scripts.get("^")) and above.text in ("′", "″", "‴"):
            # A prime is raised already.
            base = replace(base, html=[base.html, above.html], text=base.text + above.text)
            above = None
        if not base.is_whole:
            base = replace(base, text=base.bracketed, is_whole=True)
        return [*before, replace(base, below=scripts.get("_"), above=above)]

    def _symbol(self, token: str) -> Atom:
        """Return the atom of a token without arguments: a letter, a sign, a name or a space."""
        if token in self.slots:
            return self.slots[token]
        if token in _SPACES:
            gap = el("span", style=f"margin-left:{_SPACES[token]}em")
            return Atom(gap, " " if _SPACES[token] > 0 else "", "space")
        if named := _NAMES.fullmatch(token):
            return Atom(named[1], named[1], "name")
        if token in ("\\", "&"):
            raise tex.unknown(token)
        sign = _SYMBOLS.get(token) or (token if len(token) == 1 else tex.symbol(token))
        if re.fullmatch("[a-zA-Zα-ωϑϕϵ]", sign):
            return Atom(el("var", sign), sign)
        if sign in "∑∏":
            return Atom(el("span.tb-operator", sign), sign, "name", 0.7, limits=True)
        kind: Kind = next((kind for kind, signs in _KINDS.items() if sign in signs), "plain")
        if token in ("|", r"\vert"):  # As in |A|, where \mid would stand apart.
            return Atom(el("span.tb-upright-bar", sign), sign)
        if sign in "≠∉⊄⊈":  # Many a sans font puts the stroke beside the sign.
            return Atom(el("span.tb-struck", sign), sign, kind)
        sign = localised(sign, self.lang)
        return Atom(sign, sign, kind)


def typeset(
    source: str, lang: str, number: Callable[[str], Child], drawn: Mapping[str, Child], stop: str
) -> Atom:
    """Typeset a formula.

    Args:
        source: The formula in TeX.
        lang: The language of its digits and words.
        number: A function from a text in braces to the value that it names, or to None.
        drawn: Finished drawings, each under the mark that stands for it in `source`.
        stop: The punctuation that follows the formula, and must stay on its line.

    Raises:
        InputError: If the formula cannot be read. The message quotes it.
    """
    source = tex.mended(source)
    try:
        return _Typesetter(lang, number, drawn).read(source, stop)
    except InputError as error:
        written = quoted(" ".join(source.split()), 80)
        raise InputError(
            _("In the formula {formula}: {trouble}", formula=written, trouble=error.words)
        ) from None
