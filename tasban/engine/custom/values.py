"""What each node of a game's graph is worth with best play.

A score is worth itself, a choice its best move, a roll the mean of its throws, and a pass 1 minus
what follows. Without loops, one sweep from the ends back to the start gives every value. With
them, sweeps are repeated until nothing moves.
"""

from collections.abc import Callable
from itertools import count
from math import log10
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tasban.engine.custom.graph import CHOICE, PASS, SCORE, Graph

Array = NDArray[Any]

# These two are shares of the largest score.
_SETTLED = 1e-14
"""A change no larger than this is only rounding."""
_NEAR = 1e-11
"""A move within this of the best is as good as the best."""
_MOST_SWEEPS, _MOST_WORK = 5000, 2e9
"""A large game gets fewer sweeps, so that it follows about this many steps in all."""
_SWEEPS_A_CHECK, _SWEEPS_A_LEAP = 5, 20
_MOST_LEAPS, _MOST_EQUATIONS = 40, 2500


class _Layer(NamedTuple):
    """Nodes of one kind, with equally many steps, which NumPy can update all at once."""

    kind: int
    nodes: Array
    later: Array
    """The node that each step leads to: steps × nodes."""
    chances: Array
    """Each step's chance: steps × nodes, or a single column if all the nodes share it."""


def _spans(starts: Array, nodes: Array) -> Array:
    """Return the numbers from each node's start up to the next node's, in one array."""
    sizes = starts[nodes + 1] - starts[nodes]
    firsts = np.cumsum(sizes, dtype=np.int32) - sizes
    spans: Array = np.repeat(starts[nodes] - firsts, sizes) + np.arange(sizes.sum(), dtype=np.int32)
    return spans


