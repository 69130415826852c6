"""A strategy against best play, worked out and not sampled."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tasban.engine.advice import solver_for
from tasban.engine.play.bots import Rule, Strategy, decide
from tasban.engine.position import Move, Position
from tasban.engine.solver import TIE
from tasban.text import InputError, _

_NEVER, _MOST_ROUNDS = 1e-18, 20_000


class Loss(NamedTuple):
    position: Position
    chosen: Move
    better: Move
    cost: float
    reach: float
    """The chance that the turn gets here."""


@dataclass
class StrategyScore:
    """One turn from a position, under its goal, with best play after that turn."""

    start: Position
    strategy: Strategy
    losses: list[Loss] = field(default_factory=list)
    """Those that cost most on average come first."""
    whole_game: float | None = None
    """The exact chance to beat best play, starting every other game, where that can be found."""
    done: bool = False

    @property
    def best(self) -> float:
        return solver_for(self.start).worth(self.start, self.start.seat)

    @property
    def own(self) -> float:
        return self.best - sum(loss.cost * loss.reach for loss in self.losses)

    def work(self) -> Iterator[None]:
        """Follow every throw of the turn, a round of positions at a time."""
        reaching, found, rounds = {self.start: 1.0}, dict[Position, Loss](), 0
        while reaching:
            later: dict[Position, float] = {}
            for position, reach in reaching.items():
                for chance, after in self._next(position, reach, found):
                    later[after] = later.get(after, 0) + reach * chance
                yield
            # A turn that can loop is followed until what is left of it no longer counts.
            reaching = {there: reach for there, reach in later.items() if reach > _NEVER}
            if (rounds := rounds + 1) > _MOST_ROUNDS:
                raise InputError(_("This turn is too long to work out."))
        self.losses = sorted(found.values(), key=lambda loss: -loss.cost * loss.reach)
        if isinstance(self.strategy, Rule):
            self.whole_game = self.start.game.against_best(self.start, self.strategy.dials)
        self.done = True

    def _next(
        self, position: Position, reach: float, found: dict[Position, Loss]
    ) -> Iterator[tuple[float, Position]]:
        solver = solver_for(position)
        if position.dice_to_throw:
            # A rule of thumb treats alike the throws that a solver does; a function may not.
            alike = ((b.example, b.ways) for b in solver.branches(position))
            throws = alike if isinstance(self.strategy, Rule) else position.cup.throws
            steps = [(ways / position.cup.total, position.land(throw)) for throw, ways in throws]
        elif position.decider == self.start.seat:
            values = solver.values(position)
            better, chosen = (
                solver.ranking(position, values)[0],
                decide(self.strategy, position, tuple(values)),
            )
            if (cost := values[better] - values[chosen]) > TIE:
                earlier = found[position].reach if position in found else 0
                found[position] = Loss(position, chosen, better, cost, reach + earlier)
            steps = [(1, position.choices()[chosen])]
        else:
            steps = []
        return ((chance, step.position) for chance, step in steps if not step.ending)
