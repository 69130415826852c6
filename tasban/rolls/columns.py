"""Which of a table's columns of dice belong together, and which arithmetic explains."""

from collections import Counter
from itertools import chain

from tasban.rolls import arithmetic
from tasban.rolls.blocks import GAME_SIZES
from tasban.rolls.cells import NUMERIC, Kind, stem
from tasban.rolls.grid import Grid
from tasban.rolls.tables import ROWS_SAMPLED, Table

_MOST_COLUMNS_COMPARED = 20


def numbering_column(grid: Grid, table: Table, sample: list[int], columns: list[int]) -> int | None:
    """Return the first column of numbers, if all it does is count up by one."""
    rows = [row for row in table.rows[:ROWS_SAMPLED] if row >= sample[0]]
    first = next(c for c, kind in enumerate(grid.kinds[rows[0]]) if kind in NUMERIC)
    cells = grid.cells((row for row in rows if grid.kinds[row][first] in NUMERIC), first)
    start = arithmetic.counts_up_from(cells)
    if start is None or (start != 1 and len(cells) < 5):
        return None
    # Two or three dice can fall so by luck.
    stems = [stem(table.heading(column)) for column in columns]
    is_in_series = stems.count(stem(table.heading(first))) > 1
    is_a_die = is_in_series and (table.headings or len(columns) in GAME_SIZES) and len(cells) < 5
    return None if is_a_die else first


def group_columns(
    grid: Grid, table: Table, sample: list[int], columns: list[int]
) -> list[list[int]]:
    """Group the columns that stand together and whose headings differ only by a number."""
    all_kinds = grid.column_kinds(table.rows)
    usual = Counter(grid.kinds[row] for row in sample).most_common(1)[0][0]
    gaps, groups = 0, dict[tuple[int, str, bool], list[int]]()
    wanted = set(columns)
    for column, kinds in enumerate(all_kinds):
        gaps += not kinds.strip(Kind.BLANK)
        if column in wanted:
            is_beside_a_throw = Kind.THROW in usual and usual[column] == Kind.DIE
            key = gaps, stem(table.heading(column)), is_beside_a_throw
            groups.setdefault(key, []).append(column)
    if not 1 < len(columns) <= _MOST_COLUMNS_COMPARED:
        return list(groups.values())

    cells = {column: grid.cells(sample, column) for column in columns}
    kept: list[list[int]] = []
    for group in groups.values():
        earlier = [*chain.from_iterable(kept), *group[:-1]]
        stands_alone = len(group) == 1 or not table.headings
        if stands_alone and arithmetic.is_worked_out(cells[group[-1]], [cells[c] for c in earlier]):
            group.pop()
        odd = _odd_columns(group, cells)
        kept += filter(None, [[c for c in group if c not in odd], *([c] for c in odd)])
    return sorted(kept)


def _odd_columns(group: list[int], cells: dict[int, list[str]]) -> list[int]:
    """Return those of a group's columns that are unlike dice, while most of the others are like."""
    rows = zip(*(cells[column] for column in group), strict=True)
    if len(group) > 2 and all(list(row) == sorted(row) for row in rows):
        return []  # Where each throw is sorted, its first die is seldom high.
    odd = [c for c in group if arithmetic.is_unlike_a_die(cells[c], among=len(group))]
    return odd if 2 * len(odd) <= len(group) else []
