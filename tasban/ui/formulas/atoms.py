"""The parts of a formula, each as HTML and as a line of plain text.

formulas.css styles the HTML. MathML is not used, because it would need Chrome 109.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tasban.ui.markup import Child, Raw, el

Kind = Literal["plain", "fraction", "name", "sign", "relation", "open", "close", "comma", "space"]
_HALF_LINE, _SMALLER = 0.6, 0.9
"""Half a line's height in ems, and the scale of a fraction's parts. Both match formulas.css."""
_VALUES = ("plain", "fraction", "open", "name")
_ROOT = Raw(
    '<svg viewBox="0 0 10 20" preserveAspectRatio="none"><path d="M0 13l2-2l3 9L10 0"/></svg>'
)


@dataclass(frozen=True)
class Atom:
    """A symbol, or a group that is laid out as one. Its kind decides the space around it."""

    html: Child
    text: str
    kind: Kind = "plain"
    reach: float = _HALF_LINE
    """How far it goes above or below the level of a fraction's bar, in ems."""
    is_whole: bool = True
    """Whether its text needs no brackets within a fraction or a power."""
    below: "Atom | None" = None
    above: "Atom | None" = None
    limits: bool = False
    """Whether its subscript and superscript stand under and over it, as a sum's limits do."""

    @property
    def bracketed(self) -> str:
        """The text, in brackets unless it reads as one thing without them."""
        return self.text if self.is_whole else f"({self.text})"


def _stretched(atom: Atom, reach: float) -> Atom:
    """Return a bracket made tall enough for contents that `reach` so far above the middle."""
    if reach < 1.3 * _HALF_LINE:
        return atom
    style = f"transform:scaleY({reach / _HALF_LINE * 1.1:.2f})"
    return replace(atom, html=el("span.tb-fence", atom.html, style=style), reach=reach)


def _paired(atoms: Sequence[Atom]) -> list[Atom]:
    """Stretch each pair of brackets to the height of what it holds, with or without \\left."""
    paired, opened = list[Atom](), list[int]()
    for atom in atoms:
        if atom.kind == "open":
            opened.append(len(paired))
        elif atom.kind == "close" and opened:
            start = opened.pop()
            reach = max(inner.reach for inner in paired[start:])
            paired[start], atom = _stretched(paired[start], reach), _stretched(atom, reach)
        paired.append(atom)
    return paired


def _with_scripts(atom: Atom) -> Atom:
    """Draw an atom's subscript and superscript into its HTML and its text."""
    below, above = atom.below, atom.above
    if not (below or above):
        return atom
    text = atom.text + (f"_{below.bracketed}" if below else "")
    text += f"^{above.bracketed}" if above else ""
    lower, upper = (script.html if script else None for script in (below, above))
    extra = 0.75 * max(script.reach for script in (below, above) if script)
    html: Child
    if atom.limits:
        html = el("span.tb-limits", el("span", upper), el("span", atom.html), el("span", lower))
        return replace(atom, html=html, text=text, reach=atom.reach + 2 * extra)
    if below and above:
        html = el("span.tb-scripts", el("span", upper), el("span", lower))
    elif above:
        html = el("sup", upper, style=f"vertical-align:{(atom.reach - 0.2) / 0.75:.2f}em")
    else:
        html = el("sub", lower)
    return replace(atom, html=[atom.html, html], text=text, reach=atom.reach + extra - 0.4)


def _spaced(atom: Atom, before: Atom | None, after: Atom | None) -> Atom:
    """Give an atom the spaces or brackets that it needs between its neighbours."""
    follows_value = before is not None and before.kind in ("plain", "fraction", "close")
    precedes_value = after is not None and after.kind in _VALUES
    if atom.kind == "sign" and not (follows_value and after):  # As the minus in −3.
        return replace(atom, kind="plain", is_whole=False)
    if atom.kind in ("sign", "relation"):
        return replace(atom, html=el(f"span.tb-{atom.kind}", atom.html), text=f" {atom.text} ")
    is_name_without_brackets = atom.kind == "name" and after and after.kind != "open"  # As log x.
    if atom.kind == "comma" or is_name_without_brackets:
        return replace(atom, html=el("span.tb-pause", atom.html), text=f"{atom.text} ")
    if (atom.below or atom.above) and precedes_value:
        return replace(atom, text=f"{atom.text} ")
    is_a_divisor = before is not None and before.text in ("÷", "/")
    if atom.kind == "fraction" and (follows_value or precedes_value or is_a_divisor):
        return replace(atom, text=atom.bracketed, is_whole=True)
    return atom


