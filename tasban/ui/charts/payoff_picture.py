"""The payoff picture, drawn with plotly or, where no script runs, as SVG."""

from collections.abc import Sequence
from functools import partial

from tasban.engine.payoff import Comparison, Step
from tasban.engine.position import Names
from tasban.text import Listing, Percent, Words, _
from tasban.text.joining import Joined
from tasban.ui.charts.figure import CaptionedChart, Json, isolated, layout
from tasban.ui.charts.payoff_layout import Box, Layout, Point, lay_out, shapes
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Element, Raw, el
from tasban.ui.wording.steps import arithmetic, step_names

_WIDEST = 470
"""Pixels. On a wider screen the whole picture is enlarged, for the back row."""
_PLOTLY_SIDES = {"start": "middle right", "middle": "middle center", "end": "middle left"}


def _summary(payoff: Comparison, names: Names) -> Words:
    """List each move's steps with their chances, for a screen reader."""

    def staircase(steps: Sequence[Step]) -> Words:
        listed = Listing(
            _("{what} ({chance})", what=name, chance=Percent(step.chance, 0))
            for step, name in zip(steps, step_names(steps), strict=True)
        )
        return Joined(steps[0].option.move.words_with(names), ": ", listed, ".")

    return Joined(staircase(payoff.steps), " ", staircase(payoff.other_steps))


def title(payoff: Comparison, names: Names) -> Words:
    moves = {
        "move": payoff.option.move.words_with(names),
        "other": payoff.other.move.words_with(names),
    }
    return _("“{move}” against “{other}”", **moves)


def _path(lines: Sequence[Sequence[Point]], across: float, up: float, places: int) -> str:
    """Write lines as a path, stretched by two factors. plotly's paths take no exponents."""
    return "".join(
        "M" + "L".join(f"{x * across:.{places}f},{y * up:.{places}f}" for x, y in line)
        for line in lines
    )


def _text_trace(picture: Layout, lang: str) -> Json:
    """Return the plotly trace that writes all the labels."""
    rows = [(label, text, y) for label in picture.labels for text, y in label.rows()]
    return {
        "type": "scatter",
        "mode": "text",
        "cliponaxis": False,
        "x": [label.x for label, _text, _y in rows],
        "y": [y / picture.scale for _label, _text, y in rows],
        "text": [isolated(text, lang, bold=label.is_bold) for label, text, _y in rows],
        "textposition": [_PLOTLY_SIDES[label.side] for label, _text, _y in rows],
    }


def _tap_spots(payoff: Comparison, picture: Layout, taps: Sequence[str]) -> list[list[str | float]]:
    """Return, for charts.js, each action with the left, right, top and bottom of a box to tap.

    A step's blocks and its label have the same action. The sides are shares of the picture's size.
    """
    low, high = picture.span
    spots: list[list[str | float]] = []
    for tap, step, label in zip(taps, payoff.steps, picture.labels, strict=False):
        blocks = zip(payoff.blocks, picture.blocks, strict=True)
        boxes: list[Box] = [box for block, box in blocks if block.step is step]
        for box in (*boxes, label.box):
            top, bottom = (high - box.high) / (high - low), (high - box.low) / (high - low)
            spots.append([tap, box.left, box.right, top, bottom])
    return spots


