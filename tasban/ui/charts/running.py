"""A share or a mean over more and more trials, inside the funnel where it usually lies."""

from collections.abc import Iterable
from math import ceil, log10

from tasban.engine.position import Tone
from tasban.text import Percent, Words
from tasban.ui.charts.axes import Axes, Axis
from tasban.ui.charts.canvas import line
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Element

FUNNEL_OPACITY = 0.3
_MOST_POWERS = 5


def trials_axis(first: int, last: int, title: Words) -> Axis:
    """Return an axis on which each tenfold step in trials is equally wide."""
    powers = range(ceil(log10(first)), int(log10(last)) + 1)
    ticks = [10**power for power in powers[:: ceil(len(powers) / _MOST_POWERS)]]
    if len(ticks) <= 3:
        ticks = sorted(ticks + [3 * tick for tick in ticks if 3 * tick < last])
    return Axis(first, last, ticks, title=title, logarithmic=True)


def share_axis(highest: float = 1) -> Axis:
    """Return an axis of percentages, from 0 to the first round one that reaches `highest`."""
    if highest > 0.8:
        ticks = [n / 4 for n in range(5)]
    else:
        parts = 5 if highest > 0.5 else 10
        ticks = [n / parts for n in range(ceil(parts * highest) + 1)]
    return Axis(0, ticks[-1], ticks, lambda share: Percent(share, 0, marked=False))


def funnel(
    axes: Axes, ranges: Iterable[tuple[int, float, float]], tone: Tone, **look: str
) -> Element:
    """Draw a band through `ranges`, each a number of trials with its lowest and highest value."""
    lower_edge, upper_edge = [], []
    for trials, low, high in ranges:
        lower_edge.append(axes.at(trials, low))
        upper_edge.append(axes.at(trials, high))
    colour, outline = PALETTE[tone], lower_edge + upper_edge[::-1]
    return line(outline, colour, 1, fill=colour, fill_opacity=FUNNEL_OPACITY, **look)
