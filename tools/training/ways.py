"""Choose the ways to play a Heckmeck turn that searches pick from: python -m tools.training.ways"""

import os
from itertools import cycle, islice

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Set before NumPy loads.

import numpy as np

from tasban import position
from tasban.engine.estimates.lookahead import Lookahead
from tasban.engine.estimates.network import FORMAT, Array
from tasban.engine.heckmeck.features import GRILL
from tasban.engine.heckmeck.search import WAYS, ways_name
from tasban.engine.heckmeck.tiles import TILES
from tools.training import heckmeck_turns
from tools.training.heckmeck import EveryTurnSolved
from tools.training.learner import draw

_PLAYERS, _SWITCHES = (2, 3, 4, 3, 4, 2, 5, 7), ("", "", "", "take=highest", "steal=any-lower")
_LATE, _SEARCHED, _CARELESS, _PARTS_OF_ONE = 8, 0.1, 0.15, 4096


class _Watched(EveryTurnSolved):
    """Turns that remember what each total gained, at the tables that they last solved."""

    def totals(self, stopping: Array, *, rough: bool = False) -> Array:
        self.gains = stopping - stopping[:, :1]
        return super().totals(stopping)


def gains_met(games: int, more_rules: str, rng: np.random.Generator) -> Array:
    """Return each total's gain over a bust, scaled to 1, at the tables of many small searches."""
    met = []
    for players, switch in islice(zip(cycle(_PLAYERS), cycle(_SWITCHES)), games):
        turns = _Watched(
            position(f"game=heckmeck&stacks={',' * (players - 1)}&{switch}&{more_rules}")
        )
        for _turn in range(150):
            if not (left := (turns.start[: len(TILES)] == GRILL).sum()):
                break
            search, endings = Lookahead(turns), turns.endings(turns.start[None])
            if left <= _LATE and rng.random() < _SEARCHED:
                list(search.grow(250))
                met.append(turns.gains)
            odds = turns.odds(turns.start[None], search.endings[None])[:, endings.kind]
            turns.start = endings.after[draw(odds + _CARELESS / odds.size, rng)[0]]
    gains = np.concatenate(met)
    sizes = np.abs(gains).max(axis=1, keepdims=True)
    return (gains / np.maximum(sizes, 0.01))[sizes[:, 0] > 0.01].astype(np.float32)


def chosen(gains: Array, count: int, stale_counts: bool, rng: np.random.Generator) -> Array:
    """Choose so many ways to play, each the best for a table that earlier ones serve badly."""
    ways = heckmeck_turns.total_odds(gains, np.full(len(gains), stale_counts))
    best, served, rows = (gains * ways).sum(axis=1), np.full(len(gains), -1.0), []
    while len(rows) < count:
        need = np.maximum(best - served, 0) ** 2 + 1e-18
        new = rng.choice(len(gains), 32, replace=False, p=need / need.sum())
        served = np.maximum(served, (ways[new] @ gains.T).max(axis=0))
        rows += [*new]
    busts, claims = np.split(ways[rows], [TILES[0]], axis=1)
    odds = np.hstack([busts.sum(axis=1, keepdims=True), claims])
    return np.asfortranarray(np.rint(_PARTS_OF_ONE * odds).astype(np.uint16))


if __name__ == "__main__":
    arrays = {}
    for stale_counts, games, count in [(False, 200, 8192), (True, 60, 2048)]:
        rng = np.random.default_rng(count)
        gains = gains_met(games, "bust=keep" if stale_counts else "", rng)
        arrays[f"{ways_name(stale_counts)}.0"] = chosen(gains, count, stale_counts, rng)
    np.savez_compressed(WAYS, format=np.int32(FORMAT), **arrays)
