"""Dice, coins and bags: how they are described, how they fall, and exact counts of their throws.

A `Die` is some faces with their weights, and a `Cup` is the dice of one throw. `Roll`, `chance`
and `OneThrow` all turn their arguments into a `Cup` with `cup_of`.
"""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate, combinations_with_replacement, islice, product
from math import comb, factorial, inf, isclose, lcm, perm, prod
from numbers import Integral, Rational, Real
from typing import Any, Self, TypeVar

FACES = (1, 2, 3, 4, 5, 6)

SortedThrow = tuple[int, ...]
"""The faces that some dice show, lowest first."""
OrderedThrow = tuple[int, ...]
"""The faces that some dice show, as thrown: the first die's comes first."""
Throw = tuple[int, ...]
"""A throw that is sorted or in order, as its `Cup` says."""
Faces = Iterable[Any]
"""One die as a user writes it: its faces, which may repeat, or a mapping from face to weight."""

MOST_DICE, MOST_FACES, MOST_THROWS = 100, 1000, 300_000
MOST_IN_ORDER = 8
"""Going through every order of more ordinary dice than this takes too long."""
_FINEST_WEIGHT = 1_000_000
"""A float among the weights stands for a fraction with a denominator up to this."""
_MOST_COUNTERS = 10**9
"""In a browser, Python cannot draw from a range that is much longer."""
_MOST_CASES = 10**300
"""Pages and simulations turn a count of cases into a float."""
SORT_ADVICE = "pass sort=True, which sorts the dice lowest first, so that their order is lost"

Kind = TypeVar("Kind", bound=Hashable)


def ways(throw: SortedThrow) -> int:
    """Return in how many orders the dice can fall to show this throw.

    Example:
        >>> ways((2, 2, 5))
        3
    """
    return factorial(len(throw)) // prod(map(factorial, Counter(throw).values()))


@dataclass(frozen=True)
class Die:
    """A die, a coin, a spinner or the contents of a bag."""

    faces: tuple[Any, ...]
    """The different faces, each listed once."""
    weights: tuple[int, ...]
    """On how many equally likely sides, or counters, each face is."""

    @cached_property
    def weight_of(self) -> dict[Any, int]:
        return dict(zip(self.faces, self.weights, strict=True))

    @cached_property
    def sides(self) -> int:
        return sum(self.weights)

    @cached_property
    def _bounds(self) -> list[int]:
        return list(accumulate(self.weights))

    def face_on(self, side: int) -> Any:
        """Return the face on a side. The sides are counted from 0."""
        return self.faces[bisect_right(self._bounds, side)]


ORDINARY_DIE = Die(FACES, (1,) * len(FACES))


