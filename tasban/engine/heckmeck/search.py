"""Heckmeck's turns at many tables at once. Tests hold this fast copy to the rules."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tasban.engine.estimates.lookahead import Endings
from tasban.engine.estimates.network import Array, batches, read
from tasban.engine.heckmeck import features, rules
from tasban.engine.heckmeck.features import GRILL, TURNED, Tables
from tasban.engine.heckmeck.notation import SWITCHES
from tasban.engine.heckmeck.tiles import HIGHEST_TOTAL, TILES
from tasban.engine.heckmeck.turn import Turn

BUST = len(TILES)
"""An ending is the index of the tile claimed, or this."""
WAYS = Path(__file__).with_name("ways.npz")
_AT_ONCE = 64
_ROUGH_WAYS = 1024
"""How many of the ways a rough round picks from. The most useful ones come first."""


def is_on(tables: Tables, switch: str) -> Array:
    """Return whether a rule switch is on at each table."""
    column: Array = tables.switched[:, [s.other for s in SWITCHES].index(switch)]
    return column


def rows_of(tables: Tables, rows: Array) -> Tables:
    """Return only some of the tables, picked by an array of indexes or of booleans."""
    return Tables(*(part[rows] for part in tables))


def is_over(tables: Tables) -> Array:
    """Return whether the grill is empty at each table."""
    over: Array = ~(tables.owner == GRILL).any(axis=1)
    return over


def ended(tables: Tables, ending: Array) -> Tables:
    """Return each table after its own ending, with the dice passed on."""
    owner, depth = tables.owner.copy(), tables.depth.copy()

    # A claimed tile goes on top of the mover's stack, and may uncover a tile of a rival's.
    claimed = ending[:, None] == np.arange(len(TILES))
    former_owner = np.take_along_axis(owner, np.minimum(ending, BUST - 1)[:, None], axis=1)
    claiming = (ending < BUST)[:, None]
    depth += claiming & (owner == 0)
    depth -= claiming & (owner == former_owner) & (former_owner > 0)
    owner[claimed], depth[claimed] = 0, 0

    # A bust returns the mover's top tile, and may turn over the highest on the grill.
    losing = (ending == BUST) & ~is_on(tables, rules.BUST_KEEPS)
    mine = losing[:, None] & (owner == 0)
    returned = mine & (depth == 0)
    depth -= mine & ~returned
    owner[returned] = GRILL
    rows, highest = np.arange(len(owner)), BUST - 1 - (owner == GRILL)[:, ::-1].argmax(axis=1)
    returned_a_lower_tile = returned.any(axis=1) & ~returned[rows, highest]
    turning = losing & (returned_a_lower_tile | is_on(tables, rules.FLIP_ALWAYS))
    owner[rows[turning], highest[turning]] = TURNED

    # The mover's stack becomes the last, and every other moves up one place.
    passed = np.where(owner == 0, tables.players[:, None] - 1, owner - (owner > 0))
    return tables._replace(owner=passed.astype(np.int8), depth=depth)


def _is_rivals_top(tables: Tables) -> Array:
    """Return, for each table and tile, whether the tile lies on top of a rival's stack."""
    is_top: Array = (tables.owner > 0) & (tables.depth == 0)
    return is_top


def open_endings(tables: Tables) -> tuple[Array, Array]:
    """Return every ending that some total can bring, as its table's row and its number."""
    can_claim = (tables.owner == GRILL) | _is_rivals_top(tables)
    can_bust = np.ones_like(can_claim[:, :1])
    rows, endings = np.nonzero(np.hstack([can_claim, can_bust]))
    return rows, endings


def best_endings(tables: Tables, values: Array) -> Array:
    """Return the best ending for each table and total, given tables × endings of values."""
    on_grill, on_top = (tables.owner == GRILL).T, _is_rivals_top(tables).T
    must_take_highest = is_on(tables, rules.TAKE_HIGHEST)
    may_steal_lower = is_on(tables, rules.STEAL_LOWER)
    endings = np.full((HIGHEST_TOTAL + 1, len(values)), BUST)
    # The best tile to take and to steal as the total rises, and their values.
    take = steal = endings[0]
    take_value = steal_value = np.full(len(values), -np.inf)
    for tile, total in enumerate(range(TILES[0], HIGHEST_TOTAL + 1)):
        steal_value = np.where(may_steal_lower, steal_value, -np.inf)
        if tile < len(TILES):
            value = values[:, tile]
            takes = on_grill[tile] & (must_take_highest | (value >= take_value))
            steals = on_top[tile] & (value >= steal_value)
            take, take_value = np.where(takes, tile, take), np.where(takes, value, take_value)
            steal, steal_value = np.where(steals, tile, steal), np.where(steals, value, steal_value)
        endings[total] = np.where(steal_value > take_value, steal, take)
    return endings.T


