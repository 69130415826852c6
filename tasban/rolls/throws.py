"""Where a sheet could hold throws: columns of dice, under headings or without any."""

from collections.abc import Iterator

from tasban.dice import FACES
from tasban.rolls import arithmetic
from tasban.rolls.blocks import GAME_SIZES, Block, Form
from tasban.rolls.cells import NUMERIC, Kind, count_in, count_kinds
from tasban.rolls.columns import group_columns, numbering_column
from tasban.rolls.grid import Grid, Proposal
from tasban.rolls.rows import rows_of_throws
from tasban.rolls.tables import ROWS_SAMPLED, Table, dice_columns, find_tables, sample_of
from tasban.spreadsheets.limits import in_time

_FEW_ROWS = 6


def find_throws(grid: Grid) -> list[Proposal]:
    """Return each block of a sheet that could hold a throw in every row."""
    tables = find_tables(grid)
    return [proposal for table in in_time(tables) for proposal in _proposals(grid, table)]


def _proposals(grid: Grid, table: Table) -> Iterator[Proposal]:
    """Yield a block for each group of a table's dice columns, and one for each doubtful row."""
    sample = sample_of(grid, table)
    columns = dice_columns(grid, sample + table.rows[ROWS_SAMPLED:], table.headings)
    numbering = numbering_column(grid, table, sample, columns)
    columns = [column for column in columns if column != numbering]
    form = Form.THROWS if table.headings else Form.THROWS_WITHOUT_HEADINGS
    for group in group_columns(grid, table, sample, columns):
        rows, doubtful_rows = rows_of_throws(grid, table, group)
        heading = _heading(table, group)
        if len(rows) == 1 and not heading:
            heading = grid.label(rows[0], group[0])
        if rows:
            block = Block(grid.name, tuple(rows), tuple(group), form)
            yield Proposal(block, heading, _is_doubtful(grid, table, sample, group, numbering))
        for row in doubtful_rows:
            block = Block(grid.name, (row,), tuple(group), form)
            yield Proposal(block, grid.label(row, group[0]), is_doubtful=True)


def _heading(table: Table, group: list[int]) -> str:
    """Name a group of columns by its first and last headings, as in "Die 1 … Die 6"."""
    first, last = table.heading(group[0]), table.heading(group[-1])
    heading = (first if first == last else f"{first} … {last}") or table.title
    # A title at the very top is the whole sheet's. One further down tells this table apart.
    if table.title and table.headings and min(table.rows) > 3:
        return f"{table.title}: {heading}"
    return heading


def _is_doubtful(
    grid: Grid, table: Table, sample: list[int], group: list[int], numbering: int | None
) -> bool:
    """Return whether a group of columns might be no dice, or only some of a throw's dice.

    Its owner is then asked, even if the file has nothing else. `sample` is the table's typical
    rows, and `numbering` is the column that numbers them, if one does.
    """
    kinds = grid.column_kinds(sample)
    if any(Kind.THROW in kinds[column] for column in group):
        return False
    # Beside or under 0, 1, 2 and so on, small numbers are likely to be frequencies.
    if numbering is not None and count_in(grid.sheet[sample[0]][numbering]) != 1:
        numbering = None
    heading = table.heading(group[0])
    if heading and count_in(heading) not in (None, 1):
        return True
    other_columns = [line for c, line in enumerate(kinds) if c not in group and c != numbering]
    if len(group) == 1:
        has_other_numbers = any(
            2 * count_kinds(line, NUMERIC) > len(line) for line in other_columns
        )
        has_labels = any(line.strip(Kind.BLANK) for line in other_columns)
        is_odd = arithmetic.is_unlike_a_die(grid.cells(sample, group[0]))
        # Six labels may be the six faces, in words that we do not know.
        return has_other_numbers or (has_labels and (is_odd or len(sample) == len(FACES)))
    # Without headings, a few rows cannot show that a column is a group's number or a total.
    is_odd_size = len(group) not in GAME_SIZES and len(group) < 10
    return not table.headings and is_odd_size and len(sample) < _FEW_ROWS
