"""The payoff picture: laid out once, and drawn with plotly or, where no script runs, as SVG."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from textwrap import wrap
from typing import NamedTuple

from tasban.engine.payoff import Block, Comparison
from tasban.engine.position import Names
from tasban.text import Listing, Percent, Words, _
from tasban.ui.charts.figure import NARROWEST, CaptionedChart, Json, isolated, layout
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Element, Raw, el
from tasban.ui.wording.payoff import block_name, gain_number
from tasban.ui.wording.values import value_words

_BLOCKS_HIGH, _SURE_HIGH, _LINE, _GAP = 112, 44, 16, 4
_LETTER, _MOST_LETTERS, _MOST_BY_THE_LINE = 7.2, 30, 22
_WIDEST = 470
"""Pixels. On a wider screen the whole picture is enlarged, for the back row."""
_AIR = 0.008
_PLOTLY_SIDES = {"start": "middle right", "middle": "middle center", "end": "middle left"}


class _Box(NamedTuple):
    """A rectangle. Its sides are shares of the width; its ends are pixels above the line."""

    left: float
    right: float
    low: float
    high: float

    def meets(self, other: "_Box") -> bool:
        """Return whether two boxes overlap."""
        across = self.left < other.right and other.left < self.right
        return across and self.low < other.high and other.low < self.high


class _Label(NamedTuple):
    lines: Sequence[str]
    x: float
    side: str
    box: _Box

    def rows(self) -> Iterator[tuple[str, float]]:
        """Yield each line of text with the height of its middle."""
        for n, text in enumerate(self.lines):
            yield text, self.box.high - _LINE * (n + 0.5)


def _lines(name: str, numbers: str, letters: int) -> list[str]:
    """Return a label's lines: one if it fits in `letters`, or else the name above the numbers."""
    if _letters(whole := f"{name}: {numbers}") <= letters:
        return [whole]
    return [*wrap(name, letters), numbers]


def _letters(line: str) -> int:
    """Count the characters of a line, without the invisible marks of direction."""
    return sum(letter not in "\u2066\u2069" for letter in line)


def _width(lines: Sequence[str]) -> float:
    """Return a label's share of the width. Up to two thirds, it fits at one of its places."""
    return min(2 / 3, _LETTER * max(map(_letters, lines)) / NARROWEST)


@dataclass
class _Layout:
    scale: float
    """Pixels to a unit of value."""
    blocks: list[_Box]
    labels: list[_Label]
    """The blocks' labels, followed by that of the line."""

    @property
    def span(self) -> tuple[float, float]:
        """The picture's lowest and highest points, in pixels above the line."""
        boxes = [*self.blocks, *(label.box for label in self.labels)]
        return min(0, *(box.low for box in boxes)) - 3, max(0, *(box.high for box in boxes)) + 3

    def leaders(self) -> Iterator[tuple[float, float, float]]:
        """Yield the vertical line from each block to its label, as (x, from y, to y)."""
        for block, label in zip(self.blocks, self.labels, strict=False):
            middle = (block.left + block.right) / 2
            if label.box.low > 0:
                yield middle, block.high, label.box.low
            else:
                yield middle, block.low, label.box.high


def _first_free_box(
    left: float, width: float, low: float, height: float, taken: Sequence[_Box], *, above: bool
) -> _Box:
    """Move a box up, or down, until it overlaps none of the `taken` ones."""
    while True:
        box = _Box(left, left + width, low, low + height)
        in_the_way = [other for other in taken if other.meets(box)]
        if not in_the_way:
            return box
        if above:
            low = max(other.high for other in in_the_way) + 1
        else:
            low = min(other.low for other in in_the_way) - height - 1


def _place(lines: Sequence[str], at: _Box, taken: Sequence[_Box], *, above: bool) -> _Label:
    """Place a label as near its block as the `taken` boxes allow.

    The layout fits a phone, and only gains space on a wider screen.
    """
    width, height, middle = _width(lines), _LINE * len(lines), (at.left + at.right) / 2
    sides = {"middle": middle - width / 2, "end": at.right - width, "start": at.left}
    candidates = []
    for side, left in sides.items():
        if left < 0 or left + width > 1.001:
            continue
        low = at.high + _GAP if above else at.low - _GAP - height
        box = _first_free_box(left, width, low, height, taken, above=above)
        x = {"middle": middle, "end": at.right - _AIR, "start": at.left + _AIR}[side]
        candidates.append(_Label(lines, x, side, box))
    return min(candidates, key=lambda label: abs(label.box.low))


