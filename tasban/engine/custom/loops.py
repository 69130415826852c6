"""The values of a game that can come back to an earlier state.

Such a game has no order from its ends back to its start, so sweeps are repeated until no value
moves: that is value iteration. A rare ending makes it crawl. So now and then the moves are fixed at
those that look best, and the values leap to the solution of the equations: policy iteration.

Where a player can wait for nothing, many sets of values stand still, and the start decides which is
found. For one player, values start too low and only rise, so they stop at the best that play can
really get. For two, they start at a draw, which is what going round for ever counts as.
"""

from collections.abc import Callable
from math import inf, log10

import numpy as np

from tasban.engine.custom.faults import fault
from tasban.engine.custom.fixed_play import FixedPlay
from tasban.engine.custom.graph import Graph
from tasban.engine.custom.order import NEVER, Array, rounds
from tasban.engine.custom.shapes import CHOICE, GAIN, PASS, SCORE
from tasban.engine.custom.sweep import Layer, Sweeper, layers
from tasban.engine.custom.ways_out import Near, Ranking, WaysOut
from tasban.engine.equations import Equations, TooLargeError

_ROUNDING = 1e-14
"""A value that moves by no more than this share of itself stands still."""
_EQUAL, _EQUAL_FOR_A_LEAP = Near(share_of_the_best=1e-12), Near(share_of_the_best=1e-15)
_NOISE = 1e-11
"""No error is larger than this share of the largest value."""
_DRAW = 0.5

# Work is counted in the time that a sweep takes for one step.
_MOST_WORK, _MOST_SWEEPS = 5e9, 5000
_WORK_A_LAYER, _WORK_A_STEP_OF_A_LEAP = 2000, 500
_SMALL = 20_000
"""A game with no more steps than this in its loops always ends with a leap, to make sure."""
_THIN = 8
"""With fewer nodes than this in a round, on average, an order is not worth its many layers."""


def settle(
    graph: Graph, sweeper: Sweeper, sign: int, tell: Callable[[float], object]
) -> tuple[Array, Ranking]:
    """Work out a looping graph's values in `sweeper`, calling `tell` with the share that is done.

    Return whether a loop lies ahead of each node, and the best way out from each. Raise a
    `GameError` if the game cannot end, or if best play would never end it.
    """
    loops = _Loops(graph, sweeper, sign, tell)
    if graph.results(PASS):
        loops.settle_for_two()
    else:
        loops.settle_for_one()
    return loops.lies_ahead, loops.best_ways_out()


