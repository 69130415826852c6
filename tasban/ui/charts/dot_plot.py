"""Some values as piles of dots, with the reader's own value marked among them."""

from collections import Counter
from collections.abc import Callable, Sequence

from tasban.text import Words, _
from tasban.ui.charts.axes import Axes, Axis
from tasban.ui.charts.canvas import BLUE, WIDTH, dots, label, line
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, Element

_MARGIN, _TOP, _BOTTOM = 22, 20, 112
_DOT, _TALLEST_PILE = 8, 84
_MOST_GAPS = 6
_HALF_A_LABEL = 55


def dot_plot(
    others: Sequence[float],
    yours: float,
    span: tuple[int, int],
    words: Callable[[float], Words],
    summary: Words,
) -> Element:
    """Draw a dot for each of the `others` and a line at `yours`, on an axis that covers `span`."""
    low, high = span
    # A mean is compared with a whole amount, such as the gain of a sure move.
    whole_amounts = range(low + 1, high) if high - low <= _MOST_GAPS else ()
    ticks = [low, *(whole_amounts or [(low + high) / 2]), high]
    across = Axis(low, high, ticks, words)
    axes = Axes(across, Axis(0, 1), top=_TOP, bottom=_BOTTOM, left=_MARGIN, right=WIDTH - _MARGIN)

    radius = _DOT / 2
    piles = Counter(round(axes.x(value) / radius) * radius for value in others)
    rise = min(_DOT, _TALLEST_PILE / max(piles.values()))
    points = (
        (x, _BOTTOM - radius - 1 - rise * n) for x, height in piles.items() for n in range(height)
    )
    shapes: Child = [
        [line(axes.upright(n), stroke_dasharray="3 3", opacity=0.6) for n in whole_amounts],
        dots(points, _DOT - 1, PALETTE["none"]),
        line(axes.upright(yours), BLUE, 2.5),
    ]
    x = min(max(axes.x(yours), _HALF_A_LABEL), WIDTH - _HALF_A_LABEL)
    name = label(_("yours: {value}", value=words(yours)), x, 8, look="tb-strong")
    return axes.draw(summary, shapes, name)
