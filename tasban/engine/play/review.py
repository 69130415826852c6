"""What in a game was luck, and what was choice."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from tasban.engine.advice import Advice, Option, advice_from
from tasban.engine.estimates.deepening import Deepening
from tasban.engine.play.match import Match
from tasban.engine.play.mistakes import Mistake, mistake
from tasban.engine.position import Move, Played, Position
from tasban.text import Words

_LEAST_COST_OF_A_HABIT = 0.01


class Slip(NamedTuple):
    """A mistake, and where in the game it was made."""

    turn: int
    actions: int
    """How many moves and throws came before it."""
    mistake: Mistake


class Habit(NamedTuple):
    """One player's slips of one kind, the costliest first."""

    slips: list[Slip]

    @property
    def cost(self) -> float:
        """What they cost together. Luck gives chances back, so this may be more than 1."""
        return sum(slip.mistake.cost for slip in self.slips)

    @property
    def matters(self) -> bool:
        return self.cost >= _LEAST_COST_OF_A_HABIT or any(slip.mistake.grade for slip in self.slips)


class Swing(NamedTuple):
    """How one throw or decision changed each seat's chance to win, and what that then was."""

    turn: int
    seat: int | None
    """Who chose, or None for a throw."""
    change: tuple[float, ...]
    chances: tuple[float, ...]


class Account(NamedTuple):
    """One player's chance to win over a game: start + luck + own + rivals + drift = end."""

    start: float
    luck: float
    own: float
    """What the player's own choices changed."""
    rivals: float
    """What the others' choices changed."""
    drift: float
    """How far an estimate revised itself between turns. Exact values have no drift."""
    end: float


@dataclass(frozen=True)
class Review:
    """A game's swings of chance, each player's account of them, and the mistakes."""

    exact: bool
    swings: list[Swing]
    accounts: list[Account]
    """One for each seat."""
    mistakes: list[Slip]
    """Every mistake, the costliest first."""
    caveat: Words | None
    """Why the estimates are rougher than usual, if they are."""

    @property
    def slips(self) -> list[Slip]:
        """The mistakes that matter by themselves."""
        return [slip for slip in self.mistakes if slip.mistake.grade]

    def habits(self, seat: int) -> list[Habit]:
        """Return a seat's habits that matter, the costliest first."""
        by_kind: dict[str, Habit] = {}
        for slip in self.mistakes:
            if slip.mistake.advice.player == seat:
                by_kind.setdefault(slip.mistake.habit.text(), Habit([])).slips.append(slip)
        habits = [habit for habit in by_kind.values() if habit.matters]
        return sorted(habits, key=lambda habit: -habit.cost)


class _Judged(NamedTuple):
    """One position of a game, and what was done there. Its tuples are by seat."""

    position: Position
    played: Played | None
    awaited: Deepening[Any] | None
    """The search that a quick estimate stands in for, if it is not yet done."""
    exact: bool
    chances: tuple[float, ...]
    change: tuple[float, ...] = ()
    seat: int | None = None
    mistake: Mistake | None = None
    suspicion: float = -math.inf
    """How far the chosen move trails the best of the others. It is negative if it leads them."""


def _suspicion(advice: Advice, chosen: Option) -> float:
    rival = next(option for option in advice.options if option is not chosen)
    return advice.cost(chosen) - advice.cost(rival)


def _judge(position: Position, played: Played | None, search: Deepening[Any] | None) -> _Judged:
    """Work out each seat's chance at a position, and what the action played there changed.

    `search` is the position's own, if it has one. Until that is done, no mistake is named.
    """
    is_quick = search is not None and not search.is_done
    advice = advice_from(position, search and (search.quick if is_quick else search.solver))
    seats = range(1, position.players + 1)
    chances = tuple((advice.chances or ())[position.index_of(seat)] for seat in seats)
    judged = _Judged(position, played, search if is_quick else None, advice.exact, chances)
    if played is None:
        return judged
    is_choice = isinstance(played.action, Move)
    if is_choice and len(advice.options) < 2:
        return judged
    solver = advice.options[0].solver
    change = [solver.value_after(played.step, seat) - chances[seat - 1] for seat in seats]
    judged = judged._replace(change=tuple(map(float, change)))
    if not is_choice:
        return judged
    chosen = next(option for option in advice.options if option.move == played.action)
    return judged._replace(
        seat=advice.player,
        mistake=None if is_quick else mistake(advice, chosen),
        suspicion=_suspicion(advice, chosen),
    )


