"""Every shape of ship as an index, and what the rules do to each, as arrays."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from tasban.dice import FACES
from tasban.engine.position import Event
from tasban.engine.tasban import words
from tasban.engine.tasban.rules import DICE, shots
from tasban.engine.tasban.ship import (
    CANNONS,
    CREW,
    HULL,
    KINDS,
    SUNK,
    TWO_HITS,
    Piece,
    Ship,
    kind_of,
)
from tasban.engine.tasban.throws import Floats, Opening, openings

Indexes = NDArray["np.intp"]
Volley = tuple[str, ...]
"""The kinds of piece that one shot hits."""


def _shape(ship: Ship) -> tuple[int, int, int, int]:
    """Return all that matters of a ship. Which cannons it has left makes no difference."""
    return ship.crew, len(ship.cannons), ship.hull, ship.sails or 0


def _one(kind: str, pieces: list[Piece]) -> list[Piece]:
    """Return a list of the first piece of a kind, or an empty list if there is none."""
    return [piece for piece in pieces if piece.startswith(kind)][:1]


def _mended(ship: Ship, kind: str) -> Ship:
    """Return a ship with a piece of some kind repaired, or `SUNK` if it cannot have that repair."""
    pieces = _one(kind, ship.mendable)
    return ship.mended(pieces[0]) if pieces and ship.afloat else SUNK


def split_sails(volley: Volley) -> tuple[Volley, Volley]:
    """Return a volley's hits on sails, and its other hits. Only the others can be defended."""
    sails = tuple(kind for kind in volley if kind == "sail")
    return sails, tuple(kind for kind in volley if kind != "sail")


def _opening_chances(switched: frozenset[str]) -> dict[Event | Opening, Floats]:
    """Return the chance of each kind of opening, indexed by the number of cannons."""
    piles = [openings(CANNONS[:n], switched) for n in range(len(CANNONS) + 1)]
    kinds: list[Event | Opening] = [words.DUD, words.PASSED, *piles[-1]]
    chances = {}
    for kind in kinds:
        ways = [sum(by_kind.get(kind, {}).values()) for by_kind in piles]
        chances[kind] = np.array(ways) / 6**DICE
    return chances


class Fleet:
    """Every shape of ship under one set of rules. The arrays here are indexed by the ship.

    Index 0 is the sunk ship, and the last is the whole one. A repair that the rules do not allow
    leads to index 0 too.

    Attributes:
        crew, cannons, hull, sails: How many of each a ship has.
        blocking: The chance that a ship's defence cancels a hit.
        hit: For each kind of piece, the ship that is left when it loses one.
        mended: The ship after the repair of a cannon, and after that of the hull.
        opening_chances: The chance of each kind of opening, indexed by the number of cannons.
        targets_of: For each volley, whether it can be fired at a ship.
        volleys: The volleys that two, three, four and five alike can fire.
    """

    def __init__(self, most_sails: int, switched: frozenset[str]) -> None:
        sizes = product(range(1, CREW + 1), CANNONS, range(1, HULL + 1), range(most_sails + 1))
        self.ships = [SUNK] + [Ship(c, CANNONS[:n], hull, sails) for c, n, hull, sails in sizes]
        self.size = len(self.ships)
        self._index = {_shape(ship): index for index, ship in enumerate(self.ships)}
        self.crew, self.cannons, self.hull, self.sails = np.array([*self._index], dtype=np.intp).T
        self.blocking = np.array([sum(map(ship.blocks, FACES)) / 6 for ship in self.ships])
        self.hit = {
            kind: self.indexes(ship.without(*_one(kind, ship.pieces)) for ship in self.ships)
            for kind in KINDS
        }
        self.mended = [
            self.indexes(_mended(ship, kind) for ship in self.ships) for kind in ("cannon", "hull")
        ]
        self.opening_chances = _opening_chances(switched)
        self.targets_of: dict[Volley, NDArray[np.bool_]] = {}
        self.volleys = [self._volleys(alike, switched) for alike in range(2, TWO_HITS + 1)]

    def _volleys(self, alike: int, switched: frozenset[str]) -> set[Volley]:
        """Return the volleys that so many alike can fire, and enter them in `targets_of`."""
        # A volley names at most two of a kind, so a third makes no difference.
        targets: dict[Ship, list[int]] = {}
        for index, (crew, cannons, hull, sails) in enumerate(self.ships):
            cut_down = Ship(min(crew, 2), cannons[:2], hull, min(sails or 0, 2))
            targets.setdefault(cut_down, []).append(index)
        volleys = set()
        for target, indexes in targets.items():
            for shot in shots(target, alike, switched):
                volley = tuple(map(kind_of, shot))
                volleys.add(volley)
                is_open = self.targets_of.setdefault(volley, np.zeros(self.size, dtype=np.bool_))
                is_open[indexes] = True
        return volleys

    def index_of(self, ship: Ship) -> int:
        return self._index[_shape(ship)]

    def indexes(self, ships: Iterable[Ship]) -> Indexes:
        return np.array([self.index_of(ship) for ship in ships], dtype=np.intp)

    def landed(self, ships: Indexes, hits: Volley) -> Indexes:
        """Return what is left of each ship when all the hits land on it."""
        for kind in hits:
            ships = self.hit[kind][ships]
        return ships
