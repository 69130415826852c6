"""Charts of how often each outcome came up."""

from collections import Counter
from collections.abc import Callable, Sequence

from tasban.engine.position import Tone
from tasban.lessons.experiments.rerolls import Rerolls
from tasban.lessons.experiments.results import Results
from tasban.lessons.experiments.trials import Pair
from tasban.lessons.tables import Cell, Table
from tasban.text import Number, Percent, Words, _
from tasban.ui.charts.sixths import sixths_chart
from tasban.ui.games.drawing import tone_style
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts import grids

_TONES: tuple[Tone, ...] = ("loss", "gain2", "gain4", "special", "none", "gain1")


def counts(results: Results, exact: bool) -> Child:
    """Draw a bar for each outcome's share, with a mark at its exact chance."""
    rows = []
    for name, count, chance in zip(results.labels, results.counts(), results.exact(), strict=True):
        share = count / results.total
        seen = _("{n} of {total}, {share}", n=count, total=results.total, share=Percent(share))
        caption: list[Child] = [el("b", name), ": ", seen]
        bar = [el("i", style=f"width:{100 * share:.1f}%")]
        if exact:
            caption += [" ", el("b", _("exact: {chance}", chance=Percent(chance)))]
            bar.append(el("u", style=f"inset-inline-start:{100 * float(chance):.1f}%"))
        rows.append(el("div", el("div", caption), el("div.tb-hands", bar)))
    return el("div.tb-column", rows)


def grid(results: Results, exact: bool) -> Child:
    """Draw how often each of the 36 throws of two dice came up, coloured by its outcome."""
    thrown = Counter(throw for trials in results.batches for throw in trials.throws)
    if not thrown:
        return None

    def square(first: int, second: int) -> Child:
        outcome = results.trial.result([(first, second)]) or 0
        style = tone_style(_TONES[outcome % len(_TONES)])
        return el("div", thrown[f"{first}{second}"], style=style)

    caption = el("figcaption", _("How often each square came up"))
    return el("figure", caption, grids.grid(results.trial.game, square))


def by_dice(results: Results, exact: bool) -> Child:
    """Draw the first outcome's share for each number of dice, as a chart and as a table."""
    sizes, outcome = list(results.trial.sizes), results.labels[0]
    shares = {}
    rows: list[list[Cell]] = [[_("Dice"), outcome, _("Trials"), _("Share")]]
    for size in sorted({trials.size for trials in results.batches}):
        counted = results.counts(trials for trials in results.batches if trials.size == size)
        shares[size] = counted[0] / sum(counted)
        rows.append([size, counted[0], sum(counted), Percent(shares[size])])
    chances = [float(results.exact(size)[0]) for size in sizes] if exact else []
    title = _("“{what}”, by the number of dice", what=outcome)
    return [sixths_chart(title, sizes, shares, chances), Table(rows).draw()]


def tree(results: Results, exact: bool) -> Child:
    """Draw how many trials took each branch of a turn with rerolls."""
    if not isinstance(results.trial, Rerolls):
        return None
    caption = el("figcaption", _("How many of the {n} trials took each branch", n=results.total))
    return el("figure", caption, results.trial.counted_tree(results.counts()).draw())


def two_way_table(
    pairs: Sequence[Pair], to_words: Callable[[str], Words], cell: Callable[[list[int]], Cell]
) -> Element:
    """Draw a table with totals. `cell` gets the indices of the outcomes that a cell stands for."""
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*pairs, strict=True))

    def outcomes(row: str | None, column: str | None) -> list[int]:
        """Return the outcomes in a row and a column, where None stands for the total."""
        return [at for at, (r, c) in enumerate(pairs) if row in (r, None) and column in (c, None)]

    lines: list[list[Cell]] = [["", *map(to_words, columns), _("Total")]]
    for row in [*rows, None]:
        heading = _("Total") if row is None else to_words(row)
        lines.append([heading, *(cell(outcomes(row, column)) for column in [*columns, None])])
    return Table(lines).draw()


def two_way(results: Results, exact: bool) -> Child:
    """Draw the counts as a two-way table, with the number to expect under each."""
    pairs = results.trial.pairs
    if not pairs:
        return counts(results, exact)
    counted, chances = results.counts(), results.exact()

    def cell(outcomes: list[int]) -> Cell:
        count = sum(counted[at] for at in outcomes)
        if not exact or len(outcomes) == len(pairs):
            return count
        expected = results.total * sum(float(chances[at]) for at in outcomes)
        note = _("expected: {n}", n=Number(expected, 1 if expected < 10 else 0, marked=True))
        return el("span", el("b", count), el("br"), el("small", note))

    return two_way_table(pairs, results.to_words, cell)
