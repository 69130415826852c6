"""What a game's rules are written with. docs/authors/your-own-game.md is the guide."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from tasban.dice import Faces

Rules = Callable[[Any], Any]
"""A function from a state to a dict of named moves, or to one of the classes below."""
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
        by: A function from the throw to all that matters in it, such as `sum`. `then` gets its
            result in place of the dice, and is called once for each different result. With many
            dice that is far faster.

    `dice_game` raises a ValueError if the arguments describe no dice, or too many throws.

    Example:
        >>> from tasban import advise, dice_game
        >>> toss = Roll(1, lambda coin: Score(coin == ("H",)), faces={"H": 3, "T": 1})
        >>> advise(dice_game("A bent coin", lambda state: toss, start=0)).value
        0.75
    """

    n: int | Sequence[Faces]
    then: Callable[[Any], Any]
    faces: Faces = USUAL_FACES
    sort: bool = False
    replace: bool = True
    by: Callable[[tuple[Any, ...]], Hashable] | None = None


@dataclass(slots=True)
class RollAndKeep:
    """Throw some dice, keep any of them and throw the rest again, then go where `then` says.

    Dice that were kept may be thrown again later. To keep them all is to stop.

    Args:
        n: How many dice there are.
        then: A function from the last dice, a tuple with the lowest first, to where they lead.
        rolls: How many throws are allowed in all, from 1 to 20.
        faces: The faces of every die, as for `Roll`.

    `dice_game` raises a ValueError if the arguments describe no dice, or too many ways to keep.

    Example:
        >>> from tasban import advise, dice_game
        >>> five_dice = RollAndKeep(5, lambda dice: Score(sum(dice)), rolls=3)
        >>> start = dice_game("The highest sum", lambda state: five_dice, start=0)
        >>> advise(start).options[0].fraction
        Fraction(70, 3)
        >>> advise(start.play([2, 3, 4, 5, 6])).options[0].move.id
        'keep:5,6'
    """

    n: int
    then: Callable[[tuple[Any, ...]], Any]
    rolls: int = 3
    faces: Faces = USUAL_FACES


@dataclass(slots=True)
class Gain:
    """Add to the mover's score, and go on. This is for a game with one player.

    The score so far is then no part of the state, so a game has far fewer states, and its total
    need have no upper end. A `Score` adds its own value to what was gained.

    Args:
        points: A number, which may be negative.
        then: Anything that a move can lead to, such as a state or a `Roll`.
        name: What pages call this result.

    Example:
        >>> from tasban import advise, dice_game
        >>> def exploding(state):
        ...     return Roll(1, lambda dice: Gain(6, state) if dice == (6,) else Score(dice[0]))
        >>> advise(dice_game("An exploding die", exploding, start=0)).options[0].fraction
        Fraction(21, 5)
    """

    points: float | Fraction
    then: Any
    name: str | None = None


@dataclass(slots=True)
class Score:
    """End the game with a score for the mover.

    Args:
        value: A number. In a game for two it is 1 for a win, 0 for a loss and ½ for a draw, and
            `dice_game` raises a ValueError for any other.
        name: What pages call this result, such as "Rolled a 1".

    Example:
        >>> from tasban import advise, dice_game
        >>> moves = {"take": Score(3), "roll": Roll(1, lambda dice: Score(dice[0]))}
        >>> advise(dice_game("Three or a die", lambda state: moves, start=0))
        <Advice for player 1: roll 3.500000, take 3.000000>
    """

    value: float | Fraction
    name: str | None = None


@dataclass(slots=True)
class Pass:
    """Give the turn to the other player. A game with a `Pass` is a game for two.

    Args:
        state: The state in which the other player starts, written from that player's side.
        name: What pages call this way for a turn to end.

    Example:
        >>> from tasban import advise, dice_game
        >>> def first_six(state):
        ...     return Roll(1, lambda dice: Score(1) if dice == (6,) else Pass(state))
        >>> round(advise(dice_game("First six wins", first_six, start=0)).value, 4)
        0.5455
    """

    state: Hashable
    name: str | None = None


class GameError(ValueError):
    """A fault in a game's rules."""
