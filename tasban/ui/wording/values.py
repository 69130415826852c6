"""A position's value in words."""

from tasban.engine.advice import is_chance
from tasban.engine.position import Position
from tasban.text import Number, Percent, Words, _
from tasban.ui.games.display import display_of


def value_words(value: float, position: Position, *, exact: bool = True) -> Words:
    """Word a value as a chance or in the game's unit. An estimate is rounded, and says so."""
    if not exact and 0 < min(value, 1 - value) < 0.01:
        return _("{chance} (estimate)", chance=Percent(value, 0))
    if not exact:
        return _("about {chance}", chance=Percent(value, 0, marked=False))
    return Percent(value) if is_chance(position) else display_of(position.game).amount(value)


def points(chance: float) -> Words:
    """Word a difference of chances in percentage points."""
    return _("about {n} points", n=Number(100 * chance, 0 if chance >= 0.1 else 1))
