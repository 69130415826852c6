"""The chance to win among three or four ships: this turn searched exactly, over estimates."""

from functools import lru_cache
from typing import cast

import numpy as np

from tasban.games.network import Array
from tasban.games.protocol import Transition
from tasban.games.solver import ranked
from tasban.games.tasban import search
from tasban.games.tasban.rules import MOST_SHIPS, Phase, TasbanPosition
from tasban.games.tasban.solver import TasbanSolver
from tasban.games.tasban.throws import RUNG
from tasban.games.tasban.win_chances import solved
from tasban.text import _


@lru_cache(maxsize=8)
def _evaluator(sails: bool, switched: frozenset[str]) -> search.Evaluator:
    return search.Evaluator(solved(sails, switched), search.network_for(sails))


class _SearchedTurn:
    """One Tasban table's turn, with every ship's chance at each point of it."""

    def __init__(self, table: TasbanPosition) -> None:
        self.evaluator = evaluator = _evaluator(table.ships[0].sails is not None, table.switched)
        self.ships = np.zeros((1, MOST_SHIPS), dtype=np.intp)
        self.ships[0, : table.players] = evaluator.fleet.indexes(table.ships)
        endings = evaluator.endings(self.ships)
        results = evaluator.ending_chances(endings)
        self.opening, self.rungs = search.Search(evaluator, self.ships, results).run(self.ships > 0)
        self._passed: dict[tuple[int, ...], Array] = {
            tuple(ending[0].tolist()): result[0]
            for at, (ending, result) in enumerate(zip(endings, results, strict=True))
            if at != search.DUD
        }
        self.dud: Array = results[search.DUD, 0]

    def after_turn(self, position: TasbanPosition, seats: list[int]) -> Array:
        """The chances at a table that the dice were passed on to, in the order of some seats."""
        listed = [
            self.evaluator.fleet.index_of(position.ships[position.index_of(s)]) for s in seats
        ]
        key = (*listed, *[0] * (MOST_SHIPS - len(listed)))
        if key not in self._passed:
            passed = np.roll(np.array([key], dtype=np.intp), -1, axis=1)
            self._passed[key] = np.roll(self.evaluator.chances(passed)[0], 1)
        return self._passed[key]


_searched = lru_cache(maxsize=128)(_SearchedTurn)


class TasbanEstimate(TasbanSolver):
    exact = False
    caveat = _("They are rough, since much depends on who attacks whom.")

    def __init__(self, table: TasbanPosition) -> None:
        self.table, self.turn = table, _searched(table)
        self.seats = [table.seat_of(index) for index in range(table.players)]
        self._looked_at: dict[TasbanPosition, Array] = {}

    def worth_after(self, step: Transition, seat: int) -> float:
        return float(self._chances_after(step)[self.table.index_of(seat)])

    def worth(self, position: TasbanPosition, seat: int) -> float:
        return float(self._chances(position)[position.index_of(seat)])

    def _chances_after(self, step: Transition) -> Array:
        position = cast(TasbanPosition, step.position)
        if step.ending:
            return self.turn.after_turn(position, self.seats)
        if position.phase is Phase.OPENING and position != self.table:
            return self.turn.dud
        return self._chances(position)

    def _chances(self, position: TasbanPosition) -> Array:
        found: Array
        if position.phase is Phase.OPENING:
            found = _searched(position).opening[0]
        elif position.phase is Phase.FIRE_OR_ROLL:
            rungs = _searched(position.at_opening()).rungs[position.target]
            found = rungs[RUNG[position.alike, position.left], 0]
        elif position in self._looked_at:
            found = self._looked_at[position]
        else:
            found = self._looked_at[position] = self._look_ahead(position)
        return found

    def _look_ahead(self, position: TasbanPosition) -> Array:
        """For all seats at once: two hits on a ship with sails open hundreds of positions."""
        if not position.dice_to_throw:
            after = {move: self._chances_after(step) for move, step in position.choices().items()}
            index = self.table.index_of(position.chooser)
            return after[ranked({move: chances[index] for move, chances in after.items()})[0]]
        branches = self.branches(position)
        landed = [self._chances_after(position.land(branch.example)) for branch in branches]
        weighted: Array = np.dot([branch.ways for branch in branches], landed)
        return weighted / 6.0**position.dice_to_throw


estimated = lru_cache(maxsize=128)(TasbanEstimate)
