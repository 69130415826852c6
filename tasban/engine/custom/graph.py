"""A game as a graph, in which every place has a number.

A node is a state, or a roll, choice or result that stands between states. A step leads from one
node to another, by a move or a throw. Games can have a million states, so the graph is kept in flat
arrays, and not as an object for each node. walk.py makes it from the rules.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tasban.dice import Throw
from tasban.engine.custom.faces import Faces
from tasban.engine.custom.keeping import Keeping
from tasban.engine.custom.order import Array, Links, distances, pieces
from tasban.engine.custom.shapes import KEEP, ROLL, Result, Shape, Throws

NO_STATE = object()
"""The contents of a node that stands between states."""


class Inside(NamedTuple):
    """A moment within a `RollAndKeep`, which has no node of its own."""

    node: int
    throws_left: int
    """How many throws are still allowed. One that is in the air counts."""
    dice: Throw
    """The dice that are kept. If that is all of them, the player is to choose which stay."""


Spot = int | Inside
"""Where play can stand."""
Way = tuple[tuple[Spot, int], ...]
"""Some play: each spot on the way, with the place of the move or throw in its list."""


class Graph:
    """The nodes and steps of one game. Node 0 is the start.

    Attributes:
        nodes: The node of each state.
        contents: The state of each node, or `NO_STATE`.
        shapes: Every shape, once.
        shape_numbers: Where each node's shape stands among `shapes`.
        kinds: Each node's kind.
        starts: Each node's first step.
        sizes: How many steps each node has.
        leads_to: The node that each step leads to.
    """

    def __init__(
        self,
        name: str,
        faces: Faces,
        nodes: dict[Hashable, int],
        contents: list[Any],
        order: Array,
        shapes: Sequence[Shape],
        leads_to: Array,
    ) -> None:
        """`order` has the nodes as their steps stand in `leads_to`, and `shapes` goes with it."""
        self.name, self.faces, self.nodes, self.contents = name, faces, nodes, contents
        self.order, self.leads_to = order, leads_to
        self.shapes = list(dict.fromkeys(shapes))
        number_of = {shape: number for number, shape in enumerate(self.shapes)}
        self.shape_numbers = np.zeros(len(contents), np.int32)
        self.shape_numbers[order] = np.fromiter(map(number_of.__getitem__, shapes), np.int32)
        self.kinds = self.for_each_node([shape.kind for shape in self.shapes], np.uint8)
        self.sizes = self.for_each_node([shape.size for shape in self.shapes], np.int32)
        self.starts = np.zeros(len(contents), np.int32)
        self.starts[order[1:]] = np.cumsum(self.sizes[order[:-1]], dtype=np.int32)
        # Reading one item is far faster from a memoryview than from an array.
        self._shape_numbers, self._starts = self.shape_numbers.data, self.starts.data
        self._leads_to = leads_to.data

    @property
    def links(self) -> Links:
        return Links(self.starts, self.sizes, self.leads_to)

    def for_each_node(self, for_each_shape: Sequence[Any], dtype: Any) -> Array:
        """Return an array that has, for each node, the entry of its shape."""
        return np.array(for_each_shape or [0], dtype)[self.shape_numbers]

    def results(self, kind: int) -> list[Result]:
        """Return the game's different scores, gains or passes."""
        return [shape for shape in self.shapes if isinstance(shape, Result) and shape.kind == kind]

    @cached_property
    def has_keeping(self) -> bool:
        return any(isinstance(shape, Keeping) for shape in self.shapes)

    def shape_of(self, node: int) -> Any:
        return self.shapes[self._shape_numbers[node]]

    def step_from(self, node: int, step: int) -> int:
        """Return the node that one of a node's steps leads to."""
        return self._leads_to[self._starts[node] + step]

    def following(self, node: int) -> Array:
        """Return the nodes that all of a node's steps lead to."""
        start = self._starts[node]
        return self.leads_to[start : start + self.shape_of(node).size]

    def following_each(self, nodes: Array) -> Array:
        """Return what follows some nodes that have equally many steps, with a column for each."""
        steps = self.starts[nodes] + np.arange(self.sizes[nodes[0]])[:, None]
        return self.leads_to[steps]

    # Play, which also goes through the inside of a RollAndKeep

    def has_state(self, spot: Spot) -> bool:
        return isinstance(spot, int) and self.contents[spot] is not NO_STATE

    def inside(self, spot: Spot) -> Inside | None:
        """Return how far a `RollAndKeep` has got, or None if the spot is not in one."""
        if isinstance(spot, Inside):
            return spot
        shape = self.shape_of(spot)
        return Inside(spot, shape.rolls, ()) if shape.kind == KEEP else None

    def shape_at(self, spot: Spot) -> Any:
        """Return the `Menu`, `Throws` or `Result` that play meets at a spot."""
        if isinstance(spot, int):
            shape = self.shape_of(spot)
            return shape.hands if shape.kind == KEEP else shape
        keeping: Keeping = self.shape_of(spot.node)
        if missing := keeping.hands.cup.dice - len(spot.dice):
            return keeping.throws(missing)
        return keeping.menu(keeping.hand_of(spot.dice))

    def after(self, spot: Spot, place: int) -> Spot:
        """Return where a spot's move or throw leads. `place` is its place in their list."""
        if isinstance(spot, Inside):
            return self._after_inside(spot, place)
        shape = self.shape_of(spot)
        if shape.kind == KEEP:
            return self._after_inside(Inside(spot, shape.rolls, ()), place)
        return self.step_from(spot, shape.step_of[place] if shape.kind == ROLL else place)

    def _after_inside(self, spot: Inside, place: int) -> Spot:
        node, throws_left, dice = spot
        keeping: Keeping = self.shape_of(node)
        if missing := keeping.hands.cup.dice - len(dice):
            throw, _ways = keeping.throws(missing).cup.throws[place]
            dice, throws_left = keeping.hands.cup.arranged(dice + throw), throws_left - 1
            stops = not throws_left
        else:
            dice = keeping.keeps[keeping.keeps_from[keeping.hand_of(dice)][place]]
            stops = place == 0  # The first move keeps them all.
        return (
            self.step_from(node, keeping.hand_of(dice))
            if stops
            else Inside(node, throws_left, dice)
        )

    def way_to(self, node: int) -> Way:
        """Return a shortest way from the start to a node."""
        way: list[tuple[Spot, int]] = []
        while node:
            parent = int(self._parents[node])
            step = self.following(parent).tolist().index(node)
            way += reversed(self.way_along(parent, step))
            node = parent
        return tuple(reversed(way))

    def way_along(self, node: int, step: int) -> Way:
        """Return the play that takes one of a node's steps."""
        shape = self.shape_of(node)
        if isinstance(shape, Throws):
            return ((node, shape.step_of.index(step)),)
        if isinstance(shape, Keeping) and shape.rolls > 1:
            return ((node, step), (self.after(node, step), 0))
        return ((node, step),)

    def owners(self, steps: Array) -> Array:
        """Return the node that each of some steps leaves."""
        ends = np.cumsum(self.sizes[self.order], dtype=np.int32)
        return self.order[np.searchsorted(ends, steps, side="right")]

    @cached_property
    def _parents(self) -> Array:
        """The node before each node, on a shortest way from the start."""
        # After a fault, the last nodes do not have all their steps.
        count = len(self.leads_to)
        sizes = np.zeros_like(self.sizes)
        sizes[self.order] = np.clip(count - self.starts[self.order], 0, self.sizes[self.order])
        distance = distances(Links(self.starts, sizes, self.leads_to), np.array([0]))
        distance_before = np.repeat(distance[self.order], sizes[self.order])
        first_steps = np.full(len(sizes), count - 1, np.int32)
        for piece in pieces(count):
            targets = self.leads_to[piece]
            onward = np.flatnonzero(distance[targets] == distance_before[piece] + 1)
            np.minimum.at(first_steps, targets[onward], (piece.start + onward).astype(np.int32))
        return self.owners(first_steps)
