"""A line chart in SVG: small enough to store in a notebook, and the same on any machine."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import cycle
from math import ceil, floor, isfinite, log10

from tasban.ui.games.drawing import INK, PALETTE
from tasban.ui.markup import Element, el

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM, _ROW = 600, 70, 575, 34, 270, 20
_COLOURS = (PALETTE["gain3"], PALETTE["harm"], INK, PALETTE["special"])
_MOST_STEPS = 6
_DASHES = ("none", "8 3", "2 3", "10 3 2 3")

Points = list[tuple[float, float]]


def _round_step(span: float) -> float:
    """Return 1, 2 or 5 times a power of ten: the least that covers a span in six steps."""
    unit = 10.0 ** floor(log10(span / _MOST_STEPS))
    return next(factor * unit for factor in (1, 2, 5, 10) if span <= _MOST_STEPS * factor * unit)


class _Axis:
    """Round ticks that enclose some values, spread between two pixels."""

    def __init__(self, values: list[float], start: int, end: int, *, log: bool) -> None:
        self._scaled = log10 if log else float
        low, high = self._scaled(min(values)), self._scaled(max(values))
        span = high - low or 1
        step = ceil(span / _MOST_STEPS) if log else _round_step(span)
        # Rounding first keeps a float's last digit from adding a tick.
        first = floor(round(low / step, 6))
        last = max(ceil(round(high / step, 6)), first + 1)
        self.ticks = [10.0 ** (n * step) if log else n * step for n in range(first, last + 1)]
        self._low, self._start = first * step, start
        self._pixels_per_unit = (end - start) / ((last - first) * step)

    def place(self, value: float) -> float:
        """Return the pixel at which a value lies."""
        return round(self._start + (self._scaled(value) - self._low) * self._pixels_per_unit, 1)


@dataclass(frozen=True, repr=False)
class Plot:
    """A line chart, which a notebook shows as SVG. `x`, `y` and `log` are as for `plot`."""

    lines: dict[str, Points]
    x: str
    y: str
    log: str

    def __repr__(self) -> str:
        ends = (
            f"  {name}: " + " to ".join("({:g}, {:.3g})".format(*points[at]) for at in (0, -1))
            for name, points in self.lines.items()
        )
        return "\n".join([f"Chart of {self.y} against {self.x}", *ends])

    def _parts(self) -> Iterator[Element]:
        """Yield the grid, its labels, and each line with its row of the legend."""
        all_points = [point for points in self.lines.values() for point in points]
        x_axis = _Axis([x for x, _y in all_points], _LEFT, _RIGHT, log="x" in self.log)
        y_axis = _Axis([y for _x, y in all_points], _BOTTOM, _TOP, log="y" in self.log)
        yield el("rect", width="100%", height="100%", fill="#fff")
        for tick in x_axis.ticks:
            yield el("path", d=f"M{x_axis.place(tick)} {_TOP}V{_BOTTOM}", stroke="#ddd")
            yield _text(f"{tick:g}", x_axis.place(tick), _BOTTOM + 18, "middle")
        for tick in y_axis.ticks:
            yield el("path", d=f"M{_LEFT} {y_axis.place(tick)}H{_RIGHT}", stroke="#ddd")
            yield _text(f"{tick:g}", _LEFT - 8, round(y_axis.place(tick)) + 4, "end")
        yield _text(self.y, 8, 18, "start")
        yield _text(self.x, _RIGHT, _BOTTOM + 38, "end")
        pens = zip(self.lines.items(), cycle(_COLOURS), cycle(_DASHES))
        for row, ((name, points), colour, dashes) in enumerate(pens, start=2):
            path = " ".join(f"{x_axis.place(x)},{y_axis.place(y)}" for x, y in points)
            legend_y = _BOTTOM + row * _ROW
            pen = {
                "fill": "none",
                "stroke": colour,
                "stroke_width": "2",
                "stroke_dasharray": dashes,
            }
            yield el("path", d=f"M{path}M{_LEFT} {legend_y}h36", **pen)
            yield _text(name, _LEFT + 44, legend_y + 4, "start")

    def _repr_svg_(self) -> str:
        height = _BOTTOM + (len(self.lines) + 2) * _ROW
        return el(
            "svg",
            el("title", repr(self)),
            self._parts(),
            xmlns="http://www.w3.org/2000/svg",
            width=_WIDTH,
            viewBox=f"0 0 {_WIDTH} {height}",
            font_family="sans-serif",
            font_size=13,
            fill=INK,
        ).html()


def _text(words: str, x: float, y: float, anchor: str) -> Element:
    return el("text", words, x=x, y=y, text_anchor=anchor)


def plot(lines: Mapping[str, Mapping[float, float]], *, x: str, y: str, log: str = "") -> Plot:
    """Draw lines as a small SVG chart, which a notebook shows and can store.

    A point that has no place on its axis, such as 0 on a logarithmic one, is left out.

    Args:
        lines: Each line's name, with its points as `{x: y}`.
        x: The label of the horizontal axis.
        y: The label of the vertical axis.
        log: The axes that are logarithmic: "x", "y" or "xy".

    Raises:
        ValueError: If there is no point to draw.

    Examples:
        >>> plot({"no six": {n: (5 / 6) ** n for n in range(1, 9)}}, x="dice", y="chance")
        Chart of chance against dice
          no six: (1, 0.833) to (8, 0.233)
    """

    def fits(value: float, axis: str) -> bool:
        return isfinite(value) and (value > 0 or axis not in log)

    drawn = {
        str(name): [(float(a), float(b)) for a, b in line.items() if fits(a, "x") and fits(b, "y")]
        for name, line in lines.items()
    }
    if not any(drawn.values()):
        raise ValueError("There is no point to draw.")
    return Plot({name: points for name, points in drawn.items() if points}, x, y, log)
