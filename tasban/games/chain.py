"""The rest of a turn under best play, as a chain of throws: counted exactly, or sampled."""

from collections import Counter
from collections.abc import Callable, Hashable, Set
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np

from tasban.games.protocol import Ending, Transition
from tasban.games.solver import Fork, Solver

_BATCH = 100_000


class Chain:
    def __init__(self, solver: Solver[Any], step: Transition, seat: int) -> None:
        self._solver, self._seat = solver, seat
        self._start = self._node(step)
        self._forks: dict[Hashable, Fork] = {}
        self._denominators: dict[Hashable, int] = {}
        self._visit(self._start)

    def _node(self, step: Transition) -> Hashable:
        reached = self._solver.play_on(step, self._seat)
        return reached if isinstance(reached, Ending) else self._solver.node(reached)

    def _visit(self, node: Hashable) -> int:
        """List every throw after all those that it leads to. Returns a common denominator."""
        if node not in self._denominators:
            self._denominators[node] = 1
            if not isinstance(node, Ending):
                fork = self._solver.fork(node, self._seat)
                below = max([self._visit(later) for _ways, later in fork])
                self._denominators[node] = below * sum([ways for ways, _later in fork])
                self._forks[node] = fork
        return self._denominators[node]

    @cached_property
    def endings(self) -> dict[Ending, Fraction]:
        """The exact chance of each ending. Whole numbers flow down the chain and divide last."""
        whole = self._denominators[self._start]
        flow: Counter[Hashable] = Counter({self._start: whole})
        for node, fork in reversed(self._forks.items()):
            share = flow.pop(node) // sum([ways for ways, _later in fork])
            for ways, later in fork:
                flow[later] += ways * share
        return {end: Fraction(n, whole) for end, n in flow.items() if isinstance(end, Ending)}

    def leading_to(self, wanted: Set[Ending]) -> Callable[[Transition], float]:
        """The chance of some endings, from any step on the way."""
        chances: dict[Hashable, float] = dict.fromkeys(wanted, 1.0)
        for node, fork in self._forks.items():
            total = sum(ways for ways, _later in fork)
            chances[node] = sum(ways * chances.get(later, 0) for ways, later in fork) / total
        return lambda step: chances.get(self._node(step), 0)

    def sample(self, turns: int, rng: np.random.Generator) -> Counter[Ending]:
        """Play many turns side by side, drawing one of the equally likely cases at each throw."""
        endings = list(self.endings)
        index = {node: n for n, node in enumerate([*self._forks, *endings])}
        throws = len(self._forks)
        totals = [sum(ways for ways, _later in fork) for fork in self._forks.values()]
        cases = lcm(*totals)
        links = [
            (ways * cases // total, index[later])
            for fork, total in zip(self._forks.values(), totals, strict=True)
            for ways, later in fork
        ]
        # SortedThrow n owns the cases from n × cases on, so one search serves every turn at once.
        bounds = np.cumsum([ways for ways, _later in links], dtype=np.int64)
        leads_to = np.array([later for _ways, later in links], dtype=np.int64)
        counts = np.zeros(len(index), dtype=np.int64)
        for done in range(0, turns, _BATCH):
            at = np.full(min(_BATCH, turns - done), index[self._start], dtype=np.int64)
            while len(at):
                counts += np.bincount(at.astype(np.intp), minlength=len(index))
                at = at[at < throws]
                drawn = at * cases + rng.integers(cases, size=len(at), dtype=np.int64)
                at = leads_to[np.searchsorted(bounds, drawn, side="right")]
        return Counter(dict(zip(endings, counts[throws:].tolist(), strict=True)))
