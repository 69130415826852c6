"""Charts that need the order in which the trials came."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from tasban.lessons.experiments.results import Results
from tasban.text import Listing, Percent, Words, _
from tasban.ui.charts.columns import column_chart
from tasban.ui.markup import Child, el
from tasban.ui.parts.grids import chip

STRIP = 20
"""How many trials are searched for their longest run."""
_GROUP = 10
_LONGEST_COUNTED = 10
_FEWEST_COLUMNS = 5


def tens(results: Results, exact: bool) -> Child:
    """Draw how many groups of ten trials had the first outcome 0, 1, 2… times."""
    groups = Counter(
        sequence[start : start + _GROUP].count(0)
        for sequence in results.sequences
        for start in range(0, len(sequence) - _GROUP + 1, _GROUP)
    )
    if not groups:
        return None
    counts = {times: groups[times] for times in range(max(_FEWEST_COLUMNS, max(groups) + 1))}
    title = _("Groups of ten trials, by how many were “{what}”", what=results.labels[0])
    return column_chart(title, _("how many in ten"), counts)


def longest_run(sequence: Sequence[int]) -> int:
    """Return the greatest number of equal outcomes in a row."""
    return max((len([*run]) for _outcome, run in groupby(sequence)), default=0)


def strip(sequence: Sequence[int], labels: Sequence[Words]) -> Child:
    """Draw a row of marks: a cross for the first outcome, and a dot for any other."""
    marks = (chip("gain2", "●") if outcome else chip("harm", "✕") for outcome in sequence)
    summary = Listing(labels[outcome] for outcome in sequence) if sequence else _("Nothing yet")
    return el("div.tb-strip", marks, role="img", aria_label=summary)


def longest_runs(sequences: Sequence[Sequence[int]]) -> Child:
    """Draw how many pupils had each length of longest run, among those who filled a strip."""
    pupils = Counter(
        min(longest_run(sequence[:STRIP]), _LONGEST_COUNTED)
        for sequence in sequences
        if len(sequence) >= STRIP
    )
    if not pupils:
        return None
    counts = {length: pupils[length] for length in range(1, _LONGEST_COUNTED + 1)}
    title = _("Each pupil's longest run in {n} trials", n=STRIP)
    return column_chart(title, _("longest run (10 means 10 or more)"), counts)


def _after_two_in_a_row(results: Results) -> Child:
    """Say how often the first outcome came a third time, right after it had come twice."""
    following = Counter(
        sequence[at]
        for sequence in results.sequences
        for at in range(2, len(sequence))
        if sequence[at - 2 : at] == [0, 0]
    )
    if not following:
        return None
    sentence = _(
        "Right after two “{what}” in a row, it came again {n} times in {total}: {share}.",
        what=results.labels[0],
        n=following[0],
        total=following.total(),
        share=Percent(following[0] / following.total()),
    )
    return el("p", sentence)


def runs(results: Results, exact: bool) -> Child:
    """Draw a class's longest runs, or a lone pupil's first trials with their longest run."""
    after_two = _after_two_in_a_row(results)
    if results.pooled:
        chart = longest_runs(results.sequences)
        return el("div.tb-column", chart, after_two) if chart or after_two else None
    first = results.sequences[0][:STRIP]
    if not first:
        return el("div.tb-column")
    longest = _("The first {n} trials. Longest run: {run}.", n=len(first), run=longest_run(first))
    return el("div.tb-column", strip(first, results.labels), el("p", longest), after_two)
