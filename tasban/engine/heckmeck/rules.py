"""The rules of Heckmeck. docs/teachers/rules.md tells them in words.

The mover throws eight dice, keeps all those of one new face, and stops or throws the rest. A total
with a worm in it takes a tile from the grill, or steals a rival's top tile. Anything else is a
bust, which returns the mover's own top tile.

Start at `HeckmeckPosition`: `choices` gives the moves of a decision, and `land` applies a throw.
"""

from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, Self, Unpack

from tasban.dice import FACES, SortedThrow
from tasban.engine.heckmeck import words
from tasban.engine.heckmeck.tiles import DICE, TILES, WORM, points, worms_in, worms_on
from tasban.engine.position import ROLL_AGAIN, Ending, Event, Goal, Move, Position, Transition

if TYPE_CHECKING:
    from tasban.engine.position import PositionFields

MOST_PLAYERS = 7
WORMS, LEAD = Goal("worms"), Goal("lead")

# The rule switches, as a position's `switched` holds them. notation.py describes each.
TAKE_HIGHEST = "take=highest"
BUST_KEEPS = "bust=keep"
STEAL_LOWER = "steal=any-lower"
FLIP_ALWAYS = "flip=always"

Tiles = tuple[int, ...]


class Phase(Enum):
    """What happens next in a turn."""

    THROW = auto()
    """The mover throws the dice that are not kept."""
    KEEP = auto()
    """The mover chooses which face of the throw to keep."""
    STOP_OR_ROLL = auto()
    """The mover stops with the dice kept, or throws the rest."""
    TAKE = auto()
    """The mover has stopped, and chooses among the tiles within reach."""


if TYPE_CHECKING:

    class _Fields(PositionFields, total=False):
        grill: Tiles
        stacks: tuple[Tiles, ...]
        phase: Phase
        kept: SortedThrow
        thrown: SortedThrow


