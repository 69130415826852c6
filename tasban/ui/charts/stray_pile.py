"""Simulated samples of a fair die, piled up by their stray score, with our die's among them."""

from collections import Counter
from collections.abc import Sequence

from tasban.text import Number, _
from tasban.ui.charts.axes import Axes, Axis
from tasban.ui.charts.canvas import ORANGE, Point, block, dots, label, line
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, el

MOST_DOTS = 300
_REACH = 4
"""The axis ends at this many times the throws, which about one fair sample in 5,000 passes."""
_PILES, _DOT = 40, 7
_HEIGHT, _TALLEST_PILE = 90, 68
"""The difference between them is kept free for our score."""
_ROUNDING = 1e-9


def pile_axes(throws: int, top: float) -> Axes:
    """Return the axes for samples of a number of `throws`."""
    ticks = [n * throws for n in range(_REACH + 1)]
    across = Axis(0, _REACH * throws, ticks, title=_("Stray scores of simulated fair samples"))
    return Axes(across, Axis(0, 1), top=top, bottom=top + _HEIGHT)


def _dots(axes: Axes, scores: Sequence[float], ours: float | None) -> Child:
    """Draw a dot for each score, in orange if it strays at least as far as ours."""
    reach = axes.across.high
    piles = [min(int(_PILES * score / reach), _PILES - 1) for score in scores]
    rise = min(_DOT + 0.5, _TALLEST_PILE / max(Counter(piles).values(), default=1))
    middles = [axes.x(reach * (pile + 0.5) / _PILES) for pile in range(_PILES)]
    our_x = axes.x(min(ours or 0, reach))
    heights: Counter[float] = Counter()
    near: list[Point] = []
    far: list[Point] = []
    for pile, score in zip(piles, scores, strict=True):
        # Our line may cut a pile, whose dots then keep to their own sides of it.
        if ours is None:
            group, x = near, middles[pile]
        elif score >= ours - _ROUNDING:
            group, x = far, max(middles[pile], our_x + 2)
        else:
            group, x = near, min(middles[pile], our_x - 2)
        group.append((x, axes.bottom - 5 - rise * heights[x]))
        heights[x] += 1
    return [dots(near, _DOT - 0.5, PALETTE["none"]), dots(far, _DOT - 0.5, ORANGE)]


def stray_pile(axes: Axes, scores: Sequence[float], ours: float | None) -> tuple[Child, Child]:
    """Return the shapes and the labels of the pile. With no score of `ours`, it is all grey."""
    pile = _dots(axes, scores, ours)
    if ours is None:
        return pile, None
    reach = axes.across.high
    x = axes.x(min(ours, reach))
    shade = block(x, axes.top, axes.right + 8 - x, _HEIGHT, "loss", 0.25)
    pin = line([(0, axes.top), (0, axes.bottom)], width=2.5)
    gliding_pin = el("g.tb-glides", pin, style=f"transform:translate({x:.1f}px,0)")
    name = _("Ours: {score}", score=Number(ours, 0, marked=True))
    if ours > reach:
        name = _("{ours} (off the scale)", ours=name)
    has_room_on_the_right = ours < 0.7 * reach
    if has_room_on_the_right:
        our_label = label(name, x + 6, axes.top + 10, "start", look="tb-strong")
    else:
        our_label = label(name, x - 6, axes.top + 10, "end", look="tb-strong")
    return [shade, pile, gliding_pin], our_label
