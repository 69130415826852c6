"""Best play through a solved graph, as the links of a chain."""

from collections.abc import Callable, Hashable, Sequence

from tasban.engine.chain import Link, Measure
from tasban.engine.custom.graph import Graph, Spot
from tasban.engine.custom.keeping import Keeping
from tasban.engine.custom.shapes import CHOICE, GAIN, Exact, Result, Throws
from tasban.engine.custom.values import Values
from tasban.engine.position import Ending
from tasban.engine.solver import TIE

EndingAt = Callable[[int, tuple[Spot, int] | None], Ending]
"""Gives the ending at a result's node. It is also told any choice and move that led there."""


class BestPlay:
    """A chain's nodes are the spots where dice are thrown. The best moves lie within its links."""

    def __init__(self, graph: Graph, values: Values, measure: Measure, ending_at: EndingAt) -> None:
        self._graph, self._values, self._measure = graph, values, measure
        self._ending_at = ending_at
        self._reached: dict[Spot, tuple[Hashable, Exact]] = {}
        self._best_places = values.best_places.data

    def reach(self, spot: Spot) -> tuple[Hashable, Exact]:
        """Return the next throw or ending that best play gets to, and what it adds till then."""
        points: Exact = 0
        chosen: tuple[Spot, int] | None = None
        while True:
            if not isinstance(spot, int):
                if isinstance(self._graph.shape_at(spot), Throws):
                    return spot, points
                chosen = spot, self._values.best_place(spot)
                spot = self._graph.after(*chosen)
                continue
            shape, step = self._graph.shape_of(spot), 0
            if shape.kind == CHOICE:
                step = self._best_places[spot]
                chosen = spot, step
            elif isinstance(shape, Result):
                if shape.kind != GAIN or self._measure == "ending":
                    return self._ending_at(spot, chosen), points
                points += shape.points if self._measure == "score" else 0
            elif not isinstance(shape, Throws) or shape.cup.dice:
                return spot, points
            spot = self._graph.step_from(spot, step)

    def links(self, spot: Spot) -> list[Link]:
        """Return where a throw leads best play."""
        ways_of: dict[tuple[Hashable, Exact], int] = {}
        for all_ways, following, rolls in self._throws(spot):
            for ways, later in zip(all_ways, following, strict=True):
                if not ways:
                    continue
                reached = self._reached.get(later)
                if reached is None:
                    reached = self.reach(later)
                    if rolls == 1:  # The hands of a RollAndKeep are many, and seldom met again.
                        self._reached[later] = reached
                if self._measure == "rolls":
                    reached = reached[0], rolls
                ways_of[reached] = ways_of.get(reached, 0) + ways
        return [(ways, later, points) for (later, points), ways in ways_of.items()]

    def _throws(self, spot: Spot) -> list[tuple[Sequence[int], Sequence[Spot], int]]:
        """Return the ways of each step, where each leads, and how many rolls that took."""
        graph = self._graph
        if isinstance(spot, int):
            shape, following = graph.shape_of(spot), graph.following(spot).tolist()
            if isinstance(shape, Throws):
                return [(shape.ways, following, 1)]
            if isinstance(shape, Keeping) and self._measure != "ending":
                # Only where it stops matters, so all its throws are taken as one.
                stops = shape.stops(self._values.of[following], TIE)
                if self._measure == "score":
                    return [(stops.sum(axis=0).tolist(), following, 0)]
                return [(ways.tolist(), following, n) for n, ways in enumerate(stops, start=1)]
        throws: Throws = graph.shape_at(spot)
        return [(throws.ways, [graph.after(spot, place) for place in range(throws.size)], 1)]
