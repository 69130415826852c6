"""At least one of a face: the throws that adding sixths counts more than once."""

from collections.abc import Iterator
from itertools import product
from math import comb

from tasban.dice import FACES, Counted
from tasban.engine.position import Tone
from tasban.lessons.pictures.picture import Controls, Picture, PictureParts
from tasban.text import InputError, Percent, _, n_
from tasban.ui.charts.canvas import WIDTH, block, canvas, label, line
from tasban.ui.games.drawing import INK, PALETTE, die, numeral
from tasban.ui.markup import Child, el
from tasban.ui.prose import formula

_MOST_DICE, _HEIGHT, _BAR_HEIGHT = 8, 164, 14
_CERTAIN = WIDTH * 6 / _MOST_DICE
"""The length of certainty, which leaves room for eight sixths."""
_BARS = (_HEIGHT + 24, _HEIGHT + 60)
_TONES: tuple[Tone, ...] = ("none", "gain1", "harm")
"""The colours of the throws that are counted never, once, and more often."""
Layer = tuple[Child, Child]
"""Some shapes, and their labels."""


def _ways(dice: int, times: int) -> int:
    """Count the throws of `dice` dice that show a given face exactly `times` times."""
    return comb(dice, times) * int(5 ** (dice - times))


def _square(x: float, y: float, side: float, times: int) -> Child:
    """Draw one throw's square, coloured and numbered by how many `times` it shows the face."""
    fill = PALETTE[_TONES[min(times, 2)]] if times else "none"
    place = {"x": f"{x:g}", "y": f"{y:g}", "width": f"{side:g}", "height": f"{side:g}"}
    size = min(22, side - 2)
    colour = INK if times == 1 else "#fff"
    return [
        el("rect", fill=fill, **place),
        bool(times)
        and numeral(times, x + side / 2, round(y + side / 2 + size * 0.35), size, colour),
    ]


def _heading_die(face: int, x: float, y: float, role: str = "thrown") -> Child:
    """Draw a small die that heads a row, a column or a grid."""
    return label(die(face, role), x, y, look="tb-edge-face")