@dataclass(frozen=True)
class Cup:
    """The dice of one throw, or some draws from a bag."""

    contents: tuple[Die, ...]
    """The die at each place of the throw. A bag stands here once for each draw."""
    faces: tuple[Any, ...] = FACES
    """Every face that any of the dice can show, in the order that a sorted throw has."""
    in_order: bool = False
    """Whether it matters which die shows what."""
    replace: bool = True
    """False for a bag whose counters are not put back."""

    @cached_property
    def dice(self) -> int:
        return len(self.contents)

    @cached_property
    def is_mixed(self) -> bool:
        return len(set(self.contents)) > 1

    @cached_property
    def is_ordinary(self) -> bool:
        """Whether these are all fair dice with the faces 1 to 6."""
        return self.replace and all(die == ORDINARY_DIE for die in self.contents)

    @cached_property
    def total(self) -> int:
        """The number of equally likely cases."""
        if self.replace:
            return prod(die.sides for die in self.contents)
        return perm(self.contents[0].sides, self.dice)

    def numbered(self, number_of: Callable[[Any], int]) -> "Cup":
        """Return the same cup with a number for each face, as positions and pages need."""
        numbers = {face: number_of(face) for face in self.faces}
        dice = {
            die: Die(tuple(numbers[face] for face in die.faces), die.weights)
            for die in set(self.contents)
        }
        contents = tuple(dice[die] for die in self.contents)
        return Cup(contents, tuple(numbers.values()), self.in_order, self.replace)

    # Throwing

    def arranged(self, faces: Iterable[int]) -> Throw:
        """Return the throw that some dice make, given as they fell."""
        return tuple(faces if self.in_order else sorted(faces, key=self.faces.index))

    def fall(self, rng: random.Random) -> OrderedThrow:
        """Throw the dice, and return their faces as they fell."""
        if not self.replace:
            bag = self.contents[0]
            return tuple(map(bag.face_on, rng.sample(range(bag.sides), self.dice)))
        if self.is_ordinary:
            return tuple(rng.choices(FACES, k=self.dice))
        return tuple([die.face_on(int(rng.random() * die.sides)) for die in self.contents])

    def roll(self, rng: random.Random) -> Throw:
        """Throw the dice, and return the throw: sorted, unless their order matters."""
        return self.arranged(self.fall(rng))

    def can_show(self, faces: OrderedThrow) -> bool:
        """Return whether the first few dice can fall with these faces."""
        if not self.replace:
            return Counter(faces) <= Counter(self.contents[0].weight_of)
        return all(face in die.weight_of for face, die in zip(faces, self.contents, strict=False))

    # Counting

    @cached_property
    def throws(self) -> tuple[tuple[Throw, int], ...]:
        """Every throw with its ways, which add up to the total."""
        if not self.replace:
            return tuple(self._draws())
        if self.in_order or not self.contents:
            every_order = product(*(die.faces for die in self.contents))
            weights = product(*(die.weights for die in self.contents))
            return tuple(zip(every_order, map(prod, weights), strict=True))
        if self.is_mixed:
            return tuple(self._mixed_sorted_throws())
        weight_of = self.contents[0].weight_of.__getitem__
        every = combinations_with_replacement(self.faces, self.dice)
        return tuple((throw, ways(throw) * prod(map(weight_of, throw))) for throw in every)

    @cached_property
    def places(self) -> dict[Throw, int]:
        """Where each throw stands among `throws`."""
        return {throw: place for place, (throw, _ways) in enumerate(self.throws)}

    def _draws(self) -> list[tuple[Throw, int]]:
        """Return every draw from the bag with its ways, by adding one counter at a time."""

        def may_follow(so_far: Throw) -> Sequence[int]:
            is_sorted = so_far and not self.in_order
            return self.faces[self.faces.index(so_far[-1]) :] if is_sorted else self.faces

        held = self.contents[0].weight_of
        drawn: list[tuple[Throw, int]] = [((), 1)]
        for _draw in range(self.dice):
            drawn = [
                ((*so_far, face), count * left)
                for so_far, count in drawn
                for face in may_follow(so_far)
                if (left := held[face] - so_far.count(face))
            ]
        return drawn if self.in_order else [(draw, count * ways(draw)) for draw, count in drawn]

    def _mixed_sorted_throws(self) -> list[tuple[Throw, int]]:
        """Add one die at a time. Until the end, a face goes by its rank, which can be sorted."""
        counts = Counter[tuple[int, ...]]({(): 1})
        for die in self.contents:
            ranks = [(self.faces.index(face), weight) for face, weight in die.weight_of.items()]
            before, counts = counts, Counter()
            for (so_far, count), (rank, weight) in product(before.items(), ranks):
                counts[tuple(sorted((*so_far, rank)))] += count * weight
        return [
            (tuple(self.faces[rank] for rank in throw), count)
            for throw, count in sorted(counts.items())
        ]

    def count(self, kind_of: Callable[[Throw], Kind]) -> Counter[Kind]:
        """Return how many of the equally likely cases are of each kind.

        Raises a ValueError if that would take too long.
        """
        if not self.is_ordinary:
            self.check_size()
        elif self.in_order:
            if self.dice > MOST_IN_ORDER:
                raise ValueError(
                    f"The order of more than {MOST_IN_ORDER} dice cannot be counted."
                    f" If it does not matter, {SORT_ADVICE}."
                )
            # Each order is one case, so they need not be kept in a list.
            return Counter(map(kind_of, product(FACES, repeat=self.dice)))
        counts: dict[Kind, int] = {}  # A plain dict is faster to add to than a Counter.
        for throw, count in self.throws:
            kind = kind_of(throw)
            counts[kind] = counts.get(kind, 0) + count
        return Counter(counts)

    def check_size(self) -> None:
        """Raise a ValueError if there are too many `throws` to list."""
        if self._most_throws() > MOST_THROWS:
            advice = f"If order does not matter, {SORT_ADVICE}" if self.in_order else "Take fewer"
            raise ValueError(f"There are over {MOST_THROWS:,} cases to count. {advice}.")
        if self.total > _MOST_CASES:
            raise ValueError("These weights are too large to count with. Use smaller ones.")

    def _most_throws(self) -> int:
        """Return a number that the throws do not exceed, without listing them."""
        if not self.replace:
            return self._most_draws()
        if self.in_order:
            return prod(len(die.faces) for die in self.contents)
        alike = Counter(self.contents).items()
        kind_by_kind = prod(comb(len(die.faces) + count - 1, count) for die, count in alike)
        return min(kind_by_kind, comb(len(self.faces) + self.dice - 1, self.dice))

    def _most_draws(self) -> int:
        """Return the number of different draws from the bag, or stop once it is too large."""
        # How many draws of 0, 1, 2… counters there are, from the faces that are counted so far.
        draws = [1] + [0] * self.dice
        for held in self.contents[0].weights:
            draws = [
                sum(
                    draws[size - taken] * (comb(size, taken) if self.in_order else 1)
                    for taken in range(min(size, held) + 1)
                )
                for size in range(self.dice + 1)
            ]
            if max(draws) > MOST_THROWS:
                break
        return max(draws)


