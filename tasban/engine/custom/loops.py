"""The values of a game that can come back to an earlier state.

Such a game has no order from its ends back to its start, so sweeps are repeated until no value
moves: that is value iteration. A rare ending makes it crawl. So now and then the moves are fixed at
those that look best, and the values leap to the solution of the equations: policy iteration.
"""

from collections.abc import Callable
from math import inf, log10

import numpy as np

from tasban.engine.custom.faults import fault
from tasban.engine.custom.fixed_play import FixedPlay
from tasban.engine.custom.graph import Graph
from tasban.engine.custom.order import NEVER, Array, Links, arrivals, rounds
from tasban.engine.custom.shapes import CHOICE, GAIN, PASS, SCORE
from tasban.engine.custom.sweep import Layer, Sweeper, layers
from tasban.engine.equations import Equations, TooLargeError

# These three are shares of the largest value.
_SETTLED = 1e-14
"""A change no larger than this is only rounding."""
_NEAR = 1e-11
"""In the end, a move within this of the best is as good as the best."""
_NEAR_FOR_A_LEAP = 1e-13

# Work is counted in the time that a sweep takes for one step.
_MOST_WORK = 5e9
_WORK_A_LAYER, _WORK_A_STEP_OF_A_LEAP = 2000, 500
_MOST_SWEEPS = 5000
_SMALL = 20_000
"""A game with no more steps than this in its loops always ends with a leap, to make sure."""
_THIN = 8
"""With fewer nodes than this in a round, on average, an order is not worth its many layers."""


