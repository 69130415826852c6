"""A sheet with the kind of each of its cells, for finding runs of dice, numbers and headings."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import NamedTuple

from tasban.rolls.arithmetic import counts_up_from
from tasban.rolls.blocks import Block
from tasban.rolls.cells import Kind, kind_of
from tasban.spreadsheets import Sheet
from tasban.spreadsheets.limits import in_time

_NUMBERS = re.compile(f"[{Kind.DIE}{Kind.NUMBER}]{{7,}}")


class Proposal(NamedTuple):
    """A block of cells that could be dice, before its cells have been read."""

    block: Block
    heading: str
    """What the sheet itself calls it, which may be nothing."""
    is_doubtful: bool = False
    """Whether its owner must be asked even if nothing else in the file could be dice."""


@dataclass(frozen=True)
class Grid:
    """A named sheet, with each row also as a string of its cells' kinds, such as "tddn"."""

    name: str
    sheet: Sheet
    kinds: dict[int, str]
    """For each row, a string with a `Kind` for each cell."""

    @staticmethod
    def of(name: str, sheet: Sheet) -> "Grid":
        """Classify every cell of a sheet."""
        kinds = {row: "".join(map(kind_of, cells)) for row, cells in in_time(sheet.items())}
        for row, row_kinds in in_time(kinds.items()):
            # A row such as 1, 2 … 10 or 0, 1 … 6 numbers the columns.
            run = _NUMBERS.search(row_kinds) if Kind.NUMBER in row_kinds else None
            if run and counts_up_from(sheet[row][run.start() : run.end()]) is not None:
                kinds[row] = row_kinds.replace(run[0], Kind.NUMBERED * len(run[0]), 1)
        return Grid(name, sheet, kinds)

    @property
    def width(self) -> int:
        return len(next(iter(self.kinds.values())))

    def column_kinds(self, rows: Iterable[int]) -> list[str]:
        """Return a string for each column, with a `Kind` for each of some rows."""
        joined, width = "".join(map(self.kinds.__getitem__, rows)), self.width
        return [joined[column::width] for column in range(width)]

    def cells(self, rows: Iterable[int], column: int) -> list[str]:
        """Return the texts of one column, in some rows."""
        return list(map(itemgetter(column), map(self.sheet.__getitem__, rows)))

    def label(self, row: int, before_column: int) -> str:
        """Return all that a row says to the left of a column, such as a pupil's name."""
        return " ".join(filter(None, self.sheet[row][:before_column]))

    def without(self, blocks: Sequence[Block]) -> "Grid":
        """Return the same grid, in which the cells of some blocks seem blank."""
        kinds = dict(self.kinds)
        for block in blocks:
            for row in in_time(block.rows):
                row_kinds = list(kinds[row])
                for column in block.columns:
                    row_kinds[column] = Kind.BLANK
                kinds[row] = "".join(row_kinds)
        return replace(self, kinds=kinds)
