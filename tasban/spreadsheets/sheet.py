"""A sheet of cells, and the names of its rows and columns."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from tasban.spreadsheets import limits
from tasban.text import InputError, _

Sheet = dict[int, list[str]]
"""The rows that are not blank, by their numbers in the file. All have as many cells."""
Rows = Iterable[tuple[int, list[str]]]
"""Rows as a file holds them: each has its number, counted from 1, and any number of cells."""

UNSAVED = "=…"
"""This stands in a cell whose formula has no saved value."""

_BYTES_OF_A_ROW, _BYTES_OF_A_CELL = 150, 8
_MOST_SPANS = 8


def too_many_cells(row: int) -> InputError:
    return limits.LimitError(_("Row {row} is too long. Split it into shorter rows.", row=row))


def lay_out(rows: Rows, memory: limits.Memory) -> Sheet:
    """Return the rows that are not blank, each padded up to the sheet's last filled column."""
    sheet: Sheet = {}
    width = 0
    for number, raw_cells in rows:
        cells = memory.keep_row(raw_cells)
        while cells and not cells[-1]:
            cells.pop()
        if not cells:
            continue
        if len(cells) > width:
            if len(cells) > limits.MOST_COLUMNS:
                raise too_many_cells(number)
            memory.spend(len(sheet) * (len(cells) - width) * _BYTES_OF_A_CELL)
            width = len(cells)
        memory.add_row(_BYTES_OF_A_ROW + width * _BYTES_OF_A_CELL)
        sheet[number] = cells
    for cells in sheet.values():
        if len(cells) < width:
            cells += [""] * (width - len(cells))
    return dict(sorted(sheet.items()))


def letter(column: int) -> str:
    """Return a column's name in a spreadsheet program: 0 is A, and 26 is AA."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def consecutive_runs(numbers: Iterable[int]) -> Iterator[list[int]]:
    """Yield rising numbers in runs without a gap: 2, 3, 7 gives [2, 3] and [7]."""
    # Within a run, a number and its index grow together.
    for _difference, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        yield [number for _index, number in run]


def spans(numbers: Iterable[int], name: Callable[[int], str] = str) -> str:
    """Write rows as "2-9,12", or columns as "B-G" if `name` is `letter`."""
    written: list[str] = []
    for first, *others in consecutive_runs(sorted(numbers)):
        if len(written) == _MOST_SPANS:
            return ",".join([*written, "…"])
        written.append(f"{name(first)}-{name(others[-1])}" if others else name(first))
    return ",".join(written)
