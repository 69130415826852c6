"""Testing a die: fair samples pile up by their stray score, with ours among them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import exp, lgamma, log
from random import Random

from tasban.lessons.arguments import listed
from tasban.lessons.pictures.canvas import WIDTH, Point, block, canvas, dots, label, line
from tasban.lessons.pictures.picture import Controls, Drawn, Picture
from tasban.lessons.tables import Cell, Table
from tasban.text import InputError, Number, Percent, Words, _
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, Element, el
from tasban.ui.prose import formula

_FAIR, _LINE = Fraction(1, 6), Fraction(1, 20)
_MOST_THROWS, _MOST_SIZES, _MOST_LOADS, _MOST_DOTS, _TESTS = 1200, 4, 31, 300, 2000
_ON_PAPER, _PILES, _DOT, _REACH = 40, 40, 7, 4
"""The axis ends at `_REACH` times the throws, which about one fair sample in 5,000 passes."""
_EDGE, _FLOOR, _PILE, _BARS_LEFT, _BARS_FLOOR, _BAR_STEP = 12, 156, 82, 162, 46, 29
_WRITING = 14
"""The top of the pile is kept free for our score."""
_TO_FIVE_FACES = bytes(n % 5 for n in range(256))


@lru_cache(maxsize=128)
def _at_most(throws: int, load: Fraction) -> list[float]:
    """The chance of no more than 0, 1, 2… sixes."""
    six, other = log(load), log(1 - load)
    ways = (lgamma(throws + 1) - lgamma(k + 1) - lgamma(throws - k + 1) for k in range(throws))
    return [*accumulate(exp(w + k * six + (throws - k) * other) for k, w in enumerate(ways))]


def _samples(throws: int, load: Fraction, seed: int, count: int) -> Iterator[list[int]]:
    """A seed gives every load the same random numbers, so more load only turns throws to sixes."""
    rng, at_most = Random(seed), _at_most(throws, load)
    for _sample in range(count):
        sixes, others = bisect_left(at_most, rng.random()), b""
        while len(others) < throws:
            # Without 255, the bytes share out evenly among five faces.
            others += rng.randbytes(throws + 16).translate(_TO_FIVE_FACES, b"\xff")
        yield [*map(others[: throws - sixes].count, range(5)), sixes]


def _score(counts: Sequence[int]) -> float:
    """The squared gaps, multiplied out so that equal scores are equal floats."""
    return sum(n * n for n in counts) - sum(counts) ** 2 / 6


@lru_cache(maxsize=128)
def _pile(throws: int, seed: int) -> list[float]:
    return [*map(_score, _samples(throws, _FAIR, seed, _MOST_DOTS))]


@lru_cache(maxsize=16)
def _highest_to_pass(throws: int) -> float:
    fair = sorted(map(_score, _samples(throws, _FAIR, 0, _TESTS)))
    return fair[-int(_TESTS * _LINE)]


@lru_cache(maxsize=256)
def _caught(throws: int, load: Fraction) -> Words:
    passes = _highest_to_pass(throws)
    caught = sum(_score(own) > passes for own in _samples(throws, load, 1, _TESTS))
    # A simulation cannot show that something always happens.
    return Percent(min(max(caught, 1), _TESTS - 1) / _TESTS, 0, marked=False)


def _bars(counts: Sequence[int]) -> tuple[Child, Child]:
    even = sum(counts) / 6
    unit = 32 / max(1.7 * even, *counts)
    shapes: list[Child] = []
    labels: list[Child] = []
    for face, count in enumerate(counts):
        x, top = _BARS_LEFT + _BAR_STEP * (face + 0.5), _BARS_FLOOR - unit * count
        shapes.append(block(x - 10, top, 20, unit * count, "gain2"))
        labels.append(label(count, x, 6, look="tb-strong"))
        labels.append(label(face + 1, x, _BARS_FLOOR + 8, look="tb-tick"))
    y = _BARS_FLOOR - unit * even
    return [shapes, line([(_BARS_LEFT, y), (WIDTH, y)], stroke_dasharray="3 3")], labels


def _figure(counts: Sequence[int], fair: Sequence[float], *, with_ours: bool) -> Element:
    reach, ours, span = _REACH * sum(counts), _score(counts), WIDTH - 2 * _EDGE

    def x(score: float) -> float:
        return _EDGE + span * min(score / reach, 1)

    columns = [min(int(_PILES * score / reach), _PILES - 1) for score in fair]
    rise = min(_DOT + 0.5, (_PILE - _WRITING) / max(Counter(columns).values(), default=1))
    heights: Counter[float] = Counter()
    near: list[Point] = []
    far: list[Point] = []
    for column, score in zip(columns, fair, strict=True):
        is_far, at = score >= ours, _EDGE + span * (column + 0.5) / _PILES
        if with_ours:  # Our line may cut a column, whose dots then keep to their own sides.
            at = max(at, x(ours) + 2) if is_far else min(at, x(ours) - 2)
        (far if is_far and with_ours else near).append((at, _FLOOR - 5 - rise * heights[at]))
        heights[at] += 1
    top, ticks = _FLOOR - _PILE - 8, [reach * n / _REACH for n in range(_REACH + 1)]
    pin = line([(0, top), (0, _FLOOR)], width=2.5)
    bars, numbers = _bars(counts)
    shapes: Child = [
        with_ours and block(x(ours), top, WIDTH - x(ours), _FLOOR - top, "loss", 0.25),
        dots(near, _DOT - 0.5, PALETTE["none"]),
        dots(far, _DOT - 0.5, PALETTE["harm"]),
        line([(_EDGE, _FLOOR), (WIDTH, _FLOOR)]),
        [line([(x(tick), _FLOOR), (x(tick), _FLOOR + 4)]) for tick in ticks],
        with_ours and el("g.tb-glides", pin, style=f"transform:translate({x(ours):.1f}px,0)"),
        bars,
    ]
    told, is_left = _("Ours: {score}", score=Number(ours, 0, marked=True)), ours < 0.7 * reach
    if ours > reach:
        told = _("{ours} (off the scale)", ours=told)
    beside = x(ours) + (6 if is_left else -6)
    labels: Child = [
        numbers,
        label(_("Our counts"), _BARS_LEFT - 6, 6, "end", look="tb-strong"),
        label(_("Face"), _BARS_LEFT - 6, _BARS_FLOOR + 8, "end", look="tb-tick"),
        with_ours
        and label(told, beside, top + 10, "start" if is_left else "end", look="tb-strong"),
        [label(round(t), min(x(t), WIDTH - 16), _FLOOR + 12, look="tb-tick") for t in ticks],
        label(_("Stray scores of simulated fair samples"), WIDTH / 2, _FLOOR + 27),
    ]
    summary = _("Our six counts, and a pile of fair samples by their stray score")
    return canvas(_FLOOR + 35, summary, shapes, labels, "tb-samples")


def _as_far(counts: Sequence[int], fair: Sequence[float]) -> Element:
    if not fair:
        return el("p", _("Add some fair samples."))
    ours = _score(counts)
    n = sum(score >= ours for score in fair)
    told = _(
        "Fair samples that stray at least as far as ours: {n} of {total}, {share} (simulated).",
        n=n,
        total=len(fair),
        share=Percent(n / len(fair), 0),
    )
    return el("p", told)


def _added(controls: Controls, start: int) -> tuple[int, int]:
    """How many fair samples there are, and their seed, from one row of buttons."""
    count, seed = controls.setting("count", _MOST_DOTS + 1, start), controls.again("run", _("Anew"))
    if controls.screen is None:
        return _ON_PAPER, seed
    more = (
        controls.button(
            formula("+{n}", n=n), "count", count + n, disabled=count + n > _MOST_DOTS, data_key=n
        )
        for n in (1, 10, 100)
    )
    clear = controls.button(_("Clear"), "count", 0)
    controls.shown.append(el("div.tb-row.tb-tools", more, clear, controls.shown.pop()))
    return count, seed


class Samples(Picture):
    """Ours is six given `counts`; or a simulated die, with the `loads` that its six may have
    and the numbers of `throws` to choose from.
    """

    def __init__(
        self,
        counts: Sequence[int] | None = None,
        *,
        loads: Fraction | Sequence[Fraction] = (),
        throws: int | Sequence[int] = (),
    ) -> None:
        loads, throws = listed(loads), listed(throws)
        if (counts is None) != bool(loads) or bool(loads) != bool(throws):
            raise InputError(_("Samples needs either six counts, or loads and throws."))
        if counts is not None:
            counts = listed(counts)
            if len(counts) != 6 or not all(isinstance(n, int) and n >= 0 for n in counts):
                raise InputError(_("Samples needs six counts: whole numbers, from 0 up."))
            throws = [sum(counts)]
        if len(throws) > _MOST_SIZES or not all(
            isinstance(n, int) and 6 <= n <= _MOST_THROWS for n in throws
        ):
            raise InputError(
                _(
                    "Samples takes up to {n} numbers of throws, each from 6 to {most}.",
                    n=_MOST_SIZES,
                    most=_MOST_THROWS,
                )
            )
        if len(loads) > _MOST_LOADS or not all(
            isinstance(load, Fraction) and 0 < load < 1 for load in loads
        ):
            told = _(
                "Samples takes up to {n} loads, each a Fraction between 0 and 1.", n=_MOST_LOADS
            )
            raise InputError(told)
        self._counts, self._throws = list(counts or ()), list(throws)
        self._loads = [Fraction(load) for load in loads]

    def _table(self) -> Element:
        """Paper cannot slide, so it gets a few of the loads at once."""
        sizes: list[Cell] = [_("{n} throws", n=n) for n in self._throws]
        last = len(self._loads) - 1
        loads = [self._loads[at] for at in sorted({last * n // 3 for n in range(4)})]
        rows: list[list[Cell]] = [
            [_load(load), *(_caught(n, load) for n in self._throws)] for load in loads
        ]
        caption = _(
            "How often the die is caught, with the line at {line} (simulated)",
            line=Percent(_LINE, 0),
        )
        table = Table([[_("Chance of a six"), *sizes], *rows]).draw()
        return el("figure", el("figcaption", caption), table)

    def draw(self, controls: Controls) -> Drawn:
        if self._counts:
            count, seed = _added(controls, 1)
            fair = _pile(self._throws[0], seed)[:count]
            figure = _figure(self._counts, fair, with_ours=controls.with_numbers)
            told = _as_far(self._counts, fair)
            return Drawn(figure, not controls.screen and controls.with_numbers and told, told)
        if controls.screen is None:
            return Drawn(self._table())
        labels = [_("Chance of a six: {p}", p=_load(load)) for load in self._loads]
        load = self._loads[controls.slide("load", labels) if len(labels) > 1 else 0]
        throws = self._throws[controls.pick("throws", [_("{n} throws", n=n) for n in self._throws])]
        count, seed = _added(controls, 100)
        fair, ours = _pile(throws, seed)[:count], next(_samples(throws, load, seed + 1, 1))
        share = _caught(throws, load)
        often = (
            _("A fair die is wrongly accused in {share} of tests (simulated).", share=share)
            if load == _FAIR
            else _("Such a die is caught in {share} of tests (simulated).", share=share)
        )
        reading = [_as_far(ours, fair), el("p", el("b", often))]
        return Drawn(_figure(ours, fair, with_ours=True), None, reading)


def _load(load: Fraction) -> Words:
    share = Percent(load, 0)
    return _("{share} (fair)", share=share) if load == _FAIR else share