def _place_of(throw: tuple[int, ...]) -> tuple[float, float, float]:
    """Return the left, top and side of the square for a throw of one, two or three dice."""
    column, row, grid = (face - 1 for face in (*throw, 1, 1)[:3])
    if len(throw) == 1:
        return 24 + 48 * column, 70, 48
    if len(throw) == 2:
        return 111 + 23 * column, 26 + 23 * row, 23
    return 27 + 115 * (grid % 3) + 13 * column, 85 * (grid // 3) + 13 * row, 13


def _headings(dice: int) -> Child:
    """Draw the faces that head the strip of one die, the grid of two, or the grids of three."""
    if dice == 1:
        return [_heading_die(face, 48 * face, 52) for face in FACES]
    if dice == 2:
        return [
            [
                _heading_die(face, 99.5 + 23 * face, 12, "held"),
                _heading_die(face, 97, 14.5 + 23 * face),
            ]
            for face in FACES
        ]
    return [_heading_die(n + 1, 13 + 115 * (n % 3), 39 + 85 * (n // 3), "aside") for n in range(6)]


def _areas(dice: int, with_numbers: bool) -> Layer:
    """Draw the throws as blocks to scale, by how many of their dice show the face.

    Those with the face come first, so they end where the bar of the true chance does.
    """
    shapes: list[Child] = []
    labels: list[Child] = []
    x = 0.0
    for times in (*range(1, _MOST_DICE + 1), 0):
        share = _ways(dice, times) / 6**dice if times <= dice else 0
        width, middle = _CERTAIN * share, x + _CERTAIN * share / 2
        tone = _TONES[min(times, 2)]
        shapes.append(
            block(x, 0, width - min(1, width / 4), _HEIGHT - 18, tone, 1 if times else 0.5)
        )
        if width > 10:
            colour = ("currentColor", INK, "#fff")[min(times, 2)]
            shapes.append(el("g", numeral(times, round(middle), 80, min(22, width + 2), colour)))
        else:
            shapes.append(el("g"))  # Each block keeps its place in the list, and so glides.
        if with_numbers and width > 36:
            labels.append(label(Percent(share, 0), middle, _HEIGHT - 8, look="tb-tick"))
        x += width
    caption = _("All {n} throws, to scale", n=6**dice)
    return el("g", shapes), [
        labels,
        label(caption, _CERTAIN + 6, 72, "start", room=WIDTH - _CERTAIN - 6),
    ]


class Overlap(Picture):
    """Every throw of some dice, marked with how many of them show a face.

    It shows why adding sixths overstates the chance of at least one. A slider adds dice.

    Args:
        face: The face to look for, from 1 to 6.
        most: The number of dice at the slider's end, from 2 to 8.
        start: The number of dice at which the slider starts, from 1 to `most`.

    Raises:
        InputError: If an argument is not a whole number in its range.

    Examples:
        >>> picture = Overlap(6, most=4, start=1)
    """

    def __init__(self, face: int = 5, *, most: int = _MOST_DICE, start: int = 2) -> None:
        if type(face) is not int or face not in FACES:
            raise InputError(_("An Overlap needs a face from 1 to 6."))
        are_whole = type(most) is int and type(start) is int
        if not (are_whole and 2 <= most <= _MOST_DICE and 0 < start <= most):
            message = _(
                "An Overlap goes up to between 2 and {most} dice, and must start within its range.",
                most=_MOST_DICE,
            )
            raise InputError(message)
        self._face, self._most, self._start = face, most, start

    def _squares(self, dice: int, with_numbers: bool) -> Layer:
        """Draw a square for each throw: a strip for one die, a grid for two, six for three."""
        squares = (
            _square(*_place_of(throw), throw.count(self._face) if with_numbers else 0)
            for throw in product(FACES, repeat=dice)
        )
        return el("g.tb-throws", squares), _headings(dice)

    def _bars(self, dice: int, truth: Counted) -> Layer:
        """Draw the sum of the sixths and the true chance as two bars."""
        true, added = _CERTAIN * float(truth), _CERTAIN * dice / 6

        def shapes() -> Iterator[Child]:
            for top in _BARS:
                yield block(0, top, _CERTAIN, _BAR_HEIGHT, "none", 0.25)
                yield block(0, top, true, _BAR_HEIGHT, "gain2")
            yield block(true, _BARS[0], added - true, _BAR_HEIGHT, "harm")
            ends = [(_CERTAIN, _BARS[0] - 4), (_CERTAIN, _BARS[1] + _BAR_HEIGHT)]
            yield line(ends, width=1.5, stroke_dasharray="4 3")

        adding = _("Adding sixths: {share}", share=Percent(dice / 6, 0))
        return el("g", shapes()), [
            label(adding, 0, _BARS[0] - 10, "start", look="tb-strong"),
            label(
                _("The truth: {share}", share=Percent(truth, 0)),
                0,
                _BARS[1] - 10,
                "start",
                look="tb-strong",
            ),
            label(_("1: certain"), _CERTAIN + 5, _BARS[1] + _BAR_HEIGHT / 2, "start"),
        ]

    def draw(self, controls: Controls) -> PictureParts:
        """Draw all the throws of the slider's number of dice, and what adding sixths gets wrong."""
        stops = [n_("{n} die", "{n} dice", n) for n in range(1, self._most + 1)]
        dice = 1 + controls.slider("dice", stops, self._start - 1)
        total, misses, numbered = 6**dice, _ways(dice, 0), controls.with_numbers
        truth = Counted(total - misses, total)
        draw_throws = self._squares if dice <= 3 else _areas
        shapes, labels = draw_throws(dice, numbered)
        bars, bar_labels = self._bars(dice, truth) if numbered else (None, None)
        figure = canvas(
            _BARS[1] + _BAR_HEIGHT if numbered else _HEIGHT,
            _("Every throw, marked with how many dice show {face}", face=self._face),
            [bars, shapes],
            [labels, bar_labels],
            look="tb-overlap",
        )
        legend = numbered and el(
            "p.tb-small", _("Adding counts a throw once for each {face} in it.", face=self._face)
        )
        extra_counts = dice * total // 6 - truth.ways
        # Two dice are mended by taking off the overlap. More are easier by the complement.
        whole, subtracted = (Counted(dice, 6), extra_counts) if dice <= 2 else (1, misses)
        working = formula(
            "{a} − {b} = {p}", a=whole, b=subtracted and Counted(subtracted, total), p=truth
        )
        sentence = _("Extra counts from adding: {n}", n=extra_counts)
        return PictureParts(figure, legend, [el("p.tb-law", working), el("p", sentence)])