@cache
def cup(dice: int, in_order: bool = False) -> Cup:
    """Return a cup of ordinary dice. It is shared, so that its throws are listed only once."""
    return Cup((ORDINARY_DIE,) * dice, FACES, in_order)


def throws(dice: int) -> tuple[tuple[SortedThrow, int], ...]:
    """Return every sorted throw of so many ordinary dice, each with its number of ways.

    Example:
        >>> throws(2)[:3]
        (((1, 1), 1), ((1, 2), 2), ((1, 3), 2))
    """
    return cup(dice).throws


def sort_throws(
    dice: int, kind_of: Callable[[SortedThrow], Kind]
) -> dict[Kind, dict[SortedThrow, int]]:
    """Return every throw of so many dice with its ways, in one pile for each kind.

    Example:
        >>> sort_throws(2, sum)[4]
        {(1, 3): 2, (2, 2): 1}
    """
    piles: dict[Kind, dict[SortedThrow, int]] = {}
    for throw, count in throws(dice):
        piles.setdefault(kind_of(throw), {})[throw] = count
    return piles


# Reading what a user wrote

_EACH_ITS_OWN = "give a list of dice in place of their number, as in ['HT', range(1, 7)]"


def cup_of(
    dice: int | Sequence[Faces], faces: Faces = FACES, *, sort: bool = False, replace: bool = True
) -> Cup:
    """Return the cup that the arguments of `Roll`, `chance` or `OneThrow` describe.

    `chance` explains them. Raises a ValueError that says what to write instead, if they describe
    no dice.

    Example:
        >>> cup_of(["HT", {"red": 0.75, "blue": 0.25}]).throws
        ((('H', 'red'), 3), (('H', 'blue'), 1), (('T', 'red'), 3), (('T', 'blue'), 1))
    """
    count = len(dice) if isinstance(dice, list | tuple) else dice
    if not isinstance(count, int | Integral) or not 0 <= count <= MOST_DICE:
        raise ValueError(f"Throw 0 to {MOST_DICE} dice, or {_EACH_ITS_OWN}; found {count!r}.")
    die = ORDINARY_DIE if faces is FACES else _die_of(faces, sort=sort, is_bag=not replace)
    if isinstance(dice, list | tuple):
        if die != ORDINARY_DIE or not replace:
            raise ValueError(
                "In a list of dice each has its own faces, so leave out faces= and replace=."
            )
        described = _mixed_cup(dice, sort=sort)
    elif not replace and count > die.sides:
        raise ValueError(f"{count} cannot be drawn from a bag of {die.sides}.")
    elif replace and die is ORDINARY_DIE:
        return cup(int(count), not sort)
    else:
        described = Cup((die,) * int(count), die.faces, not sort, replace or not count)
    if described.is_ordinary and count:  # They were ordinary dice, written out in full.
        return cup(described.dice, not sort)
    return described


