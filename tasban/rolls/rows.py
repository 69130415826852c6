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
    """Return the rows that hold throws in a group of columns, and the rows that are in doubt.

    A doubtful row could be a throw, but also a heading or a summary, so its owner is asked.
    """
    nearby = islice(table.rows if table.headings else grid.kinds, ROWS_SAMPLED)
    has_whole_throws = any(Kind.THROW in grid.kinds[row] for row in nearby)

    @cache
    def is_throw(row_kinds: str) -> bool:
        """Judge a row by its cells' kinds. One with a typo counts, so that the typo is named."""
        in_group = "".join(row_kinds[column] for column in group)
        dice = count_kinds(in_group, DICE)
        filled = len(in_group) - in_group.count(Kind.BLANK)
        if count_kinds(in_group, WORDS) and 2 * dice < len(group):
            return False
        has_only_single_dice = set(in_group) & set(NUMERIC) == {Kind.DIE}
        if has_whole_throws and has_only_single_dice:
            return dice > 2 or not count_kinds(row_kinds, WORDS)  # Not "Week 3" or "Page 1 of 1".
        is_mostly_dice = 2 * dice >= filled
        return filled > 0 and (filled < 3 or is_mostly_dice)

    rows = [row for row in in_time(table.rows) if is_throw(grid.kinds[row])]
    possible_headings: list[int] = []
    if not table.headings and len(rows) > 1:
        rows, possible_headings = _split_off_headings(grid, rows, group)
    rows, possible_summaries = split_off_summaries(grid, rows, group)
    return rows, possible_headings + possible_summaries


def _split_off_headings(
    grid: Grid, rows: list[int], group: list[int]
) -> tuple[list[int], list[int]]:
    """Take out the rows that could be headings. Return the rest, and those in doubt."""
    # Only a throw of a few dice can look like a heading by luck.
    leaves_doubt = len(group) < 5
    first_cells = [grid.sheet[rows[0]][column] for column in group]
    if arithmetic.counts_up_from(first_cells) == 1:  # As in "Name,1,2,3".
        return rows[1:], rows[:1] if leaves_doubt else []

    @cache
    def is_like_a_title(kinds: str) -> bool:  # As "Week 3" is.
        has_one_digit = count_kinds(kinds, NUMERIC) == kinds.count(Kind.DIE) == 1
        return has_one_digit and count_kinds(kinds, WORDS) > 0

    titles = [row for row in in_time(rows) if is_like_a_title(grid.kinds[row])]
    if not titles or 2 * len(titles) > len(rows):
        return rows, []
    if len(group) == 1 and titles != rows[:1]:  # Further down, it is one die with a remark.
        return rows, []
    return sorted(set(rows) - set(titles)), titles if leaves_doubt else []
