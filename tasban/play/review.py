"""What in a game was luck, and what was choice."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tasban.advice import Advice, Option, advise, solver_for
from tasban.games.protocol import Move, Names, Position
from tasban.payoff import between
from tasban.play.match import Match
from tasban.text import Child, Number, Words, _

GRADES = {0.08: _("A big chance missed"), 0.04: _("Worth a second look"), 0.02: _("A small slip")}
"""By the least chance to win that a move gives away."""
_ERROR, _ERROR_UNDER_SWITCHES = 0.05, 0.07
"""How far off an estimate may be. docs/estimates.md has the measurements."""


def grade(advice: Advice, option: Option) -> Words | None:
    """None for a small cost, and for one that an estimate's error could account for."""
    cost = advice.value - option.value
    error = _ERROR_UNDER_SWITCHES if advice.position.switched else _ERROR
    if not advice.exact and cost <= error:
        return None
    return next((words for least, words in GRADES.items() if cost >= least), None)


class Slip(NamedTuple):
    turn: int
    advice: Advice
    chosen: Option
    grade: Words

    @property
    def cost(self) -> float:
        return self.advice.value - self.chosen.value

    @property
    def better(self) -> Option:
        return self.advice.options[0]

    @property
    def heading(self) -> Words:
        return _("Turn {n}: {grade}", n=self.turn, grade=self.grade)

    def told(self, names: Names) -> Words:
        return _(
            "{name} chose “{chosen}”. “{better}” was better by {cost}.",
            name=names(self.advice.player),
            chosen=self.chosen.move.told(names),
            better=self.better.move.told(names),
            cost=points(self.cost),
        )

    def reason(self, names: Names) -> Child:
        return between(self.advice, self.better, self.chosen).sentence(names)


class Swing(NamedTuple):
    """One throw or decision. Its tuples are by seat."""

    turn: int
    seat: int | None
    """Who chose, or None for a throw."""
    change: tuple[float, ...]
    chances: tuple[float, ...]


class Account(NamedTuple):
    """One player's game: start + luck + own + rivals + drift = end."""

    start: float
    luck: float
    own: float
    rivals: float
    drift: float
    """How far an estimate revised itself between turns. Exact values have none."""
    end: float


@dataclass(frozen=True)
class Review:
    exact: bool
    swings: list[Swing]
    accounts: list[Account]
    slips: list[Slip]
    """The costliest first."""


def _by_seat(position: Position) -> tuple[float, ...]:
    chances = advise(position).chances or ()
    return tuple(chances[position.index_of(seat)] for seat in range(1, position.players + 1))


def review(match: Match) -> Review:
    seats = range(1, match.start.players + 1)
    start = now = _by_seat(match.start)
    swings, slips, turn, exact = [], [], 1, advise(match.start).exact
    for before, action, step in match.played:
        advice, after = advise(before), _by_seat(step.position)
        is_choice = isinstance(action, Move)
        option = (
            next(o for o in advice.options if o.move == action) if is_choice else advice.options[0]
        )
        reached = [solver_for(before).worth_after(step, seat) for seat in seats]
        if not is_choice or len(advice.options) > 1:
            change = tuple(np.subtract(reached, now).tolist())
            swings.append(Swing(turn, advice.player if is_choice else None, change, after))
        if is_choice and (graded := grade(advice, option)):
            slips.append(Slip(turn, advice, option, graded))
        now, turn = after, turn + bool(step.ending)
    accounts = []
    for at, seat in enumerate(seats):
        luck = sum(s.change[at] for s in swings if s.seat is None)
        own = sum(s.change[at] for s in swings if s.seat == seat)
        rivals = sum(s.change[at] for s in swings if s.seat not in (None, seat))
        drift = 0.0 if exact else now[at] - start[at] - luck - own - rivals
        accounts.append(Account(start[at], luck, own, rivals, drift, now[at]))
    return Review(exact, swings, accounts, sorted(slips, key=lambda slip: -slip.cost))


def points(chance: float) -> Words:
    """A difference of chances, in games of a hundred."""
    return _("about {n} points", n=Number(100 * chance, 1))