def by_ending(endings: Array, totals: Array) -> Array:
    """Return each ending's chance at each table, by adding up the totals that are spent on it."""
    tables, kinds = len(totals), BUST + 1
    cells = endings + kinds * np.arange(tables)[:, None]
    return np.bincount(cells.ravel(), totals.ravel(), tables * kinds).reshape(-1, kinds)


def ways_name(stale_counts: bool) -> str:
    """Return the name under which the file `WAYS` keeps the ways for one rule about busts."""
    return "stale-counts" if stale_counts else "usual"


@cache
def ways_to_play(stale_counts: bool) -> tuple[Array, Array]:
    """Return the ready-made ways to play a turn, each as its chance of stopping on every total.

    The first array is ways × totals. The second is its transpose, for the totals from 21 up.
    """
    (counts,) = read(ways_name(stale_counts), WAYS)
    ways = np.zeros((len(counts), HIGHEST_TOTAL + 1))
    ways[:, [0, *range(TILES[0], HIGHEST_TOTAL + 1)]] = counts / counts.sum(axis=1, keepdims=True)
    # A browser's NumPy multiplies three times faster when each way's totals lie together.
    return ways, np.ascontiguousarray(ways[:, TILES[0] :], dtype=np.float32).T


def _packed(tables: Tables) -> Array:
    """Return each table as one row: its tiles' owners, and then their depths."""
    return np.hstack([tables.owner, tables.depth])


class HeckmeckTurns:
    """Heckmeck as the `Turns` that a `Lookahead` needs.

    A table is a row of the tiles' owners, and then their depths.

    Solving every table's turn would take too long. But a way to play a turn, known by its chance
    of each total, can be followed at any table. So most take the best of some thousands.
    """

    kinds = BUST + 1

    def __init__(self, table: rules.HeckmeckPosition) -> None:
        self._first, self.seats = Tables.of([table]), table.players
        self.start = _packed(self._first)[0]
        self.stale_counts = rules.BUST_KEEPS in table.switched

    def _unpacked(self, tables: Array) -> Tables:
        """Turn rows from `_packed` back into tables, with this game's players and switches."""
        return Tables(
            owner=tables[:, : len(TILES)],
            depth=tables[:, len(TILES) :],
            players=np.repeat(self._first.players, len(tables), axis=0),
            switched=np.repeat(self._first.switched, len(tables), axis=0),
        )

    def endings(self, tables: Array) -> Endings:
        """Return every ending that is open at the tables, with the table that it leads to."""
        rows, kinds = open_endings(self._unpacked(tables))
        after = ended(self._unpacked(tables[rows]), kinds)
        return Endings(rows, kinds, _packed(after), passed=np.ones_like(rows))

    def estimate(self, tables: Array) -> tuple[Array, Array]:
        """Return each seat's chance at each table by the network, and whether the game is over."""
        network, slots = features.network_for(self.seats)
        estimates = [
            features.chances(self._unpacked(tables[batch]), network.fast, slots)[:, : self.seats]
            for batch in batches(len(tables))
        ]
        chances = np.concatenate(estimates, dtype=np.float64)
        return chances / chances.sum(axis=1, keepdims=True), is_over(self._unpacked(tables))

    def odds(
        self, tables: Array, chances: Array, weightiest: Sequence[int] = (), *, rough: bool = False
    ) -> Array:
        """Return how likely good play makes each ending, given each seat's chance after it.

        Most tables take the best ready-made way to play. The `weightiest` rows are solved exactly,
        unless the round is `rough`.
        """
        endings = best_endings(self._unpacked(tables), chances[..., 0])
        stopping = np.take_along_axis(chances[..., 0], endings, axis=1)
        totals = self.totals(stopping, rough=rough)
        for row in () if rough else weightiest:
            totals[row] = Turn(stopping[row], stale_counts=self.stale_counts).totals()
        return by_ending(endings, totals)

    def totals(self, stopping: Array, *, rough: bool = False) -> Array:
        """Return how likely good play is to stop on each total, given the value of each."""
        ways, claiming = ways_to_play(self.stale_counts)
        if rough:
            claiming = claiming[:, :_ROUGH_WAYS]
        gains_over_a_bust = (stopping[:, TILES[0] :] - stopping[:, :1]).astype(np.float32)
        best_ways = [
            (gains_over_a_bust[batch] @ claiming).argmax(axis=1)
            for batch in batches(len(stopping), size=_AT_ONCE)
        ]
        chances: Array = ways[np.concatenate(best_ways)]
        return chances
