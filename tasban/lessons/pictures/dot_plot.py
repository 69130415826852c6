"""Some figures as a pile of dots, with one's own among them."""

from collections import Counter
from collections.abc import Callable, Sequence

from tasban.lessons.pictures.canvas import WIDTH, canvas, dots, label, line
from tasban.text import Words, _
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, Element

_EDGE, _FLOOR, _PILE, _DOT, _MOST_GAPS = 22, 112, 84, 8, 6


def dot_plot(
    others: Sequence[float],
    own: float,
    span: tuple[int, int],
    words: Callable[[float], Words],
    summary: Words,
) -> Element:
    low, high = span
    # A mean is compared with a whole amount, such as the gain of a sure move.
    ruled = range(low + 1, high) if high - low <= _MOST_GAPS else ()
    ticks = [low, *(ruled or [(low + high) / 2]), high]

    def x(value: float) -> float:
        return _EDGE + (WIDTH - 2 * _EDGE) * (value - low) / ((high - low) or 1)

    piles = Counter(round(x(value) / (_DOT / 2)) * _DOT / 2 for value in others)
    rise = min(_DOT, _PILE / max(piles.values()))
    points = ((at, _FLOOR - _DOT / 2 - 1 - rise * n) for at, k in piles.items() for n in range(k))
    shapes: Child = [
        [line([(x(t), _FLOOR), (x(t), 22)], stroke_dasharray="3 3", opacity=0.6) for t in ruled],
        dots(points, _DOT - 1, PALETTE["none"]),
        line([(_EDGE, _FLOOR), (WIDTH - _EDGE, _FLOOR)]),
        [line([(x(tick), _FLOOR), (x(tick), _FLOOR + 4)]) for tick in ticks],
        line([(x(own), _FLOOR), (x(own), 18)], PALETTE["gain3"], 2.5),
    ]
    mine = _("yours: {value}", value=words(own))
    labels: Child = [
        label(mine, min(max(x(own), 55), WIDTH - 55), 8, look="tb-strong"),
        [label(words(tick), x(tick), _FLOOR + 14, look="tb-tick") for tick in ticks],
    ]
    return canvas(_FLOOR + 22, summary, shapes, labels)
