"""The faces of a user's dice. They may be any values; the rest of the package knows numbers."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

from tasban.dice import MOST_FACES, Cup, cup, cup_of
from tasban.engine.custom.rules import USUAL_FACES, Roll


class Throws(NamedTuple):
    """What a roll can bring, in the order of its cup's throws."""

    cup: Cup
    shown: list[tuple[Any, ...]]
    """Each throw with the user's own faces, as the rules see it."""
    chances: list[float]


NO_DICE = Throws(cup(0), [()], [1.0])
_PLAIN_LISTS = {list, str, tuple}


class Faces:
    """The faces of all of one game's dice, each with a number."""

    def __init__(self) -> None:
        self.values: dict[int, Any] = {}
        self.numbers: dict[Hashable, int] = {}
        self._throws: dict[Hashable, Throws] = {}

    def _number(self, value: Any) -> int:
        """Return a face's number, giving it one if it is new. A small whole number is its own."""
        if value not in self.numbers:
            is_whole = isinstance(value, Integral) and not isinstance(value, bool)
            if is_whole and 1 <= value <= MOST_FACES:
                number = int(value)
            else:
                number = MOST_FACES + 1 + len(self.numbers)
            self.numbers[value], self.values[number] = number, value
        return self.numbers[value]

    def numbered(self, values: Iterable[Any]) -> tuple[int, ...]:
        """Return the number of each face, and 0 for a value that is on no die."""
        return tuple(self.numbers.get(v, 0) if isinstance(v, Hashable) else 0 for v in values)

    def throws(self, roll: Roll) -> Throws:
        """Return what a roll can bring. A game's many rolls of the same dice share one list."""
        key = dice_key(roll)
        try:
            known = self._throws.get(key)
        except TypeError:  # Something in it is no face, and listing says what to write instead.
            return self._listed(roll)
        if known is None:
            known = self._throws[key] = self._listed(roll)
        return known

    def _listed(self, roll: Roll) -> Throws:
        described = cup_of(roll.n, roll.faces, sort=roll.sort, replace=roll.replace)
        described.check_size()
        numbered = described.numbered(self._number)
        shown = [tuple(map(self.values.__getitem__, throw)) for throw, _ways in numbered.throws]
        return Throws(numbered, shown, [ways / numbered.total for _throw, ways in numbered.throws])


def dice_key(roll: Roll) -> tuple[Any, ...]:
    """Return a value that is equal only for rolls of the same dice.

    Every roll of a game comes here, so this must cost far less than making its cup.
    """
    dice, faces = roll.n, roll.faces
    if type(dice) is int:
        if faces is USUAL_FACES:
            return dice, roll.sort, roll.replace
        if type(faces) is range:
            return dice, faces, roll.sort, roll.replace
        if type(faces) in _PLAIN_LISTS:
            return dice, tuple(faces), roll.sort, roll.replace
    elif isinstance(dice, list | tuple):
        dice = tuple(map(_faces_key, dice))
    if isinstance(faces, Iterator):
        roll.faces = tuple(islice(faces, MOST_FACES + 1))  # It could be read only once.
    return dice, _faces_key(roll.faces), roll.sort, roll.replace


def _faces_key(faces: Any) -> Any:
    if isinstance(faces, range | Iterator) or not isinstance(faces, Iterable):
        return faces
    return (Mapping, *faces.items()) if isinstance(faces, Mapping) else tuple(faces)
