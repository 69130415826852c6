"""A ship, its pieces, and what a volley can hit."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

# What a whole ship has. A cannon goes by the number on the dice that fire it.
CREW, HULL, SAILS = 8, 2, 4
CANNONS = (1, 2, 3, 4, 5)

Piece = str
"""One of "crew", "hull", "sail", and "cannon1" to "cannon5"."""

KINDS = ("crew", "cannon", "hull", "sail")
KIND_HIT_BY = {2: "crew", 3: "cannon", 4: "hull"}
"""The kind of piece that two, three and four alike hit."""
TWO_HITS = 5
"""This many alike hit any two pieces, or make a repair."""


def kind_of(piece: Piece) -> str:
    return piece.rstrip("12345")


def in_order(pieces: list[Piece]) -> tuple[Piece, ...]:
    """Return the pieces sorted by their kind, and cannons by their number."""
    return tuple(sorted(pieces, key=lambda piece: (KINDS.index(kind_of(piece)), piece)))


class Ship(NamedTuple):
    """What is left of a ship. It sinks when it has no crew, no cannon or no hull.

    Attributes:
        crew: How many of the crew are left.
        cannons: The numbers of the intact cannons.
        hull: How many sections of the hull are left.
        sails: How many sails are left, or None in a game without sails.

    Example:
        >>> Ship().without("crew", "cannon3")
        Ship(crew=7, cannons=(1, 2, 4, 5), hull=2, sails=None)
        >>> Ship().without("hull", "hull").afloat
        False
    """

    crew: int = CREW
    cannons: tuple[int, ...] = CANNONS
    hull: int = HULL
    sails: int | None = None

    @property
    def afloat(self) -> bool:
        return bool(self.crew and self.cannons and self.hull)

    @property
    def pieces(self) -> list[Piece]:
        """Every intact piece."""
        cannons = [f"cannon{number}" for number in self.cannons]
        return ["crew"] * self.crew + cannons + ["hull"] * self.hull + ["sail"] * (self.sails or 0)

    @property
    def mendable(self) -> list[Piece]:
        """The lost pieces that a repair can bring back. Crew and sails never come back."""
        cannons = [f"cannon{number}" for number in CANNONS if number not in self.cannons]
        return [*cannons, "hull"] if self.hull < HULL else cannons

    def without(self, *pieces: Piece) -> "Ship":
        """Return the ship after it loses some pieces, or `SUNK` if that sinks it."""
        crew, cannons, hull, sails = self
        ship = Ship(
            crew - pieces.count("crew"),
            tuple(number for number in cannons if f"cannon{number}" not in pieces),
            hull - pieces.count("hull"),
            sails - pieces.count("sail") if sails else sails,
        )
        return ship if ship.afloat else SUNK

    def mended(self, piece: Piece) -> "Ship":
        """Return the ship with one of its `mendable` pieces back."""
        if piece == "hull":
            return self._replace(hull=self.hull + 1)
        return self._replace(cannons=tuple(sorted([*self.cannons, int(piece[-1])])))

    def blocks(self, die: int) -> bool:
        """Return whether a defence with this die cancels a hit."""
        return die <= (self.sails or 0)


SUNK = Ship(0, (), 0)


@cache
def volleys(target: Ship, alike: int, two_kinds: bool) -> tuple[tuple[Piece, ...], ...]:
    """Return every choice of pieces that exactly so many alike can hit.

    With `two_kinds`, the two hits of five alike must fall on different kinds of piece.
    """
    if alike < TWO_HITS:
        wanted = KIND_HIT_BY[alike]
        return tuple((p,) for p in dict.fromkeys(target.pieces) if kind_of(p) == wanted)
    pairs = dict.fromkeys(combinations(target.pieces, 2))
    return tuple((a, b) for a, b in pairs if not two_kinds or kind_of(a) != kind_of(b))
