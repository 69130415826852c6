"""Tasban's turns at many tables at once, as a lookahead follows them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tasban.engine.estimates.lookahead import Endings
from tasban.engine.estimates.network import Array, batches
from tasban.engine.tasban import search
from tasban.engine.tasban.rules import MOST_SHIPS, TasbanPosition
from tasban.engine.tasban.win_chances import solved

_CELLS_AT_ONCE = 100_000
"""More would overflow the processor's cache."""


@lru_cache(maxsize=8)
def _evaluator(sails: bool, switched: frozenset[str]) -> search.Evaluator:
    return search.Evaluator(solved(sails, switched), search.network_for(sails))


class TasbanTurns:
    """Tasban as the `Turns` that a `Lookahead` needs.

    A table is a row of ships by their index in the fleet. Empty seats hold sunk ships.
    """

    seats = MOST_SHIPS

    def __init__(self, table: TasbanPosition) -> None:
        self.evaluator = _evaluator(table.ships[0].sails is not None, table.switched)
        self.start = np.zeros(MOST_SHIPS, dtype=np.intp)
        self.start[: table.players] = self.evaluator.fleet.indexes(table.ships)
        self.kinds = search.FIRST_DAMAGE + (MOST_SHIPS - 1) * len(self.evaluator.damages)

    def endings(self, tables: Array) -> Endings:
        """Return every ending that is open at the tables, with the table that it leads to."""
        after = self.evaluator.endings(tables).swapaxes(0, 1)
        # A repair needs something to repair, and damage needs a rival that is afloat.
        is_open = np.ones(after.shape[:2], dtype=np.bool_)
        repairs = [search.MENDED_CANNON, search.MENDED_HULL]
        is_open[:, repairs] = after[:, repairs, 0] > 0
        is_afloat = tables[:, 1:] > 0
        is_open[:, search.FIRST_DAMAGE :] = is_afloat.repeat(len(self.evaluator.damages), axis=1)
        rows, kinds = np.nonzero(is_open)
        after = after[rows, kinds]
        # The next ship afloat moves next, except that after a dud the mover goes again.
        may_move = after > 0
        may_move[:, 0] &= kinds == search.DUD
        passed = may_move.argmax(axis=1)
        seated = (np.arange(MOST_SHIPS) + passed[:, None]) % MOST_SHIPS
        return Endings(rows, kinds, np.take_along_axis(after, seated, axis=1), passed)

    def estimate(self, tables: Array) -> tuple[Array, Array]:
        """Return each ship's chance at each table, and whether it is exact, as with two afloat."""
        return self.evaluator.chances(tables), (tables > 0).sum(axis=1) <= 2

    def odds(
        self, tables: Array, chances: Array, weightiest: Sequence[int] = (), *, rough: bool = False
    ) -> Array:
        """Return how likely best play makes each ending, given each ship's chance after it."""
        pieces = batches(len(tables), size=max(1, _CELLS_AT_ONCE // self.kinds**2))
        return np.concatenate([self._odds(tables[piece], chances[piece]) for piece in pieces])

    def _odds(self, tables: Array, chances: Array) -> Array:
        """Search the turn at one batch of tables, carrying each ending's chance along."""
        results = search.with_indicators(chances.swapaxes(0, 1).astype(np.float32))
        opening = search.Search(self.evaluator, tables, results).run(tables > 0).opening
        odds: Array = opening[:, MOST_SHIPS:].astype(np.float64)
        odds /= odds.sum(axis=1, keepdims=True)
        return odds