class Values:
    """A solved graph. Making one raises a `GameError` if the game cannot end or does not settle.

    Attributes:
        of: The value of each node, to the player who moves there.
        loops: Whether a loop lies ahead of each node.
        delays_the_end: Whether each step is a move as good as the best, but further from an end.
            A player who always took those might go on for ever.
    """

    def __init__(self, graph: Graph, tell: Callable[[float], object]) -> None:
        """Solve the graph. While it iterates, it calls `tell` with the share that is done."""
        self._graph, self._kinds = graph, np.frombuffer(graph.kinds, np.uint8)
        self._starts, self._leads_to = np.asarray(graph.starts), np.asarray(graph.leads_to)
        self._weights, sizes = np.asarray(graph.weights), np.diff(self._starts)
        self._owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        """The node that each step leaves."""
        # The graph backwards: all steps sorted by where they arrive, and each node's first one.
        self._inward = np.argsort(self._leads_to).astype(np.int32)
        arriving = np.bincount(self._leads_to, minlength=len(sizes))
        self._inward_starts = np.cumsum(np.append(0, arriving), dtype=np.int32)
        is_end, is_pass = self._kinds == SCORE, self._kinds == PASS

        to_an_end = self._rounds(~is_end)
        self._refuse(to_an_end < 0, "from here the game never ends: no Score can be reached")
        scores = np.array([float(graph.labels[node]) for node in np.flatnonzero(is_end)])
        self._scale = np.abs(scores).max() or 1.0
        # Going round for ever counts as the worst score, or between two players as a draw.
        self.of: Array = np.full(len(sizes), 0.5 if is_pass.any() else scores.min())
        self.of[is_end] = scores

        order: Array = self._rounds(sizes)
        self.loops: Array = order < 0
        self.delays_the_end: Array = np.zeros(len(self._leads_to), bool)
        if not self.loops.any():
            self._sweep(self._layers(order))
            return
        # With passes left out, most turns have an order, and one sweep is then a whole turn.
        order = self._rounds(np.where(is_pass, 0, sizes))
        # Nodes that are still in a loop come last, those nearest to an end first.
        order = np.where(order < 0, order.max() + 1 + to_an_end, order)
        self._settle(self._layers(order), tell)
        _best, stuck = self._best_steps()
        self._refuse(stuck, "the game never settles: from here best play goes round for ever")
        del self._owners, self._inward

    def _refuse(self, nodes: Array, trouble: str) -> None:
        """Raise a `GameError` at the first of the marked nodes, if any is marked."""
        if nodes.any():
            raise self._graph.fault(int(nodes.argmax()), trouble)

    def _rounds(self, waits_for: Array, allowed: Array | None = None) -> Array:
        """Go backwards through the graph in rounds, and return each node's round, or -1 for never.

        A node is reached once `waits_for` of its `allowed` steps lead to nodes already reached.
        Waiting for one step gives the distance to an end. Waiting for all gives an order in which
        values can be worked out, and never reaches a node that has a loop ahead of it.
        """
        waiting, rounds = waits_for.astype(np.int32), np.full(len(waits_for), -1, np.int32)
        ready: Array = np.flatnonzero(waiting == 0)
        for number in count():
            if not len(ready):
                break
            rounds[ready] = number
            steps = self._inward[_spans(self._inward_starts, ready)]
            steps = steps if allowed is None else steps[allowed[steps]]
            nodes, done = np.unique(self._owners[steps], return_counts=True)
            waiting[nodes] -= done
            ready = nodes[(waiting[nodes] <= 0) & (rounds[nodes] < 0)]
        return rounds

    def _layers(self, order: Array) -> list[_Layer]:
        """Group the nodes by their round in the order, then by their kind and number of steps."""
        keys = np.stack([np.diff(self._starts), self._kinds, order])
        nodes = np.lexsort(keys)
        boundaries = np.flatnonzero(np.diff(keys[:, nodes]).any(axis=0)) + 1
        layers = []
        for alike in np.split(nodes, boundaries):
            size, kind, _round = keys[:, alike[0]]
            if kind == SCORE:
                continue
            steps = self._starts[alike] + np.arange(size)[:, None]
            later, chances = self._leads_to[steps].astype(np.intp), self._weights[steps]
            if (chances == chances[:, :1]).all():
                chances = chances[:, :1].copy()  # One column is faster.
            layers.append(_Layer(kind, alike, later, chances))
        return layers

    def _sweep(self, layers: list[_Layer]) -> None:
        """Update every node's value from the values of the nodes that follow it."""
        for kind, nodes, later, chances in layers:
            values = self.of.take(later, mode="clip")
            if kind == CHOICE:
                self.of[nodes] = values.max(axis=0)
            elif kind == PASS:
                self.of[nodes] = 1 - values[0]
            else:
                self.of[nodes] = np.einsum("sn,sn->n", chances, values)

    def _settle(self, layers: list[_Layer], tell: Callable[[float], object]) -> None:
        """Sweep until no value moves, with a leap now and then."""
        work = len(self._leads_to) + 1000 * len(layers)
        most = int(np.clip(_MOST_WORK / work, _MOST_SWEEPS / 10, _MOST_SWEEPS))
        leaps_left = _MOST_LEAPS
        for sweep in range(_SWEEPS_A_CHECK, most + 1, _SWEEPS_A_CHECK):
            for _n in range(_SWEEPS_A_CHECK - 1):
                self._sweep(layers)
            before = self.of.copy()
            self._sweep(layers)
            moved = np.abs(self.of - before) / self._scale
            if moved.max() <= _SETTLED:
                return
            tell(log10(moved.max()) / log10(_SETTLED))
            if leaps_left and sweep % _SWEEPS_A_LEAP == 0:
                may_leap_again = self._leap()
                leaps_left = leaps_left - 1 if may_leap_again else 0
        self._refuse(moved == moved.max(), f"its values have not settled after {most:,} sweeps")

    def _best_steps(self) -> tuple[Array, Array]:
        """Mark the steps that best play takes, and the nodes from which it reaches no end.

        This also sets `delays_the_end`.
        """
        owners, later, firsts = self._owners, self._leads_to, self._starts[:-1]
        is_move, has_steps = self._kinds[owners] == CHOICE, self._kinds != SCORE

        def least(values: Array) -> Array:
            """Return, for each step, the least value among its node's steps."""
            sizes = np.diff(self._starts)[has_steps]
            return np.repeat(np.minimum.reduceat(values, firsts[has_steps]), sizes)

        costs = -self.of[later]
        good = ~is_move | (costs <= least(costs) + _NEAR * self._scale)
        to_an_end = self._rounds(has_steps, good)
        distance = np.where(good & (to_an_end[later] >= 0), to_an_end[later], len(to_an_end))
        self.delays_the_end = is_move & good & (distance > least(distance)) & self.loops[owners]
        best = good & ~self.delays_the_end
        moves = np.flatnonzero(best & is_move)
        best[moves[1:][np.diff(owners[moves]) == 0]] = False  # One move of each choice is enough.
        return best, to_an_end < 0

    def _leap(self) -> bool:
        """Do one step of policy iteration, and return whether it is worth trying again.

        A rare ending makes sweeps crawl. But with the moves fixed at those that now look best, the
        values are the solution of linear equations, which is quick to find if they are few.
        """
        if self.loops.sum() > 20 * _MOST_EQUATIONS:
            return False
        best, stuck = self._best_steps()
        nodes = np.unique(self._leads_to[best & self.loops[self._leads_to]])
        if stuck.any() or len(nodes) > _MOST_EQUATIONS:
            return True
        steps = np.flatnonzero(best & np.isin(self._owners, nodes))
        rows, later = np.searchsorted(nodes, self._owners[steps]), self._leads_to[steps]
        weights, unknown = self._weights[steps], self.loops[later]
        # A row says: value - the weighted unknown values = the weighted known ones (+ 1 at a pass).
        left, right = np.eye(len(nodes)), (self._kinds[nodes] == PASS).astype(float)
        columns = np.searchsorted(nodes, later[unknown])
        np.subtract.at(left, (rows[unknown], columns), weights[unknown])
        np.add.at(right, rows[~unknown], (weights * self.of[later])[~unknown])
        try:
            self.of[nodes] = np.linalg.solve(left, right)
        except np.linalg.LinAlgError:
            return False
        return True
