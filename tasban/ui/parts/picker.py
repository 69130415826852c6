"""Ticks for the parts of a file, where the file itself does not say which of them are meant."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from tasban.text import Words
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Screen


class Part(NamedTuple):
    """A column, a row or a block of cells that can be ticked."""

    title: Child
    contents: Child
    """Enough of what it holds for its owner to recognise it."""
    is_ticked: bool


def picker(
    screen: Screen,
    name: str,
    question: Words,
    parts: Sequence[Part],
    toggle: Callable[[int], object],
) -> Element:
    """Draw a question with a tick for each part. A tap calls `toggle` with the part's index.

    The taps are called `name:1`, `name:2` and so on. A finger that bounces ticks once.
    """
    buttons = (
        screen.button(
            [el("b", part.title), el("span", part.contents)],
            f"{name}:{index + 1}",
            partial(toggle, index),
            role="checkbox",
            aria_checked=part.is_ticked,
        )
        for index, part in enumerate(parts)
    )
    return el(
        "div.tb-column",
        el("p", el("b", question)),
        el("div.tb-options.tb-picker", buttons, role="group", aria_label=question),
    )
