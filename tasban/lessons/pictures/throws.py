"""The 36 throws of two dice, to count on."""

from collections.abc import Callable

from tasban.dice import OrderedThrow
from tasban.engine import games
from tasban.text import Element, el
from tasban.text.prose import number_words
from tasban.views.grids import grid


def dice_grid(mark: Callable[[OrderedThrow], object] = lambda _dice: "") -> Element:
    """Each square shows what `mark` makes of its throw, such as the total."""
    return grid(games.FIRST, lambda a, b: el("div.tb-blank", number_words(mark((a, b)))))
