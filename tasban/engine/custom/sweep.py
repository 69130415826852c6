"""One pass through a graph, which works out each node's value from those that follow it.

    a score     is worth its points,
    a gain      its points and what follows,
    a pass      1 minus what follows, as that is the rival's chance,
    a choice    its best move,
    a roll      the mean of its throws.

A higher value is always better here: where the lowest score is best, all points are negated.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from tasban.engine.custom.graph import Graph
from tasban.engine.custom.keeping import mean_of
from tasban.engine.custom.order import NEVER, Array, pieces
from tasban.engine.custom.shapes import CHOICE, GAIN, KEEP, PASS, ROLL, SCORE, Result

_STEPS_A_LAYER = 100_000


class Layer(NamedTuple):
    """Nodes that are alike enough for NumPy to update them all at once."""

    kind: int
    shape: Any
    """The first node's shape. Rolls all share it, and choices have as many moves."""
    nodes: Array
    later: Array
    """The node that each step leads to, with a column for each of `nodes`."""


def layers(graph: Graph, order: Array) -> Iterator[Layer]:
    """Yield the nodes in layers, by their rounds in `order`. Those with none are left out."""
    groups: dict[object, int] = {}
    group_numbers = [
        groups.setdefault(s if s.kind in (ROLL, KEEP) else (s.kind, s.size), len(groups))
        for s in graph.shapes
    ]
    keys = order.astype(np.int64)
    keys *= len(groups)
    keys += graph.for_each_node(group_numbers, np.int32)
    nodes = np.argsort(keys, kind="stable")[np.count_nonzero(order == NEVER) :].astype(np.int32)
    keys = keys[nodes]
    bounds = [0, *(np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist(), len(nodes)]
    del keys
    for start, end in zip(bounds, bounds[1:] if len(nodes) else [], strict=False):
        alike, shape = nodes[start:end], graph.shape_of(nodes[start])
        # A RollAndKeep's tables are many times as large as its steps.
        width = max(1, shape.size) * (16 if shape.kind == KEEP else 1)
        for piece in pieces(end - start, 1 + _STEPS_A_LAYER // width):
            yield Layer(shape.kind, shape, alike[piece], graph.following_each(alike[piece]))


class Sweeper:
    """Holds each node's value, and updates them.

    Values are floats, unless a `denominator` is given. Then each is Python's integer for the
    numerator over it, which is exact if every division on the way comes out even.
    """

    def __init__(self, graph: Graph, sign: int, denominator: int | None = None) -> None:
        self._graph, self._one = graph, denominator or 1
        number = float if denominator is None else int
        points = [s.points * sign * self._one if isinstance(s, Result) else 0 for s in graph.shapes]
        self.points = np.array([*map(number, points)], float if denominator is None else object)
        """The points of each of the graph's shapes."""
        self.values = np.zeros(len(graph.sizes), self.points.dtype)
        self._ways: dict[object, Array] = {}

    def sweep(self, in_order: Iterable[Layer]) -> None:
        values = self.values
        for kind, shape, nodes, later in in_order:
            following = values.take(
                later, mode="clip"
            )  # No index is out of range, so none is checked.
            if kind == CHOICE:
                values[nodes] = following.max(axis=0)
            elif kind == ROLL:
                values[nodes] = self._mean(shape, following)
            elif kind == PASS:
                values[nodes] = self._one - following[0]
            elif kind == GAIN:
                values[nodes] = self.points[self._graph.shape_numbers[nodes]] + following[0]
            elif kind == SCORE:
                values[nodes] = self.points[self._graph.shape_numbers[nodes]]
            else:
                values[nodes] = shape.tables(following)[-1][0]

    def _mean(self, throws: Any, following: Array) -> Array:
        if throws not in self._ways:
            self._ways[throws] = np.array(throws.ways, self.values.dtype)
        return mean_of(following, self._ways[throws], throws.cup.total)
