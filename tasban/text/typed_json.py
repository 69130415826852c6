"""Dataclasses as JSON and back. In a union, the field `kind` says which class is meant."""

import json
from typing import Any, TypeVar

from cattrs import BaseValidationError
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override
from cattrs.preconf.json import make_converter

from tasban.text.messages import InputError, _

T = TypeVar("T")

_CONVERTER = make_converter()
_MISFITS = (
    BaseValidationError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
)


class UnreadableError(InputError):
    """Stored or sent data is damaged."""

    def __init__(self) -> None:
        super().__init__(_("Your saved work could not be read. It is set aside, and not erased."))


class NewerFormatError(InputError):
    """Stored data has a format that only a later release can read."""

    def __init__(self) -> None:
        super().__init__(_("Your saved work is from a newer Tasban. It is left as it is."))


def store_fields_as(kind: type, **keys: str) -> None:
    """Store some fields of a dataclass under other keys, such as those of a released format."""
    renames: dict[str, Any] = {field: override(rename=key) for field, key in keys.items()}
    reader: Any = make_dict_structure_fn(kind, _CONVERTER, **renames)
    writer: Any = make_dict_unstructure_fn(kind, _CONVERTER, **renames)
    _CONVERTER.register_structure_hook(kind, reader)
    _CONVERTER.register_unstructure_hook(kind, writer)


def to_plain(value: object) -> Any:
    """Return a value as the dicts, lists, texts and numbers that JSON can hold."""
    return _CONVERTER.unstructure(value)


def to_json(value: object) -> str:
    return json.dumps(to_plain(value), separators=(",", ":"))


def from_plain(data: object, kind: type[T]) -> T:
    """Rebuild a value of some type from plain data, or raise an `UnreadableError`."""
    try:
        return _CONVERTER.structure(data, kind)
    except _MISFITS as error:
        raise UnreadableError from error


def versioned(text: str, newest: int) -> tuple[int, dict[str, Any]]:
    """Return the `format` number of some stored JSON, and all that it holds.

    Raises:
        UnreadableError: If it is not JSON, or has no such number.
        NewerFormatError: If the number is above `newest`.
    """
    try:
        data = json.loads(text)
        version = int(data["format"])
    except _MISFITS as error:
        raise UnreadableError from error
    if version > newest:
        raise NewerFormatError
    return version, data
