"""What a game's rules are written with. docs/your-own-game.md is the guide."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

Rules = Callable[[Any], Any]
"""From a state to a dict of named moves, a `Roll` or a `Score`."""


@dataclass(slots=True)
class Roll:
    """Throw `n` dice, and go where `then(dice)` says. `sort` sorts them, which is far faster."""

    n: int
    then: Callable[[tuple[Any, ...]], Any]
    faces: Iterable[Hashable] = range(1, 7)
    sort: bool = False


@dataclass(slots=True)
class Score:
    """The game ends, and is worth this to the mover."""

    value: float | Fraction


@dataclass(slots=True)
class Pass:
    """It is the other player's turn, at a state written from their side."""

    state: Hashable
