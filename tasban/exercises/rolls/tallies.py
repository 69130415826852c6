"""Where a sheet could hold a tally: a line of faces, with lines of counts beside or below it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, islice, pairwise, takewhile

from tasban.dice import FACES
from tasban.exercises.rolls.blocks import Block, Form
from tasban.exercises.rolls.cells import (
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
from tasban.exercises.rolls.grid import Find, Grid
from tasban.spreadsheets.limits import in_time

_RUN_OF_FACES = re.compile(r"(?<![dmn])d{2,}+(?![mn])|f{2,}+|(?<!h)h{6}(?!h)")
"""A run that goes on to 7, or starts at 0, is no run of faces."""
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
            if list(map(face_named, cells)) == [*FACES] or run[0][0] == Kind.FACE:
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
    """Return the rows as one run of faces, or else as several with blank rows between, or none."""
    if len(rows) > len(FACES) and not _could_be_faces(grid.cells(rows[: len(FACES)], column)):
        return []
    by_gap = groupby(enumerate(rows), lambda pair: pair[1] - pair[0])
    for runs in ([[row for _index, row in run] for _gap, run in by_gap], [rows]):
        if all(len(run) > 1 and _could_be_faces(grid.cells(run, column)) for run in runs):
            return runs
    return []


def _tally(table: _Table, lines: list[int]) -> Tally | None:
    counted = _not_worked_out(table, lines)
    if not counted:
        return None
    faces, faces_kind = table.texts(table.faces_line), table.kinds(table.faces_line)[0]
    kinds = [table.kinds(line) for line in in_time(counted)]
    lines_of_dice = sum(count_kinds(line, WORDS + Kind.NUMBER) == 0 for line in kinds)
    # One 7 among many faces is likelier a slip than a count.
    is_mostly_dice = 7 * "".join(kinds).count(Kind.NUMBER) <= count_kinds("".join(kinds), NUMERIC)
    is_in_order = list(map(face_named, faces[: len(FACES)])) == [*FACES]

    if faces_kind == Kind.NUMBERED:
        # "Side 1" to "Side 6" may head a tally, but "Die 1" to "Die 6" head throws.
        totals = {sum(count_in(cell) or 0 for cell in table.texts(line)) for line in counted}
        if len({*map(stem, faces)}) > 1 or (2 * lines_of_dice > len(kinds) and len(totals) > 1):
            return None
    elif faces_kind == Kind.DIE and not is_in_order and not _is_short_list(table, kinds):
        return None

    could_be_throws = faces_kind != Kind.FACE and (is_mostly_dice or lines_of_dice > 0)
    is_doubtful = faces_kind == Kind.NUMBERED or len(faces) < len(FACES)
    if len(counted) > (len(FACES) if is_mostly_dice else _MOST_LINES_APART):
        finds = [Find(table.block(counted), "", is_doubtful=True)]
    else:
        finds = [Find(table.block([n]), table.heading(n), is_doubtful) for n in counted]
    span = range(min(*lines, table.faces_line), max(*lines, table.faces_line) + 1)
    in_sheet = (n for n in span if table.form is Form.TALLY_DOWN or n in table.grid.sheet)
    return Tally(finds, table.block(in_sheet), could_be_throws)


def _is_short_list(table: _Table, kinds: list[str]) -> bool:
    """Return whether a few different faces head a list, and are not one column among many dice."""
    first_counts = "".join(line[0] for line in kinds)
    other_dice = (
        table.grid.kinds[table.places[0]].count(Kind.DIE) - first_counts.count(Kind.DIE) - 1
    )
    has_few_dice = 2 * count_kinds("".join(kinds), DICE) < len("".join(kinds))
    return not other_dice and (len(kinds) == 1 or has_few_dice)


def _not_worked_out(table: _Table, lines: list[int]) -> list[int]:
    """Leave out a line that is the running total of another, or the sum of all the others."""
    counts = {line: tuple(count_in(c) or 0 for c in table.texts(line)) for line in in_time(lines)}
    running = {tuple(accumulate(line)) for line in counts.values() if any(line[1:])}
    counts = {line: values for line, values in counts.items() if values not in running}
    totals = tuple(map(sum, zip(*counts.values(), strict=True)))
    sums = [line for line, values in counts.items() if tuple(2 * n for n in values) == totals]
    return [line for line in counts if len(counts) < 3 or line not in sums[-1:]]
