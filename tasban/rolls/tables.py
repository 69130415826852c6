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
    """Join the sections that nothing tells apart, such as those under a repeated heading."""
    tables: list[Table] = []
    for words, rows in _sections(grid):
        previous = tables[-1] if tables else Table("", None)
        numeric = [c for c, kind in enumerate(grid.kinds[rows[-1]]) if kind in NUMERIC]
        numeric = dice_columns(grid, rows) or numeric
        heads = [row for row in words if _is_heading(grid, row, numeric, previous)]
        titles = [" ".join(filter(None, grid.sheet[row])) for row in words if row not in heads]
        headings = grid.sheet[heads[-1]] if heads else previous.headings
        # In a table with headings, a row of words alone is a pupil who threw nothing.
        title = titles[-1] if titles and (heads or not headings) else previous.title
        if not tables or headings != previous.headings or stem(title) != stem(previous.title):
            if len(tables) == 1 and heads and _is_title(grid, previous):
                tables.clear()
            tables.append(Table(title, headings))
        tables[-1].rows += rows
    return tables


def _sections(grid: Grid) -> Iterator[tuple[list[int], list[int]]]:
    """Yield each run of rows with numbers, after the rows of words that come just before it."""
    has_numbers = cache(lambda kinds: count_kinds(kinds, NUMERIC) > 0)
    words: list[int] = []
    rows: list[int] = []
    for row, kinds in in_time(grid.kinds.items()):
        if has_numbers(kinds):
            rows.append(row)
        elif kinds.strip(Kind.BLANK):
            if rows:
                yield words, rows
                words, rows = [], []
            words.append(row)
    if rows:
        yield words, rows


def _is_heading(grid: Grid, row: int, numeric: list[int], previous: Table) -> bool:
    """Return whether a row of words heads some columns, as "Omid,absent" does not."""
    cells = grid.sheet[row]
    headed = [column for column in numeric if grid.kinds[row][column] in WORDS]
    # A title stands in the first column, and a column of labels may lack a heading.
    if 2 * len(headed) <= len(numeric) and (not headed or headed != numeric[1:]):
        return False
    labels = (c for c, cell in enumerate(cells) if cell and c not in numeric)
    return not previous.headings or all(cells[c] == previous.heading(c) for c in labels)


def _is_title(grid: Grid, table: Table) -> bool:
    """Return whether the rows before the first headings are such as "Period,3"."""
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
        series.setdefault((headings and stem(headings[column])) or column, []).append(column)
    result = []
    for columns in series.values():
        kinds = "".join(column_kinds[column] for column in columns).replace(Kind.BLANK, "")
        if 0 < len(kinds) <= 2 * count_kinds(kinds, DICE):
            result += columns
    return sorted(result)


def sample_of(grid: Grid, table: Table) -> list[int]:
    """Return a table's first rows, without the few that are titles or totals.

    In a short table, those would outvote the throws on what a column holds.
    """
    first_rows = table.rows[:ROWS_SAMPLED]
    with_dice = [row for row in first_rows if _is_mostly_dice(grid, row)]
    others = len(first_rows) - len(with_dice)
    are_few = others <= len(with_dice) / 2 or (with_dice and len(first_rows) < 5)
    return with_dice if are_few else first_rows


def _is_mostly_dice(grid: Grid, row: int) -> bool:
    kinds = grid.kinds[row]
    return count_kinds(kinds, DICE) >= kinds.count(Kind.NUMBER) or Kind.THROW in kinds
