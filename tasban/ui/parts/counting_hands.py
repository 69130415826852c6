"""Boxes for typing in a show of hands."""

from collections.abc import Iterable, Sequence

from tasban.text import InputError, Words, _, whole
from tasban.ui.markup import Element, el

_MOST_HANDS = 1000


def count_boxes(name: str, labels: Sequence[Words]) -> list[Element]:
    """Draw a box for each label. Their fields are named `name` followed by 0, 1, 2 and so on."""
    box = {"type": "text", "inputmode": "numeric", "autocomplete": "off", "dir": "ltr"}
    return [
        el("label.tb-row", el("input.tb-answer", name=f"{name}{n}", **box), el("span", words))
        for n, words in enumerate(labels)
    ]


def hand_counts(typed: Iterable[str], most: int = _MOST_HANDS) -> tuple[int, ...]:
    """Read the typed counts, with a blank as 0. Raise InputError if any is bad, or all are 0."""
    counts = [whole(text, 0, most, blank="0") for text in typed]
    if None in counts or not any(counts):
        raise InputError(_("Write whole numbers from 0 to {most}, not all 0.", most=most))
    return tuple(n or 0 for n in counts)
