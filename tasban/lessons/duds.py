"""The event in Tasban that several lessons count: an opening roll with nothing to keep."""

from tasban.dice import OrderedThrow
from tasban.engine.tasban.rules import groups
from tasban.engine.tasban.ship import CANNONS


def is_dud(throw: OrderedThrow, cannons: tuple[int, ...] = CANNONS) -> bool:
    """Return whether an opening roll in Tasban has no pair for any intact cannon.

    Args:
        throw: The dice, in any order.
        cannons: The numbers of the ship's intact cannons. No cannon has the number 6.

    Example:
        >>> is_dud((1, 2, 3, 4, 6, 6)), is_dud((1, 2, 3, 4, 5, 5))
        (True, False)
        >>> is_dud((1, 2, 3, 4, 5, 5), cannons=(1, 2))
        True
    """
    return not groups(throw, cannons)
