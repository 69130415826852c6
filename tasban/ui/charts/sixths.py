"""A share by the number of dice, beside the guess that each die adds a sixth."""

from collections.abc import Mapping, Sequence
from math import ceil

from tasban.text import Percent, Words, _
from tasban.ui.charts.axes import Axes, Axis, Pen, captioned
from tasban.ui.charts.canvas import BLUE, ORANGE, line
from tasban.ui.markup import Child, Element

_GUESS = Pen("currentColor", dashes="2 4")
_EXACT = Pen(ORANGE, dashes="9 4")
_SHARES = Pen(BLUE, 9)
_MOST_LEVELS = 8


def _axes(sizes: Sequence[int]) -> Axes:
    """Return axes that reach certainty, or further if the guess does."""
    most = max(sizes)
    quarters = max(4, ceil(4 * most / 6))
    levels = [n / 4 for n in range(0, quarters + 1, ceil(quarters / _MOST_LEVELS))]
    across = Axis(0, most, sizes, title=_("number of dice"))
    return Axes(across, Axis(0, quarters / 4, levels, Percent), bottom=150)


def _guess_and_certainty(axes: Axes) -> Child:
    """Draw a level line at 100%, and the sloping line of the guess that each die adds a sixth."""
    most = axes.across.high
    return [line(axes.level(1)), _GUESS.line([axes.at(0, 0), axes.at(most, most / 6)])]


def sixths_on_paper(sizes: Sequence[int], shares: Sequence[float] = ()) -> Element:
    """Draw the chart for a pencil. An answer key gives `shares`, one for each number of dice."""
    axes = _axes(sizes)
    shapes = [_guess_and_certainty(axes), _SHARES.dots(map(axes.at, sizes, shares))]
    return axes.draw(_("dice ÷ 6"), shapes)


def sixths_chart(
    title: Words, sizes: Sequence[int], shares: Mapping[int, float], exact: Sequence[float] = ()
) -> Element:
    """Draw the `shares` seen so far by their number of dice, and perhaps each `exact` chance."""
    axes = _axes(sizes)
    shapes = [
        _guess_and_certainty(axes),
        _EXACT.line(map(axes.at, sizes, exact)),
        _SHARES.dots(axes.at(size, share) for size, share in shares.items()),
    ]
    keys = [_SHARES.dot_key(_("so far")), _GUESS.line_key(_("dice ÷ 6"))]
    if exact:
        keys.append(_EXACT.line_key(_("exact")))
    return captioned(title, axes.draw(title, shapes, stretch=True), keys)
