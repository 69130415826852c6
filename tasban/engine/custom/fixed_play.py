"""A graph's values as linear equations, which they are once the move at every choice is fixed."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from tasban.engine.custom.graph import Graph
from tasban.engine.custom.order import Array
from tasban.engine.custom.shapes import CHOICE, GAIN, KEEP, PASS, ROLL
from tasban.engine.equations import Equations, Row
from tasban.engine.solver import TIE


class FixedPlay:
    """The equations of some nodes. The value of any other node that they lead to must be known.

    Attributes:
        nodes: The nodes that have an equation.
        rows: Each one's links to the others.
        known: Each one's links to nodes whose values are known, as pairs of ways and a node.
    """

    def __init__(self, graph: Graph, values: Array, best_places: Array, nodes: list[int]) -> None:
        """`values` decide which dice a `RollAndKeep` keeps."""
        self._graph, self._values, self._best_places = graph, values, best_places
        self.nodes = nodes
        self.rows: list[Row] = []
        self.known: list[list[tuple[int, int]]] = []
        index_of = {node: index for index, node in enumerate(nodes)}
        for node in nodes:
            links, total = self._links(node)
            unknown: dict[int, int] = {}
            known = []
            for ways, later in links:
                if later in index_of:
                    unknown[index_of[later]] = unknown.get(index_of[later], 0) + ways
                else:
                    known.append((ways, later))
            self.rows.append(Row(unknown, total))
            self.known.append(known)

    def _links(self, node: int) -> tuple[list[tuple[int, int]], int]:
        """Return the weight of each node in a node's value, and the total to divide by."""
        shape, later = self._graph.shape_of(node), self._graph.following(node).tolist()
        if shape.kind == CHOICE:
            return [(1, later[self._best_places[node]])], 1
        if shape.kind == ROLL:
            return list(zip(shape.ways, later, strict=True)), shape.cup.total
        if shape.kind == KEEP:
            ways = shape.stops(self._values[later], TIE).sum(axis=0).tolist()
            return [link for link in zip(ways, later, strict=True) if link[0]], shape.total
        return [(-1 if shape.kind == PASS else 1, node) for node in later], 1

    def solve(self, equations: Equations, sign: int, value_of: Callable[[int], Any]) -> list[Any]:
        """Return the value of each of `nodes`, given those of the known ones by `value_of`."""
        constants = []
        for node, row, known in zip(self.nodes, self.rows, self.known, strict=True):
            shape = self._graph.shape_of(node)
            own = sign * shape.points if shape.kind == GAIN else int(shape.kind == PASS)
            weighted = sum([ways * value_of(later) for ways, later in known])
            if equations.is_exact:
                constants.append(own + Fraction(weighted) / row.total)
            else:
                constants.append(float(own) + weighted / row.total)
        return equations.values(constants)
