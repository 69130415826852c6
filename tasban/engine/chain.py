"""The rest of a turn under best play, as a chain of throws: counted exactly, or sampled."""

from collections import Counter
from collections.abc import Callable, Hashable, Set
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np

from tasban.engine.looping import Looping
from tasban.engine.position import Ending, Transition
from tasban.engine.solver import Fork, Solver

_BATCH = 100_000
_MOST_CASES = 2**40


def _total(fork: Fork) -> int:
    return sum([ways for ways, _later in fork])


class Chain:
    """A Markov chain from one step on. Its nodes are throws to come, and it stops at endings."""

    def __init__(self, solver: Solver[Any], step: Transition, seat: int) -> None:
        self._solver, self._seat = solver, seat
        self._start = self._node(step)
        self._forks: dict[Hashable, Fork] = {}
        self._loops = False
        self._visit()

    def _node(self, step: Transition) -> Hashable:
        reached = self._solver.play_on(step, self._seat)
        return reached if isinstance(reached, Ending) else self._solver.node(reached)

    def _visit(self) -> None:
        """List every throw after all those that it leads to, as far as loops allow."""
        # This is a depth-first search. A throw stays in `begun` while its sequels are visited.
        waiting = [self._start]
        begun: dict[Hashable, Fork] = {}
        while waiting:
            node = waiting[-1]
            if node in begun or node in self._forks or isinstance(node, Ending):
                if waiting.pop() in begun:
                    self._forks[node] = begun.pop(node)
                continue
            begun[node] = fork = self._solver.fork(node, self._seat)
            onward = [later for _ways, later in reversed(fork) if later not in begun]
            self._loops |= len(onward) < len(fork)
            waiting += onward

    @cached_property
    def endings(self) -> dict[Ending, Any]:
        """The chance of each ending: a fraction, or a converged float if the turn can loop."""
        if self._loops:
            return self._looping.endings()
        # Fractions are slow, so whole numbers flow down the chain, and are divided last. A node's
        # denominator is a number of cases that every throw from there on divides evenly.
        denominators: dict[Hashable, int] = {}
        for node, fork in self._forks.items():
            onward = lcm(*[denominators.get(later, 1) for _ways, later in fork])
            denominators[node] = onward * _total(fork)
        whole = denominators.get(self._start, 1)
        flow: Counter[Hashable] = Counter({self._start: whole})
        for node, fork in reversed(self._forks.items()):
            share = flow.pop(node) // _total(fork)
            for ways, later in fork:
                flow[later] += ways * share
        return {end: Fraction(n, whole) for end, n in flow.items() if isinstance(end, Ending)}

    @cached_property
    def _looping(self) -> Looping:
        return Looping(self._forks, self._start)

    def leading_to(self, wanted: Set[Ending]) -> Callable[[Transition], float]:
        """Return a function from any step on the way to its chance of one of some endings."""
        chances: dict[Hashable, float] = dict.fromkeys(wanted, 1.0)
        if self._loops:
            chances |= self._looping.leading_to(wanted)
        for node, fork in self._forks.items():
            chances[node] = sum(ways * chances.get(later, 0) for ways, later in fork) / _total(fork)
        return lambda step: chances.get(self._node(step), 0)

    def sample(self, turns: int, rng: np.random.Generator) -> Counter[Ending]:
        """Play many turns side by side, drawing one of the equally likely cases at each throw."""
        endings = list(self.endings)
        index = {node: n for n, node in enumerate([*self._forks, *endings])}
        throws = len(self._forks)
        totals = [*map(_total, self._forks.values())]
        cases = min(lcm(*totals), _MOST_CASES)
        # Throw n owns the cases from n × cases on, so one search serves every turn at once.
        links = []
        for n, (fork, total) in enumerate(zip(self._forks.values(), totals, strict=True)):
            ways_so_far = 0
            for ways, later in fork:
                ways_so_far += ways
                links.append((n * cases + ways_so_far * cases // total, index[later]))
        bounds, leads_to = np.array(links, dtype=np.int64).reshape(-1, 2).T.copy()
        counts = np.zeros(len(index), dtype=np.int64)
        for done in range(0, turns, _BATCH):
            at = np.full(min(_BATCH, turns - done), index[self._start], dtype=np.int64)
            while len(at):
                counts += np.bincount(at.astype(np.intp), minlength=len(index))
                at = at[at < throws]  # The other turns have ended.
                drawn = at * cases + rng.integers(cases, size=len(at), dtype=np.int64)
                at = leads_to[np.searchsorted(bounds, drawn, side="right")]
        return Counter(dict(zip(endings, counts[throws:].tolist(), strict=True)))
