"""A crowd flowing down a tree, in ribbons as thick as the number of people on them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import prod

from tasban.engine.position import Tone
from tasban.lessons.pictures.picture import Controls, Picture, PictureParts, equals_sign_for
from tasban.text import InputError, Number, Percent, Words, _
from tasban.ui.charts.canvas import WIDTH, block, canvas, label
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, Element, el
from tasban.ui.prose import formula, number_words

Chance = Fraction | int
Branches = Mapping[str, "Chance | tuple[Chance, Branches]"]
_MOST_ENDS, _MOST_GOALS, _MOST_PEOPLE = 8, 4, 9999
_TOP, _GAP, _BAR, _FADED = 14, 27, 7, 0.16
_FORKS, _FLATS, _ENDS = (_BAR, 160), (38, 184), (160, 292)
"""For each stage: where its ribbons part, where they run level, and where they stop."""


@dataclass(eq=False)
class _Branch:
    name: str
    chances: tuple[Chance, ...]
    """The chance of each branch on the way here, ending with this one's."""
    then: list["_Branch"] = field(default_factory=list)

    @property
    def share(self) -> Fraction:
        """The share of the whole crowd that takes this branch."""
        return Fraction(prod(self.chances))


def _parse_branches(branches: Branches, before: tuple[Chance, ...] = ()) -> list[_Branch]:
    """Check and build the branches of a fork that is reached by the chances `before`."""
    if len(before) == len(_FORKS):
        raise InputError(_("A Flow has one or two stages."))
    misshapen = _(
        "A Flow's branches are a dict of names, each with a chance or (chance, branches)."
    )
    if not isinstance(branches, Mapping):
        raise InputError(misshapen)
    parsed = []
    for name, value in branches.items():
        if not isinstance(name, str) or (isinstance(value, tuple) and len(value) != 2):
            raise InputError(misshapen)
        chance, then = value if isinstance(value, tuple) else (value, None)
        if not isinstance(chance, int | Fraction) or chance < 0:
            raise InputError(_("A chance is exact and from 0 to 1, such as Fraction(1, 2)."))
        chances = (*before, chance)
        parsed.append(
            _Branch(name, chances, [] if then is None else _parse_branches(then, chances))
        )
    if sum(branch.chances[-1] for branch in parsed) != 1:
        raise InputError(_("The chances of the branches from one point must add up to 1."))
    return parsed


def _ribbon(
    xs: tuple[float, float, float], ys: tuple[float, float], thick: float, tone: Tone, lit: bool
) -> Element:
    """Draw a ribbon that bends from the first x to the second, and runs level to the third."""
    (fork, flat, end), (old, new) = xs, ys
    bend = (fork + flat) / 2
    outline = (
        f"M{fork} {old:.1f}C{bend} {old:.1f} {bend} {new:.1f} {flat} {new:.1f}H{end}v{thick:.1f}"
        f"H{flat}C{bend} {new + thick:.1f} {bend} {old + thick:.1f} {fork} {old + thick:.1f}z"
    )
    return el("path", d=outline, fill=PALETTE[tone], opacity=1 if lit else _FADED)


def _sum_of_products(paths: Sequence[_Branch], share: Fraction) -> Words:
    """Write the working for some paths, such as 1/6 + 5/6 × 1/6 = 11/36 ≈ 31%."""
    chances: dict[str, Chance] = {}
    products = []
    for n, path in enumerate(paths):
        factors = {f"p{n}_{stage}": chance for stage, chance in enumerate(path.chances)}
        chances |= factors
        products.append(" × ".join("{" + name + "}" for name in factors))
    percent = Percent(share, 0)
    template = " + ".join(products) + " = {share} " + equals_sign_for(percent) + "{percent}"
    return formula(template, share=share, percent=percent, **chances)


