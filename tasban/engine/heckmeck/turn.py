"""One Heckmeck turn, solved for any values of its endings.

Each throw adds one face to those kept, so a turn's states fall into layers by their number of
faces. `Links` lists the states and their throws, once for all tables. `Turn` works back from the
last layer to the first. docs/developers/odds.md has more.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tasban.dice import FACES, SortedThrow, throws
from tasban.engine.heckmeck.tiles import DICE, HIGHEST_TOTAL, WORM, points
from tasban.engine.solver import TIE

Floats = NDArray["np.float64"]
Indexes = NDArray["np.intp"]


class State(NamedTuple):
    """All that matters of the dice kept."""

    faces: int
    """The set of faces kept, in which a face's bit is `1 << face`."""
    left: int
    total: int

    @classmethod
    def of(cls, kept: SortedThrow) -> "State":
        return cls(sum(1 << face for face in set(kept)), DICE - len(kept), sum(map(points, kept)))

    def keeping(self, face: int, count: int) -> "State":
        return State(self.faces | 1 << face, self.left - count, self.total + count * points(face))

    @property
    def free(self) -> list[int]:
        """The faces that are not kept yet."""
        return [face for face in FACES if not self.faces >> face & 1]


@cache
def _merged_throws(dice: int, free: int) -> tuple[Indexes, Indexes]:
    """Return how many of each free face a throw can show, and in how many ways it can do so.

    A die is stale if it shows a face that is kept already. Throws that differ only in their stale
    dice are merged, and those with nothing but stale dice are left out. Only the number of free
    faces matters, so the lowest faces stand for them.
    """
    counts, ways = [], []
    for fresh in range(1, dice + 1):
        stale_ways = comb(dice, fresh) * (len(FACES) - free) ** (dice - fresh)
        if not stale_ways:
            continue
        for throw, orders in throws(fresh):
            if throw[-1] <= free:
                counts.append([throw.count(face) for face in FACES[:free]])
                ways.append(stale_ways * orders)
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
            # Those that can still roll come first, so that a layer's states are one slice.
            by_faces.append(sorted(after, key=lambda state: (not state.left, state)))
        self.states = [state for layer in by_faces for state in layer]
        self.index = {state: index for index, state in enumerate(self.states)}
        self.absent = len(self.states)
        """An index past all states. It stands for keeping a face that the throw does not show."""
        counted = [state.total if state.faces & 1 << WORM else 0 for state in self.states]
        self.counted = np.array(counted, dtype=np.intp)
        """The total that stopping in each state counts, which is 0 without a worm."""
        self.may_roll = np.array([bool(s.left and s.free) for s in self.states], dtype=np.bool_)
        self.stale_ways = [s.faces.bit_count() ** s.left if s.left else 0 for s in self.states]
        """In how many ways the next throw shows only faces that are kept already."""
        self.stale = np.array(self.stale_ways) / [6**state.left for state in self.states]
        """The chance of such a throw."""
        self.layers = [self._layer([s for s in layer if s.left]) for layer in by_faces[:-1]]

    def _layer(self, states: list[State]) -> Layer:
        """Return the layer of some states, with all their throws and the keeps they allow."""
        options, ways, chances = [], [], []
        for state in states:
            counts, count_ways = _merged_throws(state.left, len(state.free))
            numbers = range(1, state.left + 1)
            # The state after keeping 0, 1, 2… dice of each free face.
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
    """Return the states and throws of a turn, which are worked out at the first call."""
    return Links()


class Turn:
    """The value of every state of a turn with best play.

    Args:
        stopping: The value of stopping with a worm and each total. Index 0 is that of a bust.
        stale_counts: Whether a throw of only kept faces counts as a stop, instead of as a bust.

    Attributes:
        rolling: The value of rolling on from each state.
        value: The value of each state, which is the better of stopping and rolling on.
    """

    def __init__(self, stopping: Floats, *, stale_counts: bool) -> None:
        self.links = graph = links()
        self.stale_counts = stale_counts
        stop = stopping.take(graph.counted)
        self.value = value = np.append(stop, -np.inf)  # The last is for `absent`: never the best.
        self.rolling = rolling = graph.stale * (stop if stale_counts else stopping[0])
        for layer in reversed(graph.layers):
            # Take the best face of each throw, and add up each state's throws by their chances.
            best = value.take(layer.options, mode="wrap").max(axis=0)
            best *= layer.chances
            states = layer.states
            rolling[states] += np.add.reduceat(best, layer.starts)
            np.maximum(value[states], rolling[states], out=value[states])
        self._keeps: dict[int, Indexes] = {}

    @cached_property
    def rolls_on(self) -> NDArray[np.bool_]:
        """Whether best play rolls from each state. A tie goes to rolling, whose id comes first."""
        return np.asarray(self.links.may_roll & (self.rolling >= self.value[:-1] - TIE))

    def _best_keeps(self, depth: int) -> Indexes:
        """Return the best state to go to after each throw of a layer. The lowest face wins ties."""
        if depth not in self._keeps:
            options = self.links.layers[depth].options
            values = self.value.take(options)
            good = values >= values.max(axis=0) - TIE
            kept = options[-1]
            for face in reversed(range(len(options) - 1)):
                kept = np.where(good[face], options[face], kept)
            self._keeps[depth] = kept
        return self._keeps[depth]

    def keeps(self, state: int) -> dict[int, int]:
        """Return in how many ways the next throw leads best play to each later state."""
        depth = self.links.states[state].faces.bit_count()
        layer = self.links.layers[depth]
        row = state - layer.states.start
        end = layer.starts[row + 1] if row + 1 < len(layer.starts) else None
        its_throws = slice(layer.starts[row], end)
        best, ways = self._best_keeps(depth)[its_throws], layer.ways[its_throws]
        ways_to: dict[int, int] = {}
        for kept, count in zip(best.tolist(), ways.tolist(), strict=True):
            ways_to[kept] = ways_to.get(kept, 0) + count
        return ways_to

    def totals(self) -> Floats:
        """Return the chance that best play ends the turn on each total, where 0 is a bust."""
        graph = self.links
        reach, rolls = np.zeros(len(graph.states)), self.rolls_on.copy()
        reach[0], rolls[0] = 1, True  # The turn starts with a throw.
        for depth, layer in enumerate(graph.layers):
            throws_of_each = np.diff(layer.starts, append=len(layer.chances))
            flow = np.repeat((reach * rolls)[layer.states], throws_of_each) * layer.chances
            reach += np.bincount(self._best_keeps(depth), flow, len(reach))
        after_stale = graph.counted if self.stale_counts else np.zeros_like(graph.counted)
        stopped = np.bincount(graph.counted, reach * ~rolls, HIGHEST_TOTAL + 1)
        stale = np.bincount(after_stale, reach * rolls * graph.stale, HIGHEST_TOTAL + 1)
        return np.asarray(stopped + stale, dtype=np.float64)

    def carry(self, stopping: Floats) -> Floats:
        """Return the means of other measures, such as the rivals' chances, under this same play.

        `stopping` is totals × measures. The result is states × measures, for rolling on.
        """
        graph = self.links
        value = stopping.T[:, graph.counted]
        rolling: Floats = graph.stale * (value if self.stale_counts else value[:, :1])
        for depth, layer in reversed([*enumerate(graph.layers)]):
            brought = value.take(self._best_keeps(depth), axis=1) * layer.chances
            states = layer.states
            rolling[:, states] += np.add.reduceat(brought, layer.starts, axis=1)
            value[:, states] = np.where(self.rolls_on[states], rolling[:, states], value[:, states])
        return rolling.T
