"""The rest of a turn once every move is fixed: a Markov chain, which runs until an ending."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from math import lcm
from typing import Any, Literal

from tasban.engine.equations import NO_WAIT, Equations, Row, TooLargeError
from tasban.engine.position import Ending

Link = tuple[int, Hashable, int | Fraction]
"""One way on from a node: in how many cases, to which node or `Ending`, and what that adds."""

Measure = Literal["ending", "score", "rolls"]
"""What a chain is for. With "ending" it stops where pages do, and its links add nothing. The others
run to the very end, and add the points that are gained on the way, or 1 for each roll."""

MOST_LINKS = 3_000_000


class Chain:
    """Every node that play can reach from one, with its links.

    Attributes:
        start: The first node, which may be an `Ending` already.
        links: Each node's links. A node stands before all that it leads to, as far as loops allow.
        totals: Each node's number of equally likely cases.
        loops: Whether play can come back to a node.
    """

    def __init__(self, start: Hashable, links_of: Callable[[Any], Sequence[Link]]) -> None:
        self.start, self.loops = start, False
        # This is a depth-first search. A node stays in `begun` while what follows it is visited.
        begun: dict[Hashable, Sequence[Link]] = {}
        finished: dict[Hashable, Sequence[Link]] = {}
        waiting, link_count = [] if isinstance(start, Ending) else [start], 0
        while waiting:
            node = waiting[-1]
            if node in begun or node in finished:
                if waiting.pop() in begun:
                    finished[node] = begun.pop(node)
                continue
            begun[node] = links = links_of(node)
            for _ways, later, _points in links:
                if later in begun:
                    self.loops = True
                elif later not in finished and not isinstance(later, Ending):
                    waiting.append(later)
            link_count += len(links)
            if link_count > MOST_LINKS:
                raise TooLargeError
        self.links = dict(reversed(finished.items()))
        self.totals = {node: sum([link[0] for link in links]) for node, links in self.links.items()}
        self._solved: dict[float, Equations] = {}

    @property
    def adds_points(self) -> bool:
        return any(points for links in self.links.values() for _ways, _later, points in links)

    def cases(self) -> int:
        """Return a number of cases that every run through a chain with no loop divides evenly."""
        from_there: dict[Hashable, int] = {}
        for node, links in reversed(self.links.items()):
            onward = lcm(*[from_there.get(link[1], 1) for link in links])
            from_there[node] = onward * self.totals[node]
        return from_there.get(self.start, 1)

    def rows(self, counts: Callable[[Link], object] = bool) -> list[Row]:
        """Return each node's equation, made of the links that `counts` accepts."""
        index_of = {node: index for index, node in enumerate(self.links)}
        rows = []
        for node, links in self.links.items():
            ways: dict[int, int] = {}
            for count, later, _points in filter(counts, links):
                if later in index_of:
                    ways[index_of[later]] = ways.get(index_of[later], 0) + count
            rows.append(Row(ways, self.totals[node]))
        return rows

    def equations(self, wait: float) -> Equations:
        """Return the nodes' equations, in fractions if those take no longer than `wait`."""
        if wait not in self._solved:
            self._solved[wait] = Equations.exact_if_quick(self.rows(), wait)
        return self._solved[wait]

    def visits(self, wait: float) -> dict[Hashable, Any]:
        """Return how often play is at each node on average."""
        flow, cases = self._flow(wait)
        return {node: _divided(flow[node], cases) for node in self.links}

    def endings(self, wait: float) -> dict[Ending, Any]:
        """Return the chance of each ending.

        Chances are fractions, unless `wait` is `NO_WAIT` or a loop is too large for it.
        """
        flow, cases = self._flow(wait)
        ends = ((node, count) for node, count in flow.items() if isinstance(node, Ending))
        return {end: _divided(min(count, cases), cases) for end, count in ends if count}

    def _flow(self, wait: float) -> tuple[Mapping[Hashable, Any], int]:
        """Pour some cases in at the start. Return how many pass each node and ending, and all."""
        if self.loops:
            first = [int(node == self.start) for node in self.links]
            flow = dict(zip(self.links, self.equations(wait).visits(first), strict=True))
            for node, links in self.links.items():
                for ways, later, _points in links:
                    if isinstance(later, Ending):
                        share = flow[node] * Fraction(ways, self.totals[node])
                        flow[later] = flow.get(later, 0) + share
            return flow, 1
        # Fractions are slow, so whole numbers flow down the chain, and are divided last.
        cases = 1 if wait == NO_WAIT else self.cases()
        flow = {self.start: 1.0 if wait == NO_WAIT else cases}
        for node, links in self.links.items():
            total = self.totals[node]
            if wait == NO_WAIT:
                for ways, later, _points in links:
                    flow[later] = flow.get(later, 0) + flow[node] * (ways / total)
            else:
                share = flow[node] // total
                for ways, later, _points in links:
                    flow[later] = flow.get(later, 0) + ways * share
        return flow, cases

    def leading_to(self, wanted: Set[Ending]) -> Mapping[Hashable, float]:
        """Return each node's chance of one of some endings. Those endings have 1 themselves."""
        chances: dict[Hashable, float] = dict.fromkeys(wanted, 1.0)

        def mean(node: Hashable) -> float:
            total = self.totals[node]
            return sum(ways / total * chances.get(later, 0) for ways, later, _ in self.links[node])

        if self.loops:
            solved = self.equations(NO_WAIT).values([mean(node) for node in self.links])
            return chances | dict(zip(self.links, solved, strict=True))
        for node in reversed(self.links):
            chances[node] = mean(node)
        return chances

    def endless(self) -> Iterable[Hashable]:
        """Return the nodes from which no ending can be reached."""
        if not self.loops:
            return []
        earlier: dict[Hashable, list[Hashable]] = {}
        for node, links in self.links.items():
            for _ways, later, _points in links:
                earlier.setdefault(later, []).append(node)
        waiting = [node for node in earlier if isinstance(node, Ending)]
        can_end = set(waiting)
        while waiting:
            new = {*earlier.get(waiting.pop(), ())} - can_end
            can_end |= new
            waiting += new
        return [node for node in self.links if node not in can_end]


def _divided(count: Any, cases: int) -> Any:
    return count if isinstance(count, float) else Fraction(count, cases)
