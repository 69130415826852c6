"""What each node of a game's graph is worth with best play, and which move is best."""

from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from tasban.engine.custom.graph import Graph, Inside, Spot
from tasban.engine.custom.keeping import Keeping
from tasban.engine.custom.loops import settle
from tasban.engine.custom.order import NEVER, Array, ends_first
from tasban.engine.custom.shapes import CHOICE, Menu
from tasban.engine.custom.sweep import Sweeper, layers
from tasban.engine.custom.ways_out import Near, Ranking
from tasban.engine.solver import TIE


class Values:
    """A solved graph. Making one raises a `GameError` if the game cannot end or does not settle.

    Attributes:
        sign: 1, or -1 if the lowest score is best.
        of: What is still to come from each node, for the player who moves there, times `sign`.
        has_a_loop_ahead: Whether play from each node can get into a loop.
    """

    def __init__(self, graph: Graph, sign: int, tell: Callable[[float], object]) -> None:
        """Solve the graph. While it iterates, it calls `tell` with the share that is done."""
        self._graph, self.sign = graph, sign
        sweeper = Sweeper(graph, sign)
        self.of: Array = sweeper.values
        self.has_a_loop_ahead: Array = np.zeros(len(self.of), bool)
        self._ways_out: Ranking | None = None
        order = ends_first(graph.links)
        if order is None:
            self.has_a_loop_ahead, self._ways_out = settle(graph, sweeper, sign, tell)
        else:
            sweeper.sweep(layers(graph, order))
        self._tables = lru_cache(1024)(self._keeping_tables)

    def at(self, spot: Spot) -> float:
        """Return what is still to come from a spot, in the game's own points."""
        if isinstance(spot, Inside):
            keeping: Keeping = self._graph.shape_of(spot.node)
            table, best_keeps = self._tables(spot.node)[spot.throws_left - 1]
            hand = keeping.hand_of(spot.dice)
            value = table[best_keeps[hand] if hand >= 0 else keeping.index_of[spot.dice]]
        else:
            value = self.of[spot]
        return self.sign * float(value) + 0.0  # Adding zero makes -0.0 a plain zero.

    def _keeping_tables(self, node: int) -> list[tuple[Array, Array]]:
        """Return each of a `RollAndKeep`'s tables, together with the best keep for each hand."""
        keeping: Keeping = self._graph.shape_of(node)
        tables = keeping.tables(self.of[self._graph.following(node)])
        return [(table, keeping.best_keeps(table, TIE)) for table in tables]

    def best_place(self, spot: Spot) -> int:
        """Return where a choice's best move stands in its list."""
        if isinstance(spot, int):
            return int(self.best_places[spot])
        keeping: Keeping = self._graph.shape_of(spot.node)
        hand = keeping.hand_of(spot.dice)
        _table, best_keeps = self._tables(spot.node)[spot.throws_left - 1]
        return keeping.keeps_from[hand].index(best_keeps[hand])

    @cached_property
    def best_places(self) -> Array:
        """Where each choice's best move stands in its list.

        Equal moves go by their ids. But in a loop the one that is nearest to an end comes first,
        since always to take another might go on for ever.
        """
        graph = self._graph
        ranks, first_ranks = self._ranks_by_id()
        best = np.zeros(len(graph.sizes), np.int32)
        for _kind, menu, nodes, later in layers(graph, np.where(graph.kinds == CHOICE, 0, NEVER)):
            values = self.of[later]
            priority = np.where(Near(amount=TIE).good(values), 0, np.inf)
            if self._ways_out:
                in_a_loop = self._ways_out.priorities(nodes, later, values)
                priority = np.where(self.has_a_loop_ahead[nodes], in_a_loop, priority)
            by_id = ranks[first_ranks[graph.shape_numbers[nodes]] + np.arange(menu.size)[:, None]]
            best[nodes] = (priority * menu.size + by_id).argmin(axis=0)
        return best

    def _ranks_by_id(self) -> tuple[Array, Array]:
        """Return the rank of each move's id in its menu, and where each shape's ranks start."""
        ranks: list[int] = []
        starts = []
        for shape in self._graph.shapes:
            starts.append(len(ranks))
            if isinstance(shape, Menu):
                ids = [self._graph.faces.move_id(name) for name in shape.names]
                rank_of = {move_id: rank for rank, move_id in enumerate(sorted(ids))}
                ranks += map(rank_of.__getitem__, ids)
        return np.array(ranks, np.int64), np.array(starts, np.int64)
