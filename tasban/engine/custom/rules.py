"""What a game's rules are written with. docs/authors/your-own-game.md is the guide."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from tasban.dice import Faces

Rules = Callable[[Any], Any]
"""A function from a state to a dict of named moves, a `Roll` or a `Score`."""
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

    `dice_game` raises a ValueError if the arguments describe no dice, or too many throws.

    Example:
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
    """End the game with a score for the mover.

    Args:
        value: A number. In a game for two it is 1 for a win, 0 for a loss and ½ for a draw, and
            `dice_game` raises a ValueError for any other.

    Example:
        >>> from tasban import advise, dice_game
        >>> moves = {"take": Score(3), "roll": Roll(1, lambda dice: Score(dice[0]))}
        >>> advise(dice_game("Three or a die", lambda state: moves, start=0))
        <Advice for player 1: roll 3.500000, take 3.000000>
    """

    value: float | Fraction


@dataclass(slots=True)
class Pass:
    """Give the turn to the other player. A game with a `Pass` is a game for two.

    Args:
        state: The state in which the other player starts, written from that player's side.

    Example:
        >>> from tasban import advise, dice_game
        >>> def first_six(state):
        ...     return Roll(1, lambda dice: Score(1) if dice == (6,) else Pass(state))
        >>> round(advise(dice_game("First six wins", first_six, start=0)).value, 4)
        0.5455
    """

    state: Hashable
