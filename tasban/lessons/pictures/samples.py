"""Testing a die: fair samples pile up by their stray score, with ours among them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from random import Random

from tasban.lessons.arguments import listed
from tasban.lessons.pictures.picture import Controls, Picture, PictureParts
from tasban.lessons.pictures.simulated_runs import binomial
from tasban.lessons.tables import Cell, Table
from tasban.text import InputError, Percent, Words, _
from tasban.ui.charts.axes import Axes, Axis
from tasban.ui.charts.canvas import WIDTH, label
from tasban.ui.charts.columns import column_axis, columns
from tasban.ui.charts.stray_pile import MOST_DOTS, pile_axes, stray_pile
from tasban.ui.markup import Element, el
from tasban.ui.prose import formula

_FAIR = Fraction(1, 6)
_SIGNIFICANCE = Fraction(1, 20)
"""A die fails the test if fair samples stray as far less often than this."""
_TESTS = 2000
"""How many simulated tests show how often a die is caught."""
_MOST_THROWS, _MOST_SIZES, _MOST_LOADS = 1200, 4, 31
_DOTS_ON_PAPER = 40
_COLUMNS_LEFT, _COLUMNS_TOP, _COLUMNS_BOTTOM, _PILE_TOP = 162, 14, 44, 66
_TO_FIVE_FACES = bytes(n % 5 for n in range(256))


@lru_cache(maxsize=128)
def _cumulative_sixes(throws: int, load: Fraction) -> list[float]:
    """Return the chances of at most 0, 1, 2… sixes, where `load` is the chance of a six."""
    return list(accumulate(binomial(float(load), throws)[:-1]))


def _samples(throws: int, load: Fraction, seed: int, count: int) -> Iterator[list[int]]:
    """Simulate the six counts of `count` samples, from a die whose six has the chance `load`.

    A seed gives every load the same random numbers, so more load only turns throws into sixes.
    """
    rng, at_most = Random(seed), _cumulative_sixes(throws, load)
    for _sample in range(count):
        sixes, others = bisect_left(at_most, rng.random()), b""
        while len(others) < throws:
            # Without 255, the bytes share out evenly among five faces.
            others += rng.randbytes(throws + 16).translate(_TO_FIVE_FACES, b"\xff")
        yield [*map(others[: throws - sixes].count, range(5)), sixes]


def _score(counts: Sequence[int]) -> float:
    """Return the sum of the squared gaps, multiplied out so that equal scores are equal floats."""
    return sum(n * n for n in counts) - sum(counts) ** 2 / 6


@lru_cache(maxsize=128)
def _fair_scores(throws: int, seed: int) -> list[float]:
    """Return the stray scores of as many simulated fair samples as the pile can show."""
    return [*map(_score, _samples(throws, _FAIR, seed, MOST_DOTS))]


@lru_cache(maxsize=16)
def _highest_to_pass(throws: int) -> float:
    """Return the test's critical value: the highest stray score that is not called unusual."""
    fair = sorted(map(_score, _samples(throws, _FAIR, 0, _TESTS)))
    return fair[-int(_TESTS * _SIGNIFICANCE)]


@lru_cache(maxsize=256)
def _detection_rate(throws: int, load: Fraction) -> Words:
    """Return how often a die whose six has the chance `load` fails the test, by simulation."""
    critical_score = _highest_to_pass(throws)
    caught = sum(_score(counts) > critical_score for counts in _samples(throws, load, 1, _TESTS))
    # A simulation cannot show that something always happens.
    return Percent(min(max(caught, 1), _TESTS - 1) / _TESTS, 0, marked=False)


def _figure(counts: Sequence[int], fair: Sequence[float], *, with_ours: bool) -> Element:
    """Draw our six counts as small columns, above the pile of the `fair` samples' scores."""
    by_face = dict(enumerate(counts, start=1))
    up = Axis(0, max(1.7 * sum(counts) / 6, *counts))
    inset = Axes(
        column_axis(by_face),
        up,
        top=_COLUMNS_TOP,
        bottom=_COLUMNS_BOTTOM,
        left=_COLUMNS_LEFT,
        right=WIDTH,
    )
    bars, numbers = columns(inset, by_face, even_line=True)
    headings = [
        label(_("Our counts"), _COLUMNS_LEFT - 6, _COLUMNS_TOP - 8, "end", look="tb-strong"),
        label(_("Face"), _COLUMNS_LEFT - 6, _COLUMNS_BOTTOM + 12, "end", look="tb-tick"),
    ]
    axes = pile_axes(sum(counts), _PILE_TOP)
    pile, our_label = stray_pile(axes, fair, _score(counts) if with_ours else None)
    summary = _("Our six counts, and a pile of fair samples by their stray score")
    labels = [numbers, inset.labels(), headings, our_label]
    return axes.draw(summary, [pile, bars], labels, "tb-samples")


def _tail_sentence(counts: Sequence[int], fair: Sequence[float]) -> Element:
    """Say how many of the fair samples' scores are at least the score of our counts."""
    if not fair:
        return el("p", _("Add some fair samples."))
    ours = _score(counts)
    n = sum(score >= ours for score in fair)
    message = _(
        "Fair samples that stray at least as far as ours: {n} of {total}, {share} (simulated).",
        n=n,
        total=len(fair),
        share=Percent(n / len(fair), 0),
    )
    return el("p", message)


