"""The faces of a user's dice. They may be any values; the rest of the package knows numbers."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from numbers import Integral
from types import FunctionType
from typing import Any, cast

from tasban.dice import MOST_FACES, Cup, Throw, cup_of
from tasban.engine.custom.keeping import Keeping
from tasban.engine.custom.rules import USUAL_FACES, GameError, Roll, RollAndKeep
from tasban.engine.custom.shapes import ROLL, Throws
from tasban.engine.distribution import Distribution

_PLAIN_LISTS = {list, str, tuple}


class Faces:
    """The faces of all of one game's dice, each with a number, and the shapes of its rolls."""

    def __init__(self) -> None:
        self.values: dict[int, Any] = {}
        self.numbers: dict[Hashable, int] = {}
        self._throws: dict[Hashable, Throws] = {}
        self._keepings: dict[tuple[Throws, int], Keeping] = {}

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

    def as_dice(self, value: object) -> Throw | None:
        """Return the faces' numbers if a value is a tuple of this game's faces, and else None."""
        if not isinstance(value, tuple):
            return None
        numbers = self.numbered(value)
        return None if 0 in numbers else numbers

    def move_id(self, name: Any) -> str:
        """Return the id of the move that the rules give a name to."""
        if self.as_dice(name) is None:
            return str(name)
        return f"keep:{','.join(map(str, name)) or 'none'}"

    def shape_of(self, roll: Roll | RollAndKeep) -> Throws | Keeping:
        """Return a roll's shape, or raise a `GameError` if it describes no dice.

        A game's many rolls of the same dice share one shape.
        """
        if isinstance(roll, RollAndKeep):
            return self._keeping(roll)
        try:
            if type(roll.n) is int and roll.faces is USUAL_FACES and roll.by is None:
                # This is `dice_key`'s first case.
                return self._throws[roll.n, roll.sort, roll.replace, None]
            return self._throws[dice_key(roll)]
        except (KeyError, TypeError):  # After a TypeError, listing says what is no face.
            pass
        shape = self._throws[dice_key(roll)] = self._new_throws(roll)
        return shape

    def _new_throws(self, roll: Roll) -> Throws:
        if roll.by is None:
            with _refusing("Roll"):
                described = cup_of(roll.n, roll.faces, sort=roll.sort, replace=roll.replace)
                described.check_size()
                return self._listed(described.numbered(self._number))
        every = cast(Throws, self.shape_of(replace(roll, by=None)))
        steps: dict[Hashable, int] = {}
        step_of = [steps.setdefault(roll.by(throw), len(steps)) for throw in every.shown]
        return every.grouped(step_of, list(steps))

    def _listed(self, cup: Cup) -> Throws:
        """Return the shape with a step for each of a cup's throws."""
        shown = [tuple(map(self.values.__getitem__, throw)) for throw, _ways in cup.throws]
        return Throws(ROLL, len(shown), cup, shown, range(len(shown)), shown)

    def _keeping(self, roll: RollAndKeep) -> Keeping:
        with _refusing("RollAndKeep"):
            if not isinstance(roll.n, Integral) or roll.n < 1:
                raise ValueError(f"Give the number of dice, 1 or more; found {roll.n!r}.")
        hands = cast(Throws, self.shape_of(Roll(roll.n, roll.then, roll.faces, sort=True)))
        with _refusing("RollAndKeep"):
            if (hands, roll.rolls) not in self._keepings:
                self._keepings[hands, roll.rolls] = Keeping(hands, roll.rolls, self._listed)
        return self._keepings[hands, roll.rolls]


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    """Turn an error in the description of some dice into a fault of the game."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise GameError(f"this {what} cannot be thrown. {str(error).rstrip('.')}") from None


def dice_key(roll: Roll) -> Hashable:
    """Return a value that is equal only for rolls of the same dice.

    Every roll of a game comes here, so this must cost far less than making its cup.
    """
    dice, faces = roll.n, roll.faces
    by = roll.by and function_key(roll.by)
    if type(dice) is int:
        if faces is USUAL_FACES:
            return dice, roll.sort, roll.replace, by
        if type(faces) is range:
            return dice, faces, roll.sort, roll.replace, by
        if type(faces) in _PLAIN_LISTS:
            return dice, tuple(faces), roll.sort, roll.replace, by
    elif isinstance(dice, list | tuple):
        dice = tuple(map(_faces_key, dice))
    if isinstance(faces, Iterator):
        roll.faces = tuple(islice(faces, MOST_FACES + 1))  # It could be read only once.
    return dice, _faces_key(roll.faces), roll.sort, roll.replace, by


def _faces_key(faces: Any) -> Any:
    if isinstance(faces, range | Iterator) or not isinstance(faces, Iterable):
        return faces
    if not isinstance(faces, Mapping):
        return tuple(faces)
    # A `Distribution` never changes, and remembers its hash.
    return faces if isinstance(faces, Distribution) else (Mapping, *faces.items())


def function_key(function: Callable[..., Any]) -> Hashable:
    """Return a value that is equal for functions with the same code that hold the same values.

    Rules make a new lambda for each state, but many of those must do just the same.
    """
    key: Hashable = function
    try:
        if type(function) is FunctionType:
            held = [cell.cell_contents for cell in function.__closure__ or ()]
            named_defaults = (function.__kwdefaults__ or {}).items()
            key = (function.__code__, function.__defaults__, *held, *named_defaults)
        hash(key)
    except (TypeError, ValueError):  # It holds a list or a dict, or a name that is not yet set.
        return function if type(function) is FunctionType else object()
    return key
