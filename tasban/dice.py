"""Throws of fair dice, and exact counts of them."""

import random
from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, prod
from operator import itemgetter
from typing import TypeVar

FACES = (1, 2, 3, 4, 5, 6)

SortedThrow = tuple[int, ...]
"""The faces that some dice show, lowest first."""
OrderedThrow = tuple[int, ...]
"""The faces that some dice show, as thrown: the first die's comes first."""

MOST_IN_ORDER = 8
"""Listing every order of more dice than this takes too long."""
_SHUFFLES = 6

Kind = TypeVar("Kind", bound=Hashable)


def ways(throw: SortedThrow) -> int:
    """In how many orders the dice can fall to show this throw."""
    return factorial(len(throw)) // prod(map(factorial, Counter(throw).values()))


@cache
def throws(dice: int) -> tuple[tuple[SortedThrow, int], ...]:
    """Every throw of so many dice with its ways, which add up to 6 ** dice."""
    return tuple((throw, ways(throw)) for throw in combinations_with_replacement(FACES, dice))


def sort_throws(
    dice: int, kind_of: Callable[[SortedThrow], Kind]
) -> dict[Kind, dict[SortedThrow, int]]:
    """Every throw of so many dice with its ways, in one pile for each kind."""
    piles: dict[Kind, dict[SortedThrow, int]] = {}
    for throw, count in throws(dice):
        piles.setdefault(kind_of(throw), {})[throw] = count
    return piles


def roll(dice: int, rng: random.Random) -> SortedThrow:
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


def _refuse_if_order_matters(kind_of: Callable[[OrderedThrow], Hashable], dice: int) -> None:
    rng = random.Random(0)
    shuffles = [itemgetter(*rng.sample(range(dice), dice)) for _n in range(200)]
    for throw, _ways in throws(dice):
        kind = kind_of(throw)
        for other in (
            throw[::-1],
            *(shuffle(throw) for shuffle in rng.choices(shuffles, k=_SHUFFLES)),
        ):
            if kind_of(other) != kind:
                raise ValueError(
                    f"This condition depends on the order of the dice: it differs for {throw} and"
                    f" {other}. Order can be counted for {MOST_IN_ORDER} dice at most. If it is"
                    " meant for dice sorted lowest first, pass sort=True."
                )


def count_throws(
    kind_of: Callable[[OrderedThrow], Kind], dice: int, *, sort: bool = False
) -> Counter[Kind]:
    """How many of the 6 ** dice equally likely throws are of each kind."""
    if not sort and dice <= MOST_IN_ORDER:
        return Counter(map(kind_of, product(FACES, repeat=dice)))
    if not sort:
        _refuse_if_order_matters(kind_of, dice)
    piles = sort_throws(dice, kind_of)
    return Counter({kind: sum(pile.values()) for kind, pile in piles.items()})


def chance(
    event: Callable[[OrderedThrow], object],
    dice: int,
    given: Callable[[OrderedThrow], object] = bool,
    *,
    sort: bool = False,
) -> Counted:
    """The share of the throws of some dice that are in an event, among those that are `given`.

    Both see the dice as thrown. With `sort` they see them lowest first, which is far faster.
    """
    counts = count_throws(
        lambda throw: bool(event(throw)) if given(throw) else None, dice, sort=sort
    )
    if not counts[True] + counts[False]:
        raise ValueError("No throw meets the `given` condition, so there is nothing to divide by.")
    return Counted(counts[True], counts[True] + counts[False])
