"""Which of a pupil's tries is their mark.

A mark takes two steps. `Step.fitting` keeps the tries that answer a step as it now stands, and
marks them by its present key. `counted_try` then picks the one that counts. The phone, the wall,
Results, the spreadsheets and the markbook all take these two steps, and have no rule of their own.
The markbook only adds up: its `score.py` says which of several hand-ins a question is taken from.
"""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from tasban.lessons.entries import Answer, Entry
from tasban.text import _

WHAT_COUNTS = _("The try that counts is a pupil's last one before being told right or wrong.")


def counted_place(tries: Sequence[Answer]) -> int:
    """Return the index of the last try that was made before the pupil was told any mark.

    While a teacher hides the answer, a pupil may correct themselves. A page that marks at once
    has told them after their first try. A hint is no mark, and changes nothing.
    """
    hidden = list(takewhile(lambda answer: answer.hidden, tries))
    return max(len(hidden) - 1, 0)


def counted_try(tries: Sequence[Answer]) -> Answer | None:
    """Return the try that counts, of one pupil's tries at one question, oldest first."""
    return tries[counted_place(tries)] if tries else None


def counted_entries(entries: Iterable[Entry]) -> list[Entry]:
    """Return the entry that counts for each pupil, of those that fit one question."""
    by_pupil: dict[int, list[tuple[Entry, Answer]]] = {}
    for entry in entries:
        if isinstance(entry.value, Answer):
            by_pupil.setdefault(entry.pupil, []).append((entry, entry.value))
    counted = []
    for tries in by_pupil.values():
        entry, _answer = tries[counted_place([answer for _entry, answer in tries])]
        counted.append(entry)
    return counted
