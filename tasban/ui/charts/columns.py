"""Counts as columns, each with its number above it."""

from collections.abc import Mapping

from tasban.text import Listing, Number, Words, _
from tasban.ui.charts.axes import Axes, Axis, captioned
from tasban.ui.charts.canvas import block, label, line
from tasban.ui.markup import Child, Element

_COLUMN_WIDTH = 0.7
"""As a share of the distance from one column to the next."""
_NUMBER_ABOVE = 8


def column_axis(counts: Mapping[int, int], title: Words | None = None) -> Axis:
    """Return a horizontal axis with room for a column at each key of `counts`."""
    return Axis(min(counts) - 0.5, max(counts) + 0.5, list(counts), title=title)


def columns(axes: Axes, counts: Mapping[int, int], *, even_line: bool) -> tuple[Child, Child]:
    """Return the shapes and the labels of some columns, perhaps with a line at an even share."""
    width = _COLUMN_WIDTH * (axes.x(1) - axes.x(0))
    shapes, labels = [], []
    for value, count in counts.items():
        x, y = axes.at(value, count)
        shapes.append(block(x - width / 2, y, width, axes.bottom - y, "gain2"))
        # The line would run through a number that stood directly on its column.
        number_y = (axes.top if even_line else y) - _NUMBER_ABOVE
        labels.append(label(Number(count), x, number_y, look="tb-strong"))
    if even_line:
        even_share = sum(counts.values()) / len(counts)
        shapes.append(line(axes.level(even_share), width=1.5, stroke_dasharray="4 3"))
    return shapes, labels


def column_chart(
    title: Words, axis_title: Words, counts: Mapping[int, int], *, even_line: bool = False
) -> Element:
    """Draw a whole chart of columns. A screen reader hears each count."""
    up = Axis(0, max(counts.values()))
    axes = Axes(column_axis(counts, axis_title), up, top=18, bottom=98)
    summary = Listing(_("{what}: {n}", what=value, n=count) for value, count in counts.items())
    shapes, labels = columns(axes, counts, even_line=even_line)
    return captioned(title, axes.draw(summary, shapes, labels, stretch=True))