class Flow(Picture):
    """A crowd flowing down a tree of one or two stages. The paths to a goal are added up.

    Args:
        crowd: The number of people who set out, from 1 to 9,999.
        branches: Each branch's name with its exact chance, or with `(chance, branches)` if it
            forks again. The tree may have up to 8 ends.
        goal: The name of the 1 to 4 ends whose people are added up.

    Raises:
        InputError: If the tree has another shape, the chances at a fork are not exact or do not
            add up to 1, or a number is out of range.

    Examples:
        >>> from fractions import Fraction
        >>> six, other = Fraction(1, 6), Fraction(5, 6)
        >>> second_try = {"Six": six, "No six": other}
        >>> picture = Flow(36, {"Six": six, "Try again": (other, second_try)}, goal="Six")
    """

    def __init__(self, crowd: int, branches: Branches, *, goal: str) -> None:
        if not isinstance(crowd, int) or not 1 <= crowd <= _MOST_PEOPLE:
            raise InputError(_("A Flow's crowd is 1 to {most} people.", most=_MOST_PEOPLE))
        self._crowd, self._goal, self._first = crowd, goal, _parse_branches(branches)
        self._ends = [end for first in self._first for end in first.then or [first]]
        self._goals = [end for end in self._ends if end.name == goal]
        if len(self._ends) > _MOST_ENDS or not 1 <= len(self._goals) <= _MOST_GOALS:
            message = _(
                "A Flow has up to {ends} ends, and 1 to {goals} of them bear the goal's name.",
                ends=_MOST_ENDS,
                goals=_MOST_GOALS,
            )
            raise InputError(message)
        self._goal_chance = sum((end.share for end in self._goals), Fraction(0))
        # The height depends on the tree's shape alone, so that a slider under it stays put.
        self._thickness = 96 if len(self._ends) > 4 else 84
        self._height = _TOP + self._thickness + _GAP * len(self._ends) + 14

    def _people(self, share: Fraction) -> Number:
        """Return how many of the crowd a share is, to one decimal place."""
        return Number(float(share * self._crowd), 1, marked=True)

    def _width(self, branch: _Branch) -> float:
        """Return how thick a branch's ribbon is."""
        return float(branch.share) * self._thickness

    @cached_property
    def _levels(self) -> dict[_Branch, float]:
        """The y of each ribbon's top. A ribbon that forks runs midway between its ends."""
        levels, y = {}, float(_TOP)
        for end in self._ends:
            levels[end] = y + _GAP
            y += _GAP + self._width(end)
        for first in self._first:
            levels.setdefault(first, levels[(first.then or [first])[0]])
            levels[first] += _GAP * max(0, len(first.then) - 1) / 2
        return levels

    def _parts(
        self, controls: Controls, branches: Sequence[_Branch], y: float, chosen: _Branch | None
    ) -> Iterator[tuple[Child, Child]]:
        """Yield the shape and labels of each branch that forks at `y`, and of all beyond it."""
        levels = self._levels
        for branch in branches:
            stage, top, thick = len(branch.chances) - 1, levels[branch], self._width(branch)
            is_highlighted = chosen in (None, branch, *branch.then)
            is_goal = branch in self._goals
            flat, end = _FLATS[stage], _ENDS[-1 if is_goal else stage]
            tone: Tone = "gain3" if is_goal else "gain2" if branch.then else "none"
            name: Child = [is_goal and "✓ ", controls.to_words(branch.name)]
            chance = number_words(branch.chances[-1]) if controls.with_numbers else None
            people = self._people(branch.share) if controls.with_numbers else "……"
            faint = "" if is_highlighted else " tb-faint"
            yield (
                _ribbon((_FORKS[stage], flat, end), (y, top), thick, tone, is_highlighted),
                [
                    label(chance, flat + 8, top + thick / 2, look="tb-on-branch" + faint),
                    label(
                        name, flat + 24, top, "start", room=end - flat - 46, look="tb-up" + faint
                    ),
                    label(people, end - 1, top, "end", look="tb-up tb-strong" + faint),
                ],
            )
            yield from self._parts(controls, branch.then, top, chosen)
            y += thick

    def _goal_bar(self, chosen: _Branch | None) -> Iterator[Child]:
        """Draw the goal's bar, and the ribbons that join it."""
        levels, y = self._levels, float(_TOP + _GAP)
        yield block(WIDTH - _BAR, y, _BAR, float(self._goal_chance) * self._thickness, "gain4")
        for end in self._goals:
            xs, thick = (_ENDS[-1], WIDTH - _BAR, WIDTH - _BAR), self._width(end)
            yield _ribbon(xs, (levels[end], y), thick, "gain3", chosen in (None, end))
            y += thick

    def _reading(self, chosen: _Branch | None) -> Child:
        """Work out the chance of one path to the goal, or of all of them if none is chosen."""
        paths = [chosen] if chosen else self._goals
        share = chosen.share if chosen else self._goal_chance
        if chosen:
            sentence = _("On this path: {n} of {crowd}.", n=self._people(share), crowd=self._crowd)
        else:
            sentence = _("At the goal: {n} of {crowd}.", n=self._sum_of_people(), crowd=self._crowd)
        return [el("p.tb-law", _sum_of_products(paths, share)), el("p", sentence)]

    def _sum_of_people(self) -> Words:
        """Write the people on each path to the goal as a sum, such as 6 + 5 = 11."""
        people = {f"n{n}": self._people(end.share) for n, end in enumerate(self._goals)}
        total = self._people(self._goal_chance)
        template = " + ".join("{" + name + "}" for name in people)
        if len(people) > 1:
            template += " {total}" if total.rounded else " = {total}"
        return formula(template, total=total, **people)

    def draw(self, controls: Controls) -> PictureParts:
        """Draw the tree, with buttons that light up one path to the goal."""
        numbers = [Number(n + 1) for n in range(len(self._goals))]
        picked = controls.button_row("path", [_("All"), *numbers], title=_("Path"))
        chosen = self._goals[picked - 1] if picked else None
        start = (self._height + _TOP - self._thickness) / 2
        shapes, labels = zip(*self._parts(controls, self._first, start, chosen), strict=True)
        reached = self._people(self._goal_chance) if controls.with_numbers else "……"
        above = [
            label(_("People: {n}", n=self._crowd), 0, 7, "start", look="tb-strong"),
            label(
                ["✓ ", controls.to_words(self._goal), ": ", reached],
                WIDTH,
                7,
                "end",
                look="tb-strong",
            ),
        ]
        figure = canvas(
            self._height,
            _("A tree whose branches are as thick as the number of people who take them"),
            el(
                "g",
                block(0, start, _BAR, self._thickness, "gain4"),
                shapes,
                self._goal_bar(chosen),
            ),
            [above, labels],
            look="tb-flow",
        )
        return PictureParts(figure, None, self._reading(chosen))
