"""A `RollAndKeep` as one node of the graph, with a step for each hand that it can end with.

Five dice can be kept in 462 ways at each throw. A game with thousands of states cannot afford a
node for each, so they are worked out here, from the values of the last hands, when they are needed.

A hand is all the dice, lowest first, and a keep is some of them. To throw the rest is to add one
die at a time, so a keep is worth the mean of the keeps that have one die more.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement, groupby, product
from math import comb

import numpy as np

from tasban.dice import Cup, Throw
from tasban.engine.custom.order import Array
from tasban.engine.custom.shapes import KEEP, Menu, Shape, Throws, menu_of

MOST_ROLLS = 20
MOST_KEEPS = 300_000
"""The most ways to keep some dice, added up over all the hands."""


def mean_of(values: Array, ways: Array, total: int) -> Array:
    """Return the weighted mean along the first axis. Python's integers must divide evenly."""
    if values.dtype == object:
        return np.asarray(np.tensordot(ways, values, 1) // total)
    return np.asarray(np.einsum("i,i...->...", (ways / total).astype(float), values))


class Keeping(Shape):
    """The tables that every `RollAndKeep` with the same dice and rolls shares.

    Attributes:
        hands: The shape of the first throw.
        rolls: How many throws are allowed.
        arguments: What `then` is given for each hand.
        keeps: Every keep, with the smallest first. So the hands come last, in their own order.
        total: A number of equally likely cases that all the throws together divide evenly.
    """

    def __init__(self, hands: Throws, rolls: int, listed: Callable[[Cup], Throws]) -> None:
        """`listed` makes the shape of a throw of some dice."""
        super().__init__(KEEP, hands.size)
        dice, faces = hands.cup.dice, hands.cup.faces
        if rolls not in range(1, MOST_ROLLS + 1):
            raise ValueError(f"Allow 1 to {MOST_ROLLS} rolls; found {rolls!r}.")
        if comb(dice + 2 * len(faces) - 1, dice) > MOST_KEEPS:
            raise ValueError(f"There are over {MOST_KEEPS:,} ways to keep these dice. Take fewer.")
        self.hands, self.rolls, self._listed = hands, int(rolls), listed
        self.arguments = hands.shown
        self.total: int = hands.cup.total**self.rolls
        by_size = [list(combinations_with_replacement(faces, size)) for size in range(dice + 1)]
        self.keeps = [keep for keeps in by_size for keep in keeps]
        self.index_of = {keep: index for index, keep in enumerate(self.keeps)}
        self.first_hand = len(self.keeps) - hands.size
        self._die = hands.cup.contents[0]
        self._growing = [self._with_one_more(keeps) for keeps in by_size[:-1]]
        self.keeps_from = [self._keeps_from(hand) for hand in by_size[-1]]
        # A table must be square, so short rows repeat their first entry.
        width = max(map(len, self.keeps_from))
        self._choices = np.array([row + row[:1] * (width - len(row)) for row in self.keeps_from]).T
        self.throws, self.menu = cache(self._throws), cache(self._menu)

    def hand_of(self, dice: Throw) -> int:
        """Return where some dice stand among the hands. Fewer than all the dice come before 0."""
        return self.index_of[dice] - self.first_hand

    def _with_one_more(self, keeps: list[Throw]) -> tuple[Array, Array]:
        """Return the indexes of some keeps, and for each face the keeps with that face added."""
        arranged = self.hands.cup.arranged
        larger = [[self.index_of[arranged((*keep, f))] for keep in keeps] for f in self._die.faces]
        return np.array([self.index_of[keep] for keep in keeps]), np.array(larger)

    def _keeps_from(self, hand: Throw) -> list[int]:
        """Return the keeps that a hand allows, the largest first. Among equals, those are best."""
        runs = [tuple(alike) for _face, alike in groupby(hand)]
        shares = product(*([run[:count] for count in range(len(run) + 1)] for run in runs))
        return sorted((self.index_of[sum(share, ())] for share in shares), reverse=True)

    def _throws(self, dice: int) -> Throws:
        """Return the shape of a throw of so many of the dice."""
        return self._listed(replace(self.hands.cup, contents=(self._die,) * dice))

    def _menu(self, hand: int) -> Menu:
        """Return the choice among a hand's keeps."""
        numbers, shown = self.keeps[self.first_hand + hand], self.hands.shown[hand]
        face_of = dict(zip(numbers, shown, strict=True))
        kept = (self.keeps[index] for index in self.keeps_from[hand])
        return menu_of(tuple(tuple(face_of[number] for number in keep) for keep in kept))

    def tables(self, last_hands: Array) -> list[Array]:
        """Return what each keep is worth with 1, 2… throws left, from the last hands' values.

        The last table's first entry keeps nothing with every throw left, so it is the value of the
        whole. Many nodes can be done at once, with a column for each.
        """
        ways: Array = np.array(self._die.weights, dtype="object")
        tables: list[Array] = []
        for _roll in range(self.rolls):
            table = np.empty((len(self.keeps), *last_hands.shape[1:]), last_hands.dtype)
            table[self.first_hand :] = tables[-1][self._choices].max(0) if tables else last_hands
            for keeps, larger in reversed(self._growing):
                table[keeps] = mean_of(table[larger], ways, self._die.sides)
            table[self.first_hand :] = last_hands  # To keep every die is to stop.
            tables.append(table)
        return tables

    def best_keeps(self, table: Array, tie: float) -> Array:
        """Return each hand's best keep, from one table of one node."""
        values = table[self._choices]
        first_good = (values >= values.max(0) - tie).argmax(0)
        best: Array = self._choices[first_good, np.arange(self.size)]
        return best

    def stops(self, last_hands: Array, tie: float) -> Array:
        """Return in how many of `total` cases best play stops: a row a throw, a column a hand."""
        tables, sides = self.tables(last_hands), self._die.sides
        number = "int64" if self.total < 2**63 else "object"
        ways = np.array(self._die.weights, dtype=number)[:, None]
        flow = np.zeros(len(self.keeps), number)
        flow[0] = self.total
        stops = []
        for throws_left in reversed(range(self.rolls)):
            for keeps, larger in self._growing:
                np.add.at(flow, larger, ways * (flow[keeps] // sides))
            if throws_left:
                thrown, flow = flow[self.first_hand :], np.zeros_like(flow)
                np.add.at(flow, self.best_keeps(tables[throws_left - 1], tie), thrown)
            stops.append(flow[self.first_hand :].copy())
            flow[self.first_hand :] = 0
        return np.array(stops)
