"""The chance of each total, in a chain whose links add points on the way to an ending."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np

from tasban.engine.chain import Chain
from tasban.engine.equations import NO_WAIT, Equations, TooLargeError
from tasban.engine.position import Ending

Worth = Callable[[Ending], Any]
"""What an ending adds to the total."""

CountTotals = Callable[[Chain, Worth], Mapping[Any, Any]]
"""A way to weigh the totals of a chain: by their chances, or by their counts in a sample."""

TAIL = 1e-12
"""Where totals have no end, the rarest are left out. Together they have less than this chance."""
_MOST_WORK = 1e8
_WORK_A_TOTAL = 200
_WORK_A_FRACTION = 20


class Totals(NamedTuple):
    chances: dict[Any, Any]
    moments: tuple[Any, Any] | None = None
    """If a tail was cut, the mean and the mean square of the whole."""
    cut_side: int = 0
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
    moments = _moments(chain, worth, wait)
    signs = {
        1 if points > 0 else -1
        for links in chain.links.values()
        for _ways, later, points in links
        if points and not isinstance(later, Ending)
    }
    if len(signs) > 1:
        return Totals(_up_and_down(chain, worth), moments)
    direction = signs.pop() if signs else 1
    unrolled = _Unrolled(chain, worth, direction, NO_WAIT)
    if unrolled.links_followed * _WORK_A_FRACTION < wait:
        unrolled = _Unrolled(chain, worth, direction, wait)
    return (
        Totals(unrolled.chances, moments, direction)
        if unrolled.is_cut
        else Totals(unrolled.chances)
    )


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


class _Group(NamedTuple):
    """Links that all add the same, as arrays for NumPy. Nodes go by their place in the chain."""

    sources: Any
    targets: Any
    chances: Any


def _grouped(chain: Chain, worth: Worth, dtype: Any) -> tuple[dict[Any, _Group], dict[Any, _Group]]:
    """Return the links to other nodes, and those to endings, each by what they add."""
    index_of = {node: index for index, node in enumerate(chain.links)}
    onward: dict[Any, list[tuple[int, int, Fraction]]] = {}
    ending: dict[Any, list[tuple[int, int, Fraction]]] = {}
    for node, links in chain.links.items():
        for ways, later, points in links:
            link = (index_of[node], index_of.get(later, 0), Fraction(ways, chain.totals[node]))
            if isinstance(later, Ending):
                ending.setdefault(points + worth(later), []).append(link)
            else:
                onward.setdefault(points, []).append(link)

    def as_group(links: list[tuple[int, int, Fraction]]) -> _Group:
        sources, targets, chances = zip(*links, strict=True)
        return _Group(np.array(sources), np.array(targets), np.array(chances, dtype))

    return (
        {points: as_group(links) for points, links in onward.items()},
        {points: as_group(links) for points, links in ending.items()},
    )


class _Unrolled:
    """A looping chain whose gains all go in one `direction`, followed one total so far at a time.

    Play never comes back to a total that it has left, so each one's chance is whole, and exact.
    """

    def __init__(self, chain: Chain, worth: Worth, direction: int, wait: float) -> None:
        self._direction = direction
        self._equations = Equations.exact_if_quick(chain.rows(lambda link: not link[2]), wait)
        self._dtype = object if self._equations.is_exact else float
        self._gains, self._ends = _grouped(chain, worth, self._dtype)
        self._has_plain_links = self._gains.pop(0, None) is not None
        self.chances: dict[Any, Any] = {}
        self.links_followed = 0
        # For each total so far that is still to be followed, how much arrives at each node.
        self._waiting = {0: np.zeros(len(chain.links), self._dtype)}
        self._waiting[0][0] = 1  # The start is the first node.
        link_count, work = sum(map(len, chain.links.values())), 0
        while self._waiting and not self._may_cut():
            self._follow(min(self._waiting, key=abs))
            self.links_followed += link_count
            work += _WORK_A_TOTAL + link_count // (1 if self._has_plain_links else 20)
            work += _WORK_A_TOTAL * len(self._waiting) // 10
            if work > _MOST_WORK:
                raise TooLargeError
        self.is_cut = bool(self._waiting)

    def _follow(self, so_far: Any) -> None:
        """Pass on all that has arrived with one total: to the endings, and to later totals."""
        visits = self._waiting.pop(so_far)
        if self._has_plain_links:
            visits = np.array(self._equations.visits(visits.tolist()), self._dtype)
        for points, (sources, _targets, chances) in self._ends.items():
            if chance := sum((visits[sources] * chances).tolist()):
                self.chances[so_far + points] = self.chances.get(so_far + points, 0) + chance
        for points, (sources, targets, chances) in self._gains.items():
            if (leaving := visits[sources] * chances).any():
                arriving = self._waiting.setdefault(so_far + points, np.zeros_like(visits))
                np.add.at(arriving, targets, leaving)

    def _may_cut(self) -> bool:
        """Return whether too little is left to matter. If so, see to the unfinished totals."""
        left = sum(float(arriving.sum()) for arriving in self._waiting.values())
        if left >= TAIL:
            return False
        # What is left can still add to the chances of the totals from `nearest` on.
        direction = self._direction
        nearest = min(map(abs, self._waiting)) + min(points * direction for points in self._ends)
        unfinished = [total for total in self.chances if total * direction >= nearest]
        if left + sum(float(self.chances[total]) for total in unfinished) < TAIL:
            for total in unfinished:
                del self.chances[total]
            return True
        # An ending worth very much makes totals that matter, but stay unfinished for too long.
        if left < TAIL**2:
            self.chances.update((total, float(self.chances[total])) for total in unfinished)
        return left < TAIL**2


def _up_and_down(chain: Chain, worth: Worth) -> dict[Any, float]:
    """Follow a looping chain with both gains and losses, one link at a time, in floats."""
    onward, ends = _grouped(chain, worth, float)
    unit = common_unit(onward)
    shifts = {int(points / unit): group for points, group in onward.items()}
    down, up = -min(shifts), max(shifts)
    # Row r has the chance of being at each node with (lowest + r) × unit points so far.
    flow, lowest = np.eye(1, len(chain.links)), 0
    visits: defaultdict[int, Any] = defaultdict(float)
    work = 0
    while flow.sum() >= TAIL / 2:
        work += (len(flow) + down + up) * sum(len(group.sources) for group in shifts.values()) // 4
        work += len(flow) * 5
        if work > _MOST_WORK:
            raise TooLargeError
        for row, at_nodes in enumerate(flow, start=lowest):
            visits[row] += at_nodes
        later = np.zeros((down + len(flow) + up, len(chain.links)))
        for shift, (sources, targets, chances) in shifts.items():
            rows = later[down + shift : down + shift + len(flow)]
            np.add.at(rows.T, targets, (flow[:, sources] * chances).T)
        # Rows at the edges that hold next to nothing are dropped.
        kept = np.flatnonzero(later.sum(axis=1) > TAIL * 1e-7)
        if not len(kept):
            break
        flow, lowest = later[kept[0] : kept[-1] + 1], lowest - down + int(kept[0])
    chance_of: defaultdict[Any, float] = defaultdict(float)
    for points, (sources, _targets, chances) in ends.items():
        for row, at_nodes in visits.items():
            chance_of[row * unit + points] += float(at_nodes[sources] @ chances)
    return {total: chance for total, chance in chance_of.items() if chance}


def common_unit(amounts: Collection[Any]) -> Fraction:
    """Return the largest number of which all the amounts are whole multiples."""
    denominator = lcm(*(amount.denominator for amount in amounts))
    return Fraction(gcd(*(int(amount * denominator) for amount in amounts)) or 1, denominator)
