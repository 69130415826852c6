"""What the Funnel and the Race share: simulated runs of an event, and the exact range of a run."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import exp, lgamma, log
from random import Random

from tasban.text import InputError, _
from tasban.ui.charts.axes import Axes
from tasban.ui.charts.canvas import Point

MOST_TRIALS = 1000
_TENS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
STOPS = (1, 2, 3, 4, 5, 6, 8, *_TENS, *(10 * n for n in _TENS), MOST_TRIALS)
"""The numbers of trials at which a slider rests."""
_FINE_STOPS = tuple(sorted({*STOPS, *(round(MOST_TRIALS ** (n / 150)) for n in range(150))}))
"""Enough numbers of trials to draw a run through."""


def checked_chance(chance: float | Fraction) -> float:
    """Return a chance as a float, or raise an InputError if it is too near 0 or 1 to draw."""
    if not isinstance(chance, float | Fraction) or not 0.01 <= float(chance) <= 0.99:
        raise InputError(_("This picture needs a chance from 0.01 to 0.99."))
    return float(chance)


def index_of_stop(start: int, stops: Sequence[int]) -> int:
    """Return the slider's place for a number of trials, or raise an InputError if it has none."""
    if start not in stops:
        known = ", ".join(map(str, stops))
        raise InputError(_("This picture must start at one of: {known}.", known=known))
    return stops.index(start)


@lru_cache(maxsize=64)
def binomial(chance: float, trials: int) -> tuple[float, ...]:
    """Return the chance of each number of successes, from none to all."""
    # The factors alone would overflow, so their logarithms are added.
    log_factorial, log_hit, log_miss = lgamma(trials + 1), log(chance), log(1 - chance)
    return tuple(
        exp(
            log_factorial
            - lgamma(k + 1)
            - lgamma(trials - k + 1)
            + k * log_hit
            + (trials - k) * log_miss
        )
        for k in range(trials + 1)
    )


@lru_cache(maxsize=4096)
def usual(chance: float, trials: int, tail: float = 0.025) -> tuple[int, int]:
    """Return the usual range of the number of successes, as its lowest and highest count.

    The chance of fewer is at most `tail`, and so is the chance of more.
    """
    at_most = list(accumulate(binomial(chance, trials)))
    return bisect_left(at_most, tail), bisect_left(at_most, 1 - tail)


def usual_shares(chance: float, stops: Iterable[int]) -> list[tuple[int, float, float]]:
    """Return each number of trials with the lowest and highest share that is usual after it."""
    ranges = ((trials, *usual(chance, trials)) for trials in stops)
    return [(trials, low / trials, high / trials) for trials, low, high in ranges]


@lru_cache(maxsize=256)
def runs(chance: float, seed: int, count: int) -> tuple[Sequence[int], ...]:
    """Simulate `count` runs. Each is its number of successes after 0, 1, 2… trials."""
    draw = Random(seed).random
    return tuple(
        array("H", accumulate([draw() < chance for _trial in range(MOST_TRIALS)], initial=0))
        for _run in range(count)
    )


def run_points(
    axes: Axes, run: Sequence[int], until: int, stops: Iterable[int] = _FINE_STOPS
) -> list[Point]:
    """Return the points of a run's share of successes, up to a number of trials."""
    x, y, first = axes.x, axes.y, axes.across.low
    return [(x(n), y(run[n] / n)) for n in stops if first <= n <= until]
