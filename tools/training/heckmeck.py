"""Whole games of Heckmeck at many tables at once. Tests hold this fast copy to the rules."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tasban.games.heckmeck import features, rules
from tasban.games.heckmeck.features import GRILL, TURNED, Tables, worms
from tasban.games.heckmeck.notation import SWITCHES
from tasban.games.heckmeck.pieces import HIGHEST_TOTAL, TILES
from tasban.games.network import Array, Network, parts
from tools.training import heckmeck_turns
from tools.training.learner import Played, draw

BUST = len(TILES)
"""An ending is the index of the tile claimed, or this."""
MOST_TURNS = 1000

_INDEXES = np.arange(len(TILES))
_TOTALS = np.arange(TILES[0], HIGHEST_TOTAL + 1)[:, None]
_WITHIN, _EXACTLY = _TOTALS >= TILES, _TOTALS == TILES


def is_on(tables: Tables, switch: str) -> Array:
    return tables.switched[:, [s.other for s in SWITCHES].index(switch)]


def rows_of(tables: Tables, rows: Array) -> Tables:
    return Tables(*(part[rows] for part in tables))


def new_tables(players: Array, switched: Array) -> Tables:
    owner = np.full((len(players), len(TILES)), GRILL, dtype=np.int8)
    return Tables(owner, np.zeros_like(owner), players.astype(np.int8), switched)


def is_over(tables: Tables) -> Array:
    return ~(tables.owner == GRILL).any(axis=1)


def claimable(tables: Tables) -> Array:
    """Which tiles each total from 21 up can claim: tables × totals × tiles."""
    reach = (tables.owner == GRILL)[:, None] & _WITHIN
    only = is_on(tables, rules.TAKE_HIGHEST)
    reach[only] &= (reach[only] * _INDEXES).max(axis=2, keepdims=True) == _INDEXES
    tops = (tables.owner > 0) & (tables.depth == 0)
    lower = is_on(tables, rules.STEAL_LOWER)[:, None, None]
    return reach | (tops[:, None] & (_EXACTLY | (_WITHIN & lower)))


def ended(tables: Tables, ending: Array) -> Tables:
    """Each table after an ending, with the dice passed on."""
    owner, depth = tables.owner.copy(), tables.depth.copy()
    claimed = ending[:, None] == _INDEXES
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


def next_slots(tables: Tables, slots: int) -> Array:
    places = np.arange(slots)
    return np.where(
        places < tables.players[:, None], (places - 1) % tables.players[:, None], places
    )


def ending_chances(tables: Tables, network: Network, slots: int) -> Array:
    """Each player's estimated chance after each ending that is open: tables × endings × slots."""
    claims = (tables.owner == GRILL) | ((tables.owner > 0) & (tables.depth == 0))
    rows, endings = np.nonzero(np.hstack([claims, np.ones_like(claims[:, :1])]))
    found = np.zeros((len(claims), BUST + 1, slots), dtype=np.float32)
    after = ended(rows_of(tables, rows), endings)
    for part in parts(len(rows)):
        found[rows[part], endings[part]] = features.chances(rows_of(after, part), network, slots)
    return np.take_along_axis(found, next_slots(tables, slots)[:, None], axis=2)


def lead_values(tables: Tables) -> Array:
    """What `goal=lead` makes of each ending."""
    gains = worms() * (1 + (tables.owner > 0) / (tables.players[:, None] - 1))
    top = ((tables.owner == 0) & (tables.depth == 0)) @ worms()
    return np.hstack([gains, -(top * ~is_on(tables, rules.BUST_KEEPS))[:, None]]).astype(np.float32)


def ending_odds(tables: Tables, values: Array) -> Array:
    """How likely each ending is, if the mover plays for the most that their values allow."""
    can = claimable(tables)
    offered = np.where(can, values[:, None, :BUST], np.float32(-np.inf))
    highest_best = BUST - 1 - offered[:, :, ::-1].argmax(axis=2)
    endings = np.full((len(values), HIGHEST_TOTAL + 1), BUST)
    endings[:, TILES[0] :] = np.where(can.any(axis=2), highest_best, BUST)
    stopping = np.take_along_axis(values, endings, axis=1)
    totals = heckmeck_turns.total_odds(stopping, is_on(tables, rules.BUST_KEEPS))
    cells = endings + (BUST + 1) * np.arange(len(values))[:, None]
    return np.bincount(cells.ravel(), totals.ravel(), values.size).reshape(values.shape)


class Turn(NamedTuple):
    searched: Array
    reached: Array
    after: Tables


def play_turn(tables: Tables, chances: Array, values: Array, rng: np.random.Generator) -> Turn:
    """One turn at each table, steered by the endings' values and measured by their chances."""
    odds = ending_odds(tables, values)
    drawn = draw(odds, rng)
    searched = np.einsum("te,tes->ts", odds, chances)
    return Turn(searched, chances[np.arange(len(drawn)), drawn], ended(tables, drawn))


class HeckmeckPlay:
    """Self-play. Some games have other rules, and some start in the middle."""

    TABLES, SWITCHED, SCATTERED, MOST_TURNS = 512, 0.12, 0.1, 250

    def __init__(self, players: Sequence[int], rng: np.random.Generator) -> None:
        self.players, self.slots, self.rng = players, max(players), rng
        self.tables, self.turns = self._start(self.TABLES), np.zeros(self.TABLES, dtype=np.intp)
        self.network: Network

    def _start(self, count: int) -> Tables:
        rng = self.rng
        switched = rng.random((count, len(SWITCHES))) < self.SWITCHED
        tables = new_tables(rng.choice(self.players, count), switched)
        for row in np.nonzero(rng.random(count) < self.SCATTERED)[0]:
            heights = [0] * tables.players[row]
            for tile in rng.permutation(len(TILES))[: rng.integers(len(TILES))]:
                owner = rng.integers(len(heights))
                if rng.random() < 0.3:
                    tables.owner[row, tile] = TURNED
                else:
                    tables.owner[row, tile], tables.depth[row, tile] = owner, heights[owner]
                    heights[owner] += 1
        return tables

    def features(self):
        return features.features(self.tables, self.slots)

    def play(self) -> Played:
        tables, features = self.tables, self.features()
        chances = ending_chances(tables, self.network, self.slots)
        searched, reached, after = play_turn(tables, chances, chances[..., 0], self.rng)
        self.turns += 1
        done = is_over(after) | (self.turns >= self.MOST_TURNS)
        for part, fresh in zip(after, self._start(done.sum()), strict=True):
            part[done] = fresh
        self.tables, self.turns[done] = after, 0
        return Played(features, searched, reached, next_slots(tables, self.slots), ~done)