class Loops:
    """The loops of one graph. Making one raises a `GameError` if some node can reach no end.

    Attributes:
        lies_ahead: Whether a loop lies ahead of each node.
        to_an_end: Once settled, how many steps each node is from an end, by the best moves.
        near: Once settled, by how much two equal values may differ.
    """

    def __init__(self, graph: Graph, sweeper: Sweeper, sign: int) -> None:
        self._graph, self._sweeper, self._sign = graph, sweeper, sign
        self._values = sweeper.values
        # The graph backwards: every step sorted by where it arrives, and the node that it leaves.
        keys = graph.leads_to.astype(np.int64) << 32 | np.arange(len(graph.leads_to))
        keys.sort()
        self._inward = keys.astype(np.int32)
        del keys
        owners = np.repeat(graph.order, graph.sizes[graph.order])
        arriving = arrivals(graph.leads_to, len(graph.sizes))
        starts = np.cumsum(arriving, dtype=np.int32) - arriving
        self._backwards = Links(starts, arriving, owners[self._inward])

        self.to_an_end = self._any_way_to_an_end = rounds(self._backwards, graph.kinds != SCORE)
        self._refuse(
            self.to_an_end == NEVER, "from here the game never ends: no Score can be reached"
        )
        without_loops = rounds(self._backwards, graph.sizes)
        self.lies_ahead: Array = without_loops == NEVER
        sweeper.sweep(layers(graph, without_loops))
        self.near = 0.0

    def _refuse(self, is_marked: Array, trouble: str) -> None:
        """Raise a `GameError` at the first of the marked nodes, if any is marked."""
        if is_marked.any():
            raise fault(self._graph, int(is_marked.argmax()), trouble)

    @property
    def _scale(self) -> float:
        return float(max(self._values.max(), -self._values.min())) or 1.0

    def _layers(self) -> list[Layer]:
        """Return the looping nodes in an order that lets one sweep carry values far."""
        graph = self._graph
        # With passes and gains cut, most turns have an order, and a sweep is then a whole turn.
        is_cut = self.lies_ahead & ((graph.kinds == PASS) | (graph.kinds == GAIN))
        order = rounds(self._backwards, np.where(is_cut, 0, graph.sizes))
        # Nodes that are still in a loop come last, those nearest to an end first.
        order = np.where(order == NEVER, order.max() + 1 + self._any_way_to_an_end, order)
        if self.lies_ahead.sum() < _THIN * order.max():
            order[:] = 0
        order[~self.lies_ahead] = NEVER
        return [layer._replace(later=layer.later.astype(np.intp)) for layer in layers(graph, order)]

    def settle(self, tell: Callable[[float], object]) -> None:
        """Work out the looping nodes' values, and call `tell` with the share that is done."""
        in_order = self._layers()
        steps = sum(layer.later.size for layer in in_order)
        is_small = steps <= _SMALL
        sweeps_a_check = 1 if is_small else 4
        check_work = sweeps_a_check * (steps + _WORK_A_LAYER * len(in_order))
        leap_work = steps * _WORK_A_STEP_OF_A_LEAP
        rises_from_below = self._start(in_order, may_leap=steps <= 10 * _SMALL)
        sweeps = work = 0
        # A leap is worth its work once the sweeps since the last one have cost as much.
        next_leap: float = leap_work
        has_just_leapt = False
        while True:
            moved = self._sweep(in_order, sweeps_a_check)
            sweeps, work = sweeps + sweeps_a_check, work + check_work
            is_still = moved.max() <= _SETTLED
            if is_still and (has_just_leapt or not is_small or next_leap == inf):
                break
            if sweeps >= _MOST_SWEEPS or work > _MOST_WORK:
                self._finish(in_order)
                self._refuse(moved == moved.max(), f"it has not settled in {sweeps:,} sweeps")
            tell(log10(max(moved.max(), _SETTLED)) / log10(_SETTLED))
            has_just_leapt = is_still or work >= next_leap
            if has_just_leapt:
                if rises_from_below:  # Then only endless gains can make a loop look best.
                    self._refuse_if_stuck(in_order, _NEAR * self._scale)
                work += leap_work
                could_leap = self._leap(in_order, _NEAR_FOR_A_LEAP * self._scale)
                next_leap = work + leap_work if could_leap else inf
        self._finish(in_order)
        del self._backwards, self._inward

    def _start(self, in_order: list[Layer], *, may_leap: bool) -> bool:
        """Give the looping nodes first values. Return whether it is sure that none is too high."""
        graph, values = self._graph, self._values
        # Going round for ever counts as a draw between two players, and else as the worst score.
        if graph.results(PASS):
            values[self.lies_ahead] = 0.5
            return False
        values[self.lies_ahead] = values[graph.kinds == SCORE].min()
        # With gains there may be no worst score, so any play that ends is the place to start.
        return not graph.results(GAIN) or (may_leap and self._leap(in_order, inf))

    def _sweep(self, in_order: list[Layer], times: int) -> Array:
        """Sweep some times, and return how far the last one moved each value."""
        for _sweep in range(times - 1):
            self._sweeper.sweep(in_order)
        moved = self._values.copy()
        self._sweeper.sweep(in_order)
        moved -= self._values
        moved /= self._scale
        return np.abs(moved, out=moved)

    def _finish(self, in_order: list[Layer]) -> None:
        self.near = _NEAR * self._scale
        self.to_an_end = self._refuse_if_stuck(in_order, self.near)

    def _refuse_if_stuck(self, in_order: list[Layer], near: float) -> Array:
        """Return each node's distance to an end by the best moves, or refuse if one has none."""
        distances = self._distances(in_order, near)
        trouble = "the game never settles: from here best play goes round for ever"
        if self._graph.results(GAIN):
            trouble += ", and its score has no limit"
        self._refuse(distances == NEVER, trouble)
        return distances

    def _distances(self, in_order: list[Layer], near: float) -> Array:
        """Return each node's distance to an end by moves within `near` of the best, or `NEVER`."""
        graph = self._graph
        is_bad = np.zeros(len(graph.leads_to), bool)
        for kind, menu, nodes, later in in_order:
            if kind == CHOICE:
                following = self._values[later]
                steps = graph.starts[nodes] + np.arange(menu.size)[:, None]
                is_bad[steps] = following < following.max(axis=0) - near
        if not is_bad.any():
            return self._any_way_to_an_end
        # A bad step is pointed at an end, which is reached already, so it leads to nothing new.
        an_end = np.int32(self._any_way_to_an_end.argmin())
        sources = np.where(is_bad[self._inward], an_end, self._backwards.targets)
        return rounds(self._backwards._replace(targets=sources), graph.kinds != SCORE)

    def _leap(self, in_order: list[Layer], near: float) -> bool:
        """Fix the moves that look best, and solve the equations. Return False if they are too many.

        Of the moves within `near` of the best, the one that is nearest to an end is taken.
        """
        graph, values = self._graph, self._values
        distances = self._distances(in_order, near)
        if (distances == NEVER).any():
            return True  # These equations have no solution, but later ones may.
        best_places = np.zeros(len(distances), np.int32)
        for kind, _menu, nodes, later in in_order:
            if kind == CHOICE:
                following = values[later]
                is_good = following >= following.max(axis=0) - near
                best_places[nodes] = np.where(is_good, distances[later], inf).argmin(axis=0)
        looping = np.flatnonzero(self.lies_ahead).tolist()
        play = FixedPlay(graph, values, best_places, looping, (~self.lies_ahead).data.__getitem__)
        try:
            values[play.nodes] = play.solve(
                Equations(play.rows), self._sign, values.data.__getitem__
            )
        except TooLargeError:
            return False
        return True
