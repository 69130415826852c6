"""The values of a solved graph as exact fractions. They are worked out only on request."""

from fractions import Fraction
from functools import lru_cache
from math import lcm, prod

import numpy as np

from tasban.engine.custom.fixed_play import FixedPlay
from tasban.engine.custom.graph import Graph, Inside, Spot
from tasban.engine.custom.keeping import Keeping
from tasban.engine.custom.order import NEVER, Array, ends_first, reachable
from tasban.engine.custom.shapes import CHOICE, KEEP, ROLL, Result
from tasban.engine.custom.sweep import Sweeper, layers
from tasban.engine.custom.values import Values
from tasban.engine.equations import PATIENT, Equations, TooLargeError

_MOST_LOOPING_NODES = 20_000


class ExactValues:
    """Remembers every fraction that it has found. Like `Values.of`, they are times the sign."""

    def __init__(self, graph: Graph, values: Values) -> None:
        self._graph, self._values = graph, values
        self._looping: dict[int, Fraction | None] = {}
        # The nodes with no loop ahead that were last worked out, all over one denominator.
        self._has_numerator: Array = np.zeros(len(graph.sizes), bool)
        self._numerators: Array = np.zeros(0, object)
        self._denominator = 1
        self._tables = lru_cache(256)(self._keeping_tables)

    def at(self, spot: Spot) -> Fraction | None:
        """Return what is still to come from a spot, or None if too large a loop lies ahead."""
        value = self._inside(spot) if isinstance(spot, Inside) else self._of(spot)
        return None if value is None else self._values.sign * value

    def _of(self, node: int) -> Fraction | None:
        loops = self._values.loops
        if loops and loops.lies_ahead[node]:
            if node not in self._looping:
                self._solve_loops(node)
            return self._looping[node]
        if not self._has_numerator[node]:
            self._sweep_from(np.array([node]))
        return Fraction(self._numerators[node], self._denominator)

    def _inside(self, spot: Inside) -> Fraction | None:
        keeping: Keeping = self._graph.shape_of(spot.node)
        tables, denominator = self._tables(spot.node)
        if not tables:
            return None
        hand = keeping.hand_of(spot.dice)
        keeps = keeping.keeps_from[hand] if hand >= 0 else [keeping.index_of[spot.dice]]
        return Fraction(tables[spot.throws_left - 1][keeps].max(), denominator)

    def _keeping_tables(self, node: int) -> tuple[list[Array], int]:
        """Return a `RollAndKeep`'s tables as numerators, or none; and their denominator."""
        keeping: Keeping = self._graph.shape_of(node)
        hands = []
        # The node itself comes first, so that all its hands are found in one go.
        for each in [node, *self._graph.following(node).tolist()]:
            if (value := self._of(each)) is None:
                return [], 1
            hands.append(value)
        denominator = lcm(*(hand.denominator for hand in hands)) * keeping.total
        numerators = [hand.numerator * (denominator // hand.denominator) for hand in hands[1:]]
        return keeping.tables(np.array(numerators, object)), denominator

    def _sweep_from(self, first: Array) -> None:
        """Sweep again, in whole numbers, through all that some nodes with no loop ahead lead to."""
        graph = self._graph
        nodes = reachable(graph.links, np.concatenate([first, np.flatnonzero(self._has_numerator)]))
        order = ends_first(graph.links, nodes)
        assert order is not None
        in_order = list(layers(graph, order))
        # No play meets two rolls of one round, so a round adds one factor to the denominator.
        totals: dict[int, int] = {}
        for kind, shape, alike, _later in in_order:
            if kind in (ROLL, KEEP):
                total = shape.total if kind == KEEP else shape.cup.total
                totals[order[alike[0]]] = lcm(total, totals.get(order[alike[0]], 1))
        of_points = (s.points.denominator for s in graph.shapes if isinstance(s, Result))
        self._denominator = lcm(*of_points) * prod(totals.values())
        sweeper = Sweeper(graph, self._values.sign, self._denominator)
        sweeper.sweep(in_order)
        self._numerators, self._has_numerator = sweeper.values, order != NEVER

    def _solve_loops(self, start: int) -> None:
        """Find the fractions of the looping nodes from one on, by exact policy iteration.

        The floats' best moves are nearly always the best, so one round is nearly always enough.
        """
        graph, values = self._graph, self._values
        assert values.loops
        self._looping[start] = None
        is_contender = self._contenders(start)
        if is_contender is None:
            return
        nodes = [node for node, contends in is_contender.items() if contends]
        known = [node for node, contends in is_contender.items() if not contends]
        missing = [node for node in known if not values.loops.lies_ahead[node]]
        if missing and not self._has_numerator[missing].all():
            self._sweep_from(np.array(missing))
        exact = {node: self._of(node) for node in known}
        best_places, is_known = values.best_places.copy(), set(known).__contains__
        is_improved = True
        while is_improved:
            play = FixedPlay(graph, values.of, best_places, nodes, is_known)
            try:
                equations = Equations.exact_if_quick(play.rows, PATIENT)
            except TooLargeError:
                return
            if not equations.is_exact:
                return
            solved = play.solve(equations, values.sign, exact.__getitem__)
            exact.update(zip(nodes, solved, strict=True))
            is_improved = False
            for node in nodes:
                if graph.kinds[node] == CHOICE:
                    for place, later in enumerate(graph.following(node).tolist()):
                        if later in exact and exact[later] > exact[node]:  # type: ignore[operator]
                            best_places[node], is_improved = place, True
        self._looping.update((node, exact[node]) for node in nodes)

    def _contenders(self, start: int) -> dict[int, bool] | None:
        """Return the nodes that moves which may be best lead to, and whether each is unsolved.

        Return None if they are too many.
        """
        graph, floats, loops = self._graph, self._values.of, self._values.loops
        assert loops
        is_unsolved, waiting = {start: True}, [start]
        while waiting:
            node = waiting.pop()
            following = graph.following(node)
            if graph.kinds[node] == CHOICE:
                following = following[floats[following] >= floats[node] - 100 * loops.near]
            for later in following.tolist():
                if later not in is_unsolved:
                    is_new = loops.lies_ahead[later] and self._looping.get(later) is None
                    is_unsolved[later] = bool(is_new)
                    if is_new:
                        waiting.append(later)
            if len(is_unsolved) > _MOST_LOOPING_NODES:
                return None
        return is_unsolved