def _laid_out(atoms: Sequence[Atom]) -> list[Atom]:
    """Stretch the brackets, attach the scripts and space the atoms of one row."""
    atoms = [*map(_with_scripts, _paired(atoms))]
    spaced, before = [], None
    for index, atom in enumerate(atoms):
        after = next((later for later in atoms[index + 1 :] if later.kind != "space"), None)
        spaced.append(_spaced(atom, before, after))
        before = before if atom.kind == "space" else atom
    return spaced


def _terms(atoms: Sequence[Atom]) -> Child:
    """Group atoms so that a line breaks between terms, or failing that between factors."""
    terms: list[list[list[Child]]] = [[[]]]
    for atom in atoms:
        if atom.kind == "sign" and atom.text.strip() in "×÷·":
            terms[-1].append([])
        elif atom.kind in ("sign", "relation"):
            terms.append([[]])
        terms[-1][-1].append(atom.html)
        if atom.kind in ("comma", "space"):
            terms.append([[]])
    drawn = ([el("span.tb-unbroken", factor) for factor in term if factor] for term in terms)
    return [el("span.tb-side", term) if len(term) > 1 else term for term in drawn]


def _text(atoms: Sequence[Atom]) -> str:
    """Return the plain text of a row of atoms, with single spaces."""
    return " ".join("".join(atom.text for atom in atoms).split())


def row(atoms: Sequence[Atom]) -> Atom:
    """Join several atoms into one."""
    atoms = _laid_out(atoms)
    reach = max((atom.reach for atom in atoms), default=_HALF_LINE)
    if len(atoms) == 1:
        kind: Kind = "fraction" if atoms[0].kind == "fraction" else "plain"
        return Atom(atoms[0].html, _text(atoms), kind, reach, atoms[0].is_whole)
    kinds = [atom.kind for atom in atoms]
    # A call such as P(A), a number and a factorial need no brackets within a fraction.
    is_call = kinds[1:2] == ["open"] and "close" in kinds and kinds.index("close") == len(kinds) - 1
    is_whole = (is_call and atoms[0].text.isalpha()) or _text(atoms).rstrip("!").isdecimal()
    return Atom(_terms(atoms), _text(atoms), "plain", reach, is_whole)


def line(atoms: Sequence[Atom], stop: str) -> Atom:
    """Join a whole formula and the punctuation `stop` after it. It breaks at an = if it can."""
    atoms, depth = [*_laid_out(atoms), Atom(stop, "")], 0
    sides: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom.kind == "open":
            depth += 1
        elif atom.kind == "close":
            depth -= 1
        if atom.kind == "relation" and depth <= 0:
            sides.append([])
        sides[-1].append(atom)
    return Atom([el("span.tb-side", _terms(side)) for side in sides if side], _text(atoms))


def _stack(top: Atom, bottom: Atom, look: str) -> tuple[Child, float]:
    """Return the HTML of one atom over another, and its reach."""
    rows = (el("span", el("span", part.html)) for part in (top, bottom))
    return el(f"span.tb-over{look}", rows), _SMALLER * 2 * max(top.reach, bottom.reach)


def fraction(top: Atom, bottom: Atom, lang: str) -> Atom:
    """Stack one atom over another, with a bar between them."""
    is_nested = max(top.reach, bottom.reach) > 1.5 * _HALF_LINE
    html, reach = _stack(top, bottom, ".tb-nested" if is_nested else "")
    over = "÷" if lang == "fa" else "/"  # A slash is also the Persian decimal mark.
    return Atom(html, top.bracketed + over + bottom.bracketed, "fraction", reach, is_whole=False)


def in_brackets(atom: Atom) -> list[Atom]:
    return [Atom("(", "(", "open"), atom, Atom(")", ")", "close")]


def binomial(top: Atom, bottom: Atom) -> Atom:
    """Draw a binomial coefficient, whose plain text is C(n, k)."""
    html, reach = _stack(top, bottom, ".tb-no-bar")
    shown = el("span.tb-unbroken", row(in_brackets(Atom(html, "", reach=reach))).html)
    return Atom(shown, f"C({top.text}, {bottom.text})", reach=reach)


def root(inner: Atom, degree: Atom | None = None) -> Atom:
    """Draw a square root, or a root of another degree."""
    html = [
        el("sup.tb-degree", degree.html) if degree else None,
        el("span.tb-root", _ROOT, inner.html),
    ]
    text = f"root({degree.text}, {inner.text})" if degree else f"√{inner.bracketed}"
    return Atom(html, text, reach=inner.reach + 0.1)


def accented(inner: Atom, accent: str) -> Atom:
    """Draw an atom under an accent, which is "bar" or "hat"."""
    return Atom(
        el(f"span.tb-with-{accent}", inner.html), f"{accent}({inner.text})", reach=inner.reach + 0.1
    )
