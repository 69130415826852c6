"""Throws of fair dice, and exact counts of them."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations_with_replacement, product
from math import factorial, prod
from operator import itemgetter
from typing import TypeVar

FACES = (1, 2, 3, 4, 5, 6)

SortedThrow = tuple[int, ...]
"""The faces that some dice show, lowest first."""
OrderedThrow = tuple[int, ...]
"""The faces that some dice show, as thrown: the first die's comes first."""
Throw = tuple[int, ...]
"""Either, as its `Cup` has it."""

MOST_IN_ORDER = 8
"""Listing every order of more dice than this takes too long."""
_SHUFFLES = 6

Kind = TypeVar("Kind", bound=Hashable)


def ways(throw: SortedThrow) -> int:
    """In how many orders the dice can fall to show this throw."""
    return factorial(len(throw)) // prod(map(factorial, Counter(throw).values()))


@dataclass(frozen=True)
class Cup:
    """Some dice that are about to be thrown. Faces are numbered from 1."""

    dice: int
    sides: tuple[int, ...] = FACES
    """A die's equally likely sides. A face may be on several."""
    in_order: bool = False
    """Whether it matters which die shows what."""

    @cached_property
    def faces(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.sides))

    @property
    def total(self) -> int:
        return int(len(self.sides) ** self.dice)

    @cached_property
    def throws(self) -> tuple[tuple[Throw, int], ...]:
        """Every throw with its ways, which add up to the total."""
        often = Counter(self.sides).__getitem__
        if self.in_order:
            return tuple((t, prod(map(often, t))) for t in product(self.faces, repeat=self.dice))
        every = combinations_with_replacement(self.faces, self.dice)
        return tuple((throw, ways(throw) * prod(map(often, throw))) for throw in every)

    @cached_property
    def places(self) -> dict[Throw, int]:
        return {throw: place for place, (throw, _ways) in enumerate(self.throws)}

    def arranged(self, faces: Iterable[int]) -> Throw:
        """The throw that some dice make, given as they fell."""
        return tuple(faces if self.in_order else sorted(faces, key=self.faces.index))

    def roll(self, rng: random.Random) -> Throw:
        return self.arranged(rng.choices(self.sides, k=self.dice))


@cache
def cup(dice: int) -> Cup:
    """So many ordinary dice, whose order does not matter."""
    return Cup(dice)


def throws(dice: int) -> tuple[tuple[SortedThrow, int], ...]:
    return cup(dice).throws


def sort_throws(
    dice: int, kind_of: Callable[[SortedThrow], Kind]
) -> dict[Kind, dict[SortedThrow, int]]:
    """Every throw of so many dice with its ways, in one pile for each kind."""
    piles: dict[Kind, dict[SortedThrow, int]] = {}
    for throw, count in throws(dice):
        piles.setdefault(kind_of(throw), {})[throw] = count
    return piles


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
