"""Heckmeck positions as query strings. docs/authors/notation.md lists the fields."""

import re
from collections import Counter
from itertools import chain, groupby

from tasban.dice import SortedThrow
from tasban.engine.heckmeck import rules
from tasban.engine.heckmeck.rules import MOST_PLAYERS, HeckmeckPosition, Phase, Tiles
from tasban.engine.heckmeck.tiles import DICE, HIGHEST_TOTAL, TILES, WORM, symbol
from tasban.engine.notation import Fields, Switch, refuse, refuse_value
from tasban.text import _, n_

FIELDS = ("grill", "stacks", "kept", "roll", "next")
_TOTALS = range(5, HIGHEST_TOTAL + 1)
GOALS = {"worms": None, "lead": None, "win": None, "at-least": _TOTALS, "exactly": _TOTALS}
SWITCHES = (
    Switch(
        rules.TAKE_HIGHEST,
        "any-lower",
        _("From the grill you may take"),
        _("any tile within reach"),
        _("only the highest within reach"),
    ),
    Switch(
        rules.BUST_KEEPS,
        "lose",
        _("A roll of only kept faces"),
        _("is a bust, and costs your top tile"),
        _("just ends the rolling, at no cost"),
    ),
    Switch(
        rules.STEAL_LOWER,
        "exact",
        _("A steal needs"),
        _("exactly the tile's number"),
        _("that number or more"),
    ),
    Switch(
        rules.FLIP_ALWAYS,
        "usual",
        _("A bust turns over the highest tile"),
        _("only if a lower one was returned"),
        _("always"),
    ),
)


def _in_no_stack(stacks: tuple[Tiles, ...]) -> Tiles:
    """Return the tiles that no player holds, which is the grill unless some are turned over."""
    return tuple(sorted(set(TILES).difference(*stacks)))


def write(position: HeckmeckPosition) -> dict[str, str]:
    """Return the text of each field, which is empty where the field can be left out."""
    grill, stacks = position.grill, position.stacks
    listed = ",".join(".".join(map(str, stack)) or "none" for stack in stacks)
    return {
        "grill": "" if grill == _in_no_stack(stacks) else _write_runs(grill),
        "stacks": "" if stacks == HeckmeckPosition.stacks else listed,
        "kept": "".join(map(symbol, reversed(position.kept))),
        "roll": "".join(map(symbol, position.thrown)),
        "next": _write_next(position),
    }


def _write_next(position: HeckmeckPosition) -> str:
    """Return the field `next`, which is empty where the other fields imply the phase."""
    if position.phase is Phase.THROW and position.kept:
        return "throw"
    return "take" if position.phase is Phase.TAKE else ""


def _write_runs(tiles: Tiles) -> str:
    """Write sorted tiles with their runs shortened, as in 21-24.27."""
    # Along a run, each tile exceeds its index by the same amount.
    runs = [[*run] for _key, run in groupby(tiles, lambda tile: tile - tiles.index(tile))]
    written = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ".".join(written) or "none"


def read(fields: Fields) -> HeckmeckPosition:
    """Return the position that the fields describe, or raise an `InputError` that names one."""
    table = _read_table(fields)
    if table.over:
        fields.forbid(FIELDS[2:], _("the game is over, so leave this field out."))
        return table
    turn = table.but(kept=_read_dice(fields, "kept"))
    if "roll" in fields:
        return _read_roll(fields, turn)
    possible = {"throw": turn.may_roll, "take": bool(turn.claims(turn.counted))}
    if not any(possible.values()):
        fields.forbid(["next"], _("this turn can only end in a bust, so leave this field out."))
    step = fields.choice("next", [name for name, can in possible.items() if can])
    if step == "take":
        return turn.but(phase=Phase.TAKE)
    return turn.but(phase=Phase.STOP_OR_ROLL) if turn.kept and not step else turn


def _read_table(fields: Fields) -> HeckmeckPosition:
    """Return the position at the start of the turn: tiles, seat, goal and switches."""
    listed = (fields.get("stacks") or ",").split(",")
    if not 2 <= len(listed) <= MOST_PLAYERS:
        reason = _("list 2 to 7 players' stacks, with commas between; found {n}.", n=len(listed))
        raise refuse("stacks", reason)
    stacks = tuple(_read_tiles("stacks", stack or "none") for stack in listed)
    grill = _read_tiles("grill", fields["grill"]) if "grill" in fields else _in_no_stack(stacks)
    for name, tiles in [("stacks", chain(*stacks)), ("grill", chain(grill, *stacks))]:
        for tile, places in Counter(tiles).items():
            if places > 1:
                raise refuse(name, _("tile {tile} is in two places; list it once.", tile=tile))
    return HeckmeckPosition(
        grill=tuple(sorted(grill)),
        stacks=stacks,
        seat=fields.number("seat", 1, len(stacks), default=1),
        goal=fields.goal(GOALS),
        switched=fields.switched(SWITCHES),
    )


def _read_tiles(name: str, value: str) -> Tiles:
    """Read a list of tiles and runs, such as 21-24.27, from the field with a `name`."""
    if value == "none":
        return ()
    tiles: list[int] = []
    for part in value.split("."):
        run = re.fullmatch("([0-9]{2})(?:-([0-9]{2}))?", part)
        first, last = (int(run[1]), int(run[2] or run[1])) if run else (0, 0)
        if not TILES[0] <= first <= last <= TILES[-1]:
            allowed = _("tiles from 21 to 36, such as {example}, or none", example="21-24.27")
            raise refuse_value(name, part, allowed)
        tiles += range(first, last + 1)
    return tuple(tiles)


def _read_dice(fields: Fields, name: str) -> SortedThrow:
    """Read a field of faces, such as ww54, as a sorted throw."""
    value = fields.get(name, "none")
    if value in ("", "none"):
        return ()
    if not re.fullmatch("[1-5w]+", value):
        raise refuse_value(name, value, _("the faces 1 to 5, and W for a worm"))
    if len(value) > DICE:
        raise refuse(name, _("there are only 8 dice; found {n}.", n=len(value)))
    return tuple(sorted(WORM if face == "w" else int(face) for face in value))


def _read_roll(fields: Fields, turn: HeckmeckPosition) -> HeckmeckPosition:
    """Return the position after the throw in the field `roll`, if that fits the dice kept."""
    fields.forbid(["next"], _("the dice are already thrown, so leave this field out."))
    if not turn.may_roll:
        raise refuse("roll", _("with all 8 dice or all six faces kept, there is no further roll."))
    thrown = _read_dice(fields, "roll")
    if len(thrown) != turn.left:
        reason = n_(
            "with {kept} of the 8 dice kept, a roll has {n} die; found {found}.",
            "with {kept} of the 8 dice kept, a roll has {n} dice; found {found}.",
            turn.left,
            kept=len(turn.kept),
            found=len(thrown),
        )
        raise refuse("roll", reason)
    return turn.but(phase=Phase.KEEP, thrown=thrown)
