"""Arguments and output that several commands share."""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from tasban.text import LANGUAGES, whole

T = TypeVar("T")
AddCommand = Callable[..., argparse.ArgumentParser]

_ISOLATES = "\u2066\u2067\u2069"
_PLAIN = str.maketrans(
    {"≈": "~", "−": "-", "×": "x", "“": '"', "”": '"', "…": "...", "\u00a0": " "}
    # Not even Windows' Persian code page has Persian digits, or the marks that isolate a number.
    | dict(zip("۰۱۲۳۴۵۶۷۸۹٫٬٪", "0123456789.,%", strict=True))
    | dict.fromkeys(_ISOLATES, "")
)


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """Return an argument type that takes a whole number from `low` to `high`."""

    def read(typed: str) -> int:
        if (number := whole(typed, low, high)) is None:
            raise argparse.ArgumentTypeError(f"use a whole number from {low:,} to {high:,}")
        return number

    return read


def add_output_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--lang", choices=LANGUAGES, default="en", help="the language of the words")


def say(text: str) -> None:
    """Print, with plain stand-ins for the signs that an old console lacks."""
    is_unicode = (sys.stdout.encoding or "utf").lower().startswith("utf")
    print(text if is_unicode else text.translate(_PLAIN))


def print_json(value: object) -> None:
    print(json.dumps(value))


def _width(cell: str) -> int:
    """Return how many columns a text takes. The marks that isolate a number take none."""
    return sum(c not in _ISOLATES for c in cell)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Print rows of text in aligned columns."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, strict=True)
        say("  ".join(cell + " " * (width - _width(cell)) for cell, width in cells).rstrip())


def in_worker(function: Callable[..., T], *arguments: object) -> T:
    """Call a function that runs a user's notebooks, in a process of its own.

    A cell that hangs or exits there becomes an InputError that names the cell.
    """
    from tasban.app.publishing.worker import SLOW_CELL_SECONDS, Worker

    worker = Worker(cell_seconds=SLOW_CELL_SECONDS, job_seconds=None)
    try:
        return worker.call(function, *arguments)
    finally:
        worker.close()


def read_at_most(path: Path, megabytes: int) -> bytes:
    """Read a file up to one byte past a limit, which is enough for its reader to refuse it."""
    with path.open("rb") as file:
        return file.read(megabytes * 1_000_000 + 1)
