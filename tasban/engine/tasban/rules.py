"""The rules of Tasban. docs/teachers/rules.md tells them in words.

A turn opens with six dice. The mover holds a group of two or more alike, and puts the skull on the
ship to attack. Then they fire, or roll the other dice for a larger group and risk a miss.

Start at `TasbanPosition`: `choices` gives the moves of a decision, and `land` applies a throw.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, ClassVar, Self, Unpack

from tasban.dice import SortedThrow
from tasban.engine.position import ROLL_AGAIN, WIN, Ending, Event, Goal, Move, Position, Transition
from tasban.engine.tasban import words
from tasban.engine.tasban.ship import CANNONS, TWO_HITS, Piece, Ship, volleys

if TYPE_CHECKING:
    from tasban.engine.position import PositionFields

DICE = 6
MOST_SHIPS = 4
OWN_SHIP = 0
"""The target of a declared repair."""

# The rule switches, as a position's `switched` holds them. notation.py describes each.
DEAD_PAIR_PASSES = "dead-pair=pass"
ALL_SIXES_BACKFIRE = "backfire=all-sixes"
SPEND_DOWN = "spend-down=yes"
FREE_REPAIR = "repair=free"
TWO_KINDS = "double=different"


class Phase(Enum):
    """What happens next in a turn."""

    OPENING = auto()
    """The mover throws all six dice."""
    GROUP = auto()
    """The mover chooses which group of the opening roll to hold."""
    SKULL = auto()
    """The mover chooses a ship to attack, or declares a repair."""
    FIRE_OR_ROLL = auto()
    """The mover stops with the group, or rolls for a larger one."""
    REROLL = auto()
    """The mover throws the dice that are left."""
    HIT = auto()
    """The mover chooses which pieces the shot hits."""
    MEND = auto()
    """The mover chooses which piece to repair."""
    DEFEND = auto()
    """The target takes the hits, or spends a sail on defending one."""
    DEFENCE = auto()
    """The target throws one die for that defence."""


def groups(opening: SortedThrow, cannons: tuple[int, ...]) -> dict[int, int]:
    """Return how many dice are alike, for each intact cannon whose number shows twice or more."""
    return {face: alike for face in cannons if (alike := opening.count(face)) >= 2}


def failed_opening(opening: SortedThrow, switched: frozenset[str]) -> Event:
    """Return what becomes of an opening with no group: it is a dud, or the turn just passes."""
    passes = DEAD_PAIR_PASSES in switched and groups(opening, CANNONS)
    return words.PASSED if passes else words.DUD


def rerolled(throw: SortedThrow, face: int, switched: frozenset[str]) -> Event | tuple[int, int]:
    """Return a miss, a backfire, or else how many dice join the group and how many are left.

    Sixes are put aside, so they are not among the dice that are left.
    """
    joining, sixes = throw.count(face), throw.count(6)
    if joining:
        return joining, len(throw) - joining - sixes
    if sixes == len(throw) and (len(throw) == 1 or ALL_SIXES_BACKFIRE in switched):
        return words.BACKFIRE
    return words.MISS


def shots(target: Ship, alike: int, switched: frozenset[str]) -> list[tuple[Piece, ...]]:
    """Return every choice of pieces that a group of so many alike can hit on a ship."""
    strength = min(alike, TWO_HITS)
    strengths = range(strength, 1, -1) if SPEND_DOWN in switched else [strength]
    return [shot for n in strengths for shot in volleys(target, n, TWO_KINDS in switched)]


if TYPE_CHECKING:

    class _Fields(PositionFields, total=False):
        ships: tuple[Ship, ...]
        phase: Phase
        opening: SortedThrow
        face: int
        alike: int
        left: int
        target: int
        hits: tuple[Piece, ...]
        defending: Piece


@dataclass(frozen=True, repr=False, kw_only=True)
class TasbanPosition(Position):
    """A moment in a game of Tasban. Get one from `tasban.position`.

    A position never changes: playing a move or a throw returns a new one.

    Attributes:
        ships: Every ship, in the order of play. The mover's comes first, at index 0.
        phase: What happens next.
        opening: The opening roll, until a group of it is held.
        face: The number that the held dice show.
        alike: How many dice are held.
        left: How many dice can still be rolled.
        target: The index of the ship under the skull, or `OWN_SHIP` for a repair.
        hits: The hits that the target may still defend.
        defending: The one among them that the defence die is thrown for.

    Example:
        >>> import tasban
        >>> position = tasban.position("game=tasban&held=55&left=3")
        >>> position.face, position.alike, position.left
        (5, 2, 3)
        >>> position.play("fire").ships[0].crew  # The rival has lost one, and now moves.
        7
    """

    game_name: ClassVar[str] = "tasban"

    goal: Goal = WIN
    ships: tuple[Ship, ...] = (Ship(), Ship())
    phase: Phase = Phase.OPENING
    opening: SortedThrow = ()
    face: int = 0
    alike: int = 0
    left: int = 0
    target: int = 1
    hits: tuple[Piece, ...] = ()
    defending: Piece = ""

    if TYPE_CHECKING:

        def but(self, **changes: Unpack[_Fields]) -> Self: ...

    @property
    def players(self) -> int:
        return len(self.ships)

    @property
    def rivals(self) -> list[int]:
        """The indexes of the other ships afloat."""
        return [index for index, ship in enumerate(self.ships) if index and ship.crew]

    @property
    def winners(self) -> tuple[int, ...] | None:
        afloat = [index for index, ship in enumerate(self.ships) if ship.crew]
        return (self.seat_of(afloat[0]),) if len(afloat) == 1 else None

    @property
    def dice_to_throw(self) -> int:
        if self.phase is Phase.OPENING:
            return 0 if self.over else DICE
        if self.phase is Phase.REROLL:
            return self.left
        return 1 if self.phase is Phase.DEFENCE else 0

    @property
    def chooser(self) -> int:
        return self.seat_of(self.target) if self.phase is Phase.DEFEND else self.seat

    @property
    def targets(self) -> list[int]:
        """The indexes of the ships that the skull can go on. `OWN_SHIP` declares a repair."""
        may_declare = FREE_REPAIR not in self.switched and bool(self.ships[0].mendable)
        return [*self.rivals, OWN_SHIP] if may_declare else self.rivals

    @property
    def may_mend(self) -> bool:
        """Whether the held group can make a repair now."""
        allowed = self.target == OWN_SHIP or FREE_REPAIR in self.switched
        return allowed and self.alike >= TWO_HITS and bool(self.ships[0].mendable)

    @property
    def settled(self) -> Ending | None:
        """The turn's ending, once the mover has stopped rolling and only details remain."""
        if self.phase in (Phase.HIT, Phase.DEFEND, Phase.DEFENCE):
            return self._ending(self._fired, self.alike)
        return self._ending(words.REPAIRED, self.alike) if self.phase is Phase.MEND else None

    @property
    def _fired(self) -> Event:
        """The event of firing. It names the prize only where the group's size alone decides it."""
        if SPEND_DOWN in self.switched or self.ships[0].sails is not None:
            return words.shot(self.alike, at_its_prize=SPEND_DOWN not in self.switched)
        return words.fired(self.alike)

    def choices(self) -> dict[Move, Transition]:
        match self.phase:
            case Phase.GROUP:
                return self._group_choices()
            case Phase.SKULL:
                return self._skull_choices()
            case Phase.FIRE_OR_ROLL:
                return self._fire_or_roll()
            case Phase.HIT:
                aims = shots(self.ships[self.target], self.alike, self.switched)
                return {words.hit(pieces): self._strike(pieces) for pieces in aims}
            case Phase.MEND:
                return {words.mend(piece): self._mend(piece) for piece in self.ships[0].mendable}
            case Phase.DEFEND:
                return self._defence_choices()
            case _:
                return {}

    def land(self, throw: SortedThrow) -> Transition:
        if self.phase is Phase.OPENING:
            return Transition(self.but(phase=Phase.GROUP, opening=throw))
        if self.phase is Phase.DEFENCE:
            return self._defended(throw[0])
        result = rerolled(throw, self.face, self.switched)
        if isinstance(result, Event):
            after = self._losing(0, "crew") if result == words.BACKFIRE else self
            return after._end(result)
        joining, left = result
        return Transition(self.but(phase=Phase.FIRE_OR_ROLL, alike=self.alike + joining, left=left))

    def at_opening(self) -> "TasbanPosition":
        """Return the same table, before the mover's opening roll."""
        return TasbanPosition(
            ships=self.ships, seat=self.seat, goal=self.goal, switched=self.switched
        )

    def with_ship(self, index: int, ship: Ship) -> "TasbanPosition":
        """Return this position with another ship at an index, the mover's being 0."""
        return self.but(ships=(*self.ships[:index], ship, *self.ships[index + 1 :]))

    def _group_choices(self) -> dict[Move, Transition]:
        """Return the moves after an opening roll: hold one of its groups, or tear a sail."""
        sizes = groups(self.opening, self.ships[0].cannons)
        if not sizes:
            return self._no_group()
        choices = {words.hold(face): self._hold(face, alike) for face, alike in sizes.items()}
        # An opening with two groups may instead be spent on tearing a rival's sail.
        for index in self.rivals:
            if len(sizes) >= 2 and self.ships[index].sails:
                torn = self._losing(index, "sail")._end(words.TORE_SAIL)
                choices[words.tear(index, self.seat_of(index))] = torn
        return choices

    def _no_group(self) -> dict[Move, Transition]:
        """Return the only move after an opening with no group: take the dud, or pass the turn."""
        if failed_opening(self.opening, self.switched) == words.PASSED:
            return {words.PASS: self._end(words.PASSED)}
        # A dud costs one of the crew, and the same player opens again.
        after = self._losing(0, "crew").at_opening()
        step = Transition(after) if after.ships[0].afloat else after._end(words.SUNK_BY_DUDS)
        return {words.TAKE_DUD: step}

    def _hold(self, face: int, alike: int) -> Transition:
        """Hold a group, and go on to place the skull, or past that if there is just one target."""
        left = DICE - alike - self.opening.count(6)
        held = self.but(opening=(), face=face, alike=alike, left=left)
        if len(targets := self.targets) == 1:
            return Transition(held.but(phase=Phase.FIRE_OR_ROLL, target=targets[0]))
        return Transition(held.but(phase=Phase.SKULL))

    def _skull_choices(self) -> dict[Move, Transition]:
        """Return a move for each ship that can be attacked, and one for a repair if allowed."""
        choices = {}
        for index in self.targets:
            is_repair = index == OWN_SHIP
            move = words.DECLARE_REPAIR if is_repair else words.skull(index, self.seat_of(index))
            choices[move] = Transition(self.but(phase=Phase.FIRE_OR_ROLL, target=index))
        return choices

    def _fire_or_roll(self) -> dict[Move, Transition]:
        """Return the moves with a group held: repair, fire, give up or roll again."""
        choices = {}
        if self.may_mend:
            choices[words.MEND] = self._asking(Phase.MEND, len(self.ships[0].mendable))
        if self.target == OWN_SHIP:
            choices[words.GIVE_UP] = self._end(words.GAVE_UP, self.alike)
        else:
            aims = shots(self.ships[self.target], self.alike, self.switched)
            choices[words.FIRE] = self._asking(Phase.HIT, len(aims))
        if self.left:
            choices[ROLL_AGAIN] = Transition(self.but(phase=Phase.REROLL))
        return choices

    def _asking(self, phase: Phase, answers: int) -> Transition:
        """Go on to a choice of piece, or past it if there is just one."""
        asked = self.but(phase=phase)
        if answers > 1:
            return Transition(asked)
        return next(iter(asked.choices().values()))

    def _mend(self, piece: Piece) -> Transition:
        return self.with_ship(0, self.ships[0].mended(piece))._end(words.REPAIRED, self.alike)

    def _strike(self, pieces: tuple[Piece, ...]) -> Transition:
        """Hit some pieces. Sails tear at once, since a hit on a sail cannot be defended."""
        torn = self._losing(self.target, *(piece for piece in pieces if piece == "sail"))
        return torn._under_fire(tuple(piece for piece in pieces if piece != "sail"))

    def _under_fire(self, hits: tuple[Piece, ...]) -> Transition:
        """Ask the target for a defence if it can make one; otherwise the hits land."""
        if hits and self.ships[self.target].sails:
            return Transition(self.but(phase=Phase.DEFEND, hits=hits, defending=""))
        return self._take(hits)

    def _take(self, hits: tuple[Piece, ...]) -> Transition:
        """Let some hits land on the target, and end the turn."""
        return self._losing(self.target, *hits)._end(self._fired, self.alike)

    def _defence_choices(self) -> dict[Move, Transition]:
        choices = {words.ACCEPT: self._take(self.hits)}
        for piece in self.hits:
            defending = self.but(phase=Phase.DEFENCE, defending=piece)
            choices[words.defend(piece)] = Transition(defending)
        return choices

    def _defended(self, die: int) -> Transition:
        """Apply the defence die. It costs a sail whether or not it blocks the hit."""
        others = list(self.hits)
        others.remove(self.defending)
        lost = [] if self.ships[self.target].blocks(die) else [self.defending]
        return self._losing(self.target, "sail", *lost)._under_fire(tuple(others))

    def _losing(self, index: int, *pieces: Piece) -> "TasbanPosition":
        """Return this position after the ship at an index has lost some pieces."""
        return self.with_ship(index, self.ships[index].without(*pieces)) if pieces else self

    def _ending(self, event: Event, held: int) -> Ending:
        """Return an ending, which scores 1 if it holds as many dice as `goal=alike` asks for."""
        meets_goal = self.goal.number is not None and held >= self.goal.number
        return Ending(event, int(meets_goal))

    def _end(self, event: Event, held: int = 0) -> Transition:
        """Pass the dice to the next ship afloat."""
        index = next(iter(self.rivals), 0)
        passed = TasbanPosition(
            ships=self.ships[index:] + self.ships[:index],
            seat=self.seat_of(index),
            goal=self.goal,
            switched=self.switched,
        )
        return Transition(passed, self._ending(event, held))
