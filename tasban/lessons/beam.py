"""A mean, drawn as the point where a beam balances."""

from collections.abc import Mapping

from tasban.games.drawing import PALETTE, numeral
from tasban.text import Element, Number, Raw, _, el


def balance(weights: Mapping[int, int], *, pivot: bool = True) -> Element:
    """A beam with one block for each equally likely case, at its value. It rests on the mean."""
    low, high = min(0, *weights) - 0.6, max(weights) + 0.6
    top = 14 + 22 * max(weights.values())

    def x(value: float) -> float:
        return round(320 * (value - low) / (high - low), 1)

    mean = sum(value * n for value, n in weights.items()) / sum(weights.values())
    blocks = "".join(
        f'<rect x="{x(value) - 15}" y="{top - 22 * (n + 1)}" width="30" height="20" rx="4"'
        f' fill="{PALETTE["gain2" if value > 0 else "harm"]}"/>'
        for value, count in weights.items()
        for n in range(count)
    )
    beam = f'<rect y="{top}" width="320" height="22" rx="5" fill="#e0ad6e"/>'
    marks = [
        numeral(value, x(value), top + 17, 16)
        for value in range(round(low + 0.6), max(weights) + 1)
    ]
    stand = pivot and [
        Raw(f'<path d="M{x(mean)} {top + 22}l14 24h-28z" fill="currentColor"/>'),
        el(
            "text",
            Number(mean, marked=True),
            x=x(mean),
            y=top + 63,
            text_anchor="middle",
            fill="currentColor",
            font_size=16,
        ),
    ]
    return el(
        "svg.tb-balance",
        Raw(blocks + beam),
        marks,
        stand,
        viewBox=f"0 0 320 {top + (70 if pivot else 26)}",
        direction="ltr",
        role="img",
        aria_label=_("A balance, with one block for each equally likely case"),
    )