def _mixed_cup(dice: Sequence[Faces], *, sort: bool) -> Cup:
    for faces in dice:
        if isinstance(faces, str) and len(faces) == 1:
            raise ValueError(
                f"{faces!r} is one face, and not a die. For dice that are alike, give their"
                " number and faces=, as in 2 and faces='HT'."
            )
        # Read letter by letter, "123456" would never equal a number, and "heads" has five faces.
        if isinstance(faces, str) and (faces.isdigit() or (len(faces) > 2 and not faces.isupper())):
            raise ValueError(
                f"Write each die as a list of its faces, and not as {faces!r}: for instance"
                " [['heads', 'tails'], range(1, 7)]."
            )
    contents = tuple(_die_of(faces, sort=sort, is_bag=False) for faces in dice)
    every_face = dict.fromkeys(face for die in contents for face in die.faces) or FACES
    return Cup(contents, _lowest_first(every_face) if sort else tuple(every_face), not sort)


def _die_of(faces: Faces, *, sort: bool, is_bag: bool) -> Die:
    if not isinstance(faces, Iterable):
        raise ValueError(f"List the faces, as in 'HT' or range(1, 9); found {faces!r}.")
    if isinstance(faces, str) and not {*faces}.isdisjoint(" ,;/،"):
        raise ValueError(f"Each letter of {faces!r} would be a face. Write a list: ['H', 'T'].")
    if isinstance(faces, Set):  # Its own order may differ from one run to the next.
        faces = _lowest_first(sorted(faces, key=str))
    written = list(islice(faces, MOST_FACES + 1))
    if not 1 <= len(written) <= MOST_FACES:
        raise ValueError(f"A die or a bag lists 1 to {MOST_FACES:,} faces.")
    for face in written:
        if isinstance(face, range) or not isinstance(face, Hashable):
            raise ValueError(
                f"A face is a number, a text or a tuple, and not {face!r}."
                f" For dice that differ, {_EACH_ITS_OWN}."
            )
    weights = _whole_weights(faces, is_bag) if isinstance(faces, Mapping) else Counter(written)
    listed = _lowest_first(weights) if sort else tuple(weights)
    return Die(listed, tuple(weights[face] for face in listed))


def _lowest_first(faces: Iterable[Any]) -> tuple[Any, ...]:
    """Sort some faces. Those that cannot be compared stay in their own order."""
    with suppress(TypeError):
        return tuple(sorted(faces))
    return tuple(faces)


def _whole_weights(weights: Mapping[Any, Any], is_bag: bool) -> dict[Any, int]:
    """Scale weights to whole numbers, and drop those of 0. Counts stay as they were counted."""
    exact = {face: _exact_weight(face, weight) for face, weight in weights.items()}
    scale = lcm(*(weight.denominator for weight in exact.values()))
    if is_bag and scale > 1:
        raise ValueError("Say how many of each the bag holds, as in {'red': 3, 'blue': 2}.")
    if is_bag and sum(exact.values()) > _MOST_COUNTERS:
        raise ValueError(f"A bag holds up to {_MOST_COUNTERS:,} counters.")
    if len(exact) == 1 and scale > 1:
        raise ValueError("Give the other faces their weights too, as in {'H': 0.75, 'T': 0.25}.")
    if not any(exact.values()):
        raise ValueError("At least one face needs a count or a weight above 0.")
    return {face: int(weight * scale) for face, weight in exact.items() if weight}


def _exact_weight(face: Any, weight: Any) -> Fraction:
    is_number = isinstance(weight, Real)
    if not (is_number and 0 <= weight < inf):
        raise ValueError(
            "Give each face a count or a weight from 0 up, as in {'red': 3, 'blue': 2};"
            f" {face!r} has {weight!r}."
        )
    if isinstance(weight, Rational):
        return Fraction(int(weight.numerator), int(weight.denominator))
    nearest = meant_by(float(weight))
    if nearest.denominator > _FINEST_WEIGHT:
        raise ValueError(
            f"The weight of {face!r} is no plain fraction: {weight!r}. Round it to six"
            " decimals, or give a Fraction."
        )
    return nearest


def meant_by(number: float) -> Fraction:
    """Return the fraction that a float plainly means, or else the decimal that it prints as.

    Example:
        >>> meant_by(1 / 3), meant_by(1 - 0.9), meant_by(1e-9)
        (Fraction(1, 3), Fraction(1, 10), Fraction(1, 1000000000))
    """
    decimal = Fraction(str(number))
    if decimal.denominator <= _FINEST_WEIGHT:
        return decimal
    nearest = Fraction(number).limit_denominator(_FINEST_WEIGHT)
    is_plain = nearest and isclose(nearest, number, rel_tol=1e-14, abs_tol=1e-15)
    return nearest if is_plain else decimal


