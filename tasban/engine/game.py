"""What a game gives the rest of the package: notation, a solver, drawings and explanations."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from types import MappingProxyType
from typing import Any, Generic, Literal, NamedTuple

from tasban.dice import Cup, SortedThrow, Throw
from tasban.engine.estimates.deepening import Deepening
from tasban.engine.notation import Fields, Switch, own_fields, read_plainly, write_plainly
from tasban.engine.position import ROLL, WIN, Event, Goal, Move, Names, P, Played, Position
from tasban.engine.solver import Branch, Path, RulesSolver, Solver
from tasban.text import InputError, Number, Words, _
from tasban.ui.games.drawing import TapTo, die
from tasban.ui.markup import Attribute, Child, Element, el

_NO_TAPS: Mapping[int, Mapping[str, Attribute]] = MappingProxyType({})


class Dice(NamedTuple):
    """Some dice that lie together on the table. A face of 0 is still to be thrown."""

    role: Literal["thrown", "held", "aside", "waiting"]
    label: Words
    faces: SortedThrow


class Variant(NamedTuple):
    """A position that one tap leads to."""

    words: Words
    position: Position


class Setting(NamedTuple):
    """A choice about the table, one variant of which is the present position."""

    words: Words
    variants: Sequence[Variant]


class Dial(NamedTuple):
    """One slider of a rule of thumb, and where two simple bots set it."""

    words: Callable[[int], Words]
    values: range
    cautious: int
    greedy: int


class Motion(NamedTuple):
    """What an action did to the board, from one seat to another. Seat 0 is the middle."""

    kind: Literal["hit", "take", "bust"]
    source: int
    target: int


class Section(NamedTuple):
    """One step of a guide to the rules."""

    heading: Words
    words: Child
    picture: Child


@dataclass(frozen=True)
class DecisionMap:
    """The game's central decision, over a grid of neighbouring positions."""

    title: Words
    rows: Words
    columns: Words
    assumes: Dice
    cells: Mapping[tuple[int, int], Position]