def _boxes(blocks: Sequence[Block], scale: float) -> list[_Box]:
    """Return the blocks side by side, each as wide as its chance and as high as its gain."""
    edges = [0.0, *accumulate(float(block.chance) for block in blocks)]
    return [
        _Box(left, right, min(0, block.gain * scale), max(0, block.gain * scale))
        for block, left, right in zip(blocks, edges, edges[1:], strict=False)
    ]


def _baseline_label(payoff: Comparison, boxes: Sequence[_Box], names: Names, lang: str) -> _Label:
    """Place the other move's name and value by the line, at the end that has more free space."""
    advice = payoff.advice
    value = value_words(payoff.other.value, advice.position, exact=advice.exact)
    lines = _lines(
        payoff.other.move.words_with(names).text(lang), value.text(lang), _MOST_BY_THE_LINE
    )
    # Losses hang below the left of the line, and gains stand on its right.
    mostly_loses = sum(block.chance for block in payoff.blocks if block.gain < 0) >= 0.5
    edge = 0.0 if mostly_loses else 1.0
    return _place(lines, _Box(edge, edge, 3 - _GAP, _GAP - 3), boxes, above=mostly_loses)


def _lay_out(payoff: Comparison, names: Names, lang: str) -> _Layout:
    """Place the blocks, and then their labels, starting with the flattest block's."""
    blocks = payoff.blocks
    span = max(0, blocks[-1].gain) - min(0, blocks[0].gain)
    scale = (_BLOCKS_HIGH if len(blocks) > 1 else _SURE_HIGH) / (span or 1)
    boxes = _boxes(blocks, scale)
    line = _baseline_label(payoff, boxes, names, lang)
    labels: dict[int, _Label] = {}
    for at in sorted(range(len(blocks)), key=lambda at: abs(blocks[at].gain)):
        block = blocks[at]
        numbers = _(
            "{gain} × {chance}",
            gain=gain_number(payoff, block.gain),
            chance=Percent(block.chance, 0, marked=False),
        )
        taken = [*boxes, line.box, *(label.box for label in labels.values())]
        lines = _lines(block_name(block).text(lang), numbers.text(lang), _MOST_LETTERS)
        labels[at] = _place(lines, boxes[at], taken, above=block.gain >= 0)
    return _Layout(scale, boxes, [*(labels[at] for at in range(len(blocks))), line])


def _summary(payoff: Comparison) -> Words:
    """List each block with its chance and gain, for a screen reader."""
    return Listing(
        _(
            "{what} ({chance}): {gain}",
            what=block_name(block),
            chance=Percent(block.chance, 0),
            gain=gain_number(payoff, block.gain),
        )
        for block in payoff.blocks
    )


def title(payoff: Comparison, names: Names) -> Words:
    moves = {
        "move": payoff.option.move.words_with(names),
        "other": payoff.other.move.words_with(names),
    }
    return _("“{move}” against “{other}”", **moves)


def _text_trace(picture: _Layout, lang: str) -> Json:
    """Return the plotly trace that writes all the labels, with the line's in bold."""
    rows = [(label, text, y) for label in picture.labels for text, y in label.rows()]
    return {
        "type": "scatter",
        "mode": "text",
        "cliponaxis": False,
        "x": [label.x for label, _text, _y in rows],
        "y": [y / picture.scale for _label, _text, y in rows],
        "text": [
            isolated(text, lang, bold=label is picture.labels[-1]) for label, text, _y in rows
        ],
        "textposition": [_PLOTLY_SIDES[label.side] for label, _text, _y in rows],
    }


def _tap_spots(picture: _Layout, taps: Sequence[str]) -> list[list[str | float]]:
    """Return, for charts.js, each action with the left, right, top and bottom of a box to tap.

    A block and its label have the same action. The sides are shares of the picture's size.
    """
    low, high = picture.span
    spots: list[list[str | float]] = []
    for tap, block, label in zip(taps, picture.blocks, picture.labels, strict=False):
        for box in (block, label.box):
            top, bottom = (high - box.high) / (high - low), (high - box.low) / (high - low)
            spots.append([tap, box.left, box.right, top, bottom])
    return spots


