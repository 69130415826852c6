"""What a position of any game is: an immutable value that knows what can happen next."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    Self,
    TypedDict,
    TypeVar,
    Unpack,
)

from tasban import dice
from tasban.dice import Cup, Throw
from tasban.engine.registry import load_game
from tasban.text import InputError, Listing, Words, _, n_, quoted

if TYPE_CHECKING:
    from tasban.engine.game import Game

Tone = Literal["harm", "loss", "none", "gain1", "gain2", "gain3", "gain4", "special"]
"""How good an event is. Pages choose its colour by that."""

Names = Callable[[int], Words]
"""A function that says what to call the player in each seat."""

P = TypeVar("P", bound="Position")


@dataclass(frozen=True, repr=False)
class Named(Words):
    """Something with a stable id for programs, and words for people."""

    id: str
    words: Words = field(compare=False)

    def text(self, lang: str = "en") -> str:
        """Return the name in English ("en") or in Persian ("fa")."""
        return self.words.text(lang)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"


@dataclass(frozen=True, repr=False)
class Move(Named):
    """Something that a player can choose. Moves with the same id are equal.

    Attributes:
        id: Its name for programs, which `Position.play` takes too.
        words: Its name for people. `str(move)` is English, and `move.text("fa")` Persian.
        family: What it shares with moves that differ only in a detail, such as a cannon's number.
            Pages show one move of each family.
        alias: Another id that people type for it.
        naming: If it speaks of a player, a function that words it with the players' own names.
        rolls: Whether to choose it is to throw dice.
        keeps: The dice that it keeps, in a game where a player picks them one by one.

    Example:
        >>> import tasban
        >>> fire, roll = tasban.position("game=tasban&held=555&left=2").moves
        >>> roll.id, str(roll), roll.rolls
        ('roll', 'Roll again', True)
    """

    family: str | None = field(default=None, compare=False)
    alias: str | None = field(default=None, compare=False)
    naming: Callable[[Names], Words] | None = field(default=None, compare=False)
    rolls: bool = field(default=False, compare=False)
    keeps: Throw | None = field(default=None, compare=False)

    def words_with(self, names: Names) -> Words:
        """Return the move's words, in which any player is called what `names` says."""
        return self.naming(names) if self.naming else self.words

    def is_meant_by(self, choice: object) -> bool:
        """Return whether a user's choice is this move, its id or its alias."""
        wanted = choice.id if isinstance(choice, Move) else choice
        return wanted is not None and wanted in (self.id, self.alias)


@dataclass(frozen=True, repr=False)
class Event(Named):
    """Something that a throw brings, or a way for a turn to end."""

    tone: Tone = field(compare=False)
    order: float = field(compare=False)
    """Where it stands in a chart, worst first."""
    short: Words | None = field(default=None, compare=False)
    """A shorter name for a chart's label, if its words are long."""
    plain: "Event | None" = field(default=None, compare=False)
    """If an author has named it, the event that it would be without that name."""


ROLL = Move("roll", _("Roll the dice"), rolls=True)
ROLL_AGAIN = Move("roll", _("Roll again"), rolls=True)


class Goal(NamedTuple):
    """What the player is after, such as "win", or "alike" with the number 4."""

    kind: str
    number: int | None = None

    def __str__(self) -> str:
        return self.kind if self.number is None else f"{self.kind}:{self.number}"


WIN = Goal("win")


class Ending(NamedTuple):
    """How a turn ended, and what that scores under a one-turn goal."""

    event: Event
    score: int | Fraction
    value: float = 0.0
    """What the game is then worth to the seat that asked. A solver fills it in."""


class Transition(NamedTuple):
    """Where a move or a throw leads. It has an ending if the turn is then over."""

    position: "Position"
    ending: Ending | None = None


class Played(NamedTuple):
    """A move or a throw, with the position before it and the step that it made."""

    before: "Position"
    action: Move | Throw
    step: Transition

    @property
    def rolls(self) -> bool:
        """Whether it is a choice to throw dice."""
        return isinstance(self.action, Move) and self.action.rolls


class PositionFields(TypedDict, total=False):
    """The fields that `but` can change in any position. Each game adds its own for type checks."""

    goal: Goal
    seat: int
    switched: frozenset[str]
    gained: int | Fraction


