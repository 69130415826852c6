"""An experiment's trials as the rows of a spreadsheet."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from tasban.lessons.entries import Entry, Trials, faces_by_throw
from tasban.lessons.experiments.equipment import as_named
from tasban.text import normalise


def _number_or_text(text: str) -> object:
    """Return a number in any digits as a number, so that a spreadsheet can work with it."""
    number = normalise(text)
    if " " not in text and re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", number):
        return float(number) if "." in number else int(number)
    return text


def _records(trials: Trials) -> Iterator[tuple[list[object], str, int]]:
    """Yield the dice, outcome and count of each row. A tally has a row for each outcome."""
    for throws, result in zip(trials.throws, trials.results, strict=True):
        faces = (face for throw in faces_by_throw(throws) for face in throw)
        yield [_number_or_text(as_named(face)) for face in faces], trials.outcomes[result], 1
    if not trials.results:
        yield from (([], *pair) for pair in zip(trials.outcomes, trials.counts, strict=True))


def trial_rows(
    entries: Sequence[Entry], alias: Callable[[int], str] | None = None
) -> list[list[object]]:
    """Return the headings and a row for each trial. With `alias`, rows name their pupil."""
    records = [
        (entry.pupil, entry.value, dice, outcome, count)
        for entry in entries
        if isinstance(entry.value, Trials)
        for dice, outcome, count in _records(entry.value)
    ]
    most_dice = max((len(dice) for _pupil, _trials, dice, *_rest in records), default=0)
    has_names = any(trials.name for _pupil, trials, *_rest in records)
    headings: list[object] = ["trial", "pupil"] if alias else ["trial"]
    headings += ["source", "size", *(f"die {n + 1}" for n in range(most_dice)), "result", "count"]
    if has_names:
        headings.append("name")
    rows = [headings]
    trial_numbers = itertools.count(1)
    for pupil, trials, dice, outcome, count in records:
        row: list[object] = [next(trial_numbers) if dice else ""]  # A tally's rows have no number.
        if alias:
            row.append(alias(pupil))
        padding = [""] * (most_dice - len(dice))
        row += [trials.source, trials.size, *dice, *padding, _number_or_text(outcome), count]
        if has_names:
            row.append(trials.name)
        rows.append(row)
    return rows
