"""Throws of fair dice, and exact counts of them."""

import random
from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import TypeVar

FACES = (1, 2, 3, 4, 5, 6)

Throw = tuple[int, ...]
"""The faces that some dice show, lowest first."""

Kind = TypeVar("Kind", bound=Hashable)


def ways(throw: Throw) -> int:
    """In how many orders the dice can fall to show this throw."""
    return factorial(len(throw)) // prod(map(factorial, Counter(throw).values()))


@cache
def throws(dice: int) -> tuple[tuple[Throw, int], ...]:
    """Every throw of so many dice with its ways, which add up to 6 ** dice."""
    return tuple((throw, ways(throw)) for throw in combinations_with_replacement(FACES, dice))


def sort_throws(dice: int, kind_of: Callable[[Throw], Kind]) -> dict[Kind, dict[Throw, int]]:
    """Every throw of so many dice with its ways, in one pile for each kind."""
    piles: dict[Kind, dict[Throw, int]] = {}
    for throw, count in throws(dice):
        piles.setdefault(kind_of(throw), {})[throw] = count
    return piles


def roll(dice: int, rng: random.Random) -> Throw:
    """One random throw."""
    return tuple(sorted(rng.choices(FACES, k=dice)))


class Counted(Fraction):
    """A chance that remembers its count: 10 of 36, as well as 5/18."""

    ways: int
    total: int

    def __new__(cls, ways: int, total: int) -> "Counted":
        counted = super().__new__(cls, ways, total)
        counted.ways, counted.total = ways, total
        return counted


def chance(
    event: Callable[[Throw], object], dice: int, given: Callable[[Throw], object] = bool
) -> Counted:
    """The share of the throws of some dice that are in an event, among those that are `given`."""
    cases = [(throw, count) for throw, count in throws(dice) if given(throw)]
    return Counted(sum(n for throw, n in cases if event(throw)), sum(n for _throw, n in cases))
