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
from tasban.rolls.grid import Grid, Proposal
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
    """A line of faces with its lines of counts. A line is a row or a column."""

    proposals: list[Proposal]
    """One for each line of counts that is not worked out from the others."""
    area: Block
    """All its cells."""
    could_be_throws: bool
    """Whether the same cells can also be read as throws of dice."""


@dataclass(frozen=True)
class _FaceLine:
    """A row or a column of cells that name faces.

    The lines that run beside it may hold counts. Its methods take such a line's number, and work
    alike whichever way it runs.
    """

    grid: Grid
    form: Form
    position: int
    """The column of faces that run down, or the row of those that run across."""
    places: tuple[int, ...]
    """The row, or the column, of each face."""

    def _cells(self, line: int) -> list[tuple[int, int]]:
        """Return the row and the column of each cell in a line that stands beside a face."""
        if self.form is Form.TALLY_DOWN:
            return [(row, line) for row in self.places]
        return [(line, column) for column in self.places]

    def texts(self, line: int) -> list[str]:
        """Return what a line holds beside each face."""
        return [self.grid.sheet[row][column] for row, column in self._cells(line)]

    def kinds(self, line: int) -> str:
        """Return the kind of a line's cell beside each face, as a string."""
        return "".join(self.grid.kinds[row][column] for row, column in self._cells(line))

    def block(self, lines: Iterable[int]) -> Block:
        """Return the block that is made of the faces and some lines of counts."""
        lines = (self.position, *lines)
        if self.form is Form.TALLY_DOWN:
            return Block(self.grid.name, self.places, lines, self.form)
        return Block(self.grid.name, lines, self.places, self.form)

    def area(self, lines: list[int]) -> Block:
        """Return the block that covers the faces, some lines, and all that lies between them."""
        span = range(min(self.position, *lines), max(self.position, *lines) + 1)
        if self.form is Form.TALLY_DOWN:
            return self.block(span)
        return self.block(row for row in span if row in self.grid.sheet)

    def heading(self, line: int) -> str:
        """Return the words before a line of counts: its row's label, or its column's heading."""
        sheet, first = self.grid.sheet, self.places[0]
        if self.form is Form.TALLY_ACROSS:
            return self.grid.label(line, first)
        above = [sheet[row] for row in (first - 2, first - 1) if row in sheet]
        heading = above[-1][line] if above else ""
        # A second row above is a title, over either the counts or the faces.
        title = (above[0][line] or above[0][self.position]) if len(above) == 2 else ""
        return ": ".join(filter(None, [title, heading]))

    def lines_of_counts(self, lines: Iterable[int]) -> list[int]:
        """Return those of some lines that hold counts, up to a blank one or to other faces."""
        faces = self.texts(self.position)
        lines = takewhile(lambda line: any(self.texts(line)), in_time(lines))
        lines = takewhile(lambda line: self.texts(line) != faces, lines)
        near = list(islice(lines, _MOST_LINES + 1))
        return list(filter(self._holds_counts, near)) if len(near) <= _MOST_LINES else []

    def _holds_counts(self, line: int) -> bool:
        """Return whether most of a line's filled cells are whole numbers that could be counts."""
        filled = list(filter(None, self.texts(line)))
        if all(len(dice_in(cell)) > 4 for cell in filled):
            return False  # These are numbered throws, such as 556123.
        return 2 * sum(count_in(cell) is not None for cell in filled) > len(filled)


def find_tallies(grid: Grid) -> list[Tally]:
    """Return all that could be a tally in a sheet, whether its faces run across or down."""
    face_lines = chain(_face_lines_across(grid), _face_lines_down(grid))
    tallies = (_tally(face_line, lines) for face_line, lines in face_lines)
    return [tally for tally in tallies if tally]


def _could_be_faces(cells: Sequence[str]) -> bool:
    """Return whether each face comes once at most, or all six come again and again in order."""
    faces = list(map(face_named, cells[: len(FACES) + 1]))
    if len(cells) <= len(FACES):
        return 0 not in faces and len(set(faces)) == len(faces)
    repeats = len(cells) // len(FACES)
    return faces == [*FACES, 1] and list(map(face_named, cells)) == [*FACES] * repeats


def _face_lines_across(grid: Grid) -> Iterator[tuple[_FaceLine, list[int]]]:
    """Yield each run of faces along a row, with the rows of counts under it."""
    rows = list(grid.kinds)
    for index, (above, row) in enumerate(in_time(pairwise([0, *rows]))):
        if row == above + 1 and grid.kinds[row] == grid.kinds.get(above):
            continue  # Under a row of dice, six different faces are just six more dice.
        for run in _RUN_OF_FACES.finditer(grid.kinds[row]):
            start, end = run.span()
            cells = grid.sheet[row][start:end]
            kinds_below = grid.kinds[rows[index + 1]] if index + 1 < len(rows) else ""
            are_face_words = run[0][0] == Kind.FACE
            are_all_faces = sorted(map(face_named, cells)) == [*FACES]
            is_over_counts = Kind.NUMBER in kinds_below[start:end]
            if are_face_words or (are_all_faces and (_in_order(cells) or is_over_counts)):
                face_line = _FaceLine(grid, Form.TALLY_ACROSS, row, tuple(range(start, end)))
                below = (rows[later] for later in range(index + 1, len(rows)))
                filled = (line for line in below if any(face_line.texts(line)))
                yield face_line, face_line.lines_of_counts(filled)