class _Loops:
    def __init__(
        self, graph: Graph, sweeper: Sweeper, sign: int, tell: Callable[[float], object]
    ) -> None:
        """Solve the nodes that have no loop ahead, and put the others in layers."""
        self._graph, self._sweeper, self._sign, self._tell = graph, sweeper, sign, tell
        self._values, self._ways_out = sweeper.values, WaysOut(graph)
        has_no_end = self._ways_out.by_any_moves == NEVER
        self._refuse(has_no_end, "from here the game never ends: no Score can be reached")
        without_loops = rounds(self._ways_out.backwards, graph.sizes)
        sweeper.sweep(layers(graph, without_loops))
        self.lies_ahead: Array = without_loops == NEVER
        self._layers = self._looping_layers()
        self._steps = sum(layer.later.size for layer in self._layers)
        self._is_for_one = False
        self._is_below = False
        """Whether it is sure that no value is too high."""

    def _looping_layers(self) -> list[Layer]:
        """Return the looping nodes in an order that lets one sweep carry values far."""
        graph = self._graph
        # With passes and gains cut, most turns have an order, and a sweep is then a whole turn.
        is_cut = self.lies_ahead & ((graph.kinds == PASS) | (graph.kinds == GAIN))
        order = rounds(self._ways_out.backwards, np.where(is_cut, 0, graph.sizes))
        # Nodes that are still in a loop come last, those nearest to an end first.
        order = np.where(order == NEVER, order.max() + 1 + self._ways_out.by_any_moves, order)
        if self.lies_ahead.sum() < _THIN * order.max():
            order[:] = 0
        order[~self.lies_ahead] = NEVER
        return [layer._replace(later=layer.later.astype(np.intp)) for layer in layers(graph, order)]

    def _refuse(self, is_marked: Array, trouble: str) -> None:
        """Raise a `GameError` at the first of the marked nodes, if any is marked."""
        if is_marked.any():
            raise fault(self._graph, int(is_marked.argmax()), trouble)

    @property
    def _noise(self) -> Near:
        return Near(amount=_NOISE * float(np.abs(self._values[self.lies_ahead]).max() or 1))

    def _stuck(self, stalls_below: float = -inf) -> Array:
        """Return whether each node has no way to an end by moves that may be the best."""
        ways_out = self._ways_out.by_good_moves(
            self._layers, self._values, self._noise, stalls_below
        )
        return np.asarray(ways_out == NEVER)

    def _refuse_if_stuck(self, is_stuck: Array) -> None:
        trouble = "the game never settles: from here best play goes round for ever"
        if self._graph.results(GAIN):
            trouble += ", and its score has no limit"
        self._refuse(is_stuck, trouble)

    def settle_for_one(self) -> None:
        graph = self._graph
        self._values[self.lies_ahead] = self._values[graph.kinds == SCORE].min()
        # With gains, play can end below the worst score. The first leap then makes sure.
        self._is_for_one, self._is_below = True, not graph.results(GAIN)
        self._iterate(may_leap=True)
        if not self._is_below and self._stuck().any() and self._leap():
            self._iterate(may_leap=True)

    def settle_for_two(self) -> None:
        self._values[self.lies_ahead] = _DRAW
        has_leapt = self._iterate(may_leap=True)
        # A leap supposes that the game ends, and so can miss that a loser may stall for a draw.
        if has_leapt and self._stuck(stalls_below=_DRAW - _NOISE).any():
            self._values[self.lies_ahead] = _DRAW
            self._iterate(may_leap=False)

    def best_ways_out(self) -> Ranking:
        ranking = self._ways_out.ranking(self._layers, self._values, [_EQUAL, self._noise])
        self._refuse_if_stuck(ranking.tiers == NEVER)
        return ranking

    def _iterate(self, *, may_leap: bool) -> bool:
        """Sweep until the values stand still, and return whether there was a leap on the way."""
        is_small = self._steps <= _SMALL
        sweeps_a_check = 1 if is_small else 4
        check_work = sweeps_a_check * (self._steps + _WORK_A_LAYER * len(self._layers))
        leap_work = self._steps * _WORK_A_STEP_OF_A_LEAP
        # The first leap is worth its work once the sweeps have cost as much.
        work, next_leap, has_leapt, is_checked = 0, leap_work, False, False
        sweeps = 0
        while True:
            moved = self._sweep(sweeps_a_check)
            sweeps, work = sweeps + sweeps_a_check, work + check_work
            is_still = moved.max() <= _ROUNDING
            # Values can also stand still because an ending is very rare, which a leap shows.
            if is_still and (is_checked or not is_small or not may_leap):
                return has_leapt
            if work > _MOST_WORK or sweeps >= _MOST_SWEEPS:
                break
            self._tell(log10(max(moved.max(), _ROUNDING)) / log10(_ROUNDING))
            is_checked = may_leap and (is_still or work >= next_leap)
            if is_checked:
                may_leap, has_leapt = self._leap(), True
                work += leap_work
                next_leap = work + leap_work // 10
        self._refuse_if_stuck(self._stuck())
        raise fault(self._graph, int(moved.argmax()), f"it has not settled in {sweeps:,} sweeps")

    def _sweep(self, times: int) -> Array:
        """Sweep some times, and return how far the last one moved each value, as a share of it."""
        values = self._values
        for _sweep in range(times - 1):
            self._sweeper.sweep(self._layers)
        before = values.copy()
        self._sweeper.sweep(self._layers)
        if self._is_below:  # A value can fall only by rounding, which might never stand still.
            np.maximum(values, before, out=values)
        # A small game for one can afford to get even its tiniest chances right.
        least_size = 1e-300 if self._is_below and self._steps <= _SMALL else 1
        return np.asarray(np.abs(values - before) / np.maximum(np.abs(values), least_size))

    def _leap(self) -> bool:
        """Fix the moves that look best, and solve the equations. Return False if too many."""
        graph, values = self._graph, self._values
        nears = [_EQUAL_FOR_A_LEAP, self._noise]
        if self._is_for_one and not self._is_below:
            nears.append(Near(amount=inf))  # Any play that ends gives values that are not too high.
        ranking = self._ways_out.ranking(self._layers, values, nears)
        is_stuck = ranking.tiers == NEVER
        if self._is_below:  # Then only endless gains can make a loop look best.
            self._refuse_if_stuck(is_stuck)
        if is_stuck.any():
            return True  # These equations have no solution, but later ones may.
        places = np.zeros(len(values), np.int32)
        for kind, _menu, nodes, later in self._layers:
            if kind == CHOICE:
                places[nodes] = ranking.priorities(nodes, later, values[later]).argmin(axis=0)
        looping = np.flatnonzero(self.lies_ahead).tolist()
        play = FixedPlay(graph, values, places, looping)
        try:
            solved = play.solve(Equations(play.rows), self._sign, values.data.__getitem__)
        except TooLargeError:
            return False
        values[looping] = np.maximum(values[looping], solved) if self._is_below else solved
        self._is_below = self._is_for_one
        return True
