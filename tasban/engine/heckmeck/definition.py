"""Heckmeck as a `Game`: its notation, solvers, tables and rule of thumb."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from tasban.engine.estimates.deepening import Deepening
from tasban.engine.game import Dial, Game
from tasban.engine.heckmeck import estimate, notation, solver, words
from tasban.engine.heckmeck.rules import MOST_PLAYERS, HeckmeckPosition, Phase
from tasban.engine.heckmeck.tiles import TILES, WORM
from tasban.engine.position import WIN, Move
from tasban.text import Words, _

_ENOUGH = Dial(
    lambda n: _("Stop at {n} or more", n=n),
    range(TILES[0], TILES[-1] + 1),
    cautious=21,
    greedy=33,
    start=27,
)
_FEW_DICE = Dial(
    lambda n: _("Take any tile when the dice left are {n} or fewer", n=n),
    range(5),
    cautious=4,
    greedy=0,
    start=1,
)
_HABITS = {Phase.KEEP: _("Kept the wrong dice"), Phase.TAKE: _("Took the wrong tile")}


class Heckmeck(Game[HeckmeckPosition]):
    name = "heckmeck"
    title = _("Heckmeck")
    start = HeckmeckPosition()
    seats = range(2, MOST_PLAYERS + 1)
    goals = notation.GOALS
    switches = notation.SWITCHES
    fields = notation.FIELDS
    symbols = "12345W"
    dials = (_ENOUGH, _FEW_DICE)

    read = staticmethod(notation.read)
    write_fields = staticmethod(notation.write)
    face_name = staticmethod(words.face_name)
    turn_start = staticmethod(HeckmeckPosition.at_start)

    def state_fields(self, position: HeckmeckPosition, /) -> dict[str, Any]:
        return {
            "phase": position.phase.name.lower(),
            "kept": "".join(map(self.symbol, position.kept[::-1])),
            "thrown": "".join(map(self.symbol, position.thrown)),
            "total": position.total,
            "left": position.left,
            "worm": WORM in position.kept,
        }

    def solver(self, position: HeckmeckPosition) -> solver.HeckmeckSolver:
        search = self.deepening(position)
        return search.solver if search else solver.solved(position.at_start())

    def deepening(self, position: HeckmeckPosition) -> Deepening[estimate.HeckmeckEstimate] | None:
        is_estimated = position.goal == WIN and not position.over
        return estimate.deepening(position.at_start()) if is_estimated else None

    def new_game(self, position: HeckmeckPosition) -> HeckmeckPosition:
        return position.at_start().but(grill=TILES, stacks=((),) * position.players, seat=1)

    def with_mover(self, position: HeckmeckPosition, seat: int) -> HeckmeckPosition:
        stacks, index = position.stacks, position.index_of(seat)
        return position.at_start().but(stacks=stacks[index:] + stacks[:index], seat=seat)

    def with_players(self, position: HeckmeckPosition, count: int) -> HeckmeckPosition:
        """Return the table with so many players. Tiles of any who leave go back on the grill."""
        table = self.with_mover(position, 1)
        stacks = table.stacks + ((),) * count
        grill = sorted(chain(table.grill, *stacks[count:]))
        return table.but(stacks=stacks[:count], grill=tuple(grill))

    def rolls_on(self, position: HeckmeckPosition, dials: Sequence[int]) -> bool | None:
        """Return whether the rule of thumb rolls again, or None if that is not asked here."""
        if position.phase is not Phase.STOP_OR_ROLL or not position.may_roll:
            return None
        enough, few_dice = dials
        total = position.counted
        if not position.takeable(total) and not position.stealable(total):
            return True
        return total < enough and position.left > few_dice

    def habit(self, position: HeckmeckPosition, chosen: Move, better: Move) -> Words:
        return _HABITS.get(position.phase) or super().habit(position, chosen, better)


GAME = Heckmeck()
