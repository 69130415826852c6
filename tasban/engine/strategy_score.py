"""A strategy against best play, read off its `policy`, a little at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random

from tasban.engine.advice import advise
from tasban.engine.distribution import Distribution, distribution_of_chain
from tasban.engine.equations import NO_WAIT
from tasban.engine.following import MOST_POSITIONS
from tasban.engine.play.bots import Rule, Strategy, decide
from tasban.engine.policy import Policy, Rater, Row, fill
from tasban.engine.position import Move, Position
from tasban.text import InputError, _

SAMPLED_GAMES = 100


@dataclass
class StrategyScore:
    """How well a strategy plays one turn from a position, with best play after that turn."""

    start: Position
    strategy: Strategy
    best: float = 0
    value: float | None = None
    """What the start is worth with this strategy, once that is known."""
    losses: list[Row] = field(default_factory=list)
    """The policy's rows that have a cost."""
    whole_game: float | None = None
    """The exact chance to beat best play, starting every other game, where that can be found."""
    distributions: tuple[Distribution, Distribution] | None = None
    """The strategy's and best play's. They come last."""
    is_sampled: bool = False
    """Whether the game is too large to follow whole, so that visits are counted in some games."""

    def work(self) -> Iterator[object]:
        """Fill in the fields, yielding often."""
        start, advice = self.start, advise(self.start)
        rows, turn = Policy(start, exact=advice.exact), None
        solver = advice.options[0].solver if advice.options else None
        if solver and solver.least_positions(start) > MOST_POSITIONS:
            self.is_sampled = True
            yield from self._sample(rows, Rater(solver, advice.player, in_fractions=False))
        else:
            turn = yield from fill(rows, self.strategy, in_fractions=False)
        if isinstance(self.strategy, Rule):
            self.whole_game = start.game.against_best(start, self.strategy.dials)
        self.losses = [row for row in rows if row["cost"]]
        lost = sum(row["visits"] * row["cost"] for row in self.losses)
        self.best, self.value = advice.value, advice.value - start.game.sign * lost
        if turn:
            yield None
            own = distribution_of_chain(turn.chain("score"), advice, "score", NO_WAIT)
            yield None
            self.distributions = own, _with_best_play(start)

    def _sample(self, rows: Policy, rater: Rater) -> Iterator[None]:
        """Make a row for each decision in some games. Only their visits are estimates."""
        rng, visits = Random(1), Counter[tuple[Position, Move]]()
        for _game in range(SAMPLED_GAMES):
            position = self.start
            while not position.over:
                if len(moves := position.moves) == 0:
                    position = position.roll(rng)
                    continue
                chosen = decide(self.strategy, position, moves)
                visits[position.but(gained=0), chosen] += len(moves) > 1
                position = position.after(chosen).position
                if visits.total() > MOST_POSITIONS:
                    raise InputError(_("This turn is too long to work out."))
                yield
        for (position, chosen), count in (+visits).items():
            rows.append(rater.row(position, chosen) | {"visits": count / SAMPLED_GAMES})
            yield


@lru_cache(maxsize=2)  # It stays the same while sliders move.
def _with_best_play(start: Position) -> Distribution:
    advice = advise(start)
    chain = advice.options[0].solver.chain(start, advice.player, "score")
    return distribution_of_chain(chain, advice, "score", NO_WAIT)
