"""What a position of any game is: an immutable value that knows what can happen next."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self, TypeVar

from tasban import dice
from tasban.dice import Cup, Throw
from tasban.text import InputError, Listing, Words, _, n_, quoted

if TYPE_CHECKING:
    from tasban.engine.game import Game

Tone = Literal["harm", "loss", "none", "gain1", "gain2", "gain3", "gain4", "special"]


GAMES: dict[str, "Game[Any]"] = {}
"""Every game by name. `tasban.engine.games` fills it from its folders."""

Names = Callable[[int], Words]
"""What to call each seat."""

P = TypeVar("P", bound="Position")


@dataclass(frozen=True, repr=False)
class Named(Words):
    """Something with a stable id for programs, and words for people."""

    id: str
    words: Words = field(compare=False)

    def text(self, lang: str = "en") -> str:
        return self.words.text(lang)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"


@dataclass(frozen=True, repr=False)
class Move(Named):
    family: str | None = field(default=None, compare=False)
    """Shared by moves that differ in a detail, such as a cannon's number; pages show one."""
    alias: str | None = field(default=None, compare=False)
    """Another id that people type for it."""
    naming: Callable[[Names], Words] | None = field(default=None, compare=False)
    """For a move that speaks of a player."""
    rolls: bool = field(default=False, compare=False)
    """Whether to choose it is to throw dice."""
    keeps: Throw | None = field(default=None, compare=False)
    """The dice that it keeps, where a player picks them one by one."""

    def told(self, names: Names) -> Words:
        return self.naming(names) if self.naming else self.words


@dataclass(frozen=True, repr=False)
class Event(Named):
    """Something that a throw brings, or a way for a turn to end."""

    tone: Tone = field(compare=False)
    order: float = field(compare=False)
    """Where it stands in a chart, worst first."""
    short: Words | None = field(default=None, compare=False)
    """For a label, if its words are long."""


ROLL = Move("roll", _("Roll the dice"), rolls=True)
ROLL_AGAIN = Move("roll", _("Roll again"), rolls=True)


class Goal(NamedTuple):
    kind: str
    number: int | None = None

    def __str__(self) -> str:
        return self.kind if self.number is None else f"{self.kind}:{self.number}"


WIN = Goal("win")


class Ending(NamedTuple):
    """How a turn ended, and what that scores under a one-turn goal."""

    event: Event
    score: int | Fraction
    worth: float = 0.0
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


@dataclass(frozen=True, repr=False, kw_only=True)
class Position(ABC):
    game_name: ClassVar[str]

    goal: Goal
    seat: int = 1
    """The mover's seat, from 1. Players are listed from the mover, clockwise."""
    switched: frozenset[str] = frozenset()
    """The rule switches that are not at their default, such as "bust=keep"."""

    @property
    @abstractmethod
    def players(self) -> int: ...

    @property
    @abstractmethod
    def winners(self) -> tuple[int, ...] | None:
        """The winner's seat, no seat for a draw, or None while the game goes on."""

    @property
    @abstractmethod
    def dice_to_throw(self) -> int:
        """How many dice are in the air: 0 where a player decides."""

    @abstractmethod
    def choices(self) -> dict[Move, Transition]:
        """Every legal move, and where it leads."""

    @abstractmethod
    def land(self, throw: Throw) -> Transition:
        """Where a throw leads."""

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
    def over(self) -> bool:
        return self.winners is not None

    @property
    def decider(self) -> int | None:
        """The seat that moves next, or None when the dice decide or the game is over."""
        return None if self.over or self.dice_to_throw else self.chooser

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(self.choices())

    @property
    def cup(self) -> Cup:
        """The dice in the air."""
        return dice.cup(self.dice_to_throw)

    @property
    def throws(self) -> tuple[tuple[Any, int], ...]:
        """Every (throw, ways) that the dice can give here."""
        return self.cup.throws if self.dice_to_throw else ()

    def seat_of(self, index: int) -> int:
        """The seat of the player listed at an index, the mover's being 0."""
        return (self.seat - 1 + index) % self.players + 1

    def index_of(self, seat: int) -> int:
        return (seat - self.seat) % self.players

    def follow(self, action: Move | str | Iterable[int]) -> Played:
        """A move, or a throw by its faces' numbers, checked and made."""
        if self.over:
            raise InputError(_("The game is over."))
        if self.dice_to_throw:
            throw = self._checked_throw(action)
            return Played(self, throw, self.land(throw))
        wanted = action.id if isinstance(action, Move) else action
        choices = self.choices()
        for move, step in choices.items():
            if wanted is not None and wanted in (move.id, move.alias):
                return Played(self, move, step)
        allowed = Listing([move.id for move in choices], either=True)
        raise InputError(
            _(
                "{move} is not a legal move here; play {allowed}.",
                move=quoted(wanted),
                allowed=allowed,
            )
        )

    def _checked_throw(self, action: object) -> Throw:
        cup, faces = self.cup, list(action) if isinstance(action, Iterable) else []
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
        """What a program gives for a move or a throw, as `follow` takes it."""
        return action

    def step(self, action: Move | str | Iterable[Any]) -> Transition:
        """Like `play`, but it also tells whether the turn ended, and how."""
        return self.follow(self.understood(action)).step

    def play(self, action: Move | str | Iterable[Any]) -> "Position":
        """The position after a move, a move's id, or a throw."""
        return self.step(action).position

    def random_throw(self, rng: random.Random) -> Throw:
        if self.decider is not None:
            raise InputError(_("A player decides here, not the dice: play a move."))
        return self.cup.roll(rng)

    def roll(self, rng: random.Random) -> "Position":
        """The position after a random throw."""
        return self.follow(self.random_throw(rng)).step.position

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed: `dataclasses.replace`, at a third of the cost."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **changes)
        return copy

    @property
    def game(self) -> "Game[Any]":
        return GAMES[self.game_name]

    def __str__(self) -> str:
        return self.game.write(self)

    def __repr__(self) -> str:
        return f"tasban.position({str(self)!r})"

    def _repr_html_(self) -> str:
        return self.game.picture(self).html()
