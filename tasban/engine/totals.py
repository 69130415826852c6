"""The chance of each total, in a chain whose links add points on the way to an ending."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np

from tasban.engine.chain import Chain
from tasban.engine.equations import NO_WAIT, Equations, TooLargeError
from tasban.engine.position import Ending

Worth = Callable[[Ending], Any]
"""What an ending adds to the total."""

TAIL = 1e-12
"""Where totals have no end, the rarest are left out. Together they have less than this chance."""
_MOST_WORK = 1e8
_WORK_A_TOTAL = 200
_WORK_A_FRACTION = 20


class Totals(NamedTuple):
    chances: dict[Any, Any]
    moments: tuple[Any, Any] | None = None
    """If a tail was cut, the mean and the mean square of the whole."""
    tail: int = 0
    """1 if only high totals were cut, -1 if only low ones, and else 0."""


def totals(chain: Chain, worth: Worth, wait: float) -> Totals:
    """Return the chance of each total: a fraction, where one can be found within `wait`."""
    if not chain.adds_points:
        chances: dict[Any, Any] = {}
        for ending, chance in chain.endings(wait).items():
            chances[worth(ending)] = chances.get(worth(ending), 0) + chance
        return Totals(chances)
    if not chain.loops:
        return Totals(_without_loops(chain, worth, is_exact=wait != NO_WAIT))
    unrolled = _Unrolled(chain, worth, NO_WAIT)
    if unrolled.tail and unrolled.links_followed * _WORK_A_FRACTION < wait:
        unrolled = _Unrolled(chain, worth, wait)
    return Totals(unrolled.chances, _moments(chain, worth, wait), unrolled.tail)


def _without_loops(chain: Chain, worth: Worth, *, is_exact: bool) -> dict[Any, Any]:
    """Let the cases flow down the chain, keeping those with different totals so far apart."""
    cases = chain.cases() if is_exact else 1.0
    flow: dict[Hashable, dict[Any, Any]] = {chain.start: {0: cases}}
    ended: dict[Any, Any] = {}
    work = 0
    for node, links in chain.links.items():
        total, arrived = chain.totals[node], flow.pop(node).items()
        shares = [(so_far, n // total if is_exact else n / total) for so_far, n in arrived]
        for ways, later, points in links:
            if isinstance(later, Ending):
                into, points = ended, points + worth(later)
            else:
                into = flow.setdefault(later, {})
            for so_far, share in shares:
                into[so_far + points] = into.get(so_far + points, 0) + ways * share
        work += len(links) * len(shares)
        if work > _MOST_WORK:
            raise TooLargeError
    return {total: Fraction(n, int(cases)) if is_exact else n for total, n in ended.items()}


def _moments(chain: Chain, worth: Worth, wait: float) -> tuple[Any, Any]:
    """Return the total's mean and mean square, from the chain's equations."""
    equations = chain.equations(wait)
    number = Fraction if equations.is_exact else float

    def solve(of_link: Callable[[Any, Hashable], Any]) -> dict[Hashable, Any]:
        constants = [
            number(sum(ways * of_link(points, later) for ways, later, points in links))
            / chain.totals[node]
            for node, links in chain.links.items()
        ]
        return dict(zip(chain.links, equations.values(constants), strict=True))

    def added(points: Any, later: Hashable) -> Any:
        return points + worth(later) if isinstance(later, Ending) else points

    means = solve(added)
    # (a + b)² is a² + 2ab + b², and the equations themselves bring in the mean of b².
    squares = solve(lambda p, later: added(p, later) ** 2 + 2 * p * means.get(later, 0))
    return means[chain.start], squares[chain.start]


class _Unrolled:
    """A looping chain, followed one total so far at a time until next to nothing is left of it.

    If all gains have one sign, the totals are taken in order, and so each is whole when it is
    passed. Otherwise play can come back to a total, and its chance only converges.
    """

    def __init__(self, chain: Chain, worth: Worth, wait: float) -> None:
        self._equations = Equations.exact_if_quick(chain.rows(lambda link: not link[2]), wait)
        self._dtype = object if self._equations.is_exact else float
        self._list_links(chain, worth)
        signs = {1 if points > 0 else -1 for points in self._gains}
        self.tail = signs.pop() if len(signs) == 1 else 0
        self.chances: dict[Any, Any] = {}
        self.links_followed = 0
        self._follow(len(chain.links))

    def _list_links(self, chain: Chain, worth: Worth) -> None:
        """Sort the links that change the total by what they add, as arrays for NumPy."""
        index_of = {node: index for index, node in enumerate(chain.links)}
        gains: dict[Any, list[tuple[int, int, Fraction]]] = {}
        ends: dict[Any, list[tuple[int, int, Fraction]]] = {}
        self._has_plain_links = False
        for node, links in chain.links.items():
            for ways, later, points in links:
                link = (index_of[node], index_of.get(later, 0), Fraction(ways, chain.totals[node]))
                if isinstance(later, Ending):
                    ends.setdefault(points + worth(later), []).append(link)
                elif points:
                    gains.setdefault(points, []).append(link)
                else:
                    self._has_plain_links = True

        def as_arrays(links: list[tuple[int, int, Fraction]]) -> tuple[Any, Any, Any]:
            sources, targets, chances = zip(*links, strict=True)
            return np.array(sources), np.array(targets), np.array(chances, self._dtype)

        self._gains = {points: as_arrays(links) for points, links in gains.items()}
        self._ends = {points: as_arrays(links) for points, links in ends.items()}
        self._link_count = sum(map(len, chain.links.values()))

    def _follow(self, node_count: int) -> None:
        # For each total so far that is still to be followed, how much arrives at each node.
        waiting = {0: np.zeros(node_count, self._dtype)}
        waiting[0][0] = 1  # The start is the first node.
        in_order, work = [0], 0
        while waiting and not self._is_done(waiting):
            if self.tail:
                so_far = heappop(in_order) * self.tail
            else:
                so_far = max(waiting, key=lambda total: waiting[total].sum())
            visits = waiting.pop(so_far)
            if self._has_plain_links:
                visits = np.array(self._equations.visits(visits.tolist()), self._dtype)
            for points, (sources, _targets, chances) in self._ends.items():
                if chance := sum((visits[sources] * chances).tolist()):
                    self.chances[so_far + points] = self.chances.get(so_far + points, 0) + chance
            for points, (sources, targets, chances) in self._gains.items():
                if (leaving := visits[sources] * chances).any():
                    if so_far + points not in waiting:
                        waiting[so_far + points] = np.zeros(node_count, self._dtype)
                        heappush(in_order, (so_far + points) * self.tail)
                    np.add.at(waiting[so_far + points], targets, leaving)
            self.links_followed += self._link_count
            work += self._link_count // (1 if self._has_plain_links else 20)
            work += _WORK_A_TOTAL * len(waiting) // 10 + _WORK_A_TOTAL
            if work > _MOST_WORK:
                raise TooLargeError

    def _is_done(self, waiting: dict[Any, Any]) -> bool:
        """Return whether too little is left to matter. If so, drop the unfinished totals."""
        left = sum(float(arriving.sum()) for arriving in waiting.values())
        if left >= TAIL or not self.tail:
            return left < TAIL
        nearest = min(total * self.tail for total in waiting)
        nearest += min(points * self.tail for points in self._ends)
        unfinished = [total for total in self.chances if total * self.tail >= nearest]
        if left + sum(float(self.chances[total]) for total in unfinished) < TAIL:
            self.chances = {t: p for t, p in self.chances.items() if t * self.tail < nearest}
            return True
        if left < TAIL**2:  # Some ending lies far ahead, and its totals have long converged.
            self.chances.update((total, float(self.chances[total])) for total in unfinished)
            return True
        return False
