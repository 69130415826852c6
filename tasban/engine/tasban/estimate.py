"""The chance to win among three or four ships: this turn searched exactly, over estimates."""

from functools import lru_cache, partial
from typing import cast

import numpy as np

from tasban.engine.estimates.deepening import Deepening, Stage
from tasban.engine.estimates.network import Array
from tasban.engine.position import Transition
from tasban.engine.solver import ranked
from tasban.engine.tasban import search
from tasban.engine.tasban.rules import MOST_SHIPS, Phase, TasbanPosition
from tasban.engine.tasban.solver import TasbanSolver
from tasban.engine.tasban.throws import RUNG
from tasban.engine.tasban.turns import TasbanTurns
from tasban.text import _


class TasbanEstimate(TasbanSolver):
    """Every ship's chance to win, at each position of the turn that starts at one table.

    Arrays of chances are in the order of that table's ships, the mover's first.
    """

    exact = False
    caveat = _("They are rough, since much depends on who attacks whom.")

    def __init__(self, table: TasbanPosition, chances: Array) -> None:
        """Solve the turn, given each ship's chance after each kind of ending."""
        turns = TasbanTurns(table)
        self.table, self._evaluator = table, turns.evaluator
        ships = turns.start[None]
        self.seats = [table.seat_of(index) for index in range(table.players)]
        turn = search.Search(self._evaluator, ships, chances[:, None])
        self._turn: search.Searched = turn.run(ships > 0)
        self._dud: Array = chances[search.DUD]
        self._passed: dict[tuple[int, ...], Array] = {
            tuple(after[0, : table.players].tolist()): chances[kind]
            for kind, after in enumerate(self._evaluator.endings(ships))
            if kind != search.DUD and chances[kind].any()
        }
        """The chances once the dice have passed, by the ships that the turn has left."""
        self._looked_at: dict[TasbanPosition, Array] = {}

    def value_after(self, step: Transition, seat: int) -> float:
        return float(self._chances_after(step)[self.table.index_of(seat)])

    def value(self, position: TasbanPosition, seat: int) -> float:
        return float(self._chances(position)[position.index_of(seat)])

    def _chances_after(self, step: Transition) -> Array:
        """Return each ship's chance after a move or a throw, which may end the turn or be a dud."""
        position = cast(TasbanPosition, step.position)
        if step.ending:
            return self._after_turn(position)
        if position.phase is Phase.OPENING and position != self.table:
            return self._dud
        return self._chances(position)

    def _after_turn(self, position: TasbanPosition) -> Array:
        """Return each ship's chance at the table that the turn has left for the next mover."""
        ships = (position.ships[position.index_of(seat)] for seat in self.seats)
        key = tuple(map(self._evaluator.fleet.index_of, ships))
        if key not in self._passed:  # It lies beyond a dud, so it was no ending of this turn.
            passed = np.roll([[*key, *[0] * (MOST_SHIPS - len(key))]], -1, axis=1)
            self._passed[key] = np.roll(self._evaluator.chances(passed)[0], 1)
        return self._passed[key]

    def _turn_at(self, table: TasbanPosition) -> search.Searched:
        """Return the searched turn of this table, or that of the table which a dud has led to."""
        return self._turn if table == self.table else deepening(table).quick._turn

    def _chances(self, position: TasbanPosition) -> Array:
        """Return each ship's chance at a position, from the searched turn where that has it."""
        chances: Array
        if position.phase is Phase.OPENING:
            chances = self._turn_at(position).opening[0]
        elif position.phase is Phase.FIRE_OR_ROLL:
            rungs = self._turn_at(position.at_opening()).rungs[position.target]
            chances = rungs[RUNG[position.alike, position.left], 0]
        elif position in self._looked_at:
            chances = self._looked_at[position]
        else:
            chances = self._looked_at[position] = self._look_ahead(position)
        return chances

    def _look_ahead(self, position: TasbanPosition) -> Array:
        """Return the chances at a position from those one step later, by the rules.

        It does all seats at once, since two hits on a ship with sails open hundreds of positions.
        """
        if not position.dice_to_throw:
            after = {move: self._chances_after(step) for move, step in position.choices().items()}
            index = self.table.index_of(position.chooser)
            return after[ranked({move: chances[index] for move, chances in after.items()})[0]]
        branches = self.branches(position)
        landed = [self._chances_after(position.land(branch.example)) for branch in branches]
        weighted: Array = np.dot([branch.ways for branch in branches], landed)
        return weighted / 6.0**position.dice_to_throw


STAGES = {
    "three ships": Stage(1500, 0.07),
    # Sails make a search far too slow. With four ships, one that is quick enough stays so rough
    # that it can name no more mistakes than the network alone.
    "three ships with sails": Stage(1, 0.13),
    "four ships": Stage(1, 0.16),
}
MARGIN_FOR_A_PIECE = 0.03
"""Among three ships, which piece to hit hardly turns on who will attack whom."""


def stage(table: TasbanPosition) -> Stage:
    """Return how far to search from a table, and the margin that a verdict there needs."""
    if len(table.rivals) > 2:
        return STAGES["four ships"]
    has_sails = table.ships[0].sails is not None
    return STAGES["three ships with sails" if has_sails else "three ships"]


@lru_cache(maxsize=128)
def deepening(table: TasbanPosition) -> Deepening[TasbanEstimate]:
    """Return the one search of a table, which all who ask about that table share."""
    return Deepening(partial(TasbanTurns, table), stage(table), partial(TasbanEstimate, table))
