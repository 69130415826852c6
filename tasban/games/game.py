"""What a game gives the rest of the package: notation, a solver, drawings and explanations."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, Literal, NamedTuple

from tasban.dice import Throw
from tasban.games.drawing import TapTo, die
from tasban.games.notation import Fields, Switch
from tasban.games.protocol import Goal, Move, Position
from tasban.games.solver import P, Solver
from tasban.text import Child, Element, Number, Words, _, el

Names = Callable[[int], Words]
"""What to call each seat."""


class Dice(NamedTuple):
    """Some dice that lie together on the table. A face of 0 is still to be thrown."""

    role: Literal["thrown", "held", "aside", "waiting"]
    label: Words
    faces: Throw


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
    cells: Mapping[tuple[int, int], Position]


class Game(ABC, Generic[P]):
    name: ClassVar[str]
    title: ClassVar[Words]
    credit: ClassVar[Words]
    fields: ClassVar[Sequence[str]]
    goals: ClassVar[Mapping[str, range | None]]
    """Each kind of goal with the numbers that it takes; the first is the default."""
    switches: ClassVar[Sequence[Switch]]
    seats: ClassVar[range]
    dials: ClassVar[Sequence[Dial]]
    worm_for_six: ClassVar[bool] = False
    setup_hint: ClassVar[Words]

    @abstractmethod
    def read(self, fields: Fields) -> P: ...

    @abstractmethod
    def write_fields(self, position: P) -> dict[str, str]:
        """The game's own fields, blank where they are at their default."""

    def write(self, position: P) -> str:
        goal = str(position.goal)
        fields = {
            "game": self.name,
            **self.write_fields(position),
            "seat": str(position.seat) if position.seat > 1 else "",
            "goal": "" if goal == next(iter(self.goals)) else goal,
        }
        given = [f"{name}={value}" for name, value in fields.items() if value]
        return "&".join(given + sorted(position.switched))

    @abstractmethod
    def solver(self, position: P) -> Solver[P] | None:
        """An exact solver, where there is one."""

    @abstractmethod
    def turn_start(self, position: P, /) -> P:
        """The same table with no dice thrown yet."""

    @abstractmethod
    def new_game(self, position: P) -> P:
        """A fresh table with the same players, goal and rules."""

    @abstractmethod
    def with_players(self, position: P, count: int) -> P:
        """The table with players added or taken away, and the first seat to move."""

    @abstractmethod
    def with_mover(self, position: P, seat: int) -> P: ...

    @abstractmethod
    def rolls_on(self, position: P, dials: Sequence[int]) -> bool | None:
        """Whether a rule of thumb rolls again here; None where it has no say."""

    # Drawing

    @abstractmethod
    def board(self, position: P, names: Names, tap: TapTo | None = None) -> Element:
        """The table without its dice. With `tap`, each piece is a button that changes it."""

    @abstractmethod
    def dice(self, position: P) -> list[Dice]: ...

    def die(self, face: int, role: str = "thrown") -> Element:
        return die(face, role, worm_for_six=self.worm_for_six)

    def tray(self, piles: Sequence[Dice]) -> Element:
        return el(
            "div.tb-tray",
            (
                el(
                    f"div.tb-pile.tb-{pile.role}",
                    el("div.tb-dice", (self.die(face, pile.role) for face in pile.faces)),
                    el("div.tb-caption", pile.label),
                )
                for pile in piles
                if pile.faces
            ),
            style="display:flex;flex-wrap:wrap;column-gap:1em",
        )

    def picture(self, position: P) -> Element:
        """The whole position. It needs no style sheet, so that it can draw itself in a notebook."""
        return el(
            "div.tb-picture",
            self.board(position, self.seat_name),
            self.tray(self.dice(position)),
            style="max-width:36em",
        )

    # Explaining

    @abstractmethod
    def seat_name(self, seat: int) -> Words: ...

    @abstractmethod
    def question(self, position: P) -> Words:
        """What is being decided or thrown."""

    @abstractmethod
    def detail(self, position: P, move: Move) -> Words | None:
        """What a move does, in a few words that give no verdict away."""

    @abstractmethod
    def reason(self, position: P, best: Move) -> Words | None:
        """Why the best move is best."""

    @abstractmethod
    def goal_words(self, goal: Goal) -> Words: ...

    @abstractmethod
    def goals_to_compare(self, position: P) -> list[Goal]:
        """The goals that a player here might have in mind."""

    @abstractmethod
    def decision_map(self, position: P) -> DecisionMap | None: ...

    @abstractmethod
    def settings(self, position: P) -> list[Setting]: ...

    def seating(self, table: P, players: Words, movers: Iterable[int]) -> tuple[Setting, Setting]:
        """The settings that every game has: how many play, and whose turn it is."""
        counts = [
            Variant(Number(n), table if n == table.players else self.with_players(table, n))
            for n in self.seats
        ]
        turns = [Variant(self.seat_name(seat), self.with_mover(table, seat)) for seat in movers]
        return Setting(players, counts), Setting(_("Whose turn"), turns)

    def other_reading(self, position: P) -> Variant | None:
        """The same position under another reading of the rules, if that matters right here."""
        return None

    @abstractmethod
    def guide(self) -> list[Section]: ...
