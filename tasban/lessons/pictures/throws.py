"""The 36 throws of two dice, to count on."""

from collections.abc import Callable

from tasban.dice import OrderedThrow
from tasban.engine import games
from tasban.ui.markup import Element, el
from tasban.ui.parts.grids import grid
from tasban.ui.prose import number_words


def dice_grid(mark: Callable[[OrderedThrow], object] = lambda _dice: "") -> Element:
    """Draw the 36 throws of two dice as a still grid, for a step's `picture=`.

    Args:
        mark: A function from a throw to what its square shows. By default the squares are empty.

    Examples:
        >>> totals = dice_grid(sum)
        >>> "12" in totals.text()
        True
    """
    return grid(games.first_game(), lambda a, b: el("div.tb-blank", number_words(mark((a, b)))))
