"""The names of Heckmeck's moves and events."""

from functools import cache

from tasban.engine.heckmeck.tiles import WORM, symbol, worms_on
from tasban.engine.position import Event, Move, Tone
from tasban.text import Number, Words, _, n_

STOP = Move("stop", _("Stop"))
GO_BUST = Move("bust", _("Bust: end the turn"))

BUST = Event("bust", _("Bust"), "harm", -1)
NOTHING_NEW = Event("nothing-new", _("No new face"), "none", 0)
HOPELESS = Event("hopeless", _("A new face, but still a bust"), "loss", -0.5)
A_WORM = Event("worm", _("At least one worm"), "special", 2)
NO_WORM = Event("new", _("A new face, but no worm"), "gain2", 1)
NEW_FACE = Event("new", _("At least one new face"), "gain2", 1)

_TONES: dict[int, Tone] = {1: "gain1", 2: "gain2", 3: "gain3", 4: "gain4"}


def face_name(face: int) -> Words:
    return _("worm") if face == WORM else Number(face)


def worms(count: int) -> Words:
    return n_("{n} worm", "{n} worms", count)


def dice_of(face: int, count: int) -> Words:
    """Name some dice of one face, such as "2 worms" or "3 × 4"."""
    return worms(count) if face == WORM else _("{n} × {face}", n=count, face=face)


@cache
def keep(face: int) -> Move:
    """Return the move that keeps the thrown dice of a face."""
    words = _("Keep the worms") if face == WORM else _("Keep the {face}s", face=face)
    return Move(f"keep:{symbol(face)}", words)


@cache
def kept(face: int) -> Event:
    """Return the event of a throw in which best play keeps this face."""
    words = (
        _("Best play keeps the worms")
        if face == WORM
        else _("Best play keeps the {face}s", face=face)
    )
    return Event(
        keep(face).id, words, "special" if face == WORM else _TONES[max(face - 1, 1)], face
    )


@cache
def take(tile: int, highest: bool) -> Move:
    """Return the move that takes a tile. `highest` says that no higher one is within reach."""
    # Equal options go by id, and the bare "take" sorts first: so a tie goes to the higher tile.
    name = "take" if highest else f"take:{tile}"
    return Move(
        name,
        _("Take tile {tile}", tile=tile),
        family=f"take {worms_on(tile)}",
        alias=f"take:{tile}",
    )


@cache
def steal(tile: int) -> Move:
    return Move(f"steal:{tile}", _("Steal tile {tile}", tile=tile))


@cache
def took(tile: int) -> Event:
    """Return the event of a turn that ends by taking a tile from the grill."""
    words = _("Tile {tile} ({worms})", tile=tile, worms=worms(worms_on(tile)))
    return Event(f"take:{tile}", words, _TONES[worms_on(tile)], tile)


@cache
def stole(tile: int) -> Event:
    """Return the event of a turn that ends by stealing a tile."""
    words = _("Steal {tile} ({worms})", tile=tile, worms=worms(worms_on(tile)))
    return Event(f"steal:{tile}", words, "special", tile)
