"""Why a file holds no dice, as exactly as can be told."""

from collections.abc import Iterator, Sequence

from tasban.rolls.arithmetic import counts_up_from
from tasban.rolls.blocks import not_a_die
from tasban.rolls.cells import NUMERIC, Kind, count_in
from tasban.rolls.grid import Grid
from tasban.spreadsheets import Spreadsheet
from tasban.spreadsheets.limits import in_time
from tasban.text import Words, _

_SHORTEST_RUN, _LONGEST_RUN = 5, 20
_ROWS_SEARCHED = 9
"""Faces that run across a sheet are looked for only in so many of its first rows."""


def why_no_dice(file: Spreadsheet, grids: Sequence[Grid]) -> Words:
    """Say that a file has no dice, with the likeliest reason and what the reader left out."""
    words = _("No dice were found. Put a throw in each row, or list faces and counts.")
    reasons = (file.on_sheet(grid.name, reason) for grid in grids for reason in _reasons(grid))
    for sentence in filter(None, [next(reasons, None), *file.notes]):
        words = _("{sentence} {next}", sentence=words, next=sentence)
    return words


def _reasons(grid: Grid) -> Iterator[Words]:
    """Yield what may have kept a sheet from being read as dice, the likeliest reason first."""
    rows = list(grid.kinds)
    numeric_rows_by_column = [
        [row for row, kind in zip(rows, kinds, strict=True) if kind in NUMERIC]
        for kinds in in_time(grid.column_kinds(rows))
    ]
    lines = [grid.cells(numeric, column) for column, numeric in enumerate(numeric_rows_by_column)]
    for row in rows[:_ROWS_SEARCHED]:
        lines.append([cell for cell in grid.sheet[row] if cell and count_in(cell) is not None])
    yield from _other_faces(lines)
    for column, numeric in reversed(list(enumerate(numeric_rows_by_column))):
        for row in numeric:
            if grid.kinds[row][column] == Kind.NUMBER:
                yield not_a_die(grid.sheet, row, column).words


def _other_faces(lines: Sequence[Sequence[str]]) -> Iterator[Words]:
    """Yield a sentence for each row or column that counts up, as 2 to 12 do, but not 1 to 6."""
    for cells in in_time(lines):
        first = counts_up_from(cells) if _SHORTEST_RUN <= len(cells) <= _LONGEST_RUN else None
        if first is not None and (first, len(cells)) != (1, 6):
            yield _(
                "The numbers from {first} to {last} are not the faces of one die.",
                first=first,
                last=first + len(cells) - 1,
            )
