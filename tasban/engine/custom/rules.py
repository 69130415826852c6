"""What a game's rules are written with. docs/authors/your-own-game.md is the guide."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from tasban.dice import Faces

Rules = Callable[[Any], Any]
"""From a state to a dict of named moves, a `Roll` or a `Score`."""
USUAL_FACES = range(1, 7)


@dataclass(slots=True)
class Roll:
    """Throw some dice, and go where `then(dice)` says.

    Args:
        n: How many dice there are; or a list of dice, each with its own faces.
        then: A function from the throw, a tuple of faces, to where it leads.
        faces: The faces of every die. They may repeat, and a mapping gives each face's count
            or weight.
        sort: Whether `then` gets the dice lowest first. That is far faster, but their order is
            lost.
        replace: If False, the faces are counters in a bag, which are drawn and not put back.

    >>> from tasban import advise, dice_game
    >>> toss = Roll(1, lambda coin: Score(coin == ("H",)), faces={"H": 3, "T": 1})
    >>> advise(dice_game("A bent coin", lambda state: toss, start=0)).value
    0.75
    """

    n: int | Sequence[Faces]
    then: Callable[[tuple[Any, ...]], Any]
    faces: Faces = USUAL_FACES
    sort: bool = False
    replace: bool = True


@dataclass(slots=True)
class Score:
    """The game ends, and is worth this to the mover."""

    value: float | Fraction


@dataclass(slots=True)
class Pass:
    """It is the other player's turn, at a state written from their side."""

    state: Hashable
