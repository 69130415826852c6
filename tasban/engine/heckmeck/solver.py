"""Values for Heckmeck: one solved turn for each table and goal."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import cast

import numpy as np

from tasban.dice import SortedThrow, sort_throws
from tasban.engine.chain import Chain, Link, Measure
from tasban.engine.dice_in_text import DiceInText
from tasban.engine.heckmeck import words
from tasban.engine.heckmeck.rules import BUST_KEEPS, HeckmeckPosition, Phase
from tasban.engine.heckmeck.tiles import HIGHEST_TOTAL, TILES, worms_in, worms_on
from tasban.engine.heckmeck.turn import Floats, State, Turn
from tasban.engine.position import Ending, Transition
from tasban.engine.solver import TIE, Branch, Solver, in_chart_order
from tasban.text import _


class HeckmeckSolver(Solver[HeckmeckPosition]):
    """Best play through the turn that starts at one table."""

    def __init__(self, table: HeckmeckPosition) -> None:
        self.table = table
        self.stale_counts = BUST_KEEPS in table.switched
        self.stopping = self._stopping()
        self.turn = Turn(self.stopping, stale_counts=self.stale_counts)
        self._endings: dict[int, Ending] = {}
        self._forks: dict[int, list[Link]] = {}
        self._branches: dict[int, Sequence[Branch]] = {}

    def _stopping(self) -> Floats:
        """Return the score for stopping with each total. The highest tile has the most worms."""
        table, loss = self.table, -worms_in(self.table.at_risk)
        scores = [table.score(total, loss) for total in range(HIGHEST_TOTAL + 1)]
        for total in range(TILES[0], HIGHEST_TOTAL + 1):
            if reach := table.takeable(total):
                scores[total] = table.score(total, worms_on(reach[-1]))
            for tile in table.stealable(total):
                scores[total] = max(scores[total], table.score(total, worms_on(tile), stolen=True))
        return np.array(scores, dtype=np.float64)

    def _index(self, position: HeckmeckPosition) -> int:
        """Return the index of the state that a position's kept dice make in the solved turn."""
        return self.turn.links.index[State.of(position.kept)]

    def value(self, position: HeckmeckPosition, seat: int) -> float:
        """Return the value of a position of this turn with best play."""
        match position.phase:
            case Phase.THROW:
                return float(self.turn.rolling[self._index(position)])
            case Phase.STOP_OR_ROLL:
                return float(self.turn.value[self._index(position)])
            case Phase.TAKE:
                return float(self.stopping[position.counted])
            case _:
                return self.look_ahead(position, seat)

    def branches(self, position: HeckmeckPosition) -> Sequence[Branch]:
        """Return the coming throws in piles, by the dice that best play would keep of them."""
        node = self._index(position)
        if node not in self._branches:
            piles = self._sort_by_best_keep(self.turn.links.states[node])
            self._branches[node] = in_chart_order(
                self._branch(*keep, pile) for keep, pile in sorted(piles.items())
            )
        return self._branches[node]

    def _sort_by_best_keep(self, state: State) -> dict[tuple[int, int], dict[SortedThrow, int]]:
        """Return the next throws in piles, by the (face, count) to keep; (0, 0) keeps nothing."""
        value = {
            (face, count): float(self.turn.value[self.turn.links.index[state.keeping(face, count)]])
            for face in state.free
            for count in range(1, state.left + 1)
        }
        free = state.free

        def best_keep(throw: SortedThrow) -> tuple[int, int]:
            keeps = [(face, count) for face in free if (count := throw.count(face))]
            good_enough = max([value[keep] for keep in keeps], default=0.0) - TIE
            return next((keep for keep in keeps if value[keep] >= good_enough), (0, 0))

        return sort_throws(state.left, best_keep)

    def _branch(self, face: int, count: int, pile: dict[SortedThrow, int]) -> Branch:
        """Name a pile of throws by the dice to keep. Face 0 means that none can be kept."""
        if face:
            dice = DiceInText(words.dice_of(face, count), self.table.game, (face,) * count, "held")
            return Branch(words.kept(face), _("Keep {dice}", dice=dice), pile, face)
        event = words.NOTHING_NEW if self.stale_counts else words.BUST
        return Branch(event, event, pile)

    def _ending(self, total: int) -> Ending:
        """Return how best play ends the turn on stopping with a total. A total of 0 is a bust."""
        if total not in self._endings:
            claims = self.table.claims(total)
            step = self.best_of(claims, self.table.seat) if claims else self.table.bust(total)
            self._endings[total] = cast(Ending, self.play_on(step, self.table.seat))
        return self._endings[total]

    def node(self, position: HeckmeckPosition, seat: int) -> Hashable:
        """A chain's nodes are the numbers that the solved turn gives to the dice kept."""
        reached = self.play_on(Transition(position), seat)
        return reached if isinstance(reached, Ending) else self._index(reached)

    def chain(self, start: HeckmeckPosition, seat: int, measure: Measure) -> Chain:
        def counting_rolls(node: int) -> list[Link]:
            return [(ways, later, 1) for ways, later, _points in self._fork(node)]

        return Chain(self.node(start, seat), counting_rolls if measure == "rolls" else self._fork)

    def _fork(self, node: int) -> list[Link]:
        """Return where a throw leads best play."""
        if node not in self._forks:
            turn, counted = self.turn, self.turn.links.counted
            fork: list[Link] = [
                (ways, kept if turn.rolls_on[kept] else self._ending(int(counted[kept])), 0)
                for kept, ways in turn.keeps(node).items()
            ]
            if stale := turn.links.stale_ways[node]:
                total = int(counted[node]) if self.stale_counts else 0
                fork.append((stale, self._ending(total), 0))
            self._forks[node] = fork
        return self._forks[node]


solved = lru_cache(maxsize=128)(HeckmeckSolver)
