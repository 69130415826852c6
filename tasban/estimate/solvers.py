"""Solvers that search the present turn exactly, over estimates of the tables that it can end in."""

from functools import cached_property, lru_cache
from typing import cast

import numpy as np

from tasban.estimate import network, ships, tiles
from tasban.estimate.network import Array
from tasban.games.heckmeck.pieces import HIGHEST_TOTAL, TILES
from tasban.games.heckmeck.rules import HeckmeckPosition
from tasban.games.heckmeck.rules import Phase as HeckmeckPhase
from tasban.games.heckmeck.solver import HeckmeckSolver
from tasban.games.heckmeck.turn import Floats
from tasban.games.protocol import Step
from tasban.games.tasban.rules import MOST_SHIPS, Phase, TasbanPosition
from tasban.games.tasban.solver import TasbanSolver
from tasban.games.tasban.table import solved
from tasban.games.tasban.throws import RUNG
from tasban.text import _


class HeckmeckEstimate(HeckmeckSolver):
    exact = False

    def __init__(self, table: HeckmeckPosition) -> None:
        claimable = [*table.grill, *(stack[-1] for stack in table.stacks[1:] if stack)]
        steps = [table.bust(), *(table.claim(tile, tile) for tile in claimable)]
        after = [cast(HeckmeckPosition, step.position) for step in steps]
        name, served = next(item for item in tiles.NETWORKS.items() if table.players in item[1])
        found = tiles.chances(tiles.Tables.of(after), network.shipped(name), served[-1])
        self._endings_chances = np.roll(found[:, : table.players], 1, axis=1)
        self._row = {position: row for row, position in enumerate(after)}
        self._tile_row = {tile: row for row, tile in enumerate(claimable, start=1)}
        self._choose_tiles(table)
        if table.switched:
            self.caveat = _("Under these rule switches they are rough.")
        super().__init__(table)

    def _choose_tiles(self, table: HeckmeckPosition) -> None:
        """Find the ending that each total is best spent on."""
        own = self._endings_chances[:, 0].tolist()
        self._by_total = [0] * (HIGHEST_TOTAL + 1)
        for total in range(TILES[0], HIGHEST_TOTAL + 1):
            tiles_open = [*table.stealable(total), *reversed(table.takeable(total))]
            rows = [self._tile_row[tile] for tile in tiles_open]
            self._by_total[total] = max(rows, key=own.__getitem__, default=0)

    def _stopping(self) -> Floats:
        return self._endings_chances[self._by_total, 0]

    @cached_property
    def _rolling_chances(self) -> Floats:
        if self.table.players == 2:
            return np.column_stack([self.turn.rolling, 1 - self.turn.rolling])
        return self.turn.carry(self._endings_chances[self._by_total])

    def worth_after(self, step: Step, seat: int) -> float:
        if not step.ending:
            return super().worth_after(step, seat)
        row = self._row[cast(HeckmeckPosition, step.position)]
        return float(self._endings_chances[row, self.table.index_of(seat)])

    def worth(self, position: HeckmeckPosition, seat: int) -> float:
        if seat == position.seat:
            return super().worth(position, seat)
        if position.phase is HeckmeckPhase.THROW:
            return float(self._rolling_chances[self.node(position), position.index_of(seat)])
        return self.look_ahead(position, seat)


@lru_cache(maxsize=8)
def _sea(sails: bool, switched: frozenset[str]) -> ships.Sea:
    name = next(name for name, with_sails in ships.NETWORKS.items() if with_sails == sails)
    return ships.Sea(solved(sails, switched), network.shipped(name))


class _SearchedTurn:
    """One Tasban table's turn, with every ship's chance at each point of it."""

    def __init__(self, table: TasbanPosition) -> None:
        self.sea = sea = _sea(table.ships[0].sails is not None, table.switched)
        self.ships = np.zeros((1, MOST_SHIPS), dtype=np.intp)
        self.ships[0, : table.players] = sea.fleet.indexes(table.ships)
        endings = sea.endings(self.ships)
        results = sea.ending_chances(endings)
        self.opening, self.rungs = ships.Search(sea, self.ships, results).run(self.ships > 0)
        self._passed: dict[tuple[int, ...], Array] = {
            tuple(ending[0].tolist()): result[0]
            for at, (ending, result) in enumerate(zip(endings, results, strict=True))
            if at != ships.DUD
        }
        self.dud: Array = results[ships.DUD, 0]

    def after_turn(self, position: TasbanPosition, seats: list[int]) -> Array:
        """The chances at a table that the dice were passed on to, in the order of some seats."""
        listed = [self.sea.fleet.index_of(position.ships[position.index_of(s)]) for s in seats]
        key = (*listed, *[0] * (MOST_SHIPS - len(listed)))
        if key not in self._passed:
            passed = np.roll(np.array([key], dtype=np.intp), -1, axis=1)
            self._passed[key] = np.roll(self.sea.chances(passed)[0], 1)
        return self._passed[key]


_searched = lru_cache(maxsize=128)(_SearchedTurn)


class TasbanEstimate(TasbanSolver):
    exact = False
    caveat = _("They are rough, since much depends on who attacks whom.")

    def __init__(self, table: TasbanPosition) -> None:
        self.table, self.turn = table, _searched(table)
        self.seats = [table.seat_of(index) for index in range(table.players)]

    def worth_after(self, step: Step, seat: int) -> float:
        position, index = cast(TasbanPosition, step.position), self.table.index_of(seat)
        if step.ending:
            return float(self.turn.after_turn(position, self.seats)[index])
        if position.phase is Phase.OPENING and position != self.table:
            return float(self.turn.dud[index])
        return self.worth(position, seat)

    def worth(self, position: TasbanPosition, seat: int) -> float:
        index = position.index_of(seat)
        if position.phase is Phase.OPENING:
            return float(_searched(position).opening[0, index])
        if position.phase is Phase.FIRE_OR_ROLL:
            rungs = _searched(position.at_opening()).rungs[position.target]
            return float(rungs[RUNG[position.alike, position.left], 0, index])
        return self.look_ahead(position, seat)
