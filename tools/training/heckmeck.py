"""Whole games of Heckmeck at many tables at once, for training and benchmarks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tasban.engine.estimates.network import Array, Network, batches
from tasban.engine.heckmeck import features, rules
from tasban.engine.heckmeck.features import GRILL, TURNED, Tables, worms
from tasban.engine.heckmeck.notation import SWITCHES
from tasban.engine.heckmeck.search import (
    BUST,
    HeckmeckTurns,
    best_endings,
    by_ending,
    ended,
    is_on,
    is_over,
    open_endings,
    rows_of,
)
from tasban.engine.heckmeck.tiles import TILES
from tools.training import heckmeck_turns
from tools.training.learner import Played, draw

MOST_TURNS = 1000


def new_tables(players: Array, switched: Array) -> Tables:
    owner = np.full((len(players), len(TILES)), GRILL, dtype=np.int8)
    return Tables(owner, np.zeros_like(owner), players.astype(np.int8), switched)


def next_slots(tables: Tables, slots: int) -> Array:
    """Return each slot's place once the dice have passed: tables × slots."""
    places = np.arange(slots)
    return np.where(
        places < tables.players[:, None], (places - 1) % tables.players[:, None], places
    )


def ending_chances(tables: Tables, network: Network, slots: int) -> Array:
    """Return each player's estimated chance after each open ending: tables × endings × slots."""
    rows, endings = open_endings(tables)
    chances = np.zeros((len(tables.owner), BUST + 1, slots), dtype=np.float32)
    after = ended(rows_of(tables, rows), endings)
    for batch in batches(len(rows)):
        estimates = features.chances(rows_of(after, batch), network, slots)
        chances[rows[batch], endings[batch]] = estimates
    return np.take_along_axis(chances, next_slots(tables, slots)[:, None], axis=2)


def lead_values(tables: Tables) -> Array:
    """Return each ending's score under `goal=lead`."""
    gains = worms() * (1 + (tables.owner > 0) / (tables.players[:, None] - 1))
    top = ((tables.owner == 0) & (tables.depth == 0)) @ worms()
    return np.hstack([gains, -(top * ~is_on(tables, rules.BUST_KEEPS))[:, None]]).astype(np.float32)


def ending_odds(tables: Tables, values: Array) -> Array:
    """Return how likely each ending is, if the mover plays for the highest mean of the values."""
    endings = best_endings(tables, values)
    stopping = np.take_along_axis(values, endings, axis=1)
    totals = heckmeck_turns.total_odds(stopping, is_on(tables, rules.BUST_KEEPS))
    return by_ending(endings, totals)


class EveryTurnSolved(HeckmeckTurns):
    """Turns that are all solved exactly, in C, instead of played in a ready-made way."""

    def totals(self, stopping: Array, *, rough: bool = False) -> Array:
        odds = heckmeck_turns.total_odds(stopping, np.full(len(stopping), self.stale_counts))
        return odds / odds.sum(axis=1, keepdims=True, dtype=np.float64)


class Turn(NamedTuple):
    """A turn at many tables: the chances expected, the chances reached, and the next tables."""

    searched: Array
    reached: Array
    after: Tables


def play_turn(tables: Tables, chances: Array, values: Array, rng: np.random.Generator) -> Turn:
    """Play a turn at each table, steered by the endings' values and measured by their chances."""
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
        """Return new tables. At a scattered one, some tiles are already dealt out or turned."""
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