def _steps(match: Match) -> list[tuple[Position, Played | None]]:
    """Return each position with what was played there. Nothing was played at the last one."""
    return [*((played.before, played) for played in match.played), (match.position, None)]


def _account(seat: int, steps: Sequence[_Judged], swings: Sequence[Swing]) -> Account:
    """Split one seat's change of chance over a game into luck, its choices and its rivals'."""
    at = seat - 1
    start, end = steps[0].chances[at], steps[-1].chances[at]
    luck = sum(swing.change[at] for swing in swings if swing.seat is None)
    own_choices = sum(swing.change[at] for swing in swings if swing.seat == seat)
    rivals = sum(swing.change[at] for swing in swings if swing.seat not in (None, seat))
    drift = 0.0 if steps[0].exact else end - start - luck - own_choices - rivals
    return Account(start, luck, own_choices, rivals, drift, end)


def _review_of(steps: Sequence[_Judged]) -> Review:
    """Sum up the judged positions of a game, in their order, as its review."""
    swings, slips, turn = [], [], 1
    for actions, (step, after) in enumerate(pairwise(steps)):
        if step.change:
            swings.append(Swing(turn, step.seat, step.change, after.chances))
        if step.mistake:
            slips.append(Slip(turn, actions, step.mistake))
        if step.played and step.played.step.ending:
            turn += 1
    slips.sort(key=lambda slip: -slip.mistake.cost)
    start = steps[0].position
    accounts = [_account(seat, steps, swings) for seat in range(1, start.players + 1)]
    search = start.game.deepening(start)
    return Review(steps[0].exact, swings, accounts, slips, search.quick.caveat if search else None)


@dataclass
class Reviewer:
    """Works through a game a piece at a time, and keeps what still holds when the game changes."""

    _judged: list[_Judged] = field(default_factory=list)

    def _still_valid(self, match: Match) -> list[_Judged]:
        """Return the steps judged so far, up to the first one at which the game now differs."""
        valid = []
        for judged, step in zip(self._judged, _steps(match), strict=False):
            if (judged.position, judged.played) != step:
                break
            valid.append(judged)
        return valid

    def so_far(self, match: Match) -> tuple[Review | None, float]:
        """Return the review as it stands, and the share of it that is final."""
        steps = self._still_valid(match)
        share = sum(not step.awaited for step in steps) / (len(match.played) + 1)
        return (_review_of(steps) if steps else None), share

    def has_seen_all(self, match: Match) -> bool:
        """Return whether the whole game has been judged, at least by quick estimates."""
        return len(self._still_valid(match)) > len(match.played)

    def is_final_for(self, match: Match, seat: int) -> bool:
        """Return whether all of one seat's decisions have their verdicts."""
        is_open = any(step.awaited and step.seat == seat for step in self._judged)
        return self.has_seen_all(match) and not is_open

    def work(self, match: Match, seat: int = 1) -> Iterator[None]:
        """Judge the whole game by quick estimates, and then by searches. Yield after each piece.

        The searches begin with one seat's decisions, and among those with the likeliest mistakes.
        """
        self._judged = steps = self._still_valid(match)
        for position, played in _steps(match)[len(steps) :]:
            steps.append(_judge(position, played, position.game.deepening(position)))
            yield
        by_urgency = sorted(steps, key=lambda step: (step.seat != seat, -step.suspicion))
        for search in dict.fromkeys(step.awaited for step in by_urgency if step.awaited):
            yield from search.work()
            for at, step in enumerate(steps):
                if step.awaited is search:
                    steps[at] = _judge(step.position, step.played, search)
            yield


def review(match: Match, progress: Callable[[float], object] = lambda _share: None) -> Review:
    """Review a whole game. After each step, `progress` is called with the share that is done."""
    steps, judged = _steps(match), []
    for position, played in steps:
        if search := position.game.deepening(position):
            list(search.work())
        judged.append(_judge(position, played, search))
        progress(len(judged) / len(steps))
    return _review_of(judged)
