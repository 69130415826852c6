"""An experiment's trials as the rows of a spreadsheet."""

from collections.abc import Callable, Iterator, Sequence

from tasban.lessons.entries import Entry, Trials


def _each(trials: Trials) -> Iterator[tuple[str, str]]:
    """Each trial's dice and outcome. A tallied trial has no dice."""
    for throws, result in zip(trials.throws, trials.results, strict=True):
        yield throws.replace("-", ""), trials.outcomes[result]
    if not trials.results:
        for outcome, count in zip(trials.outcomes, trials.counts, strict=True):
            yield from [("", outcome)] * count


def trial_rows(
    entries: Sequence[Entry], alias: Callable[[int], str] | None = None
) -> list[list[object]]:
    made = [
        (entry.pupil, entry.value, dice, outcome)
        for entry in entries
        if isinstance(entry.value, Trials)
        for dice, outcome in _each(entry.value)
    ]
    width = max((len(dice) for _pupil, _trials, dice, _outcome in made), default=0)
    heads = [f"die {n + 1}" for n in range(width)]
    rows: list[list[object]] = [
        ["trial", *(["pupil"] if alias else []), "source", "size", *heads, "result"]
    ]
    for n, (pupil, trials, dice, outcome) in enumerate(made, start=1):
        who, blanks = [alias(pupil)] if alias else [], [""] * (width - len(dice))
        rows.append([n, *who, trials.source, trials.size, *dice, *blanks, outcome])
    return rows
