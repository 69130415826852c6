"""Tasban positions as query strings. docs/authors/notation.md lists the fields."""

import re
from collections import Counter

from tasban.engine.notation import Fields, Switch, refuse, refuse_value
from tasban.engine.tasban import rules
from tasban.engine.tasban.rules import DICE, MOST_SHIPS, OWN_SHIP, Phase, TasbanPosition, shots
from tasban.engine.tasban.ship import SUNK, TWO_HITS, Ship, in_order
from tasban.text import Listing, _, quoted

FIELDS = ("ships", "roll", "held", "left", "target", "hits", "defend", "next")
GOALS = {"win": None, "alike": range(2, DICE + 1)}
SWITCHES = (
    Switch(
        rules.DEAD_PAIR_PASSES,
        "dud",
        _("An opening whose only pairs belong to wrecked cannons"),
        _("is a dud"),
        _("just ends the turn"),
    ),
    Switch(
        rules.ALL_SIXES_BACKFIRE,
        "lone-die",
        _("A backfire is"),
        _("a six on the last die"),
        _("any reroll of only sixes"),
    ),
    Switch(rules.SPEND_DOWN, "no", _("A group may fire as a smaller one"), _("no"), _("yes")),
    Switch(
        rules.FREE_REPAIR,
        "declared",
        _("A repair is"),
        _("declared before rerolling"),
        _("chosen after five alike"),
    ),
    Switch(
        rules.TWO_KINDS,
        "any",
        _("Five or six alike hit"),
        _("any two pieces"),
        _("two kinds of piece"),
    ),
)

_NEXT = {
    Phase.SKULL: "skull",
    Phase.REROLL: "throw",
    Phase.HIT: "hit",
    Phase.MEND: "mend",
    Phase.DEFENCE: "throw",
}
"""The field `next`, for the phases that the other fields do not imply."""


def write(position: TasbanPosition) -> dict[str, str]:
    """Return the text of each field, which is empty where the field can be left out."""
    held = position.alike > 0
    target = "repair" if position.target == OWN_SHIP else str(position.target + 1)
    default_ships = position.ships == TasbanPosition.ships
    return {
        "ships": "" if default_ships else ",".join(map(_write_ship, position.ships)),
        "roll": "".join(map(str, position.opening)),
        "held": str(position.face) * position.alike,
        "left": str(position.left) if held else "",
        "target": target if held and position.target != 1 else "",
        "hits": ".".join(position.hits),
        "defend": position.defending,
        "next": _NEXT.get(position.phase, ""),
    }


def _write_ship(ship: Ship) -> str:
    """Write a ship as crew.cannons.hull, with .sails after that in the advanced game."""
    if not ship.afloat:
        return "sunk"
    sails = "" if ship.sails is None else f".{ship.sails}"
    return f"{ship.crew}.{''.join(map(str, ship.cannons))}.{ship.hull}{sails}"


def read(fields: Fields) -> TasbanPosition:
    """Return the position that the fields describe, or raise an `InputError` that names one."""
    ships = _read_ships(fields["ships"]) if "ships" in fields else TasbanPosition.ships
    table = TasbanPosition(
        ships=ships,
        seat=fields.number("seat", 1, len(ships), default=1),
        goal=fields.goal(GOALS),
        switched=fields.switched(SWITCHES),
    )
    if table.over:
        fields.forbid(FIELDS[1:], _("the game is over, so leave this field out."))
        return table
    if not ships[0].afloat:
        raise refuse("ships", _("the first ship is the mover's, so it must be afloat."))
    if "held" in fields:
        fields.forbid(["roll"], _("give the opening roll or the held group, not both."))
        return _read_after_hold(fields, _read_held(fields, table))
    fields.forbid(
        ["left", "target", "hits", "defend"],
        _("this field needs a held group, such as {example}.", example="held=55&left=3"),
    )
    if "roll" not in fields:
        fields.choice("next", ["throw"])
        return table
    fields.forbid(["next"], _("the dice are already thrown, so leave this field out."))
    if not re.fullmatch(f"[1-6]{{{DICE}}}", fields["roll"]):
        raise refuse_value("roll", fields["roll"], _("six dice, each from 1 to 6"))
    return table.but(phase=Phase.GROUP, opening=tuple(sorted(map(int, fields["roll"]))))


def _read_ships(value: str) -> tuple[Ship, ...]:
    """Read the field `ships`, and check that its ships can be at one table."""
    listed = value.split(",")
    if not 2 <= len(listed) <= MOST_SHIPS:
        raise refuse(
            "ships", _("list 2 to 4 ships, with commas between; found {n}.", n=len(listed))
        )
    ships = tuple(map(_read_ship, listed))
    with_sails = {ship.sails is not None for ship in ships if ship.afloat}
    if not with_sails:
        raise refuse("ships", _("at least one ship must be afloat."))
    if len(with_sails) > 1:
        raise refuse("ships", _("give sails to every ship afloat, or to none."))
    return ships


