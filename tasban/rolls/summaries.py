"""Rows at the foot of a table that sum it up, such as its totals, its maxima or its modes."""

import re
from collections import Counter
from itertools import takewhile

from tasban.rolls.arithmetic import chance_of_matching, summaries_of
from tasban.rolls.cells import WORDS, stem
from tasban.rolls.grid import Grid

_MOST_SUMMARIES = 8
_ROWS_COMPARED = 1000
_NO_COINCIDENCE = 0.001
_STATISTIC = re.compile("(max|min)(imum)?|mode|median|mean|average|range|بیشترین|کمترین|مد|میان.+")
"""A real throw of one or two dice often equals a summary. These names only raise a question."""


def split_off_summaries(
    grid: Grid, rows: list[int], columns: list[int]
) -> tuple[list[int], list[int]]:
    """Return the rows above the summaries, and those summaries that could still be throws.

    A summary has a label of its own, and in every column the same statistic of the rows above.
    So a pupil called Max is no summary.
    """
    labels = {row: _label(grid, row, columns[0]) for row in rows[-_ROWS_COMPARED:]}
    uses = Counter(labels.values())

    def has_a_label_of_its_own(row: int) -> bool:
        return bool(labels[row]) and uses[labels[row]] == 1

    last_rows = rows[max(2, len(rows) - _MOST_SUMMARIES) :]
    most_summaries = len(list(takewhile(has_a_label_of_its_own, reversed(last_rows))))
    for end in range(len(rows) - most_summaries, len(rows)):
        body, foot = rows[:end], rows[end:]
        matching, certain = _rows_that_match_a_summary(grid, body, foot, columns)
        only_foot_has_labels = uses[""] >= len(body)
        named = {row for row in foot if only_foot_has_labels or _STATISTIC.fullmatch(labels[row])}
        # Several named rows may be summaries that were not brought up to date.
        possible = named if len(named) > 1 else named & matching
        if _is_set_apart(body, foot):
            possible = set(foot)
        if certain | possible == set(foot):
            return body, sorted(possible - certain)
    return rows, []


def _label(grid: Grid, row: int, before_column: int) -> str:
    """Return the words to the left of a column in some row, without any number in them."""
    cells = zip(grid.sheet[row][:before_column], grid.kinds[row], strict=False)
    return stem(" ".join(cell for cell, kind in cells if kind in WORDS))


def _rows_that_match_a_summary(
    grid: Grid, body: list[int], foot: list[int], columns: list[int]
) -> tuple[set[int], set[int]]:
    """Return the rows of `foot` that equal a summary of `body`, and those that cannot by luck."""

    def cells(row: int) -> list[str]:
        return [grid.sheet[row][column] for column in columns]

    summaries = list(summaries_of([grid.cells(body, column) for column in columns]))
    throws = list(map(cells, body[-_ROWS_COMPARED:]))
    matching, certain = set(), set()
    for row in foot:
        chance = chance_of_matching(cells(row), summaries)
        if chance is not None:
            matching.add(row)
            if chance < _NO_COINCIDENCE and cells(row) not in throws:
                certain.add(row)
    return matching, certain


def _is_set_apart(body: list[int], foot: list[int]) -> bool:
    """Return whether a table's only gap in its row numbers parts a short foot from the body."""
    has_a_gap_between = foot[0] > body[-1] + 1
    is_body_unbroken = body[-1] - body[0] < len(body)
    return has_a_gap_between and is_body_unbroken and len(foot) < len(body)
