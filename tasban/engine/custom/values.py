"""What each node of a game's graph is worth with best play.

A score is worth itself, a choice its best move, a roll the mean of its throws, and a pass 1 minus
what follows. Without loops, one sweep from the ends back to the start gives every value. With
them, sweeps are repeated until nothing moves.
"""

from collections.abc import Callable
from itertools import count
from math import log10
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tasban.engine.custom.graph import CHOICE, PASS, SCORE, Graph

Array = NDArray[Any]

_SETTLED, _NEAR = 1e-14, 1e-11
"""As shares of the largest score: a change that is rounding, and a move that is as good."""
_MOST_SWEEPS, _MOST_WORK = 5000, 2e9
_SWEEPS_A_LOOK, _SWEEPS_A_LEAP, _MOST_LEAPS, _MOST_EQUATIONS = 5, 20, 40, 2500


def _spans(starts: Array, nodes: Array) -> Array:
    """The numbers from each node's start up to the next node's, in one array."""
    sizes = starts[nodes + 1] - starts[nodes]
    firsts = np.cumsum(sizes, dtype=np.int32) - sizes
    spans: Array = np.repeat(starts[nodes] - firsts, sizes) + np.arange(sizes.sum(), dtype=np.int32)
    return spans


class Values:
    def __init__(self, graph: Graph, tell: Callable[[float], object]) -> None:
        self._graph, self._kinds = graph, np.frombuffer(graph.kinds, np.uint8)
        self._starts, self._leads_to = np.asarray(graph.starts), np.asarray(graph.leads_to)
        self._weights, sizes = np.asarray(graph.weights), np.diff(self._starts)
        self._owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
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
        """Whether a loop lies ahead of a node."""
        self.delays_the_end: Array = np.zeros(len(self._leads_to), bool)
        """Steps as good as the best, but further from an end. Taking them may go on for ever."""
        if not self.loops.any():
            self._sweep(self._layers(order))
            return
        # With passes left out, most turns have an order, and one sweep is then a whole turn.
        order = self._rounds(np.where(is_pass, 0, sizes))
        self._settle(self._layers(np.where(order < 0, order.max() + 1 + to_an_end, order)), tell)
        _best, stuck = self._best_steps()
        self._refuse(stuck, "the game never settles: from here best play goes round for ever")
        del self._owners, self._inward

    def _refuse(self, nodes: Array, trouble: str) -> None:
        if nodes.any():
            raise self._graph.fault(int(nodes.argmax()), trouble)

    def _rounds(self, waits_for: Array, allowed: Array | None = None) -> Array:
        """Going backwards, the round in which so many of a node's steps are done; -1 if never."""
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

    def _layers(self, order: Array) -> list[tuple[Any, ...]]:
        """Nodes of one round, kind and size, each a column of steps, for NumPy to do at once."""
        keys = np.stack([np.diff(self._starts), self._kinds, order])
        nodes = np.lexsort(keys)
        layers = []
        for alike in np.split(nodes, np.flatnonzero(np.diff(keys[:, nodes]).any(axis=0)) + 1):
            size, kind, _round = keys[:, alike[0]]
            if kind != SCORE:
                steps = self._starts[alike] + np.arange(size)[:, None]
                later, chances = self._leads_to[steps].astype(np.intp), self._weights[steps]
                is_same = (chances == chances[:, :1]).all()  # One column is then faster.
                layers.append((kind, alike, later, chances[:, :1].copy() if is_same else chances))
        return layers

    def _sweep(self, layers: list[tuple[Any, ...]]) -> None:
        for kind, nodes, later, chances in layers:
            worths = self.of.take(later, mode="clip")
            if kind == CHOICE:
                self.of[nodes] = worths.max(axis=0)
            elif kind == PASS:
                self.of[nodes] = 1 - worths[0]
            else:
                self.of[nodes] = np.einsum("sn,sn->n", chances, worths)

    def _settle(self, layers: list[tuple[Any, ...]], tell: Callable[[float], object]) -> None:
        work = len(self._leads_to) + 1000 * len(layers)
        most = int(np.clip(_MOST_WORK / work, _MOST_SWEEPS / 10, _MOST_SWEEPS))
        leaps = _MOST_LEAPS
        for sweep in range(_SWEEPS_A_LOOK, most + 1, _SWEEPS_A_LOOK):
            for _n in range(_SWEEPS_A_LOOK - 1):
                self._sweep(layers)
            before = self.of.copy()
            self._sweep(layers)
            moved = np.abs(self.of - before) / self._scale
            if moved.max() <= _SETTLED:
                return
            tell(log10(moved.max()) / log10(_SETTLED))
            if leaps and not sweep % _SWEEPS_A_LEAP:
                leaps = leaps - 1 if self._leap() else 0
        self._refuse(moved == moved.max(), f"its values have not settled after {most:,} sweeps")

    def _best_steps(self) -> tuple[Array, Array]:
        """The steps that best play takes, and the nodes from which it reaches no end."""
        owners, later, firsts = self._owners, self._leads_to, self._starts[:-1]
        is_move, has_steps = self._kinds[owners] == CHOICE, self._kinds != SCORE

        def least(values: Array) -> Array:
            """For each step, the least among its node's steps."""
            sizes = np.diff(self._starts)[has_steps]
            return np.repeat(np.minimum.reduceat(values, firsts[has_steps]), sizes)

        costs = -self.of[later]
        good = ~is_move | (costs <= least(costs) + _NEAR * self._scale)
        to_an_end = self._rounds(has_steps, good)
        far = np.where(good & (to_an_end[later] >= 0), to_an_end[later], len(to_an_end))
        self.delays_the_end = is_move & good & (far > least(far)) & self.loops[owners]
        best = good & ~self.delays_the_end
        moves = np.flatnonzero(best & is_move)
        best[moves[1:][np.diff(owners[moves]) == 0]] = False  # One move of each choice is enough.
        return best, to_an_end < 0

    def _leap(self) -> bool:
        """A rare ending makes sweeps crawl. So solve for the moves that now look best, if few."""
        if self.loops.sum() > 20 * _MOST_EQUATIONS:
            return False
        best, stuck = self._best_steps()
        nodes = np.unique(self._leads_to[best & self.loops[self._leads_to]])
        if stuck.any() or len(nodes) > _MOST_EQUATIONS:
            return True
        steps = np.flatnonzero(best & np.isin(self._owners, nodes))
        rows, later = np.searchsorted(nodes, self._owners[steps]), self._leads_to[steps]
        weights, unknown = self._weights[steps], self.loops[later]
        left, right = np.eye(len(nodes)), (self._kinds[nodes] == PASS).astype(float)
        np.subtract.at(
            left, (rows[unknown], np.searchsorted(nodes, later[unknown])), weights[unknown]
        )
        np.add.at(right, rows[~unknown], (weights * self.of[later])[~unknown])
        try:
            self.of[nodes] = np.linalg.solve(left, right)
        except np.linalg.LinAlgError:
            return False
        return True
