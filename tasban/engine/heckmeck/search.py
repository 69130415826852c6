"""Heckmeck's turns at many tables at once. Tests hold this fast copy to the rules."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tasban.engine.estimates.lookahead import Endings
from tasban.engine.estimates.network import Array, parts, read
from tasban.engine.heckmeck import features, rules
from tasban.engine.heckmeck.features import GRILL, TURNED, Tables
from tasban.engine.heckmeck.notation import SWITCHES
from tasban.engine.heckmeck.tiles import HIGHEST_TOTAL, TILES
from tasban.engine.heckmeck.turn import Turn

BUST = len(TILES)
"""An ending is the index of the tile claimed, or this."""
WAYS = Path(__file__).with_name("ways.npz")
_AT_ONCE = 64


def is_on(tables: Tables, switch: str) -> Array:
    column: Array = tables.switched[:, [s.other for s in SWITCHES].index(switch)]
    return column


def rows_of(tables: Tables, rows: Array) -> Tables:
    return Tables(*(part[rows] for part in tables))


def is_over(tables: Tables) -> Array:
    over: Array = ~(tables.owner == GRILL).any(axis=1)
    return over


def ended(tables: Tables, ending: Array) -> Tables:
    """Each table after an ending, with the dice passed on."""
    owner, depth = tables.owner.copy(), tables.depth.copy()
    claimed = ending[:, None] == np.arange(len(TILES))
    was = np.take_along_axis(owner, np.minimum(ending, BUST - 1)[:, None], axis=1)
    claiming = (ending < BUST)[:, None]
    depth += claiming & (owner == 0)
    depth -= claiming & (owner == was) & (was > 0)
    owner[claimed], depth[claimed] = 0, 0

    losing = (ending == BUST) & ~is_on(tables, rules.BUST_KEEPS)
    mine = losing[:, None] & (owner == 0)
    returned = mine & (depth == 0)
    depth -= mine & ~returned
    owner[returned] = GRILL
    rows, highest = np.arange(len(owner)), BUST - 1 - (owner == GRILL)[:, ::-1].argmax(axis=1)
    usual = returned.any(axis=1) & ~returned[rows, highest]
    turning = losing & (usual | is_on(tables, rules.FLIP_ALWAYS))
    owner[rows[turning], highest[turning]] = TURNED

    passed = np.where(owner == 0, tables.players[:, None] - 1, owner - (owner > 0))
    return tables._replace(owner=passed.astype(np.int8), depth=depth)


def open_endings(tables: Tables) -> tuple[Array, Array]:
    """The row of each table, once for each ending that it has; and those endings."""
    claims = (tables.owner == GRILL) | ((tables.owner > 0) & (tables.depth == 0))
    rows, endings = np.nonzero(np.hstack([claims, np.ones_like(claims[:, :1])]))
    return rows, endings


def best_endings(tables: Tables, values: Array) -> Array:
    """The ending that each total is best spent on, given the value of each."""
    grill, tops = (tables.owner == GRILL).T, ((tables.owner > 0) & (tables.depth == 0)).T
    only, lower = is_on(tables, rules.TAKE_HIGHEST), is_on(tables, rules.STEAL_LOWER)
    endings = np.full((HIGHEST_TOTAL + 1, len(values)), BUST)
    # The best tile to take and to steal as the total rises, and their values.
    take = steal = endings[0]
    taken = stolen = np.full(len(values), -np.inf)
    for tile, total in enumerate(range(TILES[0], HIGHEST_TOTAL + 1)):
        stolen = np.where(lower, stolen, -np.inf)
        if tile < BUST:
            value = values[:, tile]
            takes, steals = grill[tile] & (only | (value >= taken)), tops[tile] & (value >= stolen)
            take, taken = np.where(takes, tile, take), np.where(takes, value, taken)
            steal, stolen = np.where(steals, tile, steal), np.where(steals, value, stolen)
        endings[total] = np.where(stolen > taken, steal, take)
    return endings.T


def by_ending(endings: Array, totals: Array) -> Array:
    """The chances of the totals, summed by the ending that each is spent on."""
    cells = endings + (BUST + 1) * np.arange(len(totals))[:, None]
    return np.bincount(cells.ravel(), totals.ravel(), len(totals) * (BUST + 1)).reshape(
        -1, BUST + 1
    )


def ways_name(stale_counts: bool) -> str:
    return "stale-counts" if stale_counts else "usual"


@cache
def ways_to_play(stale_counts: bool) -> tuple[Array, Array]:
    """Ways × totals; and the same for the totals that can claim a tile, turned for a product."""
    (counts,) = read(ways_name(stale_counts), WAYS)
    ways = np.zeros((len(counts), HIGHEST_TOTAL + 1))
    ways[:, [0, *range(TILES[0], HIGHEST_TOTAL + 1)]] = counts / counts.sum(axis=1, keepdims=True)
    # A browser's NumPy multiplies three times faster when each way's totals lie together.
    return ways, np.ascontiguousarray(ways[:, TILES[0] :], dtype=np.float32).T


class HeckmeckTurns:
    """A table is a row of the tiles' owners, and then their depths.

    Solving every table's turn would take too long. But a way to play a turn, known by its chance
    of each total, can be followed at any table. So most take the best of some thousands.
    """

    kinds = BUST + 1

    def __init__(self, table: rules.HeckmeckPosition) -> None:
        self._like, self.seats = Tables.of([table]), table.players
        self.start = np.hstack(self._like[:2])[0]
        self.stale_counts = rules.BUST_KEEPS in table.switched

    def _unpacked(self, tables: Array) -> Tables:
        alike = (np.repeat(part, len(tables), axis=0) for part in self._like[2:])
        return Tables(tables[:, :BUST], tables[:, BUST:], *alike)

    def endings(self, tables: Array) -> Endings:
        rows, kinds = open_endings(self._unpacked(tables))
        after = ended(self._unpacked(tables[rows]), kinds)
        return Endings(rows, kinds, np.hstack(after[:2]), np.ones_like(rows))

    def estimate(self, tables: Array) -> tuple[Array, Array]:
        network, slots = features.network_for(self.seats)
        found = [
            features.chances(self._unpacked(tables[part]), network.fast, slots)[:, : self.seats]
            for part in parts(len(tables))
        ]
        chances = np.concatenate(found, dtype=np.float64)
        return chances / chances.sum(axis=1, keepdims=True), is_over(self._unpacked(tables))

    def odds(self, tables: Array, chances: Array, weightiest: Sequence[int] = ()) -> Array:
        endings = best_endings(self._unpacked(tables), chances[..., 0])
        stopping = np.take_along_axis(chances[..., 0], endings, axis=1)
        odds = by_ending(endings, self.totals(stopping))
        for row in weightiest:
            turn, kinds = (
                Turn(stopping[row], stale_counts=self.stale_counts),
                np.unique(endings[row]),
            )
            odds[row, kinds] = turn.carry(1.0 * (endings[row, :, None] == kinds))[0]
        return odds

    def totals(self, stopping: Array) -> Array:
        """How likely good play is to stop on each total, given the worth of each."""
        ways, claiming = ways_to_play(self.stale_counts)
        gains = (stopping[:, TILES[0] :] - stopping[:, :1]).astype(np.float32)
        pieces = (gains[at : at + _AT_ONCE] for at in range(0, len(gains), _AT_ONCE))
        found: Array = ways[np.concatenate([(part @ claiming).argmax(axis=1) for part in pieces])]
        return found
