"""What in a game was luck, and what was choice."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from tasban.engine.advice import advice_from
from tasban.engine.play.match import Match
from tasban.engine.play.mistakes import Mistake, mistake, points
from tasban.engine.position import Move, Played, Position
from tasban.text import Words, _, n_
from tasban.ui.markup import el

_PRAISED_BELOW, _FEWEST_DECISIONS, _LEAST_HABIT = 0.02, 5, 0.01
_SHOWN_AS_NOTHING = 0.0005


class Slip(NamedTuple):
    turn: int
    actions: int
    """How much of the game lies before it."""
    mistake: Mistake

    @property
    def heading(self) -> Words:
        return _("Turn {n}: {grade}", n=self.turn, grade=el("span", self.mistake.grade))


class Habit(NamedTuple):
    """One player's slips of one kind, the costliest first."""

    slips: list[Slip]

    @property
    def cost(self) -> float:
        return sum(slip.mistake.cost for slip in self.slips)

    @property
    def told(self) -> Words:
        return n_(
            "{habit}: {n} time. That cost {cost}.",
            "{habit}: {n} times. Together that cost {cost}.",
            len(self.slips),
            habit=self.slips[0].mistake.habit,
            cost=points(self.cost),
        )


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
    mistakes: list[Slip]
    """The costliest first."""
    caveat: Words | None

    @property
    def slips(self) -> list[Slip]:
        """Those that matter by themselves."""
        return [slip for slip in self.mistakes if slip.mistake.grade]

    def habits(self, seat: int) -> list[Habit]:
        """The costliest first."""
        kinds: dict[str, Habit] = {}
        for slip in self.mistakes:
            if slip.mistake.advice.player == seat:
                kinds.setdefault(slip.mistake.habit.text(), Habit([])).slips.append(slip)
        named = (
            h
            for h in kinds.values()
            if h.cost >= _LEAST_HABIT or any(s.mistake.grade for s in h.slips)
        )
        return sorted(named, key=lambda habit: -habit.cost)

    def verdict(self, seat: int) -> Words:
        decisions, cost = sum(s.seat == seat for s in self.swings), -self.accounts[seat - 1].own
        if not decisions:
            return _("There is no decision to review yet.")
        told = (
            n_("{n} decision gave nothing away.", "{n} decisions gave nothing away.", decisions)
            if cost < _SHOWN_AS_NOTHING
            else n_(
                "{n} decision gave away {cost}.",
                "{n} decisions gave away {cost} in all.",
                decisions,
                cost=points(cost),
            )
        )
        if self.habits(seat):
            return told
        if cost >= _PRAISED_BELOW:
            return _("{told} None of them was clearly a mistake.", told=told)
        if decisions < _FEWEST_DECISIONS:
            return _("{told} That is too few decisions to judge by.", told=told)
        return _("{told} Well played!", told=told)


class _Weighed(NamedTuple):
    """One position of a game, and what was done there. Its tuples are by seat."""

    position: Position
    played: Played | None
    is_quick: bool
    exact: bool
    chances: tuple[float, ...]
    change: tuple[float, ...] = ()
    seat: int | None = None
    mistake: Mistake | None = None


def _weigh(position: Position, played: Played | None, *, quick: bool) -> _Weighed:
    search, seats = position.game.deepening(position), range(1, position.players + 1)
    is_quick = bool(quick and search and not search.is_done)
    advice = advice_from(position, search and (search.quick if is_quick else search.solver))
    chances = tuple((advice.chances or ())[position.index_of(seat)] for seat in seats)
    weighed = _Weighed(position, played, is_quick, advice.exact, chances)
    is_choice = played is not None and isinstance(played.action, Move)
    if played is None or (is_choice and len(advice.options) < 2):
        return weighed
    reached = [advice.options[0].solver.worth_after(played.step, seat) for seat in seats]
    weighed = weighed._replace(change=tuple(np.subtract(reached, chances).tolist()))
    if not is_choice:
        return weighed
    chosen = next(option for option in advice.options if option.move == played.action)
    return weighed._replace(
        seat=advice.player, mistake=None if is_quick else mistake(advice, chosen)
    )


def _steps(match: Match) -> list[tuple[Position, Played | None]]:
    return [*((played.before, played) for played in match.played), (match.position, None)]


def _summed(steps: Sequence[_Weighed]) -> Review:
    swings, slips, turn = [], [], 1
    for at, (step, after) in enumerate(pairwise(steps)):
        if step.change:
            swings.append(Swing(turn, step.seat, step.change, after.chances))
        if step.mistake:
            slips.append(Slip(turn, at, step.mistake))
        turn += bool(step.played and step.played.step.ending)
    accounts, exact = [], steps[0].exact
    for at, (start, end) in enumerate(zip(steps[0].chances, steps[-1].chances, strict=True)):
        luck = sum(s.change[at] for s in swings if s.seat is None)
        own = sum(s.change[at] for s in swings if s.seat == at + 1)
        rivals = sum(s.change[at] for s in swings if s.seat not in (None, at + 1))
        drift = 0.0 if exact else end - start - luck - own - rivals
        accounts.append(Account(start, luck, own, rivals, drift, end))
    slips.sort(key=lambda slip: -slip.mistake.cost)
    search = steps[0].position.game.deepening(steps[0].position)
    return Review(exact, swings, accounts, slips, search.quick.caveat if search else None)


@dataclass
class Reviewer:
    """Works through a game a piece at a time, and keeps what still holds when the game changes."""

    _weighed: list[_Weighed] = field(default_factory=list)

    def _known(self, match: Match) -> list[_Weighed]:
        pairs = zip(self._weighed, _steps(match), strict=False)
        return [w for w, _step in takewhile(lambda pair: pair[0][:2] == pair[1], pairs)]

    def so_far(self, match: Match) -> tuple[Review | None, float]:
        """The review as it stands, and the share of it that is final."""
        known = self._known(match)
        share = sum(not step.is_quick for step in known) / (len(match.played) + 1)
        return (_summed(known) if known else None), share

    def work(self, match: Match) -> Iterator[None]:
        """First the whole game by quick estimates, and then the searches."""
        self._weighed = weighed = self._known(match)
        for position, played in _steps(match)[len(weighed) :]:
            weighed.append(_weigh(position, played, quick=True))
            yield
        for at, (position, played, is_quick, *_found) in enumerate(weighed):
            if is_quick and (search := position.game.deepening(position)):
                yield from search.work()
                weighed[at] = _weigh(position, played, quick=False)
                yield


def review(match: Match, tell: Callable[[float], object] = lambda _share: None) -> Review:
    """`tell` hears the share that is done."""
    steps, weighed = _steps(match), []
    for position, played in steps:
        weighed.append(_weigh(position, played, quick=False))
        tell(len(weighed) / len(steps))
    return _summed(weighed)
