"""What a game gives the engine beside its rules: notation, a solver, tables and rules of thumb.

The rules themselves are the methods of its `Position`. How it is drawn and explained is its
`GameDisplay`, in tasban/ui/games.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple

from tasban.dice import Cup, Throw
from tasban.engine.estimates.deepening import Deepening
from tasban.engine.notation import Fields, Switch
from tasban.engine.position import WIN, Goal, Move, P
from tasban.engine.slow_work import Worker
from tasban.engine.solver import Branch, Path, Solver
from tasban.text import Listing, Number, Words, _


class Dial(NamedTuple):
    """One number in a rule of thumb, and where the cautious and the greedy bot set it."""

    words: Callable[[int], Words]
    values: range
    cautious: int
    greedy: int
    start: int | None = None
    """Where its slider starts, if at the cautious setting some slider would make no difference."""


class Game(ABC, Generic[P]):
    """One of our games, or a user's. Users make theirs with `dice_game`, and never subclass it."""

    name: str
    """What follows `game=` in notation."""
    title: Words
    start: P
    seats: range
    """The numbers of players that the game allows."""
    goals: Mapping[str, range | None]
    """Each kind of goal, with the numbers that it takes. The first kind is the default."""
    switches: Sequence[Switch] = ()
    """The rules that can be read in two ways."""

    # Notation and names

    fields: Sequence[str]
    """The names of the game's own fields in notation."""
    symbols = "123456"
    """How each face is typed."""

    @abstractmethod
    def read(self, fields: Fields, /) -> P:
        """Return the position that some fields describe, or raise an InputError."""

    @abstractmethod
    def write_fields(self, position: P, /) -> dict[str, str]:
        """Return the game's own fields of a position. One that is at its default is blank."""

    def write(self, position: P) -> str:
        """Return a position's whole notation."""
        fields = {
            "game": self.name,
            **self.write_fields(position),
            "seat": str(position.seat) if position.seat > 1 else "",
            "goal": "" if position.goal == self.usual_goal else str(position.goal),
        }
        given = [f"{name}={value}" for name, value in fields.items() if value]
        return "&".join(given + sorted(position.switched))

    def symbol(self, face: int) -> str:
        return self.symbols[face - 1]

    def face_of(self, symbol: str) -> int:
        """Return the face that a normalised symbol stands for, or 0 if no die has it."""
        places = [typed.find(symbol) for typed in ("123456", self.symbols.lower())]
        return max(places) + 1 if len(symbol) == 1 else 0

    def write_throw(self, cup: Cup, throw: Throw) -> str:
        separator = "" if self._has_short_symbols(cup) else ","
        return separator.join(map(self.symbol, throw))

    def read_throw(self, cup: Cup, typed: str) -> Throw:
        symbols = re.sub("[,.-]", "", typed) if self._has_short_symbols(cup) else typed.split(",")
        return tuple(map(self.face_of, symbols))

    def _has_short_symbols(self, cup: Cup) -> bool:
        return all(re.fullmatch(r"\w", self.symbol(face)) for face in cup.faces)

    def face_name(self, face: int, /) -> Words:
        return Number(face)

    def seat_name(self, seat: int, /) -> Words:
        return _("Player {seat}", seat=seat)

    @abstractmethod
    def state_fields(self, position: P, /) -> dict[str, Any]:
        """Return what tells a decision from the others in its turn, as a `policy` lists it."""

    # Values

    sign = 1
    """It is -1 where the lowest value is the best."""
    most_steps = 7
    """How many groups a comparison of two moves may sort a move's results into."""

    def is_explained_by_throws(self, position: P, /) -> bool:
        """Return whether moves are compared by their next throws, as endings would say little."""
        return False

    def name_throws(self, throwing: P, branches: Sequence[Branch], /) -> Words:
        """Return one short name for some of the throws of the dice in the air."""
        return Listing((branch.words for branch in branches), either=True)

    @property
    def usual_goal(self) -> Goal:
        return Goal(next(iter(self.goals)))

    def is_chance(self, goal: Goal) -> bool:
        """Return whether values under a goal are chances, and not amounts."""
        return goal == WIN or goal.number is not None

    @abstractmethod
    def solver(self, position: P) -> Solver[P]:
        """Return an exact solver for a position if there is one, and else the deepest estimate."""

    def prepare(self, position: P, worker: Worker) -> None:
        """Have a host's worker do any slow solve that a position's solver would do itself."""
        return

    def deepening(self, position: P) -> Deepening[Any] | None:
        """Return the search that estimates a position's values, or None if they are exact."""
        return None

    def margin(self, position: P, apart: float = 1) -> float:
        """Return by how much one move must seem to beat another, to be surely better.

        `apart` is the share of turns that the two end differently. In the rest, errors cancel.
        """
        search = self.deepening(position)
        return apart * search.stage.margin if search else 0

    def results(self, solver: Solver[P], position: P, move: Move, /) -> Sequence[Path]:
        """Return how the turn can end after a move, if that is finer than its endings tell."""
        return ()

    # Tables

    def turn_start(self, position: P, /) -> P:
        """Return the same table with no dice thrown yet."""
        return position

    @abstractmethod
    def new_game(self, position: P) -> P:
        """Return a fresh table with the same players, goal and rules."""

    def with_mover(self, position: P, seat: int) -> P:
        """Return the same table at the start of a seat's turn."""
        return self.turn_start(position).but(seat=seat)

    def with_players(self, position: P, count: int) -> P:
        """Return the table with players added or taken away, and the first seat to move."""
        return self.with_mover(position, 1)

    # Rules of thumb and mistakes

    dials: Sequence[Dial]

    @abstractmethod
    def rolls_on(self, position: P, dials: Sequence[int]) -> bool | None:
        """Return whether a rule of thumb rolls again here, or None where it has no say."""

    def against_best(self, start: P, dials: Sequence[int]) -> float | None:
        """Return a rule of thumb's exact chance to beat best play, if that can be worked out."""
        return None

    def habit(self, position: P, chosen: Move, better: Move) -> Words:
        """Name the kind of a mistake. A review counts those of one kind together."""
        if chosen.rolls == better.rolls:
            return _("Another choice was better")
        return _("Rolled on too long") if chosen.rolls else _("Stopped early")
