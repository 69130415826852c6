"""Rows at the foot of a table that sum it up, such as its totals, its maxima or its modes."""

import re
from collections import Counter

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

    def label(row: int) -> str:
        cells = zip(grid.sheet[row][: columns[0]], grid.kinds[row], strict=False)
        return stem(" ".join(cell for cell, kind in cells if kind in WORDS))

    def cells(row: int) -> list[str]:
        return [grid.sheet[row][column] for column in columns]

    labels = Counter(map(label, rows[-_ROWS_COMPARED:]))
    start = len(rows)
    while start > max(2, len(rows) - _MOST_SUMMARIES):
        if not label(rows[start - 1]) or labels[label(rows[start - 1])] > 1:
            break
        start -= 1

    for end in range(start, len(rows)):
        body, foot = rows[:end], rows[end:]
        summaries = list(summaries_of([grid.cells(body, column) for column in columns]))
        thrown = list(map(cells, body[-_ROWS_COMPARED:]))
        chances = {row: chance_of_matching(cells(row), summaries) for row in foot}
        matching = {row: chance for row, chance in chances.items() if chance is not None}
        sure = {r for r, p in matching.items() if p < _NO_COINCIDENCE and cells(r) not in thrown}
        named = {row for row in foot if _STATISTIC.fullmatch(label(row)) or labels[""] >= end}
        # Several named rows may be summaries that were not brought up to date.
        possible = named if len(named) > 1 else named & matching.keys()
        if foot[0] > body[-1] + 1 and body[-1] - body[0] < end and len(foot) < len(body):
            possible = set(foot)  # The table's only blank row sets them apart.
        if sure | possible == set(foot):
            return body, sorted(possible - sure)
    return rows, []
