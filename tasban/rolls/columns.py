"""Which of a table's columns of dice belong together, and which arithmetic explains."""

from collections import Counter
from itertools import chain

from tasban.rolls import arithmetic
from tasban.rolls.blocks import GAME_SIZES
from tasban.rolls.cells import NUMERIC, Kind, stem
from tasban.rolls.grid import Grid
from tasban.rolls.tables import ROWS_SAMPLED, Table

_MOST_COLUMNS_COMPARED = 20
_TOO_LONG_FOR_LUCK = 5
"""So many numbers that count up by one are not a die's."""


def numbering_column(grid: Grid, table: Table, sample: list[int], columns: list[int]) -> int | None:
    """Return a table's first column of numbers if it only numbers the rows, and otherwise None.

    `sample` is the table's typical rows, and `columns` are those that look like dice.
    """
    rows = [row for row in table.rows[:ROWS_SAMPLED] if row >= sample[0]]
    first = next(column for column, kind in enumerate(grid.kinds[rows[0]]) if kind in NUMERIC)
    cells = grid.cells((row for row in rows if grid.kinds[row][first] in NUMERIC), first)
    start = arithmetic.counts_up_from(cells)
    if start is None:
        return None
    if len(cells) >= _TOO_LONG_FOR_LUCK:
        return first
    # A die can fall 1, 2, 3 by luck. It is taken for one if it is headed like the other dice.
    stems = [stem(table.heading(column)) for column in columns]
    is_headed_alike = stems.count(stem(table.heading(first))) > 1
    is_a_die = is_headed_alike and (table.headings or len(columns) in GAME_SIZES)
    return first if start == 1 and not is_a_die else None


def group_columns(
    grid: Grid, table: Table, sample: list[int], columns: list[int]
) -> list[list[int]]:
    """Sort the columns that look like dice into groups, each of which makes one throw a row.

    A column that is worked out from others, such as their sum, is left out. One that is unlike a
    die becomes a group by itself. `sample` is the table's typical rows.
    """
    groups = _group_by_layout(grid, table, sample, set(columns))
    if not 1 < len(columns) <= _MOST_COLUMNS_COMPARED:
        return groups
    cells = {column: grid.cells(sample, column) for column in columns}
    kept: list[list[int]] = []
    for group in groups:
        earlier = [cells[column] for column in chain(*kept, group[:-1])]
        last_may_be_a_total = len(group) == 1 or not table.headings
        if last_may_be_a_total and arithmetic.is_worked_out(cells[group[-1]], earlier):
            group.pop()
        odd = _odd_columns(group, cells)
        if like_dice := [column for column in group if column not in odd]:
            kept.append(like_dice)
        kept += ([column] for column in odd)
    return sorted(kept)


def _group_by_layout(
    grid: Grid, table: Table, sample: list[int], columns: set[int]
) -> list[list[int]]:
    """Group the columns that no blank one parts, and whose headings differ only by a number."""
    usual_row = Counter(grid.kinds[row] for row in sample).most_common(1)[0][0]
    groups: dict[tuple[int, str, bool], list[int]] = {}
    blank_columns_passed = 0
    for column, kinds in enumerate(grid.column_kinds(table.rows)):
        if not kinds.strip(Kind.BLANK):
            blank_columns_passed += 1
        if column in columns:
            # Beside a whole throw such as 556123, a single digit is something else.
            is_beside_a_throw = Kind.THROW in usual_row and usual_row[column] == Kind.DIE
            key = blank_columns_passed, stem(table.heading(column)), is_beside_a_throw
            groups.setdefault(key, []).append(column)
    return list(groups.values())


def _odd_columns(group: list[int], cells: dict[int, list[str]]) -> list[int]:
    """Return a group's columns that are unlike a die, unless most of its columns are."""
    rows = zip(*(cells[column] for column in group), strict=True)
    if len(group) > 2 and all(list(row) == sorted(row) for row in rows):
        return []  # Where each throw is sorted, its first die is seldom high.
    odd = [column for column in group if arithmetic.is_unlike_a_die(cells[column], len(group))]
    return odd if 2 * len(odd) <= len(group) else []
