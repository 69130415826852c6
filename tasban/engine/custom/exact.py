"""The values of a solved graph as exact fractions. They are worked out only on request."""

from fractions import Fraction
from functools import lru_cache
from math import lcm, log2, prod
from typing import Any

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
_MOST_BITS = 6e9
"""How much all the numerators may hold together, which is about 800 MB."""
_SURELY_WORSE = 1e-9
"""A move whose float trails the best by this share of it, or of 1, cannot be the best."""


class ExactValues:
    """Remembers every fraction that it has found. Like `Values.of`, they are times the sign."""

    def __init__(self, graph: Graph, values: Values) -> None:
        self._graph, self._values = graph, values
        self._looping: dict[int, Fraction] = {}
        self._too_large: set[int] = set()
        # The nodes with no loop ahead that were last worked out, all over one denominator.
        self._has_numerator: Array = np.zeros(len(graph.sizes), bool)
        self._numerators: Array = np.zeros(0, object)
        self._denominator = 1
        self._tables = lru_cache(256)(self._keeping_tables)

    def at(self, spot: Spot) -> Fraction | None:
        """Return what is still to come from a spot, or None if that is too large to work out."""
        value = self._inside(spot) if isinstance(spot, Inside) else self._of(spot)
        return None if value is None else self._values.sign * value

    def _of(self, node: int) -> Fraction | None:
        if self._values.has_a_loop_ahead[node]:
            is_known, solve = node in self._looping, self._solve_loops
        else:
            is_known, solve = self._has_numerator[node], self._sweep_from
        if not is_known and node not in self._too_large:
            try:
                solve([node])
            except TooLargeError:
                self._too_large.add(node)
        if self._has_numerator[node]:
            return Fraction(self._numerators[node], self._denominator)
        return self._looping.get(node)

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

    def _sweep_from(self, first: list[int]) -> None:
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
        if sum(map(log2, totals.values())) * (graph.kinds[nodes] != CHOICE).sum() > _MOST_BITS:
            raise TooLargeError
        of_points = (s.points.denominator for s in graph.shapes if isinstance(s, Result))
        self._denominator = lcm(*of_points) * prod(totals.values())
        sweeper = Sweeper(graph, self._values.sign, self._denominator)
        sweeper.sweep(in_order)
        self._numerators, self._has_numerator = sweeper.values, order != NEVER

    def _solve_loops(self, first: list[int]) -> None:
        """Find the fractions of the looping nodes from some on, by exact policy iteration.

        The floats' best moves are nearly always the best, so one round is nearly always enough.
        """
        graph, values = self._graph, self._values
        unknown, known = self._ahead_of(first)
        without_loops = [node for node in known if not values.has_a_loop_ahead[node]]
        if not self._has_numerator[without_loops].all():
            self._sweep_from(without_loops)
        exact: dict[int, Any] = {node: self._of(node) for node in known}
        choices = [node for node in unknown if graph.kinds[node] == CHOICE]
        places, is_improved = values.best_places.copy(), True
        while is_improved:
            play = FixedPlay(graph, values.of, places, unknown)
            equations = Equations(play.rows, wait=PATIENT)
            solved = play.solve(equations, values.sign, exact.__getitem__)
            exact.update(zip(unknown, solved, strict=True))
            is_improved = False
            for node in choices:
                for place, later in enumerate(graph.following(node).tolist()):
                    if later in exact and exact[later] > exact[node]:
                        places[node], is_improved = place, True
        self._looping.update((node, exact[node]) for node in unknown)

    def _ahead_of(self, first: list[int]) -> tuple[list[int], set[int]]:
        """Follow the moves that may be best. Return the unsolved looping nodes, and the rest."""
        graph, floats = self._graph, self._values.of
        unknown, known, met = list(first), set(), set(first)
        for node in unknown:  # The list grows as new nodes are met.
            following = graph.following(node)
            if graph.kinds[node] == CHOICE:
                best = following[self._values.best_places[node]]
                least = floats[best] - _SURELY_WORSE * max(1, abs(floats[best]))
                following = following[floats[following] >= least]
            for later in sorted(set(following.tolist()) - met):
                met.add(later)
                if self._values.has_a_loop_ahead[later] and later not in self._looping:
                    unknown.append(later)
                else:
                    known.add(later)
            if len(unknown) > _MOST_LOOPING_NODES:
                raise TooLargeError
        return unknown, known
