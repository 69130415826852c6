"""Going through a graph in rounds: to put its nodes in order, or to find which can reach others."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

NEVER = -1
_FEW_NODES, _FEW_LINKS = 8, 200
"""With no more than these in a round, plain Python is faster than NumPy."""
_NODES_A_PIECE = 30_000


def pieces(length: int, size: int = 250_000) -> Iterator[slice]:
    """Cut a long array into slices, so that NumPy's temporary copies stay small."""
    return (slice(start, start + size) for start in range(0, length, size))


class Links(NamedTuple):
    """The steps of a graph, forwards or backwards. Node n's are `sizes[n]` from `starts[n]` on."""

    starts: Array
    sizes: Array
    targets: Array

    def from_(self, nodes: Array) -> Array:
        """Return where all the steps of some nodes lead, in one array."""
        sizes = self.sizes[nodes]
        offsets = self.starts[nodes] - (np.cumsum(sizes, dtype=np.int32) - sizes)
        steps = np.repeat(offsets, sizes)
        steps += np.arange(len(steps), dtype=np.int32)
        return self.targets[steps]


def arrivals(targets: Array, node_count: int) -> Array:
    """Return how many steps arrive at each node."""
    counts = np.zeros(node_count, np.int32)
    for piece in pieces(len(targets)):
        np.add.at(counts, targets[piece], np.int32(1))
    return counts


def rounds(links: Links, waiting: Array, first: Array | None = None) -> Array:
    """Return the round in which each node is reached, or `NEVER`.

    Node n is reached once `waiting[n]` links have arrived from nodes that were reached before. The
    first round has the nodes that wait for none, unless `first` is given.

    If every node waits for one link, its round is its distance. If it waits for all of them, the
    rounds put the nodes in order, and one that a loop leads to is never reached.
    """
    waiting = waiting.astype(np.int32)
    reached = np.full(len(waiting), NEVER, np.int32)
    ready = np.flatnonzero(waiting == 0) if first is None else first
    reached[ready] = number = 0
    while len(ready):
        if len(ready) <= _FEW_NODES:
            ready, number = _thin_rounds(links, waiting, reached, ready, number)
        number += 1
        next_round = [ready[:0]]
        for piece in pieces(len(ready), _NODES_A_PIECE):
            targets = links.from_(ready[piece])
            np.subtract.at(waiting, targets, np.int32(1))
            targets = targets[waiting[targets] <= 0]
            targets = np.sort(targets[reached[targets] == NEVER])
            reached[targets] = number
            next_round += [targets[:1], targets[1:][targets[1:] != targets[:-1]]]
        ready = np.concatenate(next_round)
    return reached


def _thin_rounds(
    links: Links, waiting: Array, reached: Array, nodes: Array, number: int
) -> tuple[Array, int]:
    """Go on as `rounds` does while rounds are small, and return the last one and its number."""
    # Reading one item is far faster from a memoryview than from an array.
    starts, sizes, targets, waits, round_of = (each.data for each in (*links, waiting, reached))
    ready = nodes.tolist()
    while 0 < len(ready) <= _FEW_NODES and sum([sizes[node] for node in ready]) <= _FEW_LINKS:
        number += 1
        leaving, ready = ready, []
        for node in leaving:
            for target in targets[starts[node] : starts[node] + sizes[node]]:
                waits[target] -= 1
                if waits[target] <= 0 and round_of[target] == NEVER:
                    round_of[target] = number
                    ready.append(target)
    return np.array(ready, np.int32), number


def distances(links: Links, first: Array) -> Array:
    """Return how many links each node is from the nearest of the `first`, or `NEVER`."""
    return rounds(links, np.ones(len(links.sizes), np.int32), first)


def reachable(links: Links, first: Array) -> Array:
    """Return every node that the `first` nodes lead to, and those themselves."""
    return np.flatnonzero(distances(links, first) != NEVER)


def ends_first(links: Links, nodes: Array | None = None) -> Array | None:
    """Give each node a round that is later than those of all that it leads to.

    Only `nodes`, if given, get one. They must include all that they lead to. Return None if there
    is a loop, so that there is no such order.
    """
    count = len(links.sizes)
    waiting = arrivals(links.targets if nodes is None else links.from_(nodes), count)
    first = None if nodes is None else nodes[waiting[nodes] == 0]
    from_the_start = rounds(links, waiting, first)
    is_reached = from_the_start != NEVER
    if is_reached.sum() < (count if nodes is None else len(nodes)):
        return None
    return np.where(is_reached, from_the_start.max() - from_the_start, np.int32(NEVER))
