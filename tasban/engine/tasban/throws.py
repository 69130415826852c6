"""Tasban's throws, sorted into the few kinds that matter, and the rerolls solved over them.

Once a group is held, only two numbers matter: how many dice are held, and how many are left. Such
a pair is called a rung, since rerolling climbs from one to another as on a ladder.
"""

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
"""Each rung's index in `RUNGS`."""
FAILURES = 2
"""A reroll's results are numbered: a miss is 0, a backfire is 1, and the rungs follow these two."""


class Opening(NamedTuple):
    """All that matters of an opening roll that has a group."""

    sizes: tuple[int, ...]
    """The sizes of its groups, smallest first."""
    sixes: int

    @property
    def rungs(self) -> list[int]:
        """The index of each rung that holding one of its groups leads to."""
        return [RUNG[alike, DICE - alike - self.sixes] for alike in sorted(set(self.sizes))]


@cache
def openings(
    cannons: tuple[int, ...], switched: frozenset[str]
) -> dict[Event | Opening, dict[SortedThrow, int]]:
    """Return every opening roll with its ways, in one pile for each kind of opening."""

    def kind_of(throw: SortedThrow) -> Event | Opening:
        sizes = tuple(sorted(groups(throw, cannons).values()))
        return Opening(sizes, throw.count(6)) if sizes else failed_opening(throw, switched)

    return sort_throws(DICE, kind_of)


@cache
def rerolls(
    face: int, left: int, switched: frozenset[str]
) -> dict[Event | tuple[int, int], dict[SortedThrow, int]]:
    """Return every throw of the dice left with its ways, in one pile for each result."""
    return sort_throws(left, lambda throw: rerolled(throw, face, switched))


@cache
def reroll_chances(switched: frozenset[str]) -> Floats:
    """Return a row for each rung: a reroll's chance of a miss, of a backfire, and of each rung."""
    chances = np.zeros((len(RUNGS), FAILURES + len(RUNGS)))
    for row, (alike, left) in enumerate(RUNGS):
        if not left:
            continue
        # The chances are the same whichever face is held, so ones stand for all.
        for result, pile in rerolls(1, left, switched).items():
            if isinstance(result, Event):
                column = 1 if result == words.BACKFIRE else 0
            else:
                joining, still_left = result
                column = FAILURES + RUNG[alike + joining, still_left]
            chances[row, column] = sum(pile.values()) / 6**left
    return chances


def climb(stop: Floats, miss: Floats, backfire: Floats, switched: frozenset[str]) -> Floats:
    """Return the value of every rung, where the mover takes the better of stopping and rolling.

    `stop` has a row for the value of stopping with each of 2 to 6 alike. Each column, in the
    arguments and in the result, is a separate table.
    """
    chances = reroll_chances(switched)
    value = np.empty((FAILURES + len(RUNGS), len(miss)))
    value[0], value[1] = miss, backfire
    rungs = value[FAILURES:]
    rungs[: len(stop)] = stop  # With no dice left, the mover must stop.
    for left in range(1, DICE - 1):
        first, count = RUNG[2, left], DICE - 1 - left
        same_left, known = slice(first, first + count), slice(FAILURES + first)
        rolling = chances[same_left, known] @ value[known]
        np.maximum(rolling, stop[:count], out=rungs[same_left])
    return rungs
