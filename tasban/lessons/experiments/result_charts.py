"""Charts of an experiment's results. Each shows exact values only once they may be seen."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from math import log10, sqrt

import numpy as np

from tasban.dice import FACES
from tasban.engine.position import Tone
from tasban.lessons.entries import Trials
from tasban.lessons.experiments.rerolls import Rerolls
from tasban.lessons.experiments.results import Results
from tasban.lessons.experiments.trials import Pair
from tasban.lessons.pictures.dot_plot import dot_plot
from tasban.lessons.tables import Cell, Table
from tasban.rolls.fairness import name_of_dice, straying
from tasban.text import Listing, Number, Percent, Words, _, n_
from tasban.ui.charts.axes import (
    BAND,
    BLUE,
    GREY,
    ORANGE,
    axis,
    columns,
    line,
    percent_axis,
    plot,
    steps_up_to,
)
from tasban.ui.charts.figure import CaptionedChart, Json, label
from tasban.ui.games.drawing import PALETTE, tone_style
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts.grids import chip
from tasban.ui.parts.grids import grid as dice_grid
from tasban.ui.screen import Screen

ResultChart = Callable[[Screen, Results, bool], Child]

_MOST_POINTS, _GROUP, STRIP, _OTHERS = 150, 10, 20, 40


def counts(screen: Screen, results: Results, exact: bool) -> Child:
    rows = []
    for words, count, chance in zip(results.labels, results.counts(), results.exact(), strict=True):
        share = count / results.total
        mark = exact and el("u", style=f"inset-inline-start:{100 * float(chance):.1f}%")
        told = _("{n} of {total}, {share}", n=count, total=results.total, share=Percent(share))
        known: Child = exact and [" ", el("b", _("exact: {chance}", chance=Percent(chance)))]
        bar = el("div.tb-hands", el("i", style=f"width:{100 * share:.1f}%"), mark)
        rows.append(el("div", el("div", el("b", words), ": ", told, known), bar))
    return el("div.tb-column", rows)


def _scores(results: Results) -> list[int]:
    """What each outcome adds to the running figure."""
    trial = results.trial
    if isinstance(trial, Rerolls):
        return list(map(int, trial.reaching))
    return list(trial.values) or [1] + [0] * (len(results.labels) - 1)


def _figure_name(results: Results) -> Words:
    if results.trial.values:
        return _("Mean")
    return _("Goal reached") if isinstance(results.trial, Rerolls) else results.labels[0]


def _figure_words(results: Results) -> Callable[[float], Words]:
    return partial(Number, marked=True) if results.trial.values else Percent


def _running(results: Results, scores: Sequence[int]) -> tuple[list[int], list[float]]:
    """After some of the steps. A trial is one step, and so is a whole tally."""
    batches = results.batches
    steps = np.cumsum([len(trials.results) or 1 for trials in batches])
    counted = np.array([trials.counts for trials in batches], dtype=np.int64).cumsum(axis=0)
    made, sums = counted.sum(axis=1).tolist(), (counted @ scores).tolist()
    kept = np.unique(np.geomspace(1, steps[-1], _MOST_POINTS).round().astype(np.int64))
    places = np.searchsorted(steps, kept)
    xs, ys = [], []
    for at, still_to_come in zip(places.tolist(), (steps[places] - kept).tolist(), strict=True):
        later = batches[at].results[-still_to_come:] if still_to_come else ()
        xs.append(made[at] - still_to_come)
        ys.append((sums[at] - sum(map(scores.__getitem__, later))) / xs[-1])
    return xs, ys


def _range_to_expect(
    chances: Sequence[float], scores: Sequence[int], trials: int
) -> tuple[float, float]:
    """Where the figure lies about 95 times in 100: counted for few trials, else by a bell curve."""
    mean = float(np.dot(chances, scores))
    if trials > 200:
        reach = 1.96 * sqrt(float(np.dot(chances, np.square(scores))) - mean**2) / sqrt(trials)
        return mean - reach, mean + reach
    low = min(scores)
    one = np.bincount(np.array(scores, dtype=np.intp) - low, chances)
    sums = np.polynomial.polynomial.polypow(one, trials, maxpower=trials).cumsum()
    first, last = np.searchsorted(sums, [0.025, 0.975])
    return first / trials + low, last / trials + low


def running(screen: Screen, results: Results, exact: bool) -> Child:
    scores, is_mean = _scores(results), bool(results.trial.values)
    xs, ys = _running(results, scores)
    chances = list(map(float, results.exact()))
    mean, end = float(np.dot(chances, scores)), max(100, results.total)
    pupils = [results.counts(own) for own in results.by_pupil] if results.pooled else []
    words = _figure_words(results)

    def figure(lang: str) -> Json:
        data = []
        if exact:
            ns = sorted({*np.geomspace(1, end, 24).round().astype(np.int64).tolist()})
            lows, highs = zip(*(_range_to_expect(chances, scores, n) for n in ns), strict=True)
            band = line(
                ns + ns[::-1], highs + lows[::-1], label(_("about 95 in 100 lie here"), lang)
            )
            data.append(band | {"fill": "toself", "fillcolor": BAND, "line": {"width": 0}})
            told = _(
                "exact: {chance}",
                chance=words(mean),
            )
            data.append(line([1, end], [mean] * 2, label(told, lang), ORANGE, "dash"))
        if pupils:
            # Pupils with the same result are nudged apart, so that each has a dot.
            spread = [sum(own) * (1 + 0.035 * (at % 9 - 4)) for at, own in enumerate(pupils)]
            shares = [float(np.dot(own, scores)) / sum(own) for own in pupils]
            data.append(line(spread, shares, label(_("one pupil"), lang), GREY, mode="markers"))
        data.append(
            line(xs, ys, label(_("so far"), lang), mode="lines" if len(xs) > 1 else "markers")
        )
        powers = [10.0**power for power in range(int(log10(end)) + 1)]
        x = axis(lang, powers, _("number of trials"), type="log", range=[-0.05, log10(end) + 0.1])
        values = range(min(scores), max(scores) + 1)
        y = (
            axis(lang, values, range=[values[0] - 0.1, values[-1] + 0.1])
            if is_mean
            else percent_axis(
                lang, max([0.4, *ys[4:], *(data[-2]["y"] if pupils else []), 1.5 * ys[-1]])
            )
        )
        return plot(data, x, y)

    title = _(
        "{what}: {value} after {n}",
        what=_figure_name(results),
        value=words(ys[-1]),
        n=n_("{n} trial", "{n} trials", results.total),
    )
    return screen.chart("running", CaptionedChart(title, title, figure))


def _column_chart(
    title: Words, x_title: Words, xs: Sequence[int], ys: Sequence[int], *more: Json
) -> CaptionedChart:
    def figure(lang: str) -> Json:
        bars = columns(xs, ys, [label(Number(y), lang) for y in ys], PALETTE["gain2"])
        if more:  # A line would run through numbers above the bars.
            bars |= {"textposition": "auto", "insidetextanchor": "start", "textangle": 0}
        return plot(
            [bars, *more],
            axis(lang, xs, x_title, showgrid=False),
            {"visible": False, "rangemode": "tozero"},
            190,
        )

    return CaptionedChart(
        title, Listing(_("{what}: {n}", what=x, n=y) for x, y in zip(xs, ys, strict=True)), figure
    )


def tens(screen: Screen, results: Results, exact: bool) -> Child:
    found = Counter(
        own[at : at + _GROUP].count(0)
        for own in results.sequences
        for at in range(0, len(own) - _GROUP + 1, _GROUP)
    )
    xs = range(max([4, *found]) + 1)
    title = _("Groups of ten trials, by how many were “{what}”", what=results.labels[0])
    return bool(found) and screen.chart(
        "tens", _column_chart(title, _("how many in ten"), xs, [found[x] for x in xs])
    )


def grid(screen: Screen, results: Results, exact: bool) -> Child:
    thrown = Counter(throw for trials in results.batches for throw in trials.throws)
    tones: tuple[Tone, ...] = ("loss", "gain2", "gain4", "special", "none", "gain1")

    def cell(a: int, b: int) -> Child:
        outcome = results.trial.result([(a, b)]) or 0
        return el("div", thrown[f"{a}{b}"], style=tone_style(tones[outcome % len(tones)]))

    return bool(thrown) and el(
        "figure",
        el("figcaption", _("How often each square came up")),
        dice_grid(results.trial.game, cell),
    )


def by_dice(screen: Screen, results: Results, exact: bool) -> Child:
    sizes = list(results.trial.sizes)
    tried = {
        size: results.counts(trials for trials in results.batches if trials.size == size)
        for size in sorted({trials.size for trials in results.batches})
    }
    shares = [own[0] / sum(own) for own in tried.values()]

    def figure(lang: str) -> Json:
        data = [line(sizes, [size / 6 for size in sizes], label(_("dice ÷ 6"), lang), GREY, "dot")]
        if exact:
            data.append(
                line(
                    sizes,
                    [float(results.exact(n)[0]) for n in sizes],
                    label(_("exact"), lang),
                    ORANGE,
                    "dash",
                )
            )
        data.append(line([*tried], shares, label(_("so far"), lang), mode="markers"))
        y = axis(lang, [n / 4 for n in range(6)], words=Percent, range=[0, 1.38])
        return plot(data, axis(lang, sizes, _("number of dice")), y)

    rows: list[list[Cell]] = [
        [size, own[0], sum(own), Percent(own[0] / sum(own))] for size, own in tried.items()
    ]
    table = Table([[_("Dice"), results.labels[0], _("Trials"), _("Share")], *rows]).draw()
    title = _("“{what}”, by the number of dice", what=results.labels[0])
    return [screen.chart("by-dice", CaptionedChart(title, title, figure)), table]


def longest_run(sequence: Sequence[int]) -> int:
    return max((len([*run]) for _outcome, run in groupby(sequence)), default=0)


def strip(sequence: Sequence[int], labels: Sequence[Words]) -> Child:
    marks = (chip("gain2", "●") if outcome else chip("harm", "✕") for outcome in sequence)
    told = Listing(labels[outcome] for outcome in sequence) if sequence else _("Nothing yet")
    return el("div.tb-strip", marks, role="img", aria_label=told)


def longest_runs(screen: Screen, name: str, sequences: Sequence[Sequence[int]]) -> Child:
    found = Counter(min(longest_run(s[:STRIP]), 10) for s in sequences if len(s) >= STRIP)
    xs = range(1, 11)
    title = _("Each pupil's longest run in {n} trials", n=STRIP)
    return bool(found) and screen.chart(
        name,
        _column_chart(title, _("longest run (10 means 10 or more)"), xs, [found[x] for x in xs]),
    )


def runs(screen: Screen, results: Results, exact: bool) -> Child:
    after = Counter(
        own[at]
        for own in results.sequences
        for at in range(2, len(own))
        if own[at - 2 : at] == [0, 0]
    )
    then = bool(after) and el(
        "p",
        _(
            "Right after two “{what}” in a row, it came again {n} times in {total}: {share}.",
            what=results.labels[0],
            n=after[0],
            total=after.total(),
            share=Percent(after[0] / after.total()),
        ),
    )
    if results.pooled:
        chart = longest_runs(screen, "runs", results.sequences)
        return bool(chart or then) and el("div.tb-column", chart, then)
    first = results.sequences[0][:STRIP]
    longest = el(
        "p", _("The first {n} trials. Longest run: {run}.", n=len(first), run=longest_run(first))
    )
    return el("div.tb-column", bool(first) and [strip(first, results.labels), longest], then)


def tree(screen: Screen, results: Results, exact: bool) -> Child:
    trial = results.trial
    caption = el("figcaption", _("How many of the {n} trials took each branch", n=results.total))
    return isinstance(trial, Rerolls) and el(
        "figure", caption, trial.counted_tree(results.counts()).draw()
    )


def _kinds_of_dice(screen: Screen, results: Results) -> list[tuple[Screen, Words, list[int]]]:
    """Return the name and counts of the real dice, of each that a file named, and of virtual ones.

    The wall pools a class's real dice, and shows no name from a pupil's file.
    """
    batches: dict[tuple[bool, str], list[Trials]] = {}
    for trials in results.batches:
        name = "" if results.pooled else trials.name
        batches.setdefault((trials.source == "virtual", name), []).append(trials)
    kinds = []
    for number, (is_virtual, name) in enumerate(sorted(batches)):
        words, part = name_of_dice(name, is_virtual=is_virtual), screen
        if is_virtual:
            part = screen.within("virtual")
            words = _("The secret virtual die") if results.trial.weights(0) else words
        elif name:
            part = screen.within(f"named-{number}")
        kinds.append((part, words, results.counts(batches[is_virtual, name])))
    return [(part, words, counts) for part, words, counts in kinds if any(counts)]


def fairness(screen: Screen, results: Results, exact: bool) -> Child:
    """Real and virtual dice are different dice, so each has its own verdict."""
    return [[_faces_of(*kind), _straying_of(*kind)] for kind in _kinds_of_dice(screen, results)]


def faces(screen: Screen, results: Results, exact: bool) -> Child:
    return [_faces_of(*kind) for kind in _kinds_of_dice(screen, results)]


def _faces_of(screen: Screen, which: Words, counted: list[int]) -> Child:
    even = line([0.5, 6.5], [sum(counted) / 6] * 2, colour=ORANGE, dash="dash")
    title = _("{which}: each face's count. The line is an even share.", which=which)
    return screen.chart("faces", _column_chart(title, _("face"), FACES, counted, even))


def _straying_of(screen: Screen, which: Words, counted: list[int]) -> Child:
    strayed, total = straying(counted), sum(counted)
    reach = max(float(np.quantile(strayed.fair_scores, 0.999)), strayed.score) * 1.05 + 1
    heights, edges = np.histogram(strayed.fair_scores, 30, (0, reach))
    middles = ((edges[1:] + edges[:-1]) / 2).tolist()
    score = _("Stray score: {score}.", score=Number(strayed.score, 0, marked=True))
    told = el("span", strayed.verdict(which, total), " ", score)

    def figure(lang: str) -> Json:
        fair = columns(
            middles,
            heights.tolist(),
            colours=[ORANGE if x >= strayed.score else GREY for x in middles],
        )
        ours = line(
            [strayed.score] * 2, [0, int(heights.max())], label(_("these dice"), lang), BLUE
        )
        x = axis(
            lang,
            steps_up_to(reach, 4),
            _("stray score of fair dice"),
            range=[0, reach],
            showgrid=False,
        )
        return plot([fair, ours], x, {"visible": False}, 170)

    return screen.chart("straying", CaptionedChart(told, told, figure))


def two_way_table(
    pairs: Sequence[Pair], say: Callable[[str], Words], cell: Callable[[list[int]], Cell]
) -> Element:
    """Draw a table with totals. `cell` gets the places of the outcomes that a cell stands for."""
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*pairs, strict=True))

    def outcomes(row: str | None, column: str | None) -> list[int]:
        """None stands for the total."""
        return [at for at, (r, c) in enumerate(pairs) if row in (r, None) and column in (c, None)]

    lines: list[list[Cell]] = [["", *map(say, columns), _("Total")]]
    for row in [*rows, None]:
        head = _("Total") if row is None else say(row)
        lines.append([head, *(cell(outcomes(row, column)) for column in [*columns, None])])
    return Table(lines).draw()


def two_way(screen: Screen, results: Results, exact: bool) -> Child:
    if not (pairs := results.trial.pairs):
        return counts(screen, results, exact)
    counted, chances = results.counts(), results.exact()

    def cell(outcomes: list[int]) -> Cell:
        count = sum(counted[at] for at in outcomes)
        if not exact or len(outcomes) == len(pairs):
            return count
        expected = results.total * sum(float(chances[at]) for at in outcomes)
        told = _("expected: {n}", n=Number(expected, 1 if expected < 10 else 0, marked=True))
        return el("span", el("b", count), el("br"), el("small", told))

    return two_way_table(pairs, results.say, cell)


def many(screen: Screen, results: Results, exact: bool) -> Child:
    """One pupil's figure among those of a made-up class, so that luck is not taken for a law."""
    if results.pooled:
        return None
    scores, trials = _scores(results), results.total
    chances = np.array(list(map(float, results.exact())))
    made = np.random.default_rng(results.seed).multinomial(trials, chances, _OTHERS)
    others = (made @ scores / trials).tolist()
    own = float(np.dot(results.counts(), scores)) / trials
    words = _figure_words(results)
    title = n_(
        "{what}: yours, and {others} simulated runs of {n} trial",
        "{what}: yours, and {others} simulated runs of {n} trials",
        trials,
        what=_figure_name(results),
        others=_OTHERS,
    )
    drawn = dot_plot(others, own, (min(scores), max(scores)), words, title)
    return el("figure", el("figcaption", title), drawn)


RESULT_CHARTS: dict[str, ResultChart] = {
    chart.__name__.replace("_", "-"): chart
    for chart in (counts, running, tens, grid, by_dice, runs, tree, fairness, two_way, many)
}
BRIEF_CHARTS = RESULT_CHARTS | {"fairness": faces}
"""For a wall that looks back at an experiment, and has other things to show too."""
WITH_EXACT_VALUES = frozenset({"counts", "running", "by-dice", "two-way"})
"""The charts that change when exact values may be seen."""
