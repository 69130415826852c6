"""A sheet's tables: its runs of rows with numbers, each with its title and its headings."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from tasban.rolls.cells import DICE, NUMERIC, WORDS, Kind, count_kinds, stem
from tasban.rolls.grid import Grid
from tasban.spreadsheets.limits import in_time

ROWS_SAMPLED = 300
_MOST_ROWS_OF_A_TITLE = 3


@dataclass
class Table:
    """Rows with numbers, and the row of words that heads them, if there is one."""

    title: str
    headings: list[str] | None
    rows: list[int] = field(default_factory=list)

    def heading(self, column: int) -> str:
        return self.headings[column] if self.headings else ""


def find_tables(grid: Grid) -> list[Table]:
    """Return a sheet's tables. Sections with the same title and headings make one table."""
    tables: list[Table] = []
    for word_rows, number_rows in _sections(grid):
        previous = tables[-1] if tables else Table("", None)
        columns = dice_columns(grid, number_rows) or _numeric_columns(grid, number_rows[-1])
        heading_rows = [row for row in word_rows if _is_heading(grid, row, columns, previous)]
        title_rows = [row for row in word_rows if row not in heading_rows]
        headings = grid.sheet[heading_rows[-1]] if heading_rows else previous.headings
        title = previous.title
        # In a table with headings, a row of words alone is a pupil who threw nothing.
        if title_rows and (heading_rows or not headings):
            title = " ".join(filter(None, grid.sheet[title_rows[-1]]))
        goes_on = headings == previous.headings and stem(title) == stem(previous.title)
        if not tables or not goes_on:
            if len(tables) == 1 and heading_rows and _is_title(grid, previous):
                tables.clear()
            tables.append(Table(title, headings))
        tables[-1].rows += number_rows
    return tables


def _numeric_columns(grid: Grid, row: int) -> list[int]:
    return [column for column, kind in enumerate(grid.kinds[row]) if kind in NUMERIC]


def _sections(grid: Grid) -> Iterator[tuple[list[int], list[int]]]:
    """Yield pairs: a run of rows that hold only words, and the rows with numbers under it."""
    has_numbers = cache(lambda kinds: count_kinds(kinds, NUMERIC) > 0)
    word_rows: list[int] = []
    number_rows: list[int] = []
    for row, kinds in in_time(grid.kinds.items()):
        if has_numbers(kinds):
            number_rows.append(row)
        elif kinds.strip(Kind.BLANK):
            if number_rows:
                yield word_rows, number_rows
                word_rows, number_rows = [], []
            word_rows.append(row)
    if number_rows:
        yield word_rows, number_rows


def _is_heading(grid: Grid, row: int, columns: list[int], previous: Table) -> bool:
    """Return whether a row of words heads some columns of numbers, as "Omid,absent" does not."""
    headed = [column for column in columns if grid.kinds[row][column] in WORDS]
    heads_most = 2 * len(headed) > len(columns)
    # A title stands in the first column, and a column of labels may lack a heading.
    heads_all_but_the_first = bool(headed) and headed == columns[1:]
    if not (heads_most or heads_all_but_the_first):
        return False
    if not previous.headings:
        return True
    # Under earlier headings, its other cells must repeat those, or else they name a pupil.
    return all(
        cell == previous.heading(column)
        for column, cell in enumerate(grid.sheet[row])
        if cell and column not in columns
    )


def _is_title(grid: Grid, table: Table) -> bool:
    """Return whether a short table without headings is really a title, such as "Period,3"."""
    if table.headings or len(table.rows) > _MOST_ROWS_OF_A_TITLE:
        return False
    kinds = [grid.kinds[row] for row in table.rows]
    return all(
        count_kinds(row, WORDS) >= count_kinds(row, NUMERIC) and Kind.THROW not in row
        for row in kinds
    )


def dice_columns(grid: Grid, rows: list[int], headings: list[str] | None = None) -> list[int]:
    """Return the columns in which at least half of the filled cells are dice.

    Columns such as "Die 1" and "Die 2" are judged together, so that none is lost to a slip.
    """
    series: dict[str | int, list[int]] = {}
    column_kinds = grid.column_kinds(rows)
    for column in range(grid.width):
        name = stem(headings[column]) if headings else ""
        series.setdefault(name or column, []).append(column)
    mostly_dice = []
    for columns in series.values():
        filled_kinds = "".join(column_kinds[column] for column in columns).replace(Kind.BLANK, "")
        if 0 < len(filled_kinds) <= 2 * count_kinds(filled_kinds, DICE):
            mostly_dice += columns
    return sorted(mostly_dice)


def sample_of(grid: Grid, table: Table) -> list[int]:
    """Return a table's first rows, without the few that are titles or totals.

    In a short table, those would outvote the throws on what a column holds.
    """
    first_rows = table.rows[:ROWS_SAMPLED]
    with_dice = [row for row in first_rows if _is_mostly_dice(grid, row)]
    others = len(first_rows) - len(with_dice)
    others_are_few = others <= len(with_dice) / 2 or (with_dice and len(first_rows) < 5)
    return with_dice if others_are_few else first_rows


def _is_mostly_dice(grid: Grid, row: int) -> bool:
    """Return whether a row has a whole throw, or no fewer dice than other numbers."""
    kinds = grid.kinds[row]
    return count_kinds(kinds, DICE) >= kinds.count(Kind.NUMBER) or Kind.THROW in kinds
