"""The step from format 1 of a markbook's class to format 2, which is today's."""

import secrets
from collections.abc import Sequence
from typing import Any

from tasban.lessons.entries import Answer, Entry
from tasban.lessons.hand_in import Task

_UNKNOWN_VERSION = "unknown"
"""Format 1 did not say which version of a lesson had marked some work."""
_LOST = "lost"
"""An id that no entry has. It keeps a copy of format 1 ahead of a room with fewer answers."""


def _work_from_format_1(work: dict[str, Any]) -> dict[str, Any]:
    """Return the JSON of one piece of work in format 2."""
    work = dict(work)
    if not work.get("room"):  # A hand-in's id gave away its pupil's name.
        work["id"] = secrets.token_hex(6)
    if not work.get("lesson_version") and not work.get("unchecked"):
        work["lesson_version"] = _UNKNOWN_VERSION
    return work


def class_from_format_1(book: dict[str, Any]) -> dict[str, Any]:
    """Return the JSON of a class in format 2."""
    works = [_work_from_format_1(work) for work in book.get("works", [])]
    return book | {"format": 2, "works": works}


def copied_ids(copy: Sequence[Task], in_room: Sequence[Entry]) -> set[str]:
    """Return the ids of the entries that a copy of one pupil's work in a room stands for.

    Format 1 kept no ids, so only the number of tries can show that the room has lost some.
    """
    ids = {entry.id for entry in in_room}
    tries_copied = sum(len(task.tries) for task in copy)
    tries_in_room = sum(isinstance(entry.value, Answer) for entry in in_room)
    if tries_in_room < tries_copied:
        ids.add(_LOST)
    return ids
