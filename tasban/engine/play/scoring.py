"""A strategy against best play, worked out and not sampled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tasban.dice import Throw
from tasban.engine.advice import solver_for
from tasban.engine.play.bots import Rule, Strategy, decide
from tasban.engine.position import Move, Position
from tasban.engine.solver import TIE
from tasban.text import InputError, _

_NEGLIGIBLE_CHANCE = 1e-18
_MOST_ROUNDS = 20_000


class Loss(NamedTuple):
    """A decision at which a strategy does worse than best play."""

    position: Position
    chosen: Move
    better: Move
    cost: float
    reach: float
    """The chance that the turn gets here."""


@dataclass
class StrategyScore:
    """How well a strategy plays one turn from a position, with best play after that turn."""

    start: Position
    strategy: Strategy
    losses: list[Loss] = field(default_factory=list)
    """Where the strategy loses value, the most costly on average first."""
    whole_game: float | None = None
    """The exact chance to beat best play, starting every other game, where that can be found."""
    done: bool = False

    @property
    def best(self) -> float:
        """The value of the start with best play."""
        return solver_for(self.start).value(self.start, self.start.seat)

    @property
    def value(self) -> float:
        """The value of the start with this strategy."""
        return self.best - sum(loss.cost * loss.reach for loss in self.losses)

    def work(self) -> Iterator[None]:
        """Follow every throw of the turn, a round of positions at a time."""
        reaching, rounds = {self.start: 1.0}, 0
        losses: dict[Position, Loss] = {}
        while reaching:
            later: dict[Position, float] = {}
            for position, reach in reaching.items():
                for chance, after in self._next(position, reach, losses):
                    later[after] = later.get(after, 0) + reach * chance
                yield
            # A turn that can loop is followed until what is left of it no longer counts.
            reaching = {
                there: reach for there, reach in later.items() if reach > _NEGLIGIBLE_CHANCE
            }
            rounds += 1
            if rounds > _MOST_ROUNDS:
                raise InputError(_("This turn is too long to work out."))
        self.losses = sorted(losses.values(), key=lambda loss: -loss.cost * loss.reach)
        if isinstance(self.strategy, Rule):
            self.whole_game = self.start.game.against_best(self.start, self.strategy.dials)
        self.done = True

    def _next(
        self, position: Position, reach: float, losses: dict[Position, Loss]
    ) -> Iterator[tuple[float, Position]]:
        """Return the next positions in the turn with their chances, and note any loss here."""
        solver = solver_for(position)
        if position.dice_to_throw:
            # A rule of thumb treats alike the throws that a solver does; a function may not.
            throws: Iterable[tuple[Throw, int]] = position.cup.throws
            if isinstance(self.strategy, Rule):
                throws = ((branch.example, branch.ways) for branch in solver.branches(position))
            steps = [(ways / position.cup.total, position.land(throw)) for throw, ways in throws]
        elif position.decider == self.start.seat:
            values = solver.values(position)
            better = solver.ranking(position, values)[0]
            chosen = decide(self.strategy, position, tuple(values))
            if (cost := values[better] - values[chosen]) > TIE:
                earlier = losses[position].reach if position in losses else 0
                losses[position] = Loss(position, chosen, better, cost, reach + earlier)
            steps = [(1, position.choices()[chosen])]
        else:
            steps = []
        return ((chance, step.position) for chance, step in steps if not step.ending)
