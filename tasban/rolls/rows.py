"""Which of a table's rows are throws, and which are titles, headings or summaries."""

from functools import cache
from itertools import islice

from tasban.rolls import arithmetic
from tasban.rolls.cells import DICE, NUMERIC, WORDS, Kind, count_kinds
from tasban.rolls.grid import Grid
from tasban.rolls.summaries import split_off_summaries
from tasban.rolls.tables import ROWS_SAMPLED, Table
from tasban.spreadsheets.limits import in_time


def rows_of_throws(grid: Grid, table: Table, group: list[int]) -> tuple[list[int], list[int]]:
    """Return the rows that hold a group's throws, and apart from them those that may not."""
    nearby = islice(table.rows if table.headings else grid.kinds, ROWS_SAMPLED)
    has_whole_throws = any(Kind.THROW in grid.kinds[row] for row in nearby)

    @cache
    def is_throw(kinds: str) -> bool:
        """A row with a slip is a throw too, so that the slip is named."""
        within = "".join(kinds[column] for column in group)
        dice, filled = count_kinds(within, DICE), len(within) - within.count(Kind.BLANK)
        if count_kinds(within, WORDS) and 2 * dice < len(group):
            return False
        if has_whole_throws and set(within) & {*NUMERIC} == {Kind.DIE}:
            return dice > 2 or not count_kinds(kinds, WORDS)  # Not "Week 3" or "Page 1 of 1".
        return 0 < filled < 3 or 0 < filled <= 2 * dice

    rows = [row for row in in_time(table.rows) if is_throw(grid.kinds[row])]
    apart: list[int] = []
    if not table.headings and len(rows) > 1:
        rows, apart = _split_off_headings(grid, rows, group)
    rows, summaries = split_off_summaries(grid, rows, group)
    return rows, apart + summaries


def _split_off_headings(
    grid: Grid, rows: list[int], group: list[int]
) -> tuple[list[int], list[int]]:
    """Take out the rows that could be headings. Return the rest, and those in doubt."""
    top = [grid.sheet[rows[0]][column] for column in group]
    if arithmetic.counts_up_from(top) == 1:  # As in "Name,1,2,3".
        return rows[1:], rows[:1] if len(top) < 5 else []

    @cache
    def is_like_a_title(kinds: str) -> bool:  # As "Week 3" is.
        return (
            count_kinds(kinds, WORDS) > 0
            and count_kinds(kinds, NUMERIC) == kinds.count(Kind.DIE) == 1
        )

    titles = [row for row in in_time(rows) if is_like_a_title(grid.kinds[row])]
    if not titles or 2 * len(titles) > len(rows) or (len(group) == 1 and titles != rows[:1]):
        return rows, []
    return sorted({*rows} - {*titles}), titles if len(group) < 5 else []
