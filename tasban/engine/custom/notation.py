"""A user's game in a link: its name, and the fewest moves and throws from the start."""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from tasban.engine.custom.position import OwnPosition
from tasban.engine.custom.shapes import CHOICE, GAIN, PASS, ROLL, Exact
from tasban.engine.notation import Fields, refuse, refuse_value
from tasban.engine.position import Move
from tasban.text import InputError, _, normalise, quoted


def tokens(names: Iterable[Any], mark: str) -> list[str]:
    """Return how each name is typed in a link.

    A name that would be blank, or the same as another, goes by "~", the mark and its place.
    """
    plain = [re.sub(r"[^\w:-]", "", normalise(str(name)).replace(".", "_")) for name in names]
    uses = Counter(plain)
    return [
        token if token and uses[token] == 1 else f"~{mark}{place}"
        for place, token in enumerate(plain, start=1)
    ]


def write(position: OwnPosition) -> dict[str, str]:
    """Return the text of each field, which is empty where the field can be left out."""
    game, graph = position.game, position.game.graph
    played, passes, gained = [], 0, 0
    for spot, place in (*graph.way_to(position.last), *position.since):
        shape = graph.shape_at(spot)
        if shape.kind == CHOICE:
            played.append(str(game.moves(shape.names)[place].alias))
        elif shape.kind == ROLL and shape.cup.dice:
            played.append(game.write_throw(shape.cup, shape.cup.throws[place][0]))
        elif shape.kind == PASS:
            passes += 1
        elif shape.kind == GAIN:
            gained += shape.points
    # The seat and the points are written only if they are not those that this play leads to.
    return {
        "game": game.name,
        "play": ".".join(played),
        "gained": "" if position.gained == gained else str(position.gained),
        "seat": "" if position.seat == 1 + passes % 2 else str(position.seat),
    }


def read(start: OwnPosition, fields: Fields) -> OwnPosition:
    """Play the field `play` from the start, or raise an `InputError` that names the bad step."""
    position: Any = start
    for n, token in enumerate(filter(None, fields.get("play", "").split(".")), start=1):
        action: Move | Any = next((m for m in position.moves if m.alias == token), token)
        if position.dice_to_throw:
            action = start.game.read_throw(position.cup, token)
        try:
            position = position.follow(action).step.position
        except InputError as error:
            reason = _("step {n}, {step}: {trouble}", n=n, step=quoted(token), trouble=error.words)
            raise refuse("play", reason) from None
    fields.goal(start.game.goals)
    seat = fields.number("seat", 1, start.players, position.seat)
    seated: OwnPosition = position.but(seat=seat, gained=_gained(fields, position.gained))
    return seated


def _gained(fields: Fields, default: Exact) -> Exact:
    text = fields.get("gained", str(default))
    if not re.fullmatch("-?[0-9]{1,120}(/[1-9][0-9]{0,120})?", text):
        raise refuse_value("gained", text, _("a whole number or a fraction"))
    return Fraction(text) if "/" in text else int(text)
