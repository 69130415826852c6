"""Where a sheet could hold a tally: a line of faces, with lines of counts beside or below it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice, pairwise, takewhile

from tasban.dice import FACES
from tasban.rolls.arithmetic import sum_of_the_others
from tasban.rolls.blocks import Block, Form
from tasban.rolls.cells import (
    DICE,
    NUMERIC,
    WORDS,
    Kind,
    count_in,
    count_kinds,
    dice_in,
    face_named,
    stem,
)
from tasban.rolls.grid import Find, Grid
from tasban.spreadsheets.limits import in_time
from tasban.spreadsheets.sheet import consecutive_runs

_RUN_OF_FACES = re.compile(
    f"(?<![{NUMERIC}]){Kind.DIE}{{2,}}+(?![{NUMERIC}])"  # Digits, with no 0 before or 7 after.
    f"|{Kind.FACE}{{2,}}+"
    f"|(?<!{Kind.NUMBERED}){Kind.NUMBERED}{{6}}(?!{Kind.NUMBERED})"
)
_MOST_LINES = 1000
"""More lines than this, under 1 to 6, are throws."""
_MOST_LINES_APART = 40
"""More lines of counts than this are offered as one block."""


@dataclass(frozen=True)
class Tally:
    finds: list[Find]
    """One for each line of counts that is not worked out from the others."""
    area: Block
    """All its cells."""
    could_be_throws: bool


@dataclass(frozen=True)
class _Table:
    """A line of faces, seen alike whether it runs down or across."""

    grid: Grid
    form: Form
    faces_line: int
    """The column of faces that run down, or the row of those that run across."""
    places: tuple[int, ...]
    """The row, or the column, of each face."""

    def _cells(self, line: int) -> list[tuple[int, int]]:
        if self.form is Form.TALLY_DOWN:
            return [(row, line) for row in self.places]
        return [(line, column) for column in self.places]

    def texts(self, line: int) -> list[str]:
        return [self.grid.sheet[row][column] for row, column in self._cells(line)]

    def kinds(self, line: int) -> str:
        return "".join(self.grid.kinds[row][column] for row, column in self._cells(line))

    def block(self, lines: Iterable[int]) -> Block:
        lines = (self.faces_line, *lines)
        if self.form is Form.TALLY_DOWN:
            return Block(self.grid.name, self.places, lines, self.form)
        return Block(self.grid.name, lines, self.places, self.form)

    def heading(self, line: int) -> str:
        """Return the words before a line of counts: its row's label, or its column's heading."""
        sheet, first = self.grid.sheet, self.places[0]
        if self.form is Form.TALLY_ACROSS:
            return self.grid.label(line, first)
        above = [sheet[row] for row in (first - 2, first - 1) if row in sheet]
        titles = [cells[line] or cells[self.faces_line] for cells in above[:-1]]
        return ": ".join(filter(None, [*titles, *(cells[line] for cells in above[-1:])]))

    def lines_of_counts(self, lines: Iterable[int]) -> list[int]:
        """Return those of some lines that hold counts, up to a blank one or to other faces."""
        faces = self.texts(self.faces_line)
        lines = takewhile(lambda line: any(self.texts(line)), in_time(lines))
        lines = takewhile(lambda line: self.texts(line) != faces, lines)
        near = list(islice(lines, _MOST_LINES + 1))
        return list(filter(self._holds_counts, near)) if len(near) <= _MOST_LINES else []

    def _holds_counts(self, line: int) -> bool:
        filled = list(filter(None, self.texts(line)))
        if all(len(dice_in(cell)) > 4 for cell in filled):
            return False  # These are numbered throws, such as 556123.
        return 2 * sum(count_in(cell) is not None for cell in filled) > len(filled)


def find_tallies(grid: Grid) -> list[Tally]:
    tables = chain(_tables_across(grid), _tables_down(grid))
    return [tally for table, lines in tables if (tally := _tally(table, lines))]


def _could_be_faces(cells: Sequence[str]) -> bool:
    """Return whether each face comes once at most, or all six come again and again in order."""
    faces = list(map(face_named, cells[: len(FACES) + 1]))
    if len(cells) <= len(FACES):
        return 0 not in faces and len(set(faces)) == len(faces)
    repeats = len(cells) // len(FACES)
    return faces == [*FACES, 1] and list(map(face_named, cells)) == [*FACES] * repeats


def _tables_across(grid: Grid) -> Iterator[tuple[_Table, list[int]]]:
    numbers = list(grid.kinds)
    for index, (above, row) in enumerate(in_time(pairwise([0, *numbers]))):
        if row == above + 1 and grid.kinds[row] == grid.kinds.get(above):
            continue  # Under a row of dice, six different faces are just six more dice.
        for run in _RUN_OF_FACES.finditer(grid.kinds[row]):
            cells = grid.sheet[row][run.start() : run.end()]
            next_row = "".join(grid.kinds[later] for later in numbers[index + 1 : index + 2])
            is_over_counts = Kind.NUMBER in next_row[run.start() : run.end()]
            are_all_faces = sorted(map(face_named, cells)) == [*FACES]
            if run[0][0] == Kind.FACE or (are_all_faces and (_in_order(cells) or is_over_counts)):
                table = _Table(grid, Form.TALLY_ACROSS, row, tuple(range(*run.span())))
                below = (numbers[later] for later in range(index + 1, len(numbers)))
                yield table, table.lines_of_counts(r for r in below if any(table.texts(r)))


def _tables_down(grid: Grid) -> Iterator[tuple[_Table, list[int]]]:
    numbers = list(grid.kinds)
    for column, kinds in enumerate(in_time(grid.column_kinds(numbers))):
        for run in in_time(_RUN_OF_FACES.finditer(kinds)):
            for rows in _runs_of_faces(grid, numbers[run.start() : run.end()], column):
                table = _Table(grid, Form.TALLY_DOWN, column, tuple(rows))
                lines = table.lines_of_counts(range(column + 1, grid.width))
                yield table, lines or table.lines_of_counts(range(column - 1, -1, -1))


def _runs_of_faces(grid: Grid, rows: list[int], column: int) -> list[list[int]]:
    """Return the rows as one run of faces, or as several with blank rows between, or as none."""
    if not _could_be_faces(grid.cells(rows[: len(FACES)], column)):
        return []
    if len(rows) <= len(FACES):
        return [rows]
    for runs in (list(consecutive_runs(rows)), [rows]):
        if all(len(run) > 1 and _could_be_faces(grid.cells(run, column)) for run in runs):
            return runs
    return []


def _in_order(faces: Sequence[str]) -> bool:
    return list(map(face_named, faces[: len(FACES)])) in ([*FACES], [*reversed(FACES)])


def _tally(table: _Table, lines: list[int]) -> Tally | None:
    """Return the tally that some lines of counts make with a line of faces, if they may be one."""
    counted = _not_worked_out(table, lines)
    if not counted or not _may_be_a_tally(table, counted):
        return None
    faces_kind = table.kinds(table.faces_line)[0]
    counts_kinds = "".join(map(table.kinds, in_time(counted)))
    # One 7 among many small numbers is likelier a slip among dice than a count.
    looks_like_dice = 7 * counts_kinds.count(Kind.NUMBER) <= count_kinds(counts_kinds, NUMERIC)
    has_a_line_of_dice = any(_holds_only_dice(table, line) for line in counted)
    could_be_throws = faces_kind != Kind.FACE and (looks_like_dice or has_a_line_of_dice)

    if len(counted) > (len(FACES) if looks_like_dice else _MOST_LINES_APART):
        finds = [Find(table.block(counted), "", is_doubtful=True)]
    else:
        is_doubtful = faces_kind == Kind.NUMBERED or len(table.places) < len(FACES)
        finds = [Find(table.block([n]), table.heading(n), is_doubtful) for n in counted]
    span = range(min(*lines, table.faces_line), max(*lines, table.faces_line) + 1)
    in_sheet = (n for n in span if table.form is Form.TALLY_DOWN or n in table.grid.sheet)
    return Tally(finds, table.block(in_sheet), could_be_throws)


def _holds_only_dice(table: _Table, line: int) -> bool:
    return count_kinds(table.kinds(line), WORDS + Kind.NUMBER) == 0


def _may_be_a_tally(table: _Table, lines: list[int]) -> bool:
    """Return False where the would-be faces are surely headings of dice, or dice themselves."""
    faces, faces_kind = table.texts(table.faces_line), table.kinds(table.faces_line)[0]
    is_mostly_dice = 2 * sum(_holds_only_dice(table, line) for line in in_time(lines)) > len(lines)
    if faces_kind == Kind.NUMBERED:
        # "Die 1" to "Die 6" head throws. "Side 1" to "Side 6" may head a tally, whose groups then
        # have large counts, or the same total.
        totals = {sum(count_in(cell) or 0 for cell in table.texts(line)) for line in lines}
        return len({*map(stem, faces)}) == 1 and (len(totals) == 1 or not is_mostly_dice)
    if faces_kind == Kind.FACE or _in_order(faces):
        return True
    if table.form is Form.TALLY_ACROSS:
        return not is_mostly_dice
    # A few different digits down a column are faces only if their row holds no other dice.
    first_row = table.grid.kinds[table.places[0]]
    has_other_dice = any(
        kind == Kind.DIE and column not in (table.faces_line, *lines)
        for column, kind in enumerate(first_row)
    )
    kinds = "".join(map(table.kinds, lines))
    return not has_other_dice and (len(lines) == 1 or 2 * count_kinds(kinds, DICE) < len(kinds))


def _not_worked_out(table: _Table, lines: list[int]) -> list[int]:
    """Leave out a line that is the running total of another, or the sum of all the others."""
    counts = {line: tuple(count_in(c) or 0 for c in table.texts(line)) for line in in_time(lines)}
    running = {tuple(accumulate(line)) for line in counts.values() if line.count(0) < 3}
    counts = {line: values for line, values in counts.items() if values not in running}
    total = sum_of_the_others(list(counts.values()))
    return [line for index, line in enumerate(counts) if index != total]
