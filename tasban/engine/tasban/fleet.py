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
    """All that matters of a ship: which cannons it has left makes no difference."""
    return ship.crew, len(ship.cannons), ship.hull, ship.sails or 0


def _one(kind: str, pieces: list[Piece]) -> list[Piece]:
    return next(([piece] for piece in pieces if piece.startswith(kind)), [])


def _opening_chances(switched: frozenset[str]) -> dict[Event | Opening, Floats]:
    """The chance of each kind of opening, by the number of cannons."""
    piles = [openings(CANNONS[:n], switched) for n in range(len(CANNONS) + 1)]
    kinds: list[Event | Opening] = [words.DUD, words.PASSED, *piles[-1]]
    return {
        kind: np.array([sum(p.get(kind, {}).values()) for p in piles]) / 6**DICE for kind in kinds
    }


class Fleet:
    """Index 0 is the sunk ship. A change that the rules do not allow leads there too."""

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
            self.indexes(
                next(map(ship.mended, _one(kind, ship.mendable)), SUNK) if ship.afloat else SUNK
                for ship in self.ships
            )
            for kind in ("cannon", "hull")
        ]
        self.opening_chances = _opening_chances(switched)
        self.open: dict[Volley, NDArray[np.bool_]] = {}
        """The ships that each volley can be fired at."""
        self.volleys = [self._volleys(alike, switched) for alike in range(2, TWO_HITS + 1)]
        """The volleys that two, three, four and five alike can fire."""

    def _volleys(self, alike: int, switched: frozenset[str]) -> set[Volley]:
        # A volley names at most two of a kind, so a third makes no difference.
        targets: dict[Ship, list[int]] = {}
        for index, (crew, cannons, hull, sails) in enumerate(self.ships):
            targets.setdefault(
                Ship(min(crew, 2), cannons[:2], hull, min(sails or 0, 2)), []
            ).append(index)
        found = set()
        for target, indexes in targets.items():
            for shot in shots(target, alike, switched):
                found.add(volley := tuple(map(kind_of, shot)))
                self.open.setdefault(volley, np.zeros(self.size, dtype=np.bool_))[indexes] = True
        return found

    def index_of(self, ship: Ship) -> int:
        return self._index[_shape(ship)]

    def indexes(self, ships: Iterable[Ship]) -> Indexes:
        return np.array([self.index_of(ship) for ship in ships], dtype=np.intp)

    def landed(self, ships: Indexes, hits: Volley) -> Indexes:
        for kind in hits:
            ships = self.hit[kind][ships]
        return ships