def chart(
    payoff: Comparison, names: Names, taps: Sequence[str] = (), chosen: int | None = None
) -> CaptionedChart:
    """Return the picture for plotly. `taps` names each block's action; `chosen` stands out."""

    def figure(lang: str) -> Json:
        picture, blocks = _lay_out(payoff, names, lang), payoff.blocks
        (low, high), scale = picture.span, picture.scale
        bars = {
            "type": "bar",
            "x": [(box.left + box.right) / 2 for box in picture.blocks],
            "width": [float(block.chance) for block in blocks],
            "y": [block.gain for block in blocks],
            "marker": {
                "color": [PALETTE[block.tone] for block in blocks],
                "opacity": [1 if chosen in (None, at) else 0.35 for at in range(len(blocks))],
                "line": {"width": 0},
            },
        }
        # plotly's paths take no exponents.
        leaders = "".join(
            f"M{x:f},{a / scale:f}L{x:f},{b / scale:f}" for x, a, b in picture.leaders()
        )
        return {
            "data": [bars, _text_trace(picture, lang)],
            "layout": layout(
                round(high - low),
                margin={"l": 2, "r": 2, "t": 0, "b": 0, "autoexpand": False},
                xaxis={"visible": False, "range": [0, 1]},
                yaxis={"visible": False, "range": [low / scale, high / scale]},
                shapes=[
                    {"type": "path", "path": "M0,0L1,0", "line": {"width": 1.2}},
                    {"type": "path", "path": leaders, "line": {"width": 0.7}, "opacity": 0.6},
                ],
                meta={"spots": _tap_spots(picture, taps), "widest": _WIDEST},
            ),
        }

    as_svg = partial(still, payoff, names)
    return CaptionedChart(title(payoff, names), _summary(payoff), figure, as_svg)


def _rectangles(payoff: Comparison, scale: float, width: float) -> Raw:
    """Draw the blocks and the line in SVG, without labels."""
    rectangles = (
        f'<rect x="{box.left * width:.1f}" y="{-box.high:.1f}" fill="{PALETTE[block.tone]}"'
        f' width="{(box.right - box.left) * width:.1f}" height="{box.high - box.low:.1f}"/>'
        for block, box in zip(payoff.blocks, _boxes(payoff.blocks, scale), strict=True)
    )
    return Raw("".join(rectangles) + f'<path d="M0 0h{width}" stroke="currentColor"/>')


def still(payoff: Comparison, names: Names, lang: str, width: int = 400) -> Element:
    """Return the picture as SVG, for where no script runs."""
    picture = _lay_out(payoff, names, lang)
    low, high = picture.span
    leaders = "".join(f"M{x * width:.1f} {-a:.1f}V{-b:.1f}" for x, a, b in picture.leaders())
    texts = (
        el(
            "text",
            Raw(isolated(text, lang)),
            x=round(label.x * width),
            y=round(5 - y),
            text_anchor=label.side,
            font_weight=700 if label is picture.labels[-1] else None,
        )
        for label in picture.labels
        for text, y in label.rows()
    )
    return el(
        "svg.tb-payoff",
        _rectangles(payoff, picture.scale, width),
        Raw(f'<path d="{leaders}" stroke="currentColor" opacity=".5"/>'),
        el("g", texts, fill="currentColor", font_size=14),
        viewBox=f"0 {-high:.0f} {width} {high - low:.0f}",
        direction="ltr",
        role="img",
        aria_label=_summary(payoff),
    )


def thumbnails(payoffs: Sequence[Comparison]) -> list[Element]:
    """Return a small SVG without labels for each comparison, all on one scale."""
    gains = [0, *(block.gain for payoff in payoffs for block in payoff.blocks)]
    scale = 44 / ((max(gains) - min(gains)) or 1)
    box = f"0 {-max(gains) * scale - 1:.1f} 100 46"
    return [
        el(
            "svg.tb-thumbnail",
            _rectangles(comparison, scale, 100),
            viewBox=box,
            preserveAspectRatio="none",
            aria_hidden=True,
        )
        for comparison in payoffs
    ]
