"""How a turn ends when it can come back to an earlier throw: an absorbing Markov chain."""

from collections.abc import Hashable, Mapping, Sequence, Set

import numpy as np

from tasban.engine.position import Ending
from tasban.engine.solver import Fork
from tasban.text import InputError, _

_MOST_EQUATIONS = 2500
"""A chain with more nodes is iterated, and not solved as a system of linear equations."""
_MOST_ROUNDS = 20_000


class Looping:
    def __init__(self, forks: Mapping[Hashable, Fork], start: Hashable) -> None:
        reached = (later for fork in forks.values() for _ways, later in fork)
        self._nodes = list(dict.fromkeys([*forks, *reached]))
        self._start = start
        index = {node: n for n, node in enumerate(self._nodes)}
        links = []
        for node, fork in forks.items():
            total = sum(ways for ways, _later in fork)
            links += [(index[node], index[later], ways / total) for ways, later in fork]
        self._sources, self._targets, self._chances = map(np.array, zip(*links, strict=True))

    def _total_flow(
        self, first: Sequence[bool], sources: np.ndarray, targets: np.ndarray
    ) -> dict[Hashable, float]:
        """Put 1 into the nodes marked in `first`, and return all that flows through each node."""
        size, total = len(self._nodes), np.array(first, dtype=float)
        if size <= _MOST_EQUATIONS:
            equations = np.eye(size)
            np.subtract.at(equations, (targets, sources), self._chances)
            return dict(zip(self._nodes, np.linalg.solve(equations, total).tolist(), strict=True))
        flow = total.copy()
        for _round in range(_MOST_ROUNDS):
            flow = np.bincount(targets, self._chances * flow[sources], size)
            total += flow
            if flow.sum() < 1e-14:
                return dict(zip(self._nodes, total.tolist(), strict=True))
        raise InputError(_("This turn is too long to work out."))

    def endings(self) -> dict[Ending, float]:
        """Return the chance of each ending, from the start."""
        first = [node == self._start for node in self._nodes]
        visits = self._total_flow(first, self._sources, self._targets)
        return {end: min(1.0, p) for end, p in visits.items() if isinstance(end, Ending) and p > 0}

    def leading_to(self, wanted: Set[Ending]) -> dict[Hashable, float]:
        """Return each node's chance of one of some endings, by following the links backwards."""
        return self._total_flow(
            [node in wanted for node in self._nodes], self._targets, self._sources
        )
