"""Axes for a pencil, with the dotted line of the guess that each die adds a sixth."""

from collections.abc import Sequence
from math import ceil

from tasban.lessons.pictures.canvas import WIDTH, Point, canvas, dots, label, line
from tasban.text import Percent, _
from tasban.ui.markup import Child, Element

_LEFT, _TOP, _FLOOR = 44, 8, 150


def sixths_axes(sizes: Sequence[int], shares: Sequence[float] = ()) -> Element:
    """A key gives `shares`, one for each number of dice."""
    most = max(sizes)
    quarters = max(4, ceil(4 * most / 6))

    def at(dice: float, share: float) -> Point:
        x = _LEFT + (WIDTH - _LEFT - 8) * dice / most
        return x, _FLOOR - (_FLOOR - _TOP) * 4 * share / quarters

    levels = [n / 4 for n in range(0, quarters + 1, ceil(quarters / 8))]
    shapes: Child = [
        [line([at(0, y), at(most, y)], opacity=1 if y in (0, 1) else 0.2) for y in levels],
        [line([at(x, 0), at(x, quarters / 4)], opacity=0.2 if x else 1) for x in (0, *sizes)],
        line(
            [at(0, 0), at(most, most / 6)],
            width=2.5,
            stroke_dasharray="0 6",
            stroke_linecap="round",
        ),
        dots(map(at, sizes, shares), 7, "currentColor"),
    ]
    labels: Child = [
        [label(Percent(y), _LEFT - 5, at(0, y)[1], "end", look="tb-tick") for y in levels],
        [label(x, at(x, 0)[0], _FLOOR + 10, look="tb-tick") for x in sizes],
        label(_("number of dice"), (WIDTH + _LEFT) / 2, _FLOOR + 26),
    ]
    return canvas(_FLOOR + 34, _("dice ÷ 6"), shapes, labels)
