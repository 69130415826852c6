"""Which moves lead out of a graph's loops, to an end.

Values alone cannot say. To wait is worth exactly as much as the best move that follows it, but a
player who always waits never gets there.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tasban.engine.custom.graph import Graph
from tasban.engine.custom.order import NEVER, Array, Links, arrivals, rounds
from tasban.engine.custom.shapes import CHOICE, SCORE
from tasban.engine.custom.sweep import Layer


class Near(NamedTuple):
    """How far a move may trail the best, and still count as good."""

    share_of_the_best: float = 0
    amount: float = 0

    def good(self, following: Array) -> Array:
        """Return which moves are good, from their values. Each choice has a column."""
        best = following.max(axis=0)
        return np.asarray(following >= best - self.share_of_the_best * np.abs(best) - self.amount)


class Ranking(NamedTuple):
    """A way out for each node: the good moves with the lowest ranks lead to an end."""

    nears: Sequence[Near]
    tiers: Array
    """For each node, the first of `nears` under which good moves reach an end, or `NEVER`."""
    ranks: Array

    def priorities(self, nodes: Array, later: Array, following: Array) -> Array:
        """Return a number for each move of some choices. The lowest is the one to take."""
        is_good = np.choose(self.tiers[nodes], [near.good(following) for near in self.nears])
        return np.where(is_good, self.ranks[later], np.inf)


class WaysOut:
    """Searches one graph backwards from its ends.

    Attributes:
        backwards: Every step, turned round.
        by_any_moves: How many steps each node is from an end, or `NEVER`.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._inward = _steps_by_arrival(graph.leads_to)
        owners = np.repeat(graph.order, graph.sizes[graph.order])
        arriving = arrivals(graph.leads_to, len(graph.sizes))
        starts = np.cumsum(arriving, dtype=np.int32) - arriving
        self.backwards = Links(starts, arriving, owners[self._inward])
        self._one_step = np.where(graph.kinds == SCORE, np.int8(0), np.int8(1))
        self.by_any_moves = rounds(self.backwards, self._one_step)

    def by_good_moves(
        self, choices: Sequence[Layer], values: Array, near: Near, stalls_below: float = -np.inf
    ) -> Array:
        """Return how many steps each node is from an end by good moves, or `NEVER`.

        Where a choice is worth less than `stalls_below`, its player would rather never end. It
        then reaches an end only if all its good moves do.
        """
        graph = self._graph
        is_bad, waiting = np.zeros(len(graph.leads_to), bool), self._one_step.astype(np.int32)
        for kind, menu, nodes, later in choices:
            if kind == CHOICE:
                is_good = near.good(values[later])
                is_bad[graph.starts[nodes] + np.arange(menu.size)[:, None]] = ~is_good
                waiting[nodes] = np.where(values[nodes] < stalls_below, is_good.sum(axis=0), 1)
        if not is_bad.any() and waiting.max() <= 1:
            return self.by_any_moves
        # A bad step is pointed at an end, which is reached already, so it leads to nothing new.
        an_end = np.int32(self.by_any_moves.argmin())
        sources = np.where(is_bad[self._inward], an_end, self.backwards.targets)
        return rounds(self.backwards._replace(targets=sources), waiting)

    def ranking(self, choices: Sequence[Layer], values: Array, nears: Sequence[Near]) -> Ranking:
        """Find each node's way out, by the strictest of `nears` that has one."""
        tiers, ranks = np.full(len(values), NEVER, np.int8), np.zeros(len(values))
        for tier, near in enumerate(nears):
            distances = self.by_good_moves(choices, values, near)
            is_new = (tiers == NEVER) & (distances != NEVER)
            tiers[is_new], ranks[is_new] = tier, tier * len(values) + distances[is_new]
            if tiers.min() != NEVER:
                break
        return Ranking(nears, tiers, ranks)


def _steps_by_arrival(leads_to: Array) -> Array:
    """Return `np.argsort(leads_to)`, in less time: each step rides in its target's low bits."""
    keys = leads_to.astype(np.int64) << 32 | np.arange(len(leads_to), dtype=np.int32)
    keys.sort()
    return np.asarray(keys.astype(np.int32))
