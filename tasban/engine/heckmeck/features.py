"""Heckmeck tables as arrays, and each player's estimated chance at them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tasban.engine.estimates.network import (
    Array,
    Features,
    Network,
    applied,
    best_of_others,
    load,
    slot_indicators,
)
from tasban.engine.heckmeck.notation import SWITCHES
from tasban.engine.heckmeck.rules import HeckmeckPosition
from tasban.engine.heckmeck.tiles import TILES, worms_on

WEIGHTS = Path(__file__).with_name("weights.npz")
GRILL, TURNED = -1, -2
NETWORKS = {"heckmeck-2": range(2, 3), "heckmeck-4": range(3, 5), "heckmeck-7": range(5, 8)}
"""The numbers of players that each network serves."""

_LEADS = (-9, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6)
"""A player's lead, in worms, is compared with each of these."""


@cache
def worms() -> Array:
    """Return the worms on each tile.

    This is a function so that no array is made at import: an exported page starts without NumPy.
    """
    return np.array([worms_on(tile) for tile in TILES], dtype=np.float32)


@cache
def _weights() -> Array:
    """Return each tile's worms, plus a fraction that breaks ties.

    A tile's fraction outweighs all lower ones together, and all of them make less than one worm.
    So the sum of a stack's weights ranks it as the rules do, ties included.
    """
    weights: Array = worms() + 2 ** np.arange(-len(TILES), 0, dtype=np.float32) / 2
    return weights


def network_for(players: int) -> tuple[Network, int]:
    """Return the network that serves a table, and its number of slots."""
    name = next(name for name, served in NETWORKS.items() if players in served)
    return load(name, WEIGHTS), NETWORKS[name][-1]


class Tables(NamedTuple):
    """Many tables, each before a turn's first roll. Every array has one row for each table."""

    owner: Array
    """For each tile: GRILL, TURNED, or the index of its stack, the mover's being 0."""
    depth: Array
    """For each tile in a stack, how many lie on it."""
    players: Array
    switched: Array
    """For each of the rule switches, whether it is on."""

    @classmethod
    def of(cls, positions: Sequence[HeckmeckPosition]) -> "Tables":
        """Return the arrays for some positions' grills and stacks."""
        owners, depths = [], []
        for position in positions:
            owner, depth = dict.fromkeys(TILES, TURNED), dict.fromkeys(TILES, 0)
            owner.update(dict.fromkeys(position.grill, GRILL))
            for index, stack in enumerate(position.stacks):
                for above, tile in enumerate(reversed(stack)):
                    owner[tile], depth[tile] = index, above
            owners.append([*owner.values()])
            depths.append([*depth.values()])
        switched = [
            [switch.other in position.switched for switch in SWITCHES] for position in positions
        ]
        return cls(
            np.array(owners, dtype=np.int8),
            np.array(depths, dtype=np.int8),
            np.array([position.players for position in positions], dtype=np.int8),
            np.array(switched, dtype=np.bool_),
        )


def _summed(weights: Array, plane: Array) -> Array:
    """Return the total weight of the marked tiles, given marks of tiles × slots × tables."""
    return applied(weights, plane.astype(np.float32))


def _ranks(holds: Array, playing: Array) -> Array:
    """Return a number for each stack, which is highest for the player who is winning."""
    return np.where(playing, _summed(_weights(), holds), np.float32(-1))


def features(tables: Tables, slots: int) -> Features:
    """Return the network's inputs. The divisors only bring each input to a size near 1."""
    owner, depth = np.ascontiguousarray(tables.owner.T), np.ascontiguousarray(tables.depth.T)
    places = np.arange(slots, dtype=np.int8)[:, None]
    playing = places < tables.players
    holds = owner[:, None] == places  # Tiles × slots × tables.
    top, second, third = (holds & (depth == above)[:, None] for above in range(3))
    grill = owner == GRILL
    worms_left = worms() @ grill.astype(np.float32)
    tiles_left = grill.sum(axis=0, dtype=np.float32)
    lowest, highest = grill.argmax(axis=0), len(TILES) - 1 - grill[::-1].argmax(axis=0)
    ranks, at_risk = _ranks(holds, playing), _summed(_weights(), top)
    lead = ranks - best_of_others(ranks)
    to_come = np.sqrt(worms_left + 4)  # A lead counts for less while many worms are left.
    # Late in the game all turns on who would lead after one more tile, or one bust.
    leads_after = [
        lead + _weights()[lowest],
        lead + _weights()[highest],
        lead - at_risk,
        ranks - best_of_others(ranks - at_risk),
    ]
    per_player = [
        top,
        second,
        lead > np.array(_LEADS, dtype=np.float32)[:, None, None],
        np.array(leads_after) > 0,
        slot_indicators(*lead.shape),
        [playing, places == tables.players - 1, ranks / 8, lead / to_come, np.tanh(lead / 4)],
        [at_risk / 3, _summed(worms(), second) / 3, _summed(worms(), third) / 3],
    ]
    common = [
        grill,
        top.any(axis=1),
        tiles_left > np.arange(1, 6)[:, None],
        [worms_left / 20, tiles_left / 8, lowest / 8, highest / 8],
        playing[2:],
        tables.switched.T,
    ]
    return Features(
        np.concatenate(common, dtype=np.float32),
        np.concatenate(per_player, dtype=np.float32),
        (ranks - ranks.max(axis=0)) / to_come,
        playing,
    )


def chances(tables: Tables, network: Network, slots: int) -> Array:
    """Return each slot's chance to win. It is exact where the game is over; a draw is shared."""
    estimates = network.chances(features(tables, slots))
    over = ~(tables.owner == GRILL).any(axis=1)
    if over.any():
        places = np.arange(slots)[:, None]
        ranks = _ranks(tables.owner[over].T[:, None] == places, places < tables.players[over])
        leading = ranks == ranks.max(axis=0)
        estimates[over] = (leading / leading.sum(axis=0)).T
    return estimates
