"""Heckmeck's dice and tiles."""

from collections.abc import Iterable

DICE = 8
WORM = 6
"""The worm stands where another die has its six."""
TILES = tuple(range(21, 37))


def points(face: int) -> int:
    return 5 if face == WORM else face


HIGHEST_TOTAL = DICE * points(WORM)


def symbol(face: int) -> str:
    return "W" if face == WORM else str(face)


def worms_on(tile: int) -> int:
    """Return a tile's worms: one on 21 to 24, and one more on each four tiles after those."""
    return (tile - TILES[0]) // 4 + 1


def worms_in(stack: Iterable[int]) -> int:
    return sum(map(worms_on, stack))
