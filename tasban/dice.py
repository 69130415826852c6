"""Throws of dice, draws from a bag, and exact counts of them."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations_with_replacement, islice, product
from math import comb, factorial, perm, prod
from operator import itemgetter
from typing import Any, TypeVar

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
MOST_DICE, MOST_SIDES, MOST_THROWS = 100, 1000, 300_000
"""Of dice with a user's own faces."""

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

    def can_show(self, faces: Throw) -> bool:
        """Whether some of its dice can show these faces together."""
        return set(faces) <= set(self.faces)


class Bag(Cup):
    """Its `sides` are counters, of which `dice` are drawn and not put back."""

    @property
    def total(self) -> int:
        return perm(len(self.sides), self.dice)

    @cached_property
    def throws(self) -> tuple[tuple[Throw, int], ...]:
        held, drawn = Counter(self.sides), list[tuple[Throw, int]]([((), 1)])
        for _draw in range(self.dice):
            drawn = [
                ((*so_far, face), count * left)
                for so_far, count in drawn
                for face in self.faces[self._first_after(so_far) :]
                if (left := held[face] - so_far.count(face))
            ]
        return tuple((draw, n if self.in_order else n * ways(draw)) for draw, n in drawn)

    def _first_after(self, so_far: Throw) -> int:
        return self.faces.index(so_far[-1]) if so_far and not self.in_order else 0

    def roll(self, rng: random.Random) -> Throw:
        return self.arranged(rng.sample(self.sides, self.dice))

    def can_show(self, faces: Throw) -> bool:
        return Counter(faces) <= Counter(self.sides)


def sides_of(faces: Iterable[Any], *, sort: bool = False) -> tuple[Any, ...]:
    """A user's faces, each as often as it occurs. A mapping says how often."""
    if isinstance(faces, Mapping):
        if not all(isinstance(n, int) and n >= 0 for n in faces.values()):
            raise ValueError("Say how many there are of each face, as in {'red': 3, 'blue': 2}.")
        faces = Counter(faces).elements()
    if not isinstance(faces, Iterable):
        raise ValueError(f"List the faces, as in 'HT' or range(1, 9); found {faces!r}.")
    sides = tuple(
        islice(sorted(faces, key=str) if isinstance(faces, Set) else faces, MOST_SIDES + 1)
    )
    if not 1 <= len(sides) <= MOST_SIDES:
        raise ValueError(f"A die has 1 to {MOST_SIDES:,} faces, and a bag as many counters.")
    if not all(isinstance(side, Hashable) for side in sides):
        raise ValueError("A face is a number, a text or a tuple, and not a list.")
    with suppress(TypeError):  # Faces that cannot be compared stay in their own order.
        return tuple(sorted(sides)) if sort else sides
    return sides


def _has_too_many_throws(cup: Cup) -> bool:
    """Found without listing them. `found[n]` counts those of n dice, as faces are added."""
    found = [1] + [0] * cup.dice
    for often in Counter(cup.sides).values():
        most = often if isinstance(cup, Bag) else cup.dice
        found = [
            sum(found[n - k] * (comb(n, k) if cup.in_order else 1) for k in range(min(n, most) + 1))
            for n in range(cup.dice + 1)
        ]
        if max(found) > MOST_THROWS:
            return True
    return False


def own_cup(dice: int, sides: tuple[Any, ...], *, sort: bool, replace: bool) -> Cup:
    """Dice with any sides, or without `replace` a bag. It is refused if it cannot be counted."""
    if not isinstance(dice, int) or not 1 <= dice <= MOST_DICE:
        raise ValueError(f"Throw or draw 1 to {MOST_DICE} at a time, not {dice!r}.")
    if not replace and dice > len(sides):
        raise ValueError(f"{dice} cannot be drawn from a bag of {len(sides)}.")
    if _has_too_many_throws(made := (Cup if replace else Bag)(dice, sides, not sort)):
        advice = "Take fewer." if sort else "If their order does not matter, pass sort=True."
        raise ValueError(f"There are over {MOST_THROWS:,} cases to count. {advice}")
    return made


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


def count_in(cup: Cup, kind_of: Callable[[Throw], Kind]) -> Counter[Kind]:
    counts = Counter[Kind]()
    for throw, count in cup.throws:
        counts[kind_of(throw)] += count
    return counts


def chance(
    event: Callable[[tuple[Any, ...]], object],
    dice: int,
    given: Callable[[tuple[Any, ...]], object] = bool,
    *,
    sort: bool = False,
    faces: Iterable[Any] = FACES,
    replace: bool = True,
) -> Counted:
    """The share of the throws of some dice that are in an event, among those that are `given`.

    Both see the dice as thrown. With `sort` they see them lowest first, which is far faster.
    With `replace=False` the faces are counters in a bag, which are drawn and not put back.
    """

    def kind_of(throw: Throw) -> bool | None:
        return bool(event(throw)) if given(throw) else None

    if (sides := sides_of(faces, sort=sort)) == FACES and replace:
        counts = count_throws(kind_of, dice, sort=sort)
    else:
        counts = count_in(own_cup(dice, sides, sort=sort, replace=replace), kind_of)
    if not counts[True] + counts[False]:
        raise ValueError("No throw meets the `given` condition, so there is nothing to divide by.")
    return Counted(counts[True], counts[True] + counts[False])
