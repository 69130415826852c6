"""Why a file holds no dice, as exactly as can be told."""

from collections.abc import Iterator, Sequence

from tasban.rolls.arithmetic import counts_up_from
from tasban.rolls.blocks import not_a_die
from tasban.rolls.cells import NUMERIC, Kind, count_in
from tasban.rolls.grid import Grid
from tasban.spreadsheets import Spreadsheet
from tasban.spreadsheets.limits import in_time
from tasban.text import Words, _

_SHORTEST_RUN = 5


def why_no_dice(file: Spreadsheet, grids: Sequence[Grid]) -> Words:
    words = _("No dice were found. Put a throw in each row, or list faces and counts.")
    reasons = (file.on_sheet(grid.name, reason) for grid in grids for reason in _reasons(grid))
    for sentence in filter(None, [next(reasons, None), *file.notes]):
        words = _("{sentence} {next}", sentence=words, next=sentence)
    return words


def _reasons(grid: Grid) -> Iterator[Words]:
    """Yield a run of values that are not the six faces, and then a number that is no die."""
    numbers = list(grid.kinds)
    columns = [
        [row for row, kind in zip(numbers, kinds, strict=True) if kind in NUMERIC]
        for kinds in in_time(grid.column_kinds(numbers))
    ]
    down = (grid.cells(rows, column) for column, rows in enumerate(columns))
    across = ([c for c in grid.sheet[row] if c and count_in(c) is not None] for row in numbers[:9])
    for cells in in_time([*down, *across]):
        first = counts_up_from(cells) if len(cells) >= _SHORTEST_RUN else None
        if first is not None and (first, len(cells)) != (1, 6) and len(cells) <= 20:
            yield _(
                "The numbers from {first} to {last} are not the faces of one die.",
                first=first,
                last=first + len(cells) - 1,
            )
    for column, rows in reversed(list(enumerate(columns))):
        for row in rows:
            if grid.kinds[row][column] == Kind.NUMBER:
                yield not_a_die(grid.sheet, row, column).words
