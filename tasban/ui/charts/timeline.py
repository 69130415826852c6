"""Lines over the steps of a game, in SVG, so that a review need not wait for plotly."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tasban.text import Words
from tasban.ui.charts.axes import BLUE, GREY, ORANGE, steps_up_to
from tasban.ui.markup import Element, el

_COLOURS = (BLUE, ORANGE, "#1c9c74", "#b0609a", GREY, "#c99700", "#5cade0")
_DASHES = ("none", "9 4", "2 3", "9 3 2 3", "15 4", "5 5", "2 2 2 7")
_HIGH = 500


class Series(NamedTuple):
    name: Words
    line: Sequence[float]
    """From step 0."""
    bars: Sequence[float] = ()
    """From step 1."""


def _stroke(at: int, path: str, *, is_line: bool = True) -> Element:
    dashes, width = (_DASHES[at], 2.5) if is_line else (None, 1.5)
    return el("path", d=path, stroke=_COLOURS[at], stroke_dasharray=dashes, stroke_width=width)


def timeline(
    title: Words,
    series: Sequence[Series],
    counted: Words,
    levels: Sequence[float],
    words: Callable[[float], Words],
) -> Element:
    """`counted` names the steps. `levels` are the marks up the side, lowest first."""
    steps = max(len(series[0].line) - 1, 5)

    def y(value: float) -> int:
        return round(_HIGH * (levels[-1] - value) / (levels[-1] - levels[0]))

    marks = [int(n) for n in steps_up_to(steps, 5) if n <= steps]
    grid = [f"M0 {y(level)}H{steps}" for level in levels] + [f"M{n} 0V{_HIGH}" for n in marks]
    shapes = [el("path", d="".join(grid), stroke="currentColor", opacity=0.15)]
    for at, (_name, line, bars) in enumerate(series):
        standing = (
            f"M{n} {y(0)}V{y(bar)}" for n, bar in enumerate(bars, start=1) if y(bar) != y(0)
        )
        shapes.append(_stroke(at, "".join(standing), is_line=False))
        shapes.append(_stroke(at, "M" + " ".join(f"{n} {y(v)}" for n, v in enumerate(line))))
    drawn = el(
        "div",
        el("svg", shapes, viewBox=f"0 0 {steps} {_HIGH}", preserveAspectRatio="none"),
        (el("span.tb-up", words(v), style=f"top:{100 * y(v) / _HIGH:.1f}%") for v in levels),
        (el("span.tb-along", n, style=f"left:{100 * n / steps:.1f}%") for n in marks),
        role="img",
        aria_label=title,
    )
    keys = (
        el(
            "span",
            el("svg", _stroke(at, "M0 4h34"), viewBox="0 0 34 8", aria_hidden=True),
            own.name,
        )
        for at, own in enumerate(series)
    )
    return el(
        "figure.tb-timeline",
        el("figcaption", title),
        drawn,
        el("p.tb-small", counted),
        el("p.tb-legend", keys),
    )
