"""Shapes in SVG under labels in HTML, so that Persian and stacked fractions need nothing more.

A canvas is `WIDTH` units across, and a unit is a pixel on a phone. It grows with the type.
"""

from collections.abc import Iterable
from typing import Literal

from tasban.engine.position import Tone
from tasban.text import Words
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, Element, Raw, el

WIDTH = 336
_TO_THE_EM = 16
Point = tuple[float, float]
Side = Literal["start", "middle", "end"]
_SHIFTS = {"start": "0", "middle": "-50%", "end": "-100%"}


def canvas(
    height: float, summary: Words, shapes: Child, labels: Child = None, look: str = ""
) -> Element:
    """`summary` is what a screen reader says in its place, and `look` a class of its own."""
    drawn = el("svg", shapes, viewBox=f"0 0 {WIDTH} {height:g}", direction="ltr")
    return el("div.tb-canvas", drawn, labels, role="img", aria_label=summary, class_=look)


def label(
    words: Child, x: float, y: float, side: Side = "middle", *, room: float = 0, look: str = ""
) -> Element:
    """Centred on y. `side` says which of its left, middle or right is at x. It wraps in `room`."""
    place = (
        f"left:{100 * x / WIDTH:.1f}%;top:{y / _TO_THE_EM:.2f}em;"
        f"transform:translate({_SHIFTS[side]},-50%)"
    )
    wraps = f";white-space:normal;max-width:{100 * room / WIDTH:.0f}%" if room else ""
    align = {"start": "left", "middle": "center", "end": "right"}[side]
    inner = el("span", words, class_=look or None)
    return el("span.tb-label", inner, style=f"{place}{wraps};text-align:{align}")


def block(
    x: float, y: float, width: float, height: float, tone: Tone, opacity: float = 1, /, **more: str
) -> Element:
    """A rectangle that glides to its new place and size when it is drawn again."""
    place = f"translate({x:.1f}px,{y:.1f}px) scale({max(width, 0):.2f},{max(height, 0):.2f})"
    style = f"transform:{place};opacity:{opacity:g}"
    return el("rect.tb-glides", width=1, height=1, fill=PALETTE[tone], style=style, **more)


def dots(points: Iterable[Point], size: float, colour: str, opacity: float = 1) -> Raw:
    """As one path, since there may be a thousand."""
    moves = "".join(f"M{x:.1f} {y:.1f}h0" for x, y in points)
    return Raw(
        f'<path d="{moves}" stroke="{colour}" stroke-width="{size:.1f}" stroke-linecap="round"'
        f' opacity="{opacity:g}"/>'
    )


def line(
    points: Iterable[Point], colour: str = "currentColor", width: float = 1, **more: str | float
) -> Element:
    """With `fill=` it is a filled shape."""
    through = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    looks: dict[str, str | float] = {"fill": "none", "stroke_linejoin": "round"} | more
    return el("polyline", points=through, stroke=colour, stroke_width=width, **looks)
