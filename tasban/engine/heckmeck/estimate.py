"""The chance to win: the present turn searched exactly, over estimates of the tables after it."""

from functools import cached_property, lru_cache, partial
from typing import cast

import numpy as np

from tasban.engine.estimates.deepening import Deepening, Stage
from tasban.engine.heckmeck.rules import BUST_KEEPS, STEAL_LOWER, HeckmeckPosition, Phase
from tasban.engine.heckmeck.search import BUST, HeckmeckTurns, ways_to_play
from tasban.engine.heckmeck.solver import HeckmeckSolver
from tasban.engine.heckmeck.tiles import HIGHEST_TOTAL, TILES
from tasban.engine.heckmeck.turn import Floats
from tasban.engine.position import Transition
from tasban.text import _


class HeckmeckEstimate(HeckmeckSolver):
    """Every player's chance to win, at each position of the turn that starts at one table."""

    exact = False

    def __init__(self, table: HeckmeckPosition, chances: Floats) -> None:
        """Solve the turn, given each player's chance after each kind of ending."""
        ways_to_play(BUST_KEEPS in table.switched)  # Report a damaged file now, not in a search.
        claimable = [*table.grill, *(stack[-1] for stack in table.stacks[1:] if stack)]
        steps = [table.bust(), *(table.claim(tile, tile) for tile in claimable)]
        after = [cast(HeckmeckPosition, step.position) for step in steps]
        self._endings_chances = chances[[BUST, *map(TILES.index, claimable)]]
        """A row of the players' chances for a bust, and then one for each claimable tile."""
        self._row = {position: row for row, position in enumerate(after)}
        self._tile_row = {tile: row for row, tile in enumerate(claimable, start=1)}
        self._choose_tiles(table)
        if table.switched & {BUST_KEEPS, STEAL_LOWER}:
            self.caveat = _("Under these rule switches they are rough.")
        super().__init__(table)

    def _choose_tiles(self, table: HeckmeckPosition) -> None:
        """Find the ending that each total is best spent on."""
        movers_chances = self._endings_chances[:, 0].tolist()
        self._by_total = [0] * (HIGHEST_TOTAL + 1)
        for total in range(TILES[0], HIGHEST_TOTAL + 1):
            tiles_open = [*table.stealable(total), *reversed(table.takeable(total))]
            rows = [self._tile_row[tile] for tile in tiles_open]
            self._by_total[total] = max(rows, key=movers_chances.__getitem__, default=0)

    def _stopping(self) -> Floats:
        """Return the mover's chance to win on stopping with each total."""
        return self._endings_chances[self._by_total, 0]

    @cached_property
    def _rolling_chances(self) -> Floats:
        """Each player's chance if the mover rolls on: states × players."""
        if self.table.players == 2:
            return np.column_stack([self.turn.rolling, 1 - self.turn.rolling])
        return self.turn.carry(self._endings_chances[self._by_total])

    def value_after(self, step: Transition, seat: int) -> float:
        """Return a seat's chance to win after a move or a throw, which may have ended the turn."""
        if not step.ending:
            return super().value_after(step, seat)
        row = self._row[cast(HeckmeckPosition, step.position)]
        return float(self._endings_chances[row, self.table.index_of(seat)])

    def value(self, position: HeckmeckPosition, seat: int) -> float:
        """Return a seat's chance to win at a position of this turn."""
        if seat == position.seat:
            return super().value(position, seat)
        if position.phase is Phase.THROW:
            return float(self._rolling_chances[self._index(position), position.index_of(seat)])
        return self.look_ahead(position, seat)


STAGES = {
    "late": Stage(2500, 0.02),
    "middle": Stage(1200, 0.015),
    "early": Stage(1, 0.015),
}


def stage(table: HeckmeckPosition) -> Stage:
    """Return how far to search from a table, and the margin that a verdict there needs."""
    if len(table.grill) <= 4:
        usual = STAGES["late"]
    elif len(table.grill) <= 8:
        usual = STAGES["middle"]
    else:
        usual = STAGES["early"]
    # The networks learnt little of this switch.
    return usual._replace(margin=0.05) if STEAL_LOWER in table.switched else usual


@lru_cache(maxsize=128)
def deepening(table: HeckmeckPosition) -> Deepening[HeckmeckEstimate]:
    """Return the one search of a table, which all who ask about that table share."""
    return Deepening(partial(HeckmeckTurns, table), stage(table), partial(HeckmeckEstimate, table))