@dataclass(frozen=True, repr=False, kw_only=True)
class HeckmeckPosition(Position):
    """A moment in a game of Heckmeck. Get one from `tasban.position`.

    A position never changes: playing a move or a throw returns a new one.

    Attributes:
        grill: The tiles that can still be taken, lowest first.
        stacks: Each player's tiles, with the top one last. The mover's stack comes first.
        phase: What happens next.
        kept: The dice that the mover has kept this turn. A worm is written as 6.
        thrown: The throw from which a face is now to be kept.

    Example:
        >>> import tasban
        >>> position = tasban.position("game=heckmeck&kept=WW554")
        >>> position.total, position.left
        (24, 3)
        >>> position.takeable(position.total)
        (21, 22, 23, 24)
    """

    game_name: ClassVar[str] = "heckmeck"

    goal: Goal = WORMS
    grill: Tiles = TILES
    stacks: tuple[Tiles, ...] = ((), ())
    phase: Phase = Phase.THROW
    kept: SortedThrow = ()
    thrown: SortedThrow = ()

    if TYPE_CHECKING:

        def but(self, **changes: Unpack[_Fields]) -> Self: ...

    @property
    def players(self) -> int:
        return len(self.stacks)

    @property
    def total(self) -> int:
        """The points of the dice kept, a worm being five."""
        return sum(map(points, self.kept))

    @property
    def counted(self) -> int:
        """The total that a stop would count: nothing without a worm."""
        return self.total if WORM in self.kept else 0

    @property
    def left(self) -> int:
        """How many dice are not kept."""
        return DICE - len(self.kept)

    @property
    def may_roll(self) -> bool:
        """Whether there is a die left to throw, and a face left to keep."""
        return self.left > 0 and len(set(self.kept)) < len(FACES)

    @property
    def winners(self) -> tuple[int, ...] | None:
        if self.grill:
            return None
        if not any(self.stacks):
            return ()
        # The most worms win, and among equals the highest tile.
        ranks = [(worms_in(stack), max(stack, default=0)) for stack in self.stacks]
        return (self.seat_of(ranks.index(max(ranks))),)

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
        """Return the same table, before the mover's first roll."""
        return self.but(phase=Phase.THROW, kept=(), thrown=())

    def keeping(self, face: int, count: int) -> "HeckmeckPosition":
        """Return the position after so many more dice of a face are kept."""
        kept = tuple(sorted(self.kept + (face,) * count))
        return self.but(phase=Phase.STOP_OR_ROLL, kept=kept, thrown=())

    def takeable(self, total: int) -> Tiles:
        """Return the grill's tiles that a total can take."""
        reach = self.grill[: bisect_right(self.grill, total)]
        return reach[-1:] if TAKE_HIGHEST in self.switched else reach

    def stealable(self, total: int) -> list[int]:
        """Return the rivals' top tiles that a total can steal."""
        lowest = 0 if STEAL_LOWER in self.switched else total
        return [stack[-1] for stack in self.stacks[1:] if stack and lowest <= stack[-1] <= total]

    def claims(self, total: int) -> dict[Move, Transition]:
        """Return a move for each tile that a total can steal, and then for each it can take."""
        claims = {words.steal(tile): self.claim(tile, total) for tile in self.stealable(total)}
        reach = self.takeable(total)
        for tile in reversed(reach):
            is_highest = tile == reach[-1]
            claims[words.take(tile, is_highest)] = self.claim(tile, total)
        return claims

    def claim(self, tile: int, total: int) -> Transition:
        """End the turn by putting a tile, from the grill or from a rival, on the mover's stack."""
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
            # The highest tile is turned over, unless it is the very one that was returned.
            returned_a_lower_tile = bool(returned) and returned != grill[-1:]
            if returned_a_lower_tile or FLIP_ALWAYS in self.switched:
                grill = grill[:-1]
        score = self.score(total, -worms_in(self.at_risk))
        return self._end(grill, (mine, *theirs), words.BUST, score)

    def score(self, total: int, worms: int, *, stolen: bool = False) -> int | Fraction:
        """Return the goal's score for a turn that counted a total, and won or lost some worms."""
        kind, wanted = self.goal
        if wanted is not None:
            return int(total == wanted or (kind == "at-least" and total > wanted))
        if stolen and kind == "lead":
            # The lead is over the rivals' mean, and a steal lowers that mean too.
            return worms + Fraction(worms, self.players - 1)
        return worms

    def _keep_choices(self) -> dict[Move, Transition]:
        """Return a move for each new face of the throw. With none, the rolling is over."""
        faces = [face for face in FACES if face in self.thrown and face not in self.kept]
        if faces:
            return {words.keep(f): Transition(self.keeping(f, self.thrown.count(f))) for f in faces}
        if BUST_KEEPS in self.switched:
            return self.but(thrown=())._must_stop()
        return {words.GO_BUST: self.bust()}

    def _must_stop(self) -> dict[Move, Transition]:
        """Return the only move of a mover who cannot roll on: a stop, or a bust."""
        step = self._stop()
        busts = step.ending and step.ending.event == words.BUST
        return {words.GO_BUST if busts else words.STOP: step}

    def _stop(self) -> Transition:
        """Stop rolling: go on to choose a tile, take the only one within reach, or bust."""
        total = self.counted
        tiles = [*self.takeable(total), *self.stealable(total)]
        if len(tiles) > 1:
            return Transition(self.but(phase=Phase.TAKE))
        return self.claim(tiles[0], total) if tiles else self.bust(total)

    def _end(
        self, grill: Tiles, stacks: tuple[Tiles, ...], event: Event, score: int | Fraction
    ) -> Transition:
        """Pass the dice to the next player."""
        passed = self.but(
            grill=grill,
            stacks=stacks[1:] + stacks[:1],
            seat=self.seat_of(1),
            phase=Phase.THROW,
            kept=(),
            thrown=(),
        )
        return Transition(passed, Ending(event, score))