def chart(
    payoff: Comparison, names: Names, taps: Sequence[str] = (), chosen: int | None = None
) -> CaptionedChart:
    """Return the picture for plotly. `taps` names each step's action; `chosen` stands out."""

    def figure(lang: str) -> Json:
        picture, blocks = lay_out(payoff, names, lang), payoff.blocks
        (low, high), scale = picture.span, picture.scale
        is_faded = [chosen is not None and each.step is not payoff.steps[chosen] for each in blocks]
        bars = {
            "type": "bar",
            "x": [(block.left + block.right) / 2 for block in blocks],
            "width": [block.chance for block in blocks],
            "base": [block.other.height - picture.base for block in blocks],
            "y": [block.gain for block in blocks],
            "marker": {
                "color": [PALETTE[block.tone] for block in blocks],
                "opacity": [0.35 if faded else 1 for faded in is_faded],
                "line": {"width": 0},
            },
        }

        def drawn(lines: Sequence[Sequence[Point]], **style: object) -> Json:
            return {"type": "path", "path": _path(lines, 1, 1 / scale, 9), "line": style}

        return {
            "data": [bars, _text_trace(picture, lang)],
            "layout": layout(
                round(high - low),
                margin={"l": 2, "r": 2, "t": 0, "b": 0, "autoexpand": False},
                xaxis={"visible": False, "range": [0, 1]},
                yaxis={"visible": False, "range": [low / scale, high / scale]},
                shapes=[
                    drawn(picture.solid, width=1.6),
                    drawn(picture.dashed, width=1.6, dash="4px,3px"),
                    drawn(picture.leaders, width=0.7) | {"opacity": 0.6},
                ],
                meta={"spots": _tap_spots(payoff, picture, taps), "widest": _WIDEST},
            ),
        }

    as_svg = partial(_svg, payoff, names)
    return CaptionedChart(title(payoff, names), _summary(payoff, names), figure, as_svg)


def _svg_shapes(payoff: Comparison, picture: Layout, width: float, stroke: float) -> Raw:
    """Draw the blocks and the lines in SVG, without labels."""
    rectangles = "".join(
        f'<rect x="{box.left * width:.1f}" y="{-box.high:.1f}" fill="{PALETTE[block.tone]}"'
        f' width="{(box.right - box.left) * width:.1f}" height="{box.high - box.low:.1f}"/>'
        for block, box in zip(payoff.blocks, picture.blocks, strict=True)
    )
    styles = (
        (picture.solid, ""),
        (picture.dashed, ' stroke-dasharray="4 3"'),
        (picture.leaders, ' stroke-width=".7" opacity=".6"'),
    )
    paths = "".join(f'<path d="{_path(lines, width, -1, 1)}"{s}/>' for lines, s in styles if lines)
    return Raw(
        f'{rectangles}<g fill="none" stroke="currentColor" stroke-width="{stroke}">{paths}</g>'
    )


def still(payoff: Comparison, names: Names, lang: str, width: int = 400) -> Element:
    """Return the picture as SVG with its arithmetic, for where no script runs."""
    return el("div", _svg(payoff, names, lang, width), arithmetic(payoff))


def _svg(payoff: Comparison, names: Names, lang: str, width: int) -> Element:
    picture = lay_out(payoff, names, lang)
    low, high = picture.span
    texts = (
        el(
            "text",
            Raw(isolated(text, lang)),
            x=round(label.x * width),
            y=round(5 - y),
            text_anchor=label.side,
            font_weight=700 if label.is_bold else None,
        )
        for label in picture.labels
        for text, y in label.rows()
    )
    return el(
        "svg.tb-payoff",
        _svg_shapes(payoff, picture, width, 1.6),
        el("g", texts, fill="currentColor", font_size=14),
        viewBox=f"-1 {-high:.0f} {width + 2} {high - low:.0f}",
        direction="ltr",
        role="img",
        aria_label=_summary(payoff, names),
    )


def thumbnails(payoffs: Sequence[Comparison]) -> list[Element]:
    """Return a small SVG without labels for each comparison, all on one scale."""
    heights = [step.height for payoff in payoffs for step in payoff.steps + payoff.other_steps]
    rise = max(heights) - min(heights)
    scale = 44 / (rise if rise > 1e-9 else 1)
    return [
        el(
            "svg.tb-thumbnail",
            _svg_shapes(payoff, shapes(payoff, max(heights), scale), 100, 1),
            viewBox="0 -1 100 46",
            preserveAspectRatio="none",
            aria_hidden=True,
        )
        for payoff in payoffs
    ]
