"""Where a sheet could hold throws: columns of dice, under headings or without any."""

from collections.abc import Iterator

from tasban.dice import FACES
from tasban.rolls import arithmetic
from tasban.rolls.blocks import GAME_SIZES, Block, Form
from tasban.rolls.cells import NUMERIC, Kind, count_in, count_kinds
from tasban.rolls.columns import group_columns, numbering_column
from tasban.rolls.grid import Find, Grid
from tasban.rolls.rows import rows_of_throws
from tasban.rolls.tables import ROWS_SAMPLED, Table, dice_columns, find_tables, sample_of
from tasban.spreadsheets.limits import in_time

_FEW_ROWS = 6


def find_throws(grid: Grid) -> list[Find]:
    tables = find_tables(grid)
    return [find for table in in_time(tables) for find in _finds(grid, table)]


def _finds(grid: Grid, table: Table) -> Iterator[Find]:
    sample = sample_of(grid, table)
    columns = dice_columns(grid, sample + table.rows[ROWS_SAMPLED:], table.headings)
    numbering = numbering_column(grid, table, sample, columns)
    groups = group_columns(grid, table, sample, [c for c in columns if c != numbering])
    form = Form.THROWS if table.headings else Form.THROWS_WITHOUT_HEADINGS
    for group in groups:
        names = [table.heading(group[0]), *(table.heading(c) for c in group[1:][-1:])]
        heading = " … ".join(dict.fromkeys(names)) or table.title
        if table.title and table.headings and min(table.rows) > 3:
            heading = f"{table.title}: {heading}"
        rows, apart = rows_of_throws(grid, table, group)
        if len(rows) == 1 and not heading:
            heading = grid.label(rows[0], group[0])
        if rows:
            is_doubtful = _is_doubtful(grid, table, sample, group, numbering)
            yield Find(Block(grid.name, tuple(rows), tuple(group), form), heading, is_doubtful)
        for row in apart:
            label = grid.label(row, group[0])
            yield Find(Block(grid.name, (row,), tuple(group), form), label, is_doubtful=True)


def _is_doubtful(
    grid: Grid, table: Table, sample: list[int], group: list[int], numbering: int | None
) -> bool:
    """Return whether a group might be no dice, or not all of them, even if it is the only one."""
    kinds = grid.column_kinds(sample)
    if any(Kind.THROW in kinds[column] for column in group):
        return False
    # Beside or under 0, 1, 2 and so on, small numbers are likely to be frequencies.
    if numbering is not None and count_in(grid.sheet[sample[0]][numbering]) != 1:
        numbering = None
    if table.heading(group[0]) and count_in(table.heading(group[0])) not in (None, 1):
        return True
    others = [line for c, line in enumerate(kinds) if c not in group and c != numbering]
    if len(group) == 1:
        has_other_numbers = any(2 * count_kinds(line, NUMERIC) > len(line) for line in others)
        has_labels = any(line.strip(Kind.BLANK) for line in others)
        is_odd = arithmetic.is_unlike_a_die(grid.cells(sample, group[0]))
        # Six labels may be the six faces, in words that we do not know.
        return has_other_numbers or (has_labels and (is_odd or len(sample) == len(FACES)))
    # Without headings, a few rows cannot show that a column is a group's number or a total.
    is_odd_size = len(group) not in GAME_SIZES and len(group) < 10
    return not table.headings and is_odd_size and len(sample) < _FEW_ROWS
