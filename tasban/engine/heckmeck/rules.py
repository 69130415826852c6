"""The rules of Heckmeck. docs/teachers/rules.md tells them in words."""

from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import ClassVar

from tasban.dice import FACES, SortedThrow
from tasban.engine.heckmeck import words
from tasban.engine.heckmeck.tiles import DICE, TILES, WORM, points, worms_in, worms_on
from tasban.engine.position import ROLL_AGAIN, Ending, Event, Goal, Move, Position, Transition

MOST_PLAYERS = 7
WORMS, LEAD = Goal("worms"), Goal("lead")

TAKE_HIGHEST = "take=highest"
BUST_KEEPS = "bust=keep"
STEAL_LOWER = "steal=any-lower"
FLIP_ALWAYS = "flip=always"

Tiles = tuple[int, ...]


class Phase(Enum):
    THROW = auto()
    KEEP = auto()
    STOP_OR_ROLL = auto()
    TAKE = auto()


@dataclass(frozen=True, repr=False, kw_only=True)
class HeckmeckPosition(Position):
    game_name: ClassVar[str] = "heckmeck"

    goal: Goal = WORMS
    grill: Tiles = TILES
    stacks: tuple[Tiles, ...] = ((), ())
    phase: Phase = Phase.THROW
    kept: SortedThrow = ()
    thrown: SortedThrow = ()

    @property
    def players(self) -> int:
        return len(self.stacks)

    @property
    def total(self) -> int:
        return sum(map(points, self.kept))

    @property
    def counted(self) -> int:
        """The total that a stop would count: nothing without a worm."""
        return self.total if WORM in self.kept else 0

    @property
    def left(self) -> int:
        return DICE - len(self.kept)

    @property
    def may_roll(self) -> bool:
        return self.left > 0 and len(set(self.kept)) < len(FACES)

    @property
    def winners(self) -> tuple[int, ...] | None:
        if self.grill:
            return None
        ranks = [(worms_in(stack), max(stack, default=0)) for stack in self.stacks]
        return (self.seat_of(ranks.index(max(ranks))),) if any(self.stacks) else ()

    @property
    def dice_to_throw(self) -> int:
        return self.left if self.phase is Phase.THROW and self.grill else 0

    def choices(self) -> dict[Move, Transition]:
        match self.phase:
            case Phase.KEEP:
                return self._keep_choices()
            case Phase.STOP_OR_ROLL if self.may_roll:
                return {
                    words.STOP: self._stop(),
                    ROLL_AGAIN: Transition(self.but(phase=Phase.THROW)),
                }
            case Phase.STOP_OR_ROLL:
                return self._must_stop()
            case Phase.TAKE:
                return self.claims(self.counted)
            case _:
                return {}

    def land(self, throw: SortedThrow) -> Transition:
        return Transition(self.but(phase=Phase.KEEP, thrown=throw))

    def at_start(self) -> "HeckmeckPosition":
        """The same table, before the mover's first roll."""
        return self.but(phase=Phase.THROW, kept=(), thrown=())

    def keeping(self, face: int, count: int) -> "HeckmeckPosition":
        kept = tuple(sorted(self.kept + (face,) * count))
        return self.but(phase=Phase.STOP_OR_ROLL, kept=kept, thrown=())

    def takeable(self, total: int) -> Tiles:
        """The grill's tiles that a total can take."""
        reach = self.grill[: bisect_right(self.grill, total)]
        return reach[-1:] if TAKE_HIGHEST in self.switched else reach

    def stealable(self, total: int) -> list[int]:
        """The rivals' top tiles that a total can steal."""
        lowest = 0 if STEAL_LOWER in self.switched else total
        return [stack[-1] for stack in self.stacks[1:] if stack and lowest <= stack[-1] <= total]

    def claims(self, total: int) -> dict[Move, Transition]:
        """Every tile that a total can take or steal."""
        reach = self.takeable(total)
        takes = {words.take(t, t == reach[-1]): self.claim(t, total) for t in reversed(reach)}
        return {words.steal(t): self.claim(t, total) for t in self.stealable(total)} | takes

    def claim(self, tile: int, total: int) -> Transition:
        stolen = tile not in self.grill
        grill = tuple(other for other in self.grill if other != tile)
        mine, *theirs = (stack[:-1] if tile in stack else stack for stack in self.stacks)
        event = words.stole(tile) if stolen else words.took(tile)
        score = self.score(total, worms_on(tile), stolen=stolen)
        return self._end(grill, ((*mine, tile), *theirs), event, score)

    @property
    def at_risk(self) -> Tiles:
        """The tile that a bust would return, if any."""
        return () if BUST_KEEPS in self.switched else self.stacks[0][-1:]

    def bust(self, total: int = 0) -> Transition:
        """End the turn without a tile, perhaps having stopped with a worm and a total."""
        grill, (mine, *theirs) = self.grill, self.stacks
        if BUST_KEEPS not in self.switched:
            returned, mine = mine[-1:], mine[:-1]
            grill = tuple(sorted(grill + returned))
            if FLIP_ALWAYS in self.switched or (returned and returned != grill[-1:]):
                grill = grill[:-1]
        score = self.score(total, -worms_in(self.at_risk))
        return self._end(grill, (mine, *theirs), words.BUST, score)

    def score(self, total: int, worms: int, *, stolen: bool = False) -> int | Fraction:
        """What the goal makes of a turn that counted a total and won or lost some worms."""
        kind, wanted = self.goal
        if wanted is not None:
            return int(total == wanted or (kind == "at-least" and total > wanted))
        return worms + Fraction(worms, self.players - 1) if stolen and kind == "lead" else worms

    def _keep_choices(self) -> dict[Move, Transition]:
        faces = [face for face in FACES if face in self.thrown and face not in self.kept]
        if faces:
            return {words.keep(f): Transition(self.keeping(f, self.thrown.count(f))) for f in faces}
        if BUST_KEEPS in self.switched:
            return self.but(thrown=())._must_stop()
        return {words.GO_BUST: self.bust()}

    def _must_stop(self) -> dict[Move, Transition]:
        step = self._stop()
        busts = step.ending and step.ending.event == words.BUST
        return {words.GO_BUST if busts else words.STOP: step}

    def _stop(self) -> Transition:
        total = self.counted
        tiles = [*self.takeable(total), *self.stealable(total)]
        if len(tiles) > 1:
            return Transition(self.but(phase=Phase.TAKE))
        return self.claim(tiles[0], total) if tiles else self.bust(total)

    def _end(
        self, grill: Tiles, stacks: tuple[Tiles, ...], event: Event, score: int | Fraction
    ) -> Transition:
        passed = self.but(
            grill=grill,
            stacks=stacks[1:] + stacks[:1],
            seat=self.seat_of(1),
            phase=Phase.THROW,
            kept=(),
            thrown=(),
        )
        return Transition(passed, Ending(event, score))
