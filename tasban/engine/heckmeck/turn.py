"""One Heckmeck turn, solved for any worth of its endings.

docs/developers/odds.md explains the method.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tasban.dice import FACES, SortedThrow, throws
from tasban.engine.heckmeck.tiles import DICE, WORM, points
from tasban.engine.solver import TIE

Floats = NDArray["np.float64"]
Indexes = NDArray["np.intp"]


class State(NamedTuple):
    """All that matters of the dice kept."""

    faces: int
    """One bit a face."""
    left: int
    total: int

    @classmethod
    def of(cls, kept: SortedThrow) -> "State":
        return cls(sum(1 << face for face in set(kept)), DICE - len(kept), sum(map(points, kept)))

    def keeping(self, face: int, count: int) -> "State":
        return State(self.faces | 1 << face, self.left - count, self.total + count * points(face))

    @property
    def free(self) -> list[int]:
        return [face for face in FACES if not self.faces >> face & 1]


@cache
def _merged_throws(dice: int, free: int) -> tuple[Indexes, Indexes]:
    """How many of each free face a throw can show, and in how many ways. Busts are left out."""
    counts, ways = [], []
    for fresh in range(1, dice + 1):
        stale = comb(dice, fresh) * (len(FACES) - free) ** (dice - fresh)
        for throw, orders in throws(fresh) if stale else ():
            if throw[-1] <= free:
                counts.append([throw.count(face) for face in FACES[:free]])
                ways.append(stale * orders)
    return np.array(counts, dtype=np.intp), np.array(ways, dtype=np.intp)


@dataclass(frozen=True)
class Layer:
    """The states that can roll with so many faces kept, and all their throws side by side."""

    states: slice
    options: Indexes
    """The state that keeping each free face leads to, lowest face first: faces × throws."""
    ways: Indexes
    chances: Floats
    starts: Indexes
    """Where each state's throws begin."""


class Links:
    """Every state of a turn, and where each throw can lead. None of it depends on the table."""

    def __init__(self) -> None:
        by_faces = [[State.of(())]]
        for _ in FACES:
            after = {
                state.keeping(face, count)
                for state in by_faces[-1]
                for face, count in product(state.free, range(1, state.left + 1))
            }
            by_faces.append(sorted(after, key=lambda state: (not state.left, state)))
        self.states = [state for layer in by_faces for state in layer]
        self.index = {state: index for index, state in enumerate(self.states)}
        self.absent = len(self.states)
        """Stands for keeping a face that the throw does not show."""
        self.counted = np.array([s.total * (s.faces >> WORM) for s in self.states], dtype=np.intp)
        self.may_roll = np.array([bool(s.left and s.free) for s in self.states], dtype=np.bool_)
        self.stale_ways = [s.faces.bit_count() ** s.left * bool(s.left) for s in self.states]
        self.stale = np.array(self.stale_ways) / [6**state.left for state in self.states]
        self.layers = [self._layer([s for s in layer if s.left]) for layer in by_faces[:-1]]

    def _layer(self, states: list[State]) -> Layer:
        options, ways, chances = [], [], []
        for state in states:
            counts, count_ways = _merged_throws(state.left, len(state.free))
            numbers = range(1, state.left + 1)
            kept = [
                [self.absent, *(self.index[state.keeping(f, n)] for n in numbers)]
                for f in state.free
            ]
            options.append(np.take_along_axis(np.array(kept, dtype=np.intp), counts.T, axis=1))
            ways.append(count_ways)
            chances.append(count_ways / 6**state.left)
        first = self.index[states[0]]
        return Layer(
            slice(first, first + len(states)),
            np.ascontiguousarray(np.hstack(options)),
            np.hstack(ways),
            np.hstack(chances),
            np.cumsum([0, *map(len, ways[:-1])], dtype=np.intp),
        )


@cache
def links() -> Links:
    return Links()


class Turn:
    """The worth of every state, and of rolling on from it.

    `stopping[total]` is the worth of stopping with a worm, and `stopping[0]` that of a bust.
    """

    def __init__(self, stopping: Floats, *, stale_counts: bool) -> None:
        self.links = graph = links()
        self.stale_counts = stale_counts
        stop = stopping.take(graph.counted)
        self.worth = worth = np.append(stop, -np.inf)
        self.rolling = rolling = graph.stale * (stop if stale_counts else stopping[0])
        for layer in reversed(graph.layers):
            best = worth.take(layer.options, mode="wrap").max(axis=0)
            best *= layer.chances
            states = layer.states
            rolling[states] += np.add.reduceat(best, layer.starts)
            np.maximum(worth[states], rolling[states], out=worth[states])
        self._keeps: dict[int, Indexes] = {}

    @cached_property
    def rolls_on(self) -> NDArray[np.bool_]:
        """Whether best play rolls from each state. A tie goes to rolling, whose id comes first."""
        return np.asarray(self.links.may_roll & (self.rolling >= self.worth[:-1] - TIE))

    def _best_keeps(self, depth: int) -> Indexes:
        """The state that each throw of a layer leads best play to; the lowest face among equals."""
        if depth not in self._keeps:
            options = self.links.layers[depth].options
            worths = self.worth.take(options)
            good = worths >= worths.max(axis=0) - TIE
            kept = options[-1]
            for face in reversed(range(len(options) - 1)):
                kept = np.where(good[face], options[face], kept)
            self._keeps[depth] = kept
        return self._keeps[depth]

    def keeps(self, state: int) -> dict[int, int]:
        """The ways in which the next throw leads best play to each later state."""
        depth = self.links.states[state].faces.bit_count()
        layer = self.links.layers[depth]
        row = state - layer.states.start
        own = slice(*[*layer.starts[row : row + 2], None][:2])
        found: dict[int, int] = {}
        for kept, ways in zip(
            self._best_keeps(depth)[own].tolist(), layer.ways[own].tolist(), strict=True
        ):
            found[kept] = found.get(kept, 0) + ways
        return found

    def carry(self, stopping: Floats) -> Floats:
        """What rolling on from each state brings in other measures, given a row of them a total."""
        graph = self.links
        worth = stopping.T[:, graph.counted]
        rolling: Floats = graph.stale * (worth if self.stale_counts else worth[:, :1])
        for depth, layer in reversed([*enumerate(graph.layers)]):
            brought = worth.take(self._best_keeps(depth), axis=1) * layer.chances
            states = layer.states
            rolling[:, states] += np.add.reduceat(brought, layer.starts, axis=1)
            worth[:, states] = np.where(self.rolls_on[states], rolling[:, states], worth[:, states])
        return rolling.T