# Chances


class Counted(Fraction):
    """A chance that remembers its count: 10 of 36, as well as 5/18.

    It is a `Fraction`, so it compares and calculates like one. The result of a calculation is a
    plain `Fraction`, in its lowest terms.

    Args:
        ways: In how many of the equally likely cases the event happens.
        total: How many cases there are in all.

    Raises:
        ZeroDivisionError: If the total is 0.

    Example:
        >>> double = Counted(6, 36)
        >>> print(double, double == Fraction(1, 6), double.ways, double.total)
        6/36 True 6 36
        >>> 1 - double
        Fraction(5, 6)
    """

    ways: int
    total: int

    def __new__(cls, ways: int, total: int) -> Self:
        counted = super().__new__(cls, ways, total)
        counted.ways, counted.total = ways, total
        return counted

    # Fraction's own versions of the methods below all use its lowest terms.

    def __repr__(self) -> str:
        return f"Counted({self.ways}, {self.total})"

    def __str__(self) -> str:
        return f"{self.ways}/{self.total}"

    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec else str(self)

    def __reduce__(self) -> tuple[type[Self], tuple[int, int]]:
        return type(self), (self.ways, self.total)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _memo: object) -> Self:
        return self


def happens(event: Callable[[Any], object], throw: tuple[Any, ...]) -> bool:
    """Return whether an author's event holds for a throw.

    Raises a ValueError if it gives an answer for each die, which Python would always take for true.
    """
    answer = event(throw)
    if answer is True or answer is False:
        return answer
    is_for_each_die = isinstance(answer, list) and [*map(type, answer)] == [bool] * len(throw)
    if (is_for_each_die and answer) or isinstance(answer, Iterator):
        raise ValueError("This event gives an answer for each die. Put any(…) or all(…) around it.")
    return bool(answer)


def chance(
    event: Callable[[tuple[Any, ...]], object],
    dice: int | Sequence[Faces],
    given: Callable[[tuple[Any, ...]], object] = bool,
    *,
    sort: bool = False,
    faces: Faces = FACES,
    replace: bool = True,
) -> Counted:
    """Return the exact chance of an event, by counting every way for some dice to fall.

    Args:
        event: A function that says whether a throw, a tuple of faces, is in the event.
        dice: How many dice there are; or a list of dice, each with its own faces.
        given: A function like `event`. Only the throws that it accepts are counted.
        sort: Whether both functions get the dice lowest first. That is far faster, but their
            order is lost. More than eight ordinary dice need it.
        faces: The faces of every die. They may repeat, and a mapping gives each face's count
            or weight.
        replace: If False, the faces are counters in a bag, which are drawn and not put back.

    Returns:
        A `Fraction` that also keeps its count, as `ways` and `total`.

    Raises:
        ValueError: If the arguments describe no dice, if there are too many throws to count, or
            if no throw is `given`.

    Example:
        >>> chance(lambda dice: dice[0] == dice[1], 2)
        Counted(6, 36)
        >>> chance(lambda dice: sum(dice) == 8, 2, given=lambda dice: dice[0] == 3)
        Counted(1, 6)
        >>> chance(lambda dice: dice == ("H", 6), ["HT", range(1, 7)])
        Counted(1, 12)
        >>> chance(lambda drawn: "blue" in drawn, 2, faces={"red": 3, "blue": 2}, replace=False)
        Counted(14, 20)
    """

    def kind_of(throw: Throw) -> bool | None:
        if given is bool:  # Most calls have no condition, and this loop can be long.
            return happens(event, throw) if throw else None
        return happens(event, throw) if happens(given, throw) else None

    if not callable(event):
        raise ValueError("The event comes first, as a function: lambda dice: 6 in dice.")
    counts = cup_of(dice, faces, sort=sort, replace=replace).count(kind_of)
    if not counts[True] + counts[False]:
        raise ValueError("No throw meets the `given` condition, so there is nothing to divide by.")
    return Counted(counts[True], counts[True] + counts[False])
