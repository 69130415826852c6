"""Tasban's throws, sorted into the few kinds that matter, and the rerolls solved over them."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tasban.dice import SortedThrow, sort_throws
from tasban.engine.position import Event
from tasban.engine.tasban import words
from tasban.engine.tasban.rules import DICE, failed_opening, groups, rerolled

Floats = NDArray["np.float64"]

RUNGS = [(alike, left) for left in range(DICE - 1) for alike in range(2, DICE - left + 1)]
"""Every (dice held, dice left). A reroll leaves fewer dice, so it leads to an earlier rung."""
RUNG = {rung: index for index, rung in enumerate(RUNGS)}


class Opening(NamedTuple):
    sizes: tuple[int, ...]
    """The sizes of its groups, smallest first."""
    sixes: int

    @property
    def rungs(self) -> list[int]:
        return [RUNG[alike, DICE - alike - self.sixes] for alike in sorted(set(self.sizes))]


@cache
def openings(
    cannons: tuple[int, ...], switched: frozenset[str]
) -> dict[Event | Opening, dict[SortedThrow, int]]:
    def kind_of(throw: SortedThrow) -> Event | Opening:
        sizes = tuple(sorted(groups(throw, cannons).values()))
        return Opening(sizes, throw.count(6)) if sizes else failed_opening(throw, switched)

    return sort_throws(DICE, kind_of)


@cache
def rerolls(
    face: int, left: int, switched: frozenset[str]
) -> dict[Event | tuple[int, int], dict[SortedThrow, int]]:
    return sort_throws(left, lambda throw: rerolled(throw, face, switched))


@cache
def reroll_chances(switched: frozenset[str]) -> Floats:
    """From each rung, the chance of a miss, of a backfire, and of each rung."""
    chances = np.zeros((len(RUNGS), 2 + len(RUNGS)))
    for row, (alike, left) in enumerate(RUNGS):
        for result, pile in rerolls(1, left, switched).items() if left else ():
            if isinstance(result, Event):
                column = int(result == words.BACKFIRE)
            else:
                column = 2 + RUNG[alike + result[0], result[1]]
            chances[row, column] = sum(pile.values()) / 6**left
    return chances


def climb(stop: Floats, miss: Floats, backfire: Floats, switched: frozenset[str]) -> Floats:
    """The worth of every rung, given that of stopping with 2 to 6 alike and of the two failures.

    Each column is a separate table.
    """
    chances = reroll_chances(switched)
    worth = np.empty((2 + len(RUNGS), len(miss)))
    worth[0], worth[1], worth[2 : DICE + 1] = miss, backfire, stop
    for left in range(1, DICE - 1):
        first, count = RUNG[2, left], DICE - 1 - left
        rolling = chances[first : first + count, : 2 + first] @ worth[: 2 + first]
        np.maximum(rolling, stop[:count], out=worth[2 + first : 2 + first + count])
    return worth[2:]
