"""Taking the arguments of a lesson as its author meant them."""

from collections.abc import Collection, Iterator
from typing import Any

from tasban.text import InputError, _, quoted


def listed(value: object) -> list[Any]:
    """Return an argument that should be a list as one. A single value is a list of that value.

    >>> listed("Draw the grid."), listed(range(3)), listed(None)
    (['Draw the grid.'], [0, 1, 2], [])
    """
    if value is None:
        return []
    if isinstance(value, str | bytes) or not isinstance(value, Collection | Iterator):
        return [value]
    return list(value)


def one_of(argument: str, name: str, known: Collection[str]) -> str:
    """Return a name that is among the known ones, or raise an InputError that lists them."""
    if name not in known:
        message = _(
            "{what}: {name} is not known. Use one of: {known}.",
            what=argument,
            name=quoted(name),
            known=", ".join(known),
        )
        raise InputError(message)
    return name


def kind_of(value: object) -> str:
    """Name the class of a value that is in the wrong place, for an error."""
    return quoted(type(value).__name__)
