"""Throws of fair dice, and exact counts of them."""

import random
from collections import Counter
from collections.abc import Callable, Hashable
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