def _face_lines_down(grid: Grid) -> Iterator[tuple[_FaceLine, list[int]]]:
    """Yield each run of faces down a column, with the counts to its right, or else its left."""
    all_rows = list(grid.kinds)
    for column, kinds in enumerate(in_time(grid.column_kinds(all_rows))):
        for run in in_time(_RUN_OF_FACES.finditer(kinds)):
            for rows in _runs_of_faces(grid, all_rows[run.start() : run.end()], column):
                face_line = _FaceLine(grid, Form.TALLY_DOWN, column, tuple(rows))
                lines = face_line.lines_of_counts(range(column + 1, grid.width))
                yield face_line, lines or face_line.lines_of_counts(range(column - 1, -1, -1))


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
    """Return whether some cells begin by naming the faces from 1 to 6, or from 6 to 1."""
    return list(map(face_named, faces[: len(FACES)])) in ([*FACES], [*reversed(FACES)])


def _tally(face_line: _FaceLine, lines: list[int]) -> Tally | None:
    """Return the tally that some lines of counts make with a line of faces, if they may be one."""
    count_lines = _not_worked_out(face_line, lines)
    if not count_lines or not _may_be_a_tally(face_line, count_lines):
        return None
    faces_kind = face_line.kinds(face_line.position)[0]
    counts_kinds = "".join(map(face_line.kinds, in_time(count_lines)))
    # One 7 among many small numbers is likelier a typo among dice than a count.
    looks_like_dice = 7 * counts_kinds.count(Kind.NUMBER) <= count_kinds(counts_kinds, NUMERIC)
    has_a_line_of_dice = any(_holds_only_dice(face_line, line) for line in count_lines)
    could_be_throws = faces_kind != Kind.FACE and (looks_like_dice or has_a_line_of_dice)
    most_apart = len(FACES) if looks_like_dice else _MOST_LINES_APART
    if len(count_lines) > most_apart:
        proposals = [Proposal(face_line.block(count_lines), "", is_doubtful=True)]
    else:
        is_doubtful = faces_kind == Kind.NUMBERED or len(face_line.places) < len(FACES)
        proposals = [
            Proposal(face_line.block([line]), face_line.heading(line), is_doubtful)
            for line in count_lines
        ]
    return Tally(proposals, face_line.area(lines), could_be_throws)


def _holds_only_dice(face_line: _FaceLine, line: int) -> bool:
    """Return whether a line has no words, and no number that dice could not show."""
    return count_kinds(face_line.kinds(line), WORDS + Kind.NUMBER) == 0


def _may_be_a_tally(face_line: _FaceLine, lines: list[int]) -> bool:
    """Return False where the would-be faces are surely headings of dice, or dice themselves."""
    faces, faces_kind = (
        face_line.texts(face_line.position),
        face_line.kinds(face_line.position)[0],
    )
    is_mostly_dice = 2 * sum(_holds_only_dice(face_line, line) for line in in_time(lines)) > len(
        lines
    )
    if faces_kind == Kind.NUMBERED:
        # "Die 1" to "Die 6" head throws. "Side 1" to "Side 6" may head a tally, whose groups then
        # have large counts, or the same total.
        totals = {sum(count_in(cell) or 0 for cell in face_line.texts(line)) for line in lines}
        return len({*map(stem, faces)}) == 1 and (len(totals) == 1 or not is_mostly_dice)
    if faces_kind == Kind.FACE or _in_order(faces):
        return True
    if face_line.form is Form.TALLY_ACROSS:
        return not is_mostly_dice
    # A few different digits down a column are faces only if their row holds no other dice.
    first_row = face_line.grid.kinds[face_line.places[0]]
    has_other_dice = any(
        kind == Kind.DIE and column not in (face_line.position, *lines)
        for column, kind in enumerate(first_row)
    )
    kinds = "".join(map(face_line.kinds, lines))
    are_mostly_not_dice = 2 * count_kinds(kinds, DICE) < len(kinds)
    return not has_other_dice and (len(lines) == 1 or are_mostly_not_dice)


def _not_worked_out(face_line: _FaceLine, lines: list[int]) -> list[int]:
    """Leave out a line that is the running total of another, or the sum of all the others."""
    counts_by_line = {
        line: tuple(count_in(cell) or 0 for cell in face_line.texts(line))
        for line in in_time(lines)
    }
    # A line of mostly zeros could be its own running total.
    running_totals = {
        tuple(accumulate(counts)) for counts in counts_by_line.values() if counts.count(0) < 3
    }
    kept = [line for line, counts in counts_by_line.items() if counts not in running_totals]
    index_of_total = sum_of_the_others([counts_by_line[line] for line in kept])
    return [line for index, line in enumerate(kept) if index != index_of_total]
