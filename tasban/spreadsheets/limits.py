"""What reading one file may cost. A small file can ask for minutes and gigabytes.

An exported page has no second thread or process that could stop a reader, so the reader stops
itself: each loop that a file can make long runs through `in_time`, and what is kept of the file is
charged to a `Memory`.
"""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import TypeVar

from tasban.text import InputError, _

T = TypeVar("T")

MOST_MEGABYTES = 5
MOST_UNPACKED_MEGABYTES = 50
MOST_KEPT_MEGABYTES = 60
MOST_SECONDS = 20
MOST_SHEETS = 100
MOST_COLUMNS = 16_384
MOST_ROWS = 100_100
LONGEST_CELL = 80

# The thread's own time, so that a busy room does not count against a file. Pyodide has no such
# clock, and no other thread either.
_clock = getattr(time, "thread_time", monotonic)
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)
_BYTES_OF_A_DICT_ENTRY = 50


class LimitError(InputError):
    """The file costs too much to read."""


def too_much_to_keep() -> LimitError:
    return LimitError(_("The file holds too much to read. Copy what is needed into a new file."))


@contextmanager
def time_limit() -> Iterator[None]:
    """Give a block or a function MOST_SECONDS. Within another limit, it gets what is left."""
    token = _deadline.set(_deadline.get() or _clock() + MOST_SECONDS)
    try:
        yield
    finally:
        _deadline.reset(token)


def in_time(items: Iterable[T]) -> Iterator[T]:
    """Yield the items, but raise a LimitError once the present `time_limit` has run out."""
    deadline, next_check = _deadline.get(), 0.0
    for item in items:
        # Asking for the thread's time is a call to the system, too slow to make for every row.
        if deadline is not None and (now := monotonic()) >= next_check:
            next_check = now + 0.01
            if _clock() > deadline:
                raise LimitError(
                    _("The file takes too long to read. Copy what is needed into a new file.")
                )
        yield item


class Memory(dict[str, str]):
    """Adds up the bytes that are kept of one file, and refuses more than MOST_KEPT_MEGABYTES.

    `memory[text]` is the one trimmed copy of a text, so that a repeated one costs nothing more.
    """

    def __init__(self) -> None:
        super().__init__()
        self._bytes = self._rows = 0

    def spend(self, size: int) -> None:
        """Charge some bytes to the file, and raise a LimitError once it has cost too many."""
        self._bytes += size
        if self._bytes > MOST_KEPT_MEGABYTES * 10**6:
            raise too_much_to_keep()

    def add_row(self, size: int) -> None:
        """Count one more row of `size` bytes, and raise a LimitError past either limit."""
        self._rows += 1
        if self._rows > MOST_ROWS:
            raise LimitError(_("The file has more than the limit of {n} rows.", n=MOST_ROWS))
        self.spend(size)

    def keep_row(self, cells: Iterable[str]) -> list[str]:
        """Return a row's cells as their shared, trimmed copies."""
        return list(map(self.__getitem__, cells))

    def __missing__(self, text: str) -> str:
        """Keep a text that is met for the first time, trimmed, and charge for it."""
        trimmed = text.strip()[:LONGEST_CELL].rstrip()
        if trimmed != text:
            return self[trimmed]
        self.spend(sys.getsizeof(text) + _BYTES_OF_A_DICT_ENTRY)
        self[text] = text
        return text