def _read_ship(value: str) -> Ship:
    """Read one ship, written as crew.cannons.hull with optional .sails, or as "sunk"."""
    if value == "sunk":
        return SUNK
    parts = value.split(".")
    if len(parts) not in (3, 4):
        example = _("crew.cannons.hull, such as {example}, or sunk", example="8.12345.2")
        raise refuse_value("ships", value, example)
    checks = [
        ("[1-8]", _("1 to 8 crew (or write sunk)")),
        (r"(?!.*(.).*\1)[1-5]+", _("cannons numbered 1 to 5, each once (or write sunk)")),
        ("[12]", _("1 or 2 hull sections (or write sunk)")),
        ("[0-4]", _("0 to 4 sails")),
    ]
    for part, (pattern, allowed) in zip(parts, checks, strict=False):
        if not re.fullmatch(pattern, part):
            raise refuse_value("ships", value, allowed)
    crew, cannons, hull, *sails = parts
    numbers = tuple(sorted(map(int, cannons)))
    return Ship(int(crew), numbers, int(hull), int(sails[0]) if sails else None)


def _read_held(fields: Fields, table: TasbanPosition) -> TasbanPosition:
    """Return the table with the group in the field `held`, and the dice `left` to roll."""
    held = fields["held"]
    if not re.fullmatch(r"([1-5])\1{1,5}", held):
        raise refuse_value("held", held, _("2 to 6 dice that show one number from 1 to 5"))
    face, alike, cannons = int(held[0]), len(held), table.ships[0].cannons
    if face not in cannons:
        intact = Listing(cannons, either=True)
        raise refuse(
            "held", _("cannon {face} is wrecked; hold {intact}.", face=face, intact=intact)
        )
    most = DICE - alike
    if most and "left" not in fields:
        raise refuse("left", _("say how many dice are left to roll, from 0 to {most}.", most=most))
    if fields.get("left", "0") not in map(str, range(most + 1)):
        allowed = _("0 to {most}, since there are six dice and {n} are held", most=most, n=alike)
        raise refuse_value("left", fields["left"], allowed)
    return table.but(face=face, alike=alike, left=int(fields.get("left", "0")))


def _read_after_hold(fields: Fields, held: TasbanPosition) -> TasbanPosition:
    """Return a position with a held group at its exact phase, by `target`, `hits` and `next`."""
    if fields.get("next") == "skull":
        fields.forbid(["target", "hits", "defend"], _("the skull is not placed yet."))
        return held.but(phase=Phase.SKULL)
    aimed = held.but(target=_read_target(fields, held))
    if "hits" in fields:
        return _read_defence(fields, aimed)
    fields.forbid(["defend"], _("this field needs hits to defend, such as hits=crew."))
    possible = {
        Phase.SKULL: True,
        Phase.REROLL: aimed.left > 0,
        Phase.HIT: aimed.target != OWN_SHIP,
        Phase.MEND: aimed.may_mend,
    }
    phases = {_NEXT[phase]: phase for phase, can in possible.items() if can}
    step = fields.choice("next", list(phases))
    return aimed.but(phase=phases.get(step, Phase.FIRE_OR_ROLL))


def _read_target(fields: Fields, held: TasbanPosition) -> int:
    """Return the index of the ship under the skull, or `OWN_SHIP` for a declared repair."""
    targets = {str(index + 1) if index else "repair": index for index in held.targets}
    if fields.get("target") == "repair" and "repair" not in targets:
        if rules.FREE_REPAIR in held.switched:
            raise refuse("target", _("under repair=free no repair is declared; name a ship."))
        raise refuse("target", _("a repair needs a damaged cannon or hull section; name a ship."))
    # With no target named, the next ship afloat is attacked.
    return targets[fields.choice("target", list(targets), default=next(iter(targets)))]


def _read_defence(fields: Fields, aimed: TasbanPosition) -> TasbanPosition:
    """Return the position in which the target defends, if the held group can deal those hits."""
    target = aimed.ships[aimed.target]
    if aimed.target == OWN_SHIP or not target.sails:
        raise refuse("hits", _("only a ship with a sail, under the skull, can defend."))
    possible = [shot for shot in shots(target, aimed.alike, aimed.switched) if "sail" not in shot]
    if aimed.alike >= TWO_HITS:  # One of the two hits may be dealt with already.
        possible += [(piece,) for piece in dict.fromkeys(target.pieces) if piece != "sail"]
    named = fields["hits"].split(".")
    if all(Counter(named) != Counter(shot) for shot in possible):
        raise refuse(
            "hits",
            _(
                "{n} alike cannot hit {hits} on that ship; use, for example, {example}.",
                n=aimed.alike,
                hits=quoted(fields["hits"]),
                example=".".join(possible[0]),
            ),
        )
    hits = in_order(named)
    thrown = fields.choice("next", ["throw"]) or "defend" in fields
    if not thrown:
        return aimed.but(phase=Phase.DEFEND, hits=hits)
    defending = fields.choice("defend", list(dict.fromkeys(hits)), default=hits[0])
    return aimed.but(phase=Phase.DEFENCE, hits=hits, defending=defending)
