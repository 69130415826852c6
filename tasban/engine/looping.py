"""How a turn ends when it can come back to an earlier throw: an absorbing Markov chain."""

from collections.abc import Hashable, Mapping, Set
from typing import Any

import numpy as np

from tasban.engine.position import Ending
from tasban.engine.solver import Fork
from tasban.text import InputError, _

_MOST_EQUATIONS, _MOST_ROUNDS = 2500, 20_000


class Looping:
    def __init__(self, forks: Mapping[Hashable, Fork], start: Hashable) -> None:
        later = (later for fork in forks.values() for _ways, later in fork)
        self._nodes, self._start = list(dict.fromkeys([*forks, *later])), start
        index = {node: n for n, node in enumerate(self._nodes)}
        links = [
            (index[node], index[later], ways / total)
            for node, fork in forks.items()
            for total in [sum(ways for ways, _later in fork)]
            for ways, later in fork
        ]
        self._sources, self._targets, self._chances = map(np.array, zip(*links, strict=True))

    def _summed(self, first: Any, sources: Any, targets: Any) -> dict[Hashable, float]:
        """What passes through each node in all, if `first` is put in and flows along the links."""
        size, total = len(self._nodes), np.array(first, dtype=float)
        if size <= _MOST_EQUATIONS:
            left = np.eye(size)
            np.subtract.at(left, (targets, sources), self._chances)
            return dict(zip(self._nodes, np.linalg.solve(left, total).tolist(), strict=True))
        flow = total.copy()
        for _round in range(_MOST_ROUNDS):
            flow = np.bincount(targets, self._chances * flow[sources], size)
            total += flow
            if flow.sum() < 1e-14:
                return dict(zip(self._nodes, total.tolist(), strict=True))
        raise InputError(_("This turn is too long to work out."))

    def endings(self) -> dict[Ending, float]:
        first = [node == self._start for node in self._nodes]
        visits = self._summed(first, self._sources, self._targets)
        return {end: min(1.0, p) for end, p in visits.items() if isinstance(end, Ending) and p > 0}

    def leading_to(self, wanted: Set[Ending]) -> dict[Hashable, float]:
        return self._summed([node in wanted for node in self._nodes], self._targets, self._sources)
