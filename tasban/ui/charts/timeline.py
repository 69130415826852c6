"""Lines over the steps of a game."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tasban.text import Words
from tasban.ui.charts.axes import Axes, Axis, Pen, captioned, round_ticks
from tasban.ui.charts.canvas import BLUE, GREY, ORANGE, segments
from tasban.ui.markup import Element

_PENS = (
    Pen(BLUE),
    Pen(ORANGE, dashes="9 4"),
    Pen("#1c9c74", dashes="2 3"),
    Pen("#b0609a", dashes="9 3 2 3"),
    Pen(GREY, dashes="15 4"),
    Pen("#c99700", dashes="5 5"),
    Pen("#5cade0", dashes="2 2 2 7"),
)
_FEWEST_STEPS = 5
_SHORTEST_BAR = 0.2
"""In units of the canvas. A shorter bar could not be seen, and is not sent."""


class Series(NamedTuple):
    """A line that starts at step 0, and perhaps a bar at each step from 1."""

    name: Words
    line: Sequence[float]
    bars: Sequence[float] = ()
    colour: str | None = None
    """Its own colour, such as that of a player's ship, in the place of the next usual one."""


def timeline(
    title: Words,
    series: Sequence[Series],
    steps_name: Words,
    levels: Sequence[float],
    words: Callable[[float], Words],
) -> Element:
    """Draw some series. `levels` are the ticks up the side, lowest first, written by `words`."""
    steps = max(len(series[0].line) - 1, _FEWEST_STEPS)
    ticks = [tick for tick in round_ticks(steps, 5) if tick <= steps]
    x_axis = Axis(0, steps, ticks, title=steps_name)
    axes = Axes(x_axis, Axis(levels[0], levels[-1], levels, words), top=14, bottom=190)
    zero = axes.y(0)
    shapes, keys = [], []
    for (name, values, bars, colour), usual in zip(series, _PENS, strict=False):
        pen = usual._replace(colour=colour or usual.colour)
        tops = (axes.at(step, bar) for step, bar in enumerate(bars, start=1) if bar)
        ends = (((x, zero), (x, y)) for x, y in tops if abs(y - zero) >= _SHORTEST_BAR)
        shapes.append(segments(ends, pen.colour, 1.5))
        shapes.append(pen.line(axes.at(step, value) for step, value in enumerate(values)))
        keys.append(pen.line_key(name))
    return captioned(title, axes.draw(title, shapes, stretch=True), keys, "tb-timeline")