@dataclass(frozen=True, repr=False, kw_only=True)
class Position(ABC):
    """One moment of a game: a player is to decide, dice are in the air, or the game is over.

    A position never changes, and `play` and `roll` return new ones. `str()` gives its notation,
    and in a notebook it draws itself.

    Attributes:
        goal: What values are measured by.
        seat: The mover's seat, from 1. Players are listed from the mover, clockwise.
        switched: The rule switches that are not at their default, such as "bust=keep".

    Example:
        >>> import tasban
        >>> here = tasban.position("game=tasban&held=555&left=2")
        >>> here.decider, here.moves
        (1, (<Move fire>, <Move roll>))
        >>> here.play("roll").play([5, 1])
        tasban.position('game=tasban&held=5555&left=1')
    """

    game_name: ClassVar[str]

    goal: Goal
    seat: int = 1
    switched: frozenset[str] = frozenset()

    # Each game's rules fill in these five.

    @property
    @abstractmethod
    def players(self) -> int:
        """How many seats the table has."""

    @property
    @abstractmethod
    def winners(self) -> tuple[int, ...] | None:
        """A tuple of the winner's seat, an empty one for a draw, or None while play goes on."""

    @property
    @abstractmethod
    def dice_to_throw(self) -> int:
        """How many dice are in the air: 0 where a player decides."""

    @abstractmethod
    def choices(self) -> dict[Move, Transition]:
        """Return every legal move, and where it leads."""

    @abstractmethod
    def land(self, throw: Throw) -> Transition:
        """Return where a throw leads. Unlike `play`, this does not check the throw."""

    @property
    def chooser(self) -> int:
        """The seat whose decision this is; the mover's if it is nobody's."""
        return self.seat

    @property
    def settled(self) -> Ending | None:
        """How the turn ends, where the decisions left in it cannot change that."""
        return None

    @property
    def final_score(self) -> int | Fraction:
        """What a finished game has brought the mover, under a goal other than winning."""
        return 0

    @property
    def gained(self) -> int | Fraction:
        """The points that are safe already, in a game that adds them up as it goes."""
        return 0

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self.winners is not None

    @property
    def decider(self) -> int | None:
        """The seat that moves next, or None when the dice decide or the game is over."""
        return None if self.over or self.dice_to_throw else self.chooser

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves. There are none while dice are in the air."""
        return tuple(self.choices())

    @property
    def cup(self) -> Cup:
        """The dice in the air."""
        return dice.cup(self.dice_to_throw)

    @property
    def throws(self) -> tuple[tuple[Any, int], ...]:
        """Every (throw, ways) that the dice can give here."""
        return self.cup.throws if self.dice_to_throw else ()

    def after(self, move: Move) -> Transition:
        """Return where a legal move leads. Unlike `play`, this does not check the move."""
        return self.choices()[move]

    def landings(self) -> list[tuple[int, Transition]]:
        """Return where each throw of the dice in the air leads, after its number of ways."""
        return [(ways, self.land(throw)) for throw, ways in self.cup.throws]

    def seat_of(self, index: int) -> int:
        """Return the seat of the player listed at an index. The mover is at index 0."""
        return (self.seat - 1 + index) % self.players + 1

    def index_of(self, seat: int) -> int:
        """Return the index at which a seat's player is listed. The mover is at index 0."""
        return (seat - self.seat) % self.players

    def follow(self, action: Move | str | Iterable[int]) -> Played:
        """Check and make a move, or a throw given by its faces' numbers. Return its record."""
        if self.over:
            raise InputError(_("The game is over."))
        if self.dice_to_throw:
            throw = self._checked_throw(action)
            return Played(self, throw, self.land(throw))
        choices = self.choices()
        for move, step in choices.items():
            if move.is_meant_by(action):
                return Played(self, move, step)
        allowed = Listing([move.id for move in choices], either=True)
        raise InputError(
            _(
                "{move} is not a legal move here; play {allowed}.",
                move=quoted(action.id if isinstance(action, Move) else action),
                allowed=allowed,
            )
        )

    def _checked_throw(self, action: object) -> Throw:
        """Return an action as a throw of the dice in the air, or raise an InputError."""
        cup = self.cup
        faces = list(action) if isinstance(action, Iterable) else []
        if len(faces) == cup.dice and all(face in cup.faces for face in faces):
            throw = cup.arranged(map(int, faces))
            if cup.is_ordinary or throw in cup.places:
                return throw
            shown = Listing(map(self.game.face_name, throw))
            raise InputError(_("This throw cannot show {faces}.", faces=shown))
        if cup.faces == dice.FACES:
            raise InputError(
                n_(
                    "The dice decide here: roll, or play a throw of {n} die from 1 to 6.",
                    "The dice decide here: roll, or play a throw of {n} dice from 1 to 6.",
                    cup.dice,
                )
            )
        raise InputError(
            n_(
                "The dice decide here: roll, or play a throw of {n} die that shows {faces}.",
                "The dice decide here: roll, or play a throw of {n} dice that show {faces}.",
                cup.dice,
                faces=Listing(map(self.game.face_name, cup.faces), either=True),
            )
        )

    def understood(self, action: Any) -> Any:
        """Translate a move or a throw from a user's own faces into what `follow` takes."""
        return action

    def step(self, action: Move | str | Iterable[Any]) -> Transition:
        """Do as `play` does, but return the new position together with the turn's ending."""
        return self.follow(self.understood(action)).step

    def play(self, action: Move | str | Iterable[Any]) -> "Position":
        """Return the position after a move or a throw.

        Args:
            action: Where a player decides, a `Move` or its id. Where dice are in the air, the
                faces that they show, with 6 for Heckmeck's worm.

        Raises:
            ValueError: If that is not legal here. The message says what is.
        """
        return self.step(action).position

    def random_throw(self, rng: random.Random) -> Throw:
        """Throw the dice that are in the air, and return their faces."""
        if self.decider is not None:
            raise InputError(_("A player decides here, not the dice: play a move."))
        return self.cup.roll(rng)

    def roll(self, rng: random.Random) -> "Position":
        """Return the position after a random throw.

        Args:
            rng: The source of chance, such as `random.Random(1)`.

        Raises:
            ValueError: If no dice are in the air.
        """
        return self.follow(self.random_throw(rng)).step.position

    def but(self, **changes: Unpack[PositionFields]) -> Self:
        """Return an unchecked copy with some fields changed, faster than `dataclasses.replace`."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **changes)
        return copy

    @property
    def game(self) -> "Game[Any]":
        """The game that this is a position of."""
        return load_game(self.game_name)

    def __str__(self) -> str:
        return self.game.write(self)

    def __repr__(self) -> str:
        return f"tasban.position({str(self)!r})"

    def _repr_html_(self) -> str:
        from tasban.ui.value_html import position_html  # The engine itself needs no drawing.

        return position_html(self)
