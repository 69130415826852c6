"""The faces of a user's dice. They may be any values; the rest of the package knows numbers."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from math import comb
from numbers import Integral
from typing import Any, NamedTuple

from tasban.dice import MOST_DICE, MOST_SIDES, MOST_THROWS, Cup
from tasban.games.own.rules import Roll


class Throws(NamedTuple):
    """What a roll can bring, in the order of its cup's throws."""

    cup: Cup
    shown: list[tuple[Any, ...]]
    """As the rules see them."""
    chances: list[float]


NO_DICE = Throws(Cup(0), [()], [1.0])


class Faces:
    def __init__(self) -> None:
        self.values: dict[int, Any] = {}
        self.numbers: dict[Hashable, int] = {}
        self._throws: dict[Hashable, Throws] = {}

    def _number(self, value: Any) -> int:
        """A small whole number stands for itself."""
        if value not in self.numbers:
            is_plain = isinstance(value, Integral) and not isinstance(value, bool)
            is_plain = is_plain and 1 <= value <= MOST_SIDES
            number = int(value) if is_plain else MOST_SIDES + 1 + len(self.numbers)
            self.numbers[value], self.values[number] = number, value
        return self.numbers[value]

    def numbered(self, values: Iterable[Any]) -> tuple[int, ...]:
        """With 0 for what is on no die."""
        return tuple(self.numbers.get(v, 0) if isinstance(v, Hashable) else 0 for v in values)

    def throws(self, roll: Roll) -> Throws:
        sides = roll.faces if type(roll.faces) is range else tuple(roll.faces)
        key = roll.n, sides, roll.sort
        if (known := self._throws.get(key)) is None:
            known = self._throws[key] = self._listed(*key)
        return known

    def _listed(self, dice: int, sides: Any, sort: bool) -> Throws:
        if not isinstance(dice, Integral) or not 0 <= dice <= MOST_DICE:
            raise ValueError(f"a Roll has 0 to {MOST_DICE} dice, not {dice!r}")
        if not 1 <= len(sides) <= MOST_SIDES:
            raise ValueError(f"a die has 1 to {MOST_SIDES:,} faces, not {len(sides):,}")
        with suppress(TypeError):  # Faces that cannot be compared stay in their own order.
            sides = sorted(sides) if sort else sides
        cup = Cup(int(dice), tuple(map(self._number, sides)), not sort)
        faces = len(cup.faces)
        count = comb(faces + cup.dice - 1, cup.dice) if sort else faces**cup.dice
        if count > MOST_THROWS:
            advice = "" if sort else "; if their order does not matter, pass sort=True"
            raise ValueError(
                f"{dice} dice have {count:,} throws, and the limit is {MOST_THROWS:,}{advice}"
            )
        shown = [tuple(map(self.values.__getitem__, throw)) for throw, _ways in cup.throws]
        return Throws(cup, shown, [ways / cup.total for _throw, ways in cup.throws])
