"""The working behind a value: a tree of the throws to come, which opens a level at a time."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain

from tasban.engine.advice import Option, is_chance
from tasban.engine.position import ROLL_AGAIN, Ending, Event, Names, Position
from tasban.engine.solver import Branch, Solver
from tasban.text import Number, Percent, Ratio, Words, _
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Screen
from tasban.ui.tables import html_table, table_row
from tasban.ui.wording.values import value_words

_MOST_LIMBS = 8
_TRUNK = 1.9
"""How thick certainty is, in em."""


@dataclass(frozen=True)
class _Limb:
    """A branch of the drawn tree: the throws that bring one result, and their mean value."""

    event: Event
    words: Words
    ways: int
    value: float
    later: "Position | tuple[_Limb, ...] | None" = None
    """The next throw, or the limbs that this one gathers."""


def _limb(solver: Solver[Position], position: Position, branch: Branch, seat: int) -> _Limb:
    """Return the limb for one branch of a throw, valued for a seat with best play after it."""
    step = position.land(branch.example)
    reached, value = solver.play_on(step, seat), solver.value_after(step, seat)
    if not isinstance(reached, Ending):
        return _Limb(branch.event, branch.words, branch.ways, value, reached)
    return _Limb(reached.event, reached.event, branch.ways, value)


def _merged(limbs: Iterable[_Limb]) -> list[_Limb]:
    """Merge the limbs that end the turn alike, and return them all with the worst first."""
    merged: dict[object, _Limb] = {}
    for number, limb in enumerate(limbs):
        key = number if limb.later else (limb.event, round(limb.value, 12))
        merged[key] = replace(limb, ways=limb.ways + merged[key].ways) if key in merged else limb
    return sorted(merged.values(), key=lambda limb: limb.value)


def _gathered(event: Event, limbs: Sequence[_Limb]) -> _Limb:
    """Return one limb that opens into these."""
    ways = sum(limb.ways for limb in limbs)
    value = sum(limb.ways * limb.value for limb in limbs) / ways
    return limbs[0] if len(limbs) == 1 else _Limb(event, event, ways, value, tuple(limbs))


def limbs_of(solver: Solver[Position], position: Position, seat: int) -> list[_Limb]:
    """Return a throw's limbs. If there are many, those of one event are gathered under one."""
    kinds: dict[Event, list[_Limb]] = {}
    for branch in solver.branches(position):
        kinds.setdefault(branch.event, []).append(_limb(solver, position, branch, seat))
    if len(limbs := _merged(chain.from_iterable(kinds.values()))) <= _MOST_LIMBS:
        return limbs
    return _merged(_gathered(event, _merged(alike)) for event, alike in kinds.items())


@dataclass(frozen=True)
class _Tree:
    """The drawing of a tree. `opened` holds the paths of its open limbs, such as "2.0"."""

    screen: Screen
    solver: Solver[Position]
    root: Position
    seat: int
    opened: Set[str]
    toggle: Callable[[str], object]

    def _number(self, value: float) -> Words:
        """Word a value without a unit, for use within a sum."""
        exact = self.solver.exact
        if is_chance(self.root):
            return Percent(value, 1 if exact else 0, marked=False)
        return Number(value)

    def _sum(self, limbs: Sequence[_Limb]) -> Element:
        """Draw a level's value as the sum of each limb's chance times its value."""
        total = sum(limb.ways for limb in limbs)
        value = sum(limb.ways * limb.value for limb in limbs) / total
        terms = []
        for index, limb in enumerate(limbs):
            number = self._number(limb.value)
            factor: Child = ["(", number, ")"] if limb.value < 0 else number
            terms.append(el("span", index > 0 and "+ ", Ratio(limb.ways, total), " × ", factor))
        scale, places = (100, 1) if is_chance(self.root) else (1, 2)
        shown_values = [value, *(limb.value for limb in limbs)]
        is_rounded = any(Number(scale * shown, places).rounded for shown in shown_values)
        return el(
            "p.tb-formula.tb-sum", terms, el("b", "≈ " if is_rounded else "= ", self._number(value))
        )

    def _row(self, limb: _Limb, path: str, total: int, after: int) -> Element:
        """Draw a limb. `after` counts the ways of the limbs below, whose trunk passes by it."""
        is_open = bool(limb.later) and path in self.opened
        value = value_words(limb.value, self.root, exact=self.solver.exact)
        content = [
            Ratio(limb.ways, total),
            el(
                "span",
                el("b", limb.words),
                isinstance(limb.later, Position)
                and el("small", _("then: {move}", move=ROLL_AGAIN)),
            ),
            el("span", value),
        ]
        if limb.later:
            toggle = partial(self.toggle, path)
            line = self.screen.button(content, f"limb:{path}", toggle, aria_expanded=is_open)
        else:
            line = el("div", content)
        later = self.level(self._children(limb), f"{path}.") if is_open else None
        sizes = f"--own:{_TRUNK * limb.ways / total:.3f}em;--rest:{_TRUNK * after / total:.3f}em"
        return el("li", line, later, style=f"{sizes};--tone:{PALETTE[limb.event.tone]}")

    def _children(self, limb: _Limb) -> Sequence[_Limb]:
        """Return the limbs that one opens into: the next throw's, or those that it gathers."""
        if isinstance(limb.later, Position):
            return limbs_of(self.solver, limb.later, self.seat)
        return limb.later or ()

    def level(self, limbs: Sequence[_Limb], prefix: str = "") -> Element:
        """Draw one throw's limbs, and the sum that gives its value. Their paths begin with
        `prefix`.
        """
        total = sum(limb.ways for limb in limbs)
        rows = (
            self._row(limb, f"{prefix}{n}", total, sum(other.ways for other in limbs[n + 1 :]))
            for n, limb in enumerate(limbs)
        )
        return el("div.tb-level", el("ul.tb-tree", rows), self._sum(limbs))


def _fractions(option: Option) -> Element:
    """Draw a table of how the turn can end after an option, with each chance as a fraction."""
    rows = (
        table_row(result, [Ratio.of(Fraction(result.chance)), Percent(result.chance)])
        for result in option.results
    )
    return el("div.tb-scroll", html_table("tb-list", rows), tabindex=0)


def working(
    screen: Screen, option: Option, names: Names, opened: Set[str], toggle: Callable[[str], object]
) -> Child:
    """Draw the tree of an option that throws dice, now or after one more choice."""
    throwing, seat = option.next_roll, option.before.chooser
    if throwing is None:
        return None
    position, move = throwing.after.position, throwing.move.words_with(names)
    if throwing is option:
        follows = _("This follows “{move}”, and best play after it.", move=move)
    else:
        follows = _(
            "This follows “{first}”, then “{move}”, and best play after that.",
            first=option.move.words_with(names),
            move=move,
        )
    how = _("A branch is as thick as its chance. Multiply each chance by its worth, and add.")
    limbs = limbs_of(throwing.solver, position, seat)
    tree = _Tree(screen, throwing.solver, position, seat, opened, toggle).level(limbs)
    fractions = throwing.results[0].is_counted and screen.fold(
        "fractions", _("The turn's endings as exact fractions"), partial(_fractions, throwing)
    )
    return [el("p", el("b", follows), " ", how), tree, fractions]
