"""What the numbers themselves say of a column or a row that looks like dice."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence

from tasban.dice import FACES
from tasban.rolls.cells import count_in
from tasban.text import normalise

_RARE = 0.005
_ROWS_TO_BE_SURE = 6
"""A die equals the higher of two others 1 time in 6, so in all of these rows 1 time in 46,656."""


def numbers_in(cells: Sequence[str]) -> list[int | None]:
    """Return each cell's whole number. A blank, or anything else, gives None."""
    return [count_in(cell) if cell else None for cell in cells]


def counts_up_from(cells: Sequence[str]) -> int | None:
    """Return the first of two or more cells that count up by one, or None if they do not."""
    start = count_in(cells[0]) if len(cells) > 1 and cells[0] else None
    if start is None or any(count_in(cell) != start + n for n, cell in enumerate(cells)):
        return None
    return start


def is_worked_out(column: Sequence[str], others: Sequence[Sequence[str]]) -> bool:
    """Return whether a column is the highest, the lowest or the sum of two or more others."""
    if len(others) < 2 or len(set(column)) < 2:
        return False
    rows = list(zip(*map(numbers_in, [column, *others]), strict=True))
    complete = [[n or 0 for n in row] for row in rows if None not in row]
    if complete and all(value == sum(dice) for value, *dice in complete):
        return True
    return len(complete) >= _ROWS_TO_BE_SURE and any(
        all(value == pick(dice) for value, *dice in complete) for pick in (max, min)
    )


def sum_of_the_others(tallies: Sequence[Sequence[int]]) -> int | None:
    """Return the index of the tally that adds up two or more others, which are all the rest."""
    if len(tallies) < 3:
        return None
    # Such a tally is half of them all together.
    totals = list(map(sum, zip(*tallies, strict=True)))
    halves = [index for index, tally in enumerate(tallies) if [2 * n for n in tally] == totals]
    return halves[-1] if halves else None


def is_unlike_a_die(column: Sequence[str], among: int = 1) -> bool:
    """Return whether a column shows too few faces, or is too well sorted, to be a fair die's.

    `among` is the number of columns that are being looked at, each of which could do so by luck.
    """
    numbers = [number for number in numbers_in(column) if number is not None]
    throws, faces = len(numbers), len(FACES)
    faces_seen = min(len(set(numbers)), faces)
    # This is an upper bound on the chance that a fair die shows so few different faces.
    chance = math.comb(faces, faces_seen) * (faces_seen / faces) ** throws
    if numbers == sorted(numbers):
        sorted_sequences = math.comb(throws + faces - 1, faces - 1)
        chance = min(chance, sorted_sequences * (1 / faces) ** throws)
    return chance * among < _RARE


def _has_no_five_or_six(counts: Sequence[int]) -> bool:
    """Return whether the counts of the faces 1 to 6 end in two zeros."""
    return not any(counts[4:])


def come_from_different_dice(groups: Sequence[Sequence[int]]) -> bool:
    """Return whether some groups' counts of the faces differ by more than luck would explain.

    It is a chi-squared test of homogeneity, with a special case for a die of four sides.
    """
    sizes = [sum(counts) for counts in groups]
    face_totals = [sum(counts) for counts in zip(*groups, strict=True)]
    chi_squared = 0.0
    for counts, size in zip(groups, sizes, strict=True):
        alone_lacks_high_faces = _has_no_five_or_six(counts) and not _has_no_five_or_six(
            face_totals
        )
        if alone_lacks_high_faces and (4 / 6) ** size * len(groups) < 2 * _RARE:
            return True  # This one seems to have four sides.
        for count, face_total in zip(counts, face_totals, strict=True):
            if expected := size * face_total / sum(sizes):
                chi_squared += (count - expected) ** 2 / expected
    freedom = (len(groups) - 1) * (len(FACES) - 1)
    return chi_squared > freedom + 3.5 * math.sqrt(2 * freedom)  # About 1 time in 200.


def _medians(numbers: list[int]) -> list[float]:
    """Return the median, both as a spreadsheet gives it and as the lower middle number."""
    return [statistics.median(numbers), statistics.median_low(numbers)]


def _means(numbers: list[int]) -> list[float]:
    """Return the mean, rounded in each way that somebody might have written it."""
    return [round(statistics.fmean(numbers), places) for places in (0, 1, 2, 3, 9)]


_SUMMARIES: list[Callable[[list[int]], Sequence[float]]] = [
    lambda numbers: [sum(numbers)],
    lambda numbers: [len(numbers)],
    lambda numbers: [max(numbers)],
    lambda numbers: [min(numbers)],
    lambda numbers: [max(numbers) - min(numbers)],
    statistics.multimode,
    _medians,
    _means,
]


def summaries_of(columns: Sequence[Sequence[str]]) -> Iterator[list[set[float]]]:
    """Yield each usual summary, such as the mode, as the values that it may have in each column."""
    numbers = [[n for n in numbers_in(column) if n is not None] for column in columns]
    if all(numbers):
        for summary in _SUMMARIES:
            yield [set(summary(column)) for column in numbers]


def chance_of_matching(row: Sequence[str], summaries: list[list[set[float]]]) -> float | None:
    """Return the chance that a throw of dice equals a summary by luck, as this row does.

    `summaries` is what `summaries_of` yields. If the row equals none of them, return None.
    """
    try:
        values = [round(float(normalise(cell).replace(",", ".")), 9) for cell in row]
    except ValueError:
        return None
    matched = [
        summary
        for summary in summaries
        if all(value in allowed for value, allowed in zip(values, summary, strict=False))
    ]
    if not matched:
        return None
    if not set(values) <= set(FACES):
        return 0.0

    def chance_by_luck(summary: list[set[float]]) -> float:
        return math.prod(len(allowed & set(FACES)) / len(FACES) for allowed in summary)

    return min(map(chance_by_luck, matched))