class Game(Generic[P]):
    """A game needs a `name` and a `start`, whose class holds the rules. All else has a default."""

    name: str
    start: P

    credit: Words | None = None
    blurb: Words | None = None
    """A line for its card on the home page."""
    example = ""
    """The fields of the position on that card."""
    order = 100
    """Where it stands among the games."""
    goals: Mapping[str, range | None] = MappingProxyType({"points": None})
    """Each kind of goal with the numbers that it takes; the first is the default."""
    switches: Sequence[Switch] = ()
    dials: Sequence[Dial] = ()
    symbols = "123456"
    """How each face is typed."""
    setup_hint: Words | None = None
    most_blocks = 7
    """Of a payoff picture."""

    @cached_property
    def title(self) -> Words:
        return el("bdi", self.name.capitalize())

    @cached_property
    def seats(self) -> range:
        """How many can play."""
        return range(self.start.players, self.start.players + 1)

    @cached_property
    def has_guide(self) -> bool:
        return type(self).guide is not Game.guide

    @property
    def usual_goal(self) -> Goal:
        return Goal(next(iter(self.goals)))

    # Notation

    @cached_property
    def fields(self) -> Sequence[str]:
        return own_fields(self.start)

    def read(self, fields: Fields, /) -> P:
        return read_plainly(self.start, fields).but(
            seat=fields.number("seat", 1, self.start.players, default=1),
            goal=fields.goal(self.goals),
            switched=fields.switched(self.switches),
        )

    def write_fields(self, position: P, /) -> dict[str, str]:
        """The game's own fields, blank where they are at their default."""
        return write_plainly(self.start, position)

    def symbol(self, face: int) -> str:
        return self.symbols[face - 1]

    def write_throw(self, cup: Cup, throw: Throw) -> str:
        return ("" if self._has_short_symbols(cup) else ",").join(map(self.symbol, throw))

    def face_of(self, symbol: str) -> int:
        """Of tidied text. What is on no die reads as 0."""
        places = [typed.find(symbol) for typed in ("123456", self.symbols.lower())]
        return max(places) + 1 if len(symbol) == 1 else 0

    def read_throw(self, cup: Cup, typed: str) -> Throw:
        is_short = self._has_short_symbols(cup)
        return tuple(
            map(self.face_of, re.sub("[,.-]", "", typed) if is_short else typed.split(","))
        )

    def _has_short_symbols(self, cup: Cup) -> bool:
        return all(re.fullmatch(r"\w", self.symbol(face)) for face in cup.faces)

    def write(self, position: P) -> str:
        fields = {
            "game": self.name,
            **self.write_fields(position),
            "seat": str(position.seat) if position.seat > 1 else "",
            "goal": "" if position.goal == self.usual_goal else str(position.goal),
        }
        given = [f"{name}={value}" for name, value in fields.items() if value]
        return "&".join(given + sorted(position.switched))

    # Values

    def solver(self, position: P) -> Solver[P]:
        """Exact where it can be, and else an estimate."""
        if position.goal == WIN:
            raise InputError(
                _("The chance to win {game} cannot be worked out yet.", game=self.title)
            )
        return self._by_the_rules

    def deepening(self, position: P) -> Deepening[Any] | None:
        """Where its solver is an estimate: the search that gives it."""
        return None

    def margin(self, position: P, apart: float = 1) -> float:
        """By how much one move must seem to beat another, for a verdict.

        `apart` is the share of turns that they end differently. In the rest, errors cancel.
        """
        search = self.deepening(position)
        return apart * search.stage.margin if search else 0

    def habit(self, position: P, chosen: Move, better: Move) -> Words:
        """The kind of a mistake, under which a review counts those like it."""
        if chosen.rolls == better.rolls:
            return _("Another choice was better")
        return _("Rolled on too long") if chosen.rolls else _("Stopped early")

    @cached_property
    def _by_the_rules(self) -> RulesSolver[P]:
        return RulesSolver()

    def is_chance(self, goal: Goal) -> bool:
        """Whether values under a goal are chances, and not amounts."""
        return goal == WIN or goal.number is not None

    def amount(self, value: float, /) -> Words:
        """A value in the game's own unit."""
        return _("{number} points", number=Number(value, marked=True))

    def rolls_on(self, position: P, dials: Sequence[int]) -> bool | None:
        """Whether a rule of thumb rolls again here; None where it has no say."""
        return None

    def against_best(self, start: P, dials: Sequence[int]) -> float | None:
        """A rule of thumb's exact chance to beat best play, where that can be found."""
        return None

    # Setting up

    def turn_start(self, position: P, /) -> P:
        """The same table with no dice thrown yet."""
        return position

    def new_game(self, position: P) -> P:
        """A fresh table with the same players, goal and rules."""
        return self.start.but(goal=position.goal, switched=position.switched)

    def with_players(self, position: P, count: int) -> P:
        """The table with players added or taken away, and the first seat to move."""
        return self.with_mover(position, 1)

    def with_mover(self, position: P, seat: int) -> P:
        return self.turn_start(position).but(seat=seat)

    def settings(self, position: P) -> list[Setting]:
        table = self.turn_start(position)
        return [*self.seating(table, _("Players"), range(1, table.players + 1))]

    def seating(self, table: P, players: Words, movers: Iterable[int]) -> tuple[Setting, Setting]:
        """The settings that every game has: how many play, and whose turn it is."""
        counts = [
            Variant(Number(n), table if n == table.players else self.with_players(table, n))
            for n in self.seats
        ]
        turns = [Variant(self.seat_name(seat), self.with_mover(table, seat)) for seat in movers]
        return Setting(players, counts), Setting(_("Whose turn"), turns)

    # Drawing

    def board(self, position: P, names: Names, tap: TapTo | None = None, /) -> Element:
        """The table without its dice. With `tap`, each piece is a button that changes it."""
        shown = (el("div", f"{name}: {getattr(position, name)}") for name in own_fields(position))
        return el("div", shown, dir="ltr")

    def dice(self, position: P, /) -> list[Dice]:
        return [Dice("waiting", _("to roll"), (0,) * position.dice_to_throw)]

    def die(self, face: int, role: str = "thrown", /) -> Element:
        return die(face, role)

    def face_name(self, face: int, /) -> Words:
        return Number(face)

    def tray(
        self, piles: Sequence[Dice], taps: Mapping[int, Mapping[str, Attribute]] = _NO_TAPS
    ) -> Element:
        """Thrown dice of a face in `taps` become one button, with those attributes."""

        def dice(pile: Dice) -> Iterator[Child]:
            for face, alike in groupby(pile.faces):
                drawn = [self.die(face, pile.role) for _die in alike]
                tap = pile.role == "thrown" and taps.get(face)
                yield el("button", drawn, type="button", **tap) if tap else drawn

        return el(
            "div.tb-tray",
            (
                el(
                    f"div.tb-pile.tb-{pile.role}",
                    el("div.tb-dice", dice(pile)),
                    el("div.tb-caption", pile.label),
                )
                for pile in piles
                if pile.faces
            ),
            style="display:flex;flex-wrap:wrap;column-gap:1em",
        )

    def board_and_dice(self, position: P) -> Child:
        return [self.board(position, self.seat_name), self.tray(self.dice(position))]

    def picture(self, position: P) -> Element:
        """The whole position. It needs no style sheet, so that it can draw itself in a notebook."""
        return el("div.tb-picture", self.board_and_dice(position), style="max-width:36em")

    # Explaining

    def seat_name(self, seat: int, /) -> Words:
        return _("Player {seat}", seat=seat)

    def question(self, position: P, /) -> Words:
        """What is being decided or thrown."""
        return ROLL.words if position.dice_to_throw else _("What do you do?")

    def told_ending(self, recent: Sequence[Played], /) -> Words | None:
        """How the last of some actions has ended the turn, if its event does not say it all."""
        return None

    def results(self, position: P, move: Move) -> Sequence[Path]:
        """How the turn ends after a move, if that can be told more finely than by its endings."""
        return ()

    def detail(self, position: P, move: Move, /) -> Words | None:
        """What a move does, in a few words that give no verdict away."""
        return None

    def remark(self, position: P, move: Move, names: Names, /) -> Words | None:
        """What a move does that its value does not say, such as that it ends the game."""
        return None

    def together(self, events: Sequence[Event], /) -> Words | None:
        """One short name for some endings."""
        return None

    def countable(self, position: P, /) -> Sequence[Branch]:
        """The throws in piles that a pupil can count, without knowing best play."""
        return self.solver(position).branches(position)

    def neighbours(self, position: P, /) -> Iterable[Variant]:
        """The same decision after one small change."""
        return ()

    def dice_to_tap(self, position: P, /) -> Mapping[int, Move]:
        """The move that a tap on a thrown face makes."""
        return {}

    def keeps(self, position: P, /) -> Mapping[Throw, Move]:
        """The moves that keep some of the thrown dice, by those dice, lowest first."""
        return {}

    def motion(self, played: Played, /) -> Motion | None:
        return None

    def goal_words(self, goal: Goal) -> Words:
        return _("Win the game") if goal == WIN else _("Score the most this turn")

    def goals_to_compare(self, position: P) -> list[Goal]:
        """The goals that a player here might have in mind."""
        return []

    def decision_map(self, position: P, /) -> DecisionMap | None:
        return None

    def other_reading(self, position: P) -> Variant | None:
        """The same position under another reading of the rules, if that matters right here."""
        return None

    def guide(self) -> list[Section]:
        return []
