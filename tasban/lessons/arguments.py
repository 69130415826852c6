"""Taking the arguments of a lesson as its author meant them."""

from collections.abc import Collection, Iterator
from typing import Any

from tasban.lessons.marking.questions import Wrong
from tasban.text import InputError, Words, _, quoted


def listed(value: Any) -> list[Any]:
    """Return an argument that should be a list as one. A single value is a list of that value.

    >>> listed("Draw the grid."), listed(range(3)), listed(None)
    (['Draw the grid.'], [0, 1, 2], [])
    """
    if value is None:
        return []
    if isinstance(value, str | bytes | Wrong) or not isinstance(value, Collection | Iterator):
        return [value]
    return list(value)


def wrong_answers(value: Any) -> list[Wrong]:
    """Return the known wrong answers in a `wrong=` argument, which may be only one."""
    given = listed(value)
    if len(given) == len(Wrong._fields) and isinstance(given[-1], str | Words):
        given = [given]  # One answer, its idea and its feedback, without the word Wrong.
    for each in given:
        if not isinstance(each, tuple | list) or len(each) != len(Wrong._fields):
            raise InputError(_("Write each wrong answer as Wrong(answer, idea, feedback)."))
    return [Wrong(*each) for each in given]


def kind_of(value: object) -> str:
    """Name the class of a value that is in the wrong place, for an error."""
    return quoted(type(value).__name__)
