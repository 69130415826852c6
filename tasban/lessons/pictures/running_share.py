"""A share over more and more trials: its exact range, simulated runs, and the axes for both."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import exp, lgamma, log
from random import Random
from typing import NamedTuple

from tasban.engine.position import Tone
from tasban.lessons.pictures.canvas import WIDTH, Point, label, line
from tasban.text import InputError, Number, Percent, Words, _
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, Element, el

MOST = 1000
_TENS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
STOPS = (1, 2, 3, 4, 5, 6, 8, *_TENS, *(10 * n for n in _TENS), MOST)
"""The numbers of trials at which a slider rests."""
FINE = tuple(sorted({*STOPS, *(round(MOST ** (n / 150)) for n in range(150))}))
"""Enough of them to draw a run by."""
_LEFT, _RIGHT, _TAIL = 36, WIDTH - 16, 0.025


def checked(chance: float | Fraction) -> float:
    if not isinstance(chance, float | Fraction) or not 0.01 <= float(chance) <= 0.99:
        raise InputError(_("This picture needs a chance from 0.01 to 0.99."))
    return float(chance)


def place(start: int, stops: Sequence[int]) -> int:
    if start not in stops:
        known = ", ".join(map(str, stops))
        raise InputError(_("This picture must start at one of: {known}.", known=known))
    return stops.index(start)


@lru_cache(maxsize=64)
def binomial(chance: float, trials: int) -> tuple[float, ...]:
    """The chance of each count. By logarithms, as the factors alone would overflow."""
    orders, hit, miss = lgamma(trials + 1), log(chance), log(1 - chance)
    return tuple(
        exp(orders - lgamma(k + 1) - lgamma(trials - k + 1) + k * hit + (trials - k) * miss)
        for k in range(trials + 1)
    )


@lru_cache(maxsize=4096)
def usual(chance: float, trials: int, tail: float = _TAIL) -> tuple[int, int]:
    """The lowest and highest count, leaving out no more than `tail` at either end."""
    up_to = list(accumulate(binomial(chance, trials)))
    return bisect_left(up_to, tail), bisect_left(up_to, 1 - tail)


@lru_cache(maxsize=256)
def runs(chance: float, seed: int, count: int) -> tuple[Sequence[int], ...]:
    """Each run's count after 0, 1, 2… trials."""
    draw = Random(seed).random
    return tuple(
        array("H", accumulate([draw() < chance for _trial in range(MOST)], initial=0))
        for _run in range(count)
    )


class Axes(NamedTuple):
    """They stay put while the runs grow. Each tenfold step in trials is equally wide."""

    first: int
    most: float
    top: float
    bottom: float

    def at(self, trials: int, share: float) -> Point:
        """A share beyond the axis stops just over its top."""
        along = log(trials / self.first) / log(MOST / self.first)
        up = min(share / self.most, 1.04)
        return _LEFT + (_RIGHT - _LEFT) * along, self.bottom - (self.bottom - self.top) * up

    def path(self, run: Sequence[int], until: int, through: Iterable[int] = FINE) -> list[Point]:
        return [self.at(n, run[n] / n) for n in through if self.first <= n <= until]

    def level(self, share: float, width: float = 1, **look: str | float) -> Element:
        return line(
            [self.at(self.first, share), self.at(MOST, share)], "currentColor", width, **look
        )

    def funnel(self, chance: float, tone: Tone, **look: str) -> Element:
        stops = [n for n in STOPS if n >= self.first]
        low, high = ([self.at(n, usual(chance, n)[end] / n) for n in stops] for end in (0, 1))
        colour = PALETTE[tone]
        return line([*low, *high[::-1]], colour, 1, fill=colour, fill_opacity=0.3, **look)

    def _shares(self) -> list[float]:
        gap = 0.25 if self.most == 1 else 0.2
        return [n * gap for n in range(round(self.most / gap) + 1)]

    def _trials(self) -> list[int]:
        marks = (10, 30, 100, 300, MOST) if self.first >= 10 else (1, 10, 100, MOST)
        return [n for n in marks if n >= self.first]

    def grid(self) -> Element:
        across = (self.level(share, opacity=0.15 if share else 0.6) for share in self._shares())
        up = (line([self.at(n, 0), self.at(n, self.most)], opacity=0.15) for n in self._trials())
        return el("g", across, up)

    def labels(self, counted: Words) -> Iterator[Child]:
        for share in self._shares():
            y = self.at(MOST, share)[1]
            yield label(Percent(share, 0, marked=False), _LEFT - 5, y, "end", look="tb-tick")
        for n in self._trials():
            yield label(Number(n), self.at(n, 0)[0], self.bottom + 10, look="tb-tick")
        yield label(counted, (_LEFT + _RIGHT) / 2, self.bottom + 24, look="tb-tick")
