"""The rules of Tasban. docs/teachers/rules.md tells them in words."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

from tasban.dice import SortedThrow
from tasban.engine.position import ROLL_AGAIN, WIN, Ending, Event, Goal, Move, Position, Transition
from tasban.engine.tasban import words
from tasban.engine.tasban.ship import CANNONS, TWO_HITS, Piece, Ship, volleys

DICE = 6
MOST_SHIPS = 4
OWN_SHIP = 0
"""The target of a declared repair."""

DEAD_PAIR_PASSES = "dead-pair=pass"
ALL_SIXES_BACKFIRE = "backfire=all-sixes"
SPEND_DOWN = "spend-down=yes"
FREE_REPAIR = "repair=free"
TWO_KINDS = "double=different"


class Phase(Enum):
    OPENING = auto()
    GROUP = auto()
    SKULL = auto()
    FIRE_OR_ROLL = auto()
    REROLL = auto()
    HIT = auto()
    MEND = auto()
    DEFEND = auto()
    DEFENCE = auto()


def groups(opening: SortedThrow, cannons: tuple[int, ...]) -> dict[int, int]:
    """How many alike, for each intact cannon whose number shows twice or more."""
    return {face: alike for face in cannons if (alike := opening.count(face)) >= 2}


def failed_opening(opening: SortedThrow, switched: frozenset[str]) -> Event:
    """What becomes of an opening that has no group."""
    passes = DEAD_PAIR_PASSES in switched and groups(opening, CANNONS)
    return words.PASSED if passes else words.DUD


def rerolled(throw: SortedThrow, face: int, switched: frozenset[str]) -> Event | tuple[int, int]:
    """A miss, a backfire, or else how many dice join the group and how many are left."""
    joining, sixes = throw.count(face), throw.count(6)
    if joining:
        return joining, len(throw) - joining - sixes
    if sixes == len(throw) and (len(throw) == 1 or ALL_SIXES_BACKFIRE in switched):
        return words.BACKFIRE
    return words.MISS


def shots(target: Ship, alike: int, switched: frozenset[str]) -> list[tuple[Piece, ...]]:
    """Every choice of pieces that the attacker has."""
    strength = min(alike, TWO_HITS)
    strengths = range(strength, 1, -1) if SPEND_DOWN in switched else [strength]
    return [shot for n in strengths for shot in volleys(target, n, TWO_KINDS in switched)]


@dataclass(frozen=True, repr=False, kw_only=True)
class TasbanPosition(Position):
    game_name: ClassVar[str] = "tasban"

    goal: Goal = WIN
    ships: tuple[Ship, ...] = (Ship(), Ship())
    phase: Phase = Phase.OPENING
    opening: SortedThrow = ()
    face: int = 0
    alike: int = 0
    left: int = 0
    target: int = 1
    """The index of the ship under the skull, or OWN_SHIP."""
    hits: tuple[Piece, ...] = ()
    """Hits that may still be defended."""
    defending: Piece = ""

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
        return self.left if self.phase is Phase.REROLL else int(self.phase is Phase.DEFENCE)

    @property
    def chooser(self) -> int:
        return self.seat_of(self.target) if self.phase is Phase.DEFEND else self.seat

    @property
    def targets(self) -> list[int]:
        """Where the skull can go, and OWN_SHIP if a repair can be declared."""
        may_declare = FREE_REPAIR not in self.switched and bool(self.ships[0].mendable)
        return [*self.rivals, OWN_SHIP] if may_declare else self.rivals

    @property
    def near_a_sinking(self) -> bool:
        """Whether some ship is down to its last hull, or to two of its crew or cannons."""
        return any(s.afloat and min(s.crew, len(s.cannons), s.hull + 1) <= 2 for s in self.ships)

    @property
    def may_mend(self) -> bool:
        allowed = self.target == OWN_SHIP or FREE_REPAIR in self.switched
        return allowed and self.alike >= TWO_HITS and bool(self.ships[0].mendable)

    @property
    def settled(self) -> Ending | None:
        if self.phase in (Phase.HIT, Phase.DEFEND, Phase.DEFENCE):
            return self._ending(self._fired, self.alike)
        return self._ending(words.REPAIRED, self.alike) if self.phase is Phase.MEND else None

    @property
    def _fired(self) -> Event:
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
            return (self._losing(0, "crew") if result == words.BACKFIRE else self)._end(result)
        joining, left = result
        return Transition(self.but(phase=Phase.FIRE_OR_ROLL, alike=self.alike + joining, left=left))

    def at_opening(self) -> "TasbanPosition":
        """The same table, before the mover's opening roll."""
        return TasbanPosition(
            ships=self.ships, seat=self.seat, goal=self.goal, switched=self.switched
        )

    def with_ship(self, index: int, ship: Ship) -> "TasbanPosition":
        return self.but(ships=(*self.ships[:index], ship, *self.ships[index + 1 :]))

    def _group_choices(self) -> dict[Move, Transition]:
        found = groups(self.opening, self.ships[0].cannons)
        if not found:
            return self._no_group()
        choices = {words.hold(face): self._hold(face, alike) for face, alike in found.items()}
        for index in self.rivals:
            if len(found) >= 2 and self.ships[index].sails:
                torn = self._losing(index, "sail")._end(words.TORE_SAIL)
                choices[words.tear(index, self.seat_of(index))] = torn
        return choices

    def _no_group(self) -> dict[Move, Transition]:
        if failed_opening(self.opening, self.switched) == words.PASSED:
            return {words.PASS: self._end(words.PASSED)}
        after = self._losing(0, "crew").at_opening()
        step = Transition(after) if after.ships[0].afloat else after._end(words.SUNK_BY_DUDS)
        return {words.TAKE_DUD: step}

    def _hold(self, face: int, alike: int) -> Transition:
        left = DICE - alike - self.opening.count(6)
        held = self.but(opening=(), face=face, alike=alike, left=left)
        if len(targets := self.targets) == 1:
            return Transition(held.but(phase=Phase.FIRE_OR_ROLL, target=targets[0]))
        return Transition(held.but(phase=Phase.SKULL))

    def _skull_choices(self) -> dict[Move, Transition]:
        return {
            words.skull(index, self.seat_of(index)) if index else words.DECLARE_REPAIR: Transition(
                self.but(phase=Phase.FIRE_OR_ROLL, target=index)
            )
            for index in self.targets
        }

    def _fire_or_roll(self) -> dict[Move, Transition]:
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
        return Transition(asked) if answers > 1 else next(iter(asked.choices().values()))

    def _mend(self, piece: Piece) -> Transition:
        return self.with_ship(0, self.ships[0].mended(piece))._end(words.REPAIRED, self.alike)

    def _strike(self, pieces: tuple[Piece, ...]) -> Transition:
        torn = self._losing(self.target, *(piece for piece in pieces if piece == "sail"))
        return torn._under_fire(tuple(piece for piece in pieces if piece != "sail"))

    def _under_fire(self, hits: tuple[Piece, ...]) -> Transition:
        """Ask the target for a defence if it can make one; otherwise the hits land."""
        if hits and self.ships[self.target].sails:
            return Transition(self.but(phase=Phase.DEFEND, hits=hits, defending=""))
        return self._take(hits)

    def _take(self, hits: tuple[Piece, ...]) -> Transition:
        return self._losing(self.target, *hits)._end(self._fired, self.alike)

    def _defence_choices(self) -> dict[Move, Transition]:
        return {words.ACCEPT: self._take(self.hits)} | {
            words.defend(piece): Transition(self.but(phase=Phase.DEFENCE, defending=piece))
            for piece in self.hits
        }

    def _defended(self, die: int) -> Transition:
        others = list(self.hits)
        others.remove(self.defending)
        lost = [] if self.ships[self.target].blocks(die) else [self.defending]
        return self._losing(self.target, "sail", *lost)._under_fire(tuple(others))

    def _losing(self, index: int, *pieces: Piece) -> "TasbanPosition":
        return self.with_ship(index, self.ships[index].without(*pieces)) if pieces else self

    def _ending(self, event: Event, held: int) -> Ending:
        return Ending(event, int(self.goal.number is not None and held >= self.goal.number))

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
