"""Heckmeck tables as arrays, and each player's estimated chance at them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tasban.estimate.network import Array, Features, Network
from tasban.games.heckmeck.notation import SWITCHES
from tasban.games.heckmeck.pieces import TILES, worms_on
from tasban.games.heckmeck.rules import HeckmeckPosition

GRILL, TURNED = -1, -2
WORMS = np.array([worms_on(tile) for tile in TILES], dtype=np.float32)
NETWORKS = {"heckmeck-2": range(2, 3), "heckmeck-4": range(3, 5), "heckmeck-7": range(5, 8)}
"""The numbers of players that each network serves."""

_RANK = np.arange(1, len(TILES) + 1, dtype=np.float32)


class Tables(NamedTuple):
    """A row a table, before a turn's first roll."""

    owner: Array
    """For each tile: GRILL, TURNED, or the index of its stack, the mover's being 0."""
    depth: Array
    """For each tile in a stack, how many lie on it."""
    players: Array
    switched: Array
    """A column a switch."""

    @classmethod
    def of(cls, positions: Sequence[HeckmeckPosition]) -> "Tables":
        owners, depths = [], []
        for position in positions:
            owner, depth = dict.fromkeys(TILES, TURNED), dict.fromkeys(TILES, 0)
            owner.update(dict.fromkeys(position.grill, GRILL))
            for index, stack in enumerate(position.stacks):
                for above, tile in enumerate(reversed(stack)):
                    owner[tile], depth[tile] = index, above
            owners.append([*owner.values()])
            depths.append([*depth.values()])
        return cls(
            np.array(owners, dtype=np.int8),
            np.array(depths, dtype=np.int8),
            np.array([position.players for position in positions], dtype=np.int8),
            np.array(
                [[s.other in p.switched for s in SWITCHES] for p in positions], dtype=np.bool_
            ),
        )


def _holdings(tables: Tables, slots: int) -> tuple[Array, Array, Array]:
    """Who holds which tile, each one's worms, and who wins if the game ends now."""
    holds = tables.owner[:, None, :] == np.arange(slots, dtype=np.int8)[:, None]
    flat = holds.reshape(-1, len(TILES)).astype(np.float32)
    worms = (flat @ WORMS).reshape(-1, slots)
    # Each tile outweighs all lower ones together, and all of them less than one worm.
    ranks = worms + (flat @ 2 ** (_RANK - len(TILES) - 1)).reshape(-1, slots)
    playing = np.arange(slots) < tables.players[:, None]
    return holds, worms, (ranks == ranks.max(axis=1, keepdims=True)) & playing


def features(tables: Tables, slots: int) -> Features:
    holds, worms, leading = _holdings(tables, slots)
    rows = len(worms)
    playing = np.arange(slots) < tables.players[:, None]
    grill = (tables.owner == GRILL).astype(np.float32)
    left, tiles = (grill @ WORMS)[:, None], grill.sum(axis=1, keepdims=True)
    second, first = np.sort(worms, axis=1)[:, -2:].T[:, :, None]
    lead = (worms - np.where(worms == first, second, first)) * playing
    planes = [(holds & (tables.depth == depth)[:, None]).astype(np.float32) for depth in range(3)]
    shown = [(plane.reshape(-1, len(TILES)) @ WORMS).reshape(rows, slots) / 3 for plane in planes]
    lowest = grill.argmax(axis=1)[:, None]
    columns = [
        *(grill, left / 20, tiles / 8, 1 / np.maximum(tiles, 1), lowest / 8, tables.switched),
        *(playing, leading, worms / 8, np.tanh(lead / 2), lead / np.sqrt(left + 4), *shown),
        *(plane.reshape(rows, -1) for plane in planes[: 2 if slots == 2 else 1]),
    ]
    standing = (worms - first) / np.sqrt(left + 4)
    return Features(np.concatenate(columns, axis=1, dtype=np.float32), standing, playing)


def chances(tables: Tables, network: Network, slots: int) -> Array:
    """Each slot's chance to win: exact where the game is over, a draw being shared."""
    found = network.chances(features(tables, slots))
    over = ~(tables.owner == GRILL).any(axis=1)
    if over.any():
        leading = _holdings(Tables(*(part[over] for part in tables)), slots)[2]
        found[over] = leading / leading.sum(axis=1, keepdims=True)
    return found