def _count_and_seed(controls: Controls, start: int) -> tuple[int, int]:
    """Add the row of buttons that sets the number of fair samples and their seed; return both."""
    count, seed = (
        controls.setting("count", MOST_DOTS + 1, start),
        controls.reseed_button("run", _("Anew")),
    )
    if controls.screen is None:
        return _DOTS_ON_PAPER, seed
    more = (
        controls.button(
            formula("+{n}", n=n), "count", count + n, disabled=count + n > MOST_DOTS, data_key=n
        )
        for n in (1, 10, 100)
    )
    clear = controls.button(_("Clear"), "count", 0)
    controls.elements.append(el("div.tb-row.tb-tools", more, clear, controls.elements.pop()))
    return count, seed


def _check_sizes_and_loads(throws: Sequence[int], loads: Sequence[Fraction]) -> None:
    """Raise an InputError if there are too many of either, or one is out of range."""
    are_sizes = all(isinstance(n, int) and 6 <= n <= _MOST_THROWS for n in throws)
    if len(throws) > _MOST_SIZES or not are_sizes:
        raise InputError(
            _(
                "Samples takes up to {n} numbers of throws, each from 6 to {most}.",
                n=_MOST_SIZES,
                most=_MOST_THROWS,
            )
        )
    are_chances = all(isinstance(load, Fraction) and 0 < load < 1 for load in loads)
    if len(loads) > _MOST_LOADS or not are_chances:
        raise InputError(
            _("Samples takes up to {n} loads, each a Fraction between 0 and 1.", n=_MOST_LOADS)
        )


class Samples(Picture):
    """A test of a die: simulated fair samples pile up by their stray score, with ours among them.

    Give either `counts`, or both `loads` and `throws`.

    Args:
        counts: How often each of the six faces came up, in 6 to 1,200 throws.
        loads: For a simulated die, up to 31 chances of its six for a slider to choose from.
        throws: For a simulated die, up to 4 sizes of sample to choose from, each 6 to 1,200.

    Raises:
        InputError: If both kinds of die are given or neither is, or a number is out of range.

    Examples:
        >>> from fractions import Fraction
        >>> ours = Samples([8, 12, 9, 7, 10, 14])
        >>> loaded = Samples(loads=[Fraction(1, 6), Fraction(1, 4)], throws=[60, 600])
    """

    def __init__(
        self,
        counts: Sequence[int] | None = None,
        *,
        loads: Fraction | Sequence[Fraction] = (),
        throws: int | Sequence[int] = (),
    ) -> None:
        loads, throws = listed(loads), listed(throws)
        is_real = counts is not None and not loads and not throws
        is_simulated = counts is None and bool(loads) and bool(throws)
        if not (is_real or is_simulated):
            raise InputError(_("Samples needs either six counts, or loads and throws."))
        if counts is not None:
            counts = listed(counts)
            if len(counts) != 6 or not all(isinstance(n, int) and n >= 0 for n in counts):
                raise InputError(_("Samples needs six counts: whole numbers, from 0 up."))
            throws = [sum(counts)]
        _check_sizes_and_loads(throws, loads)
        self._counts, self._throws = list(counts or ()), list(throws)
        self._loads = [Fraction(load) for load in loads]

    def _table(self) -> Element:
        """Tabulate a few of the loads at once, since paper has no slider."""
        sizes: list[Cell] = [_("{n} throws", n=n) for n in self._throws]
        last = len(self._loads) - 1
        loads = [self._loads[at] for at in sorted({last * n // 3 for n in range(4)})]
        rows: list[list[Cell]] = [
            [_load_label(load), *(_detection_rate(n, load) for n in self._throws)] for load in loads
        ]
        caption = _(
            "How often the die is caught, with the line at {line} (simulated)",
            line=Percent(_SIGNIFICANCE, 0),
        )
        table = Table([[_("Chance of a six"), *sizes], *rows]).draw()
        return el("figure", el("figcaption", caption), table)

    def draw(self, controls: Controls) -> PictureParts:
        if self._counts:
            return self._draw_real_die(controls)
        if controls.screen is None:
            return PictureParts(self._table())
        return self._draw_simulated_die(controls)

    def _draw_real_die(self, controls: Controls) -> PictureParts:
        """Draw the author's own counts among as many fair samples as the pupil has added."""
        count, seed = _count_and_seed(controls, 1)
        fair = _fair_scores(self._throws[0], seed)[:count]
        figure = _figure(self._counts, fair, with_ours=controls.with_numbers)
        reading = _tail_sentence(self._counts, fair)
        is_answer_key = controls.screen is None and controls.with_numbers
        return PictureParts(figure, reading if is_answer_key else None, reading)

    def _draw_simulated_die(self, controls: Controls) -> PictureParts:
        """Draw a sample of the chosen load and size among fair ones, and how often it is caught."""
        load_labels = [_("Chance of a six: {p}", p=_load_label(load)) for load in self._loads]
        load = self._loads[controls.slider("load", load_labels) if len(self._loads) > 1 else 0]
        size_labels = [_("{n} throws", n=n) for n in self._throws]
        throws = self._throws[controls.button_row("throws", size_labels)]
        count, seed = _count_and_seed(controls, 100)
        fair = _fair_scores(throws, seed)[:count]
        (ours,) = _samples(throws, load, seed + 1, 1)
        share = _detection_rate(throws, load)
        if load == _FAIR:
            how_often = _(
                "A fair die is wrongly accused in {share} of tests (simulated).", share=share
            )
        else:
            how_often = _("Such a die is caught in {share} of tests (simulated).", share=share)
        reading = [_tail_sentence(ours, fair), el("p", el("b", how_often))]
        return PictureParts(_figure(ours, fair, with_ours=True), None, reading)


def _load_label(load: Fraction) -> Words:
    """Write the chance of a six as a percentage, and say so if that is a fair die's."""
    share = Percent(load, 0)
    return _("{share} (fair)", share=share) if load == _FAIR else share
