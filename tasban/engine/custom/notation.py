"""A user's game in a link: its name, and the fewest moves and throws from the start."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from tasban.engine.custom.graph import CHOICE, ROLL
from tasban.engine.custom.position import OwnPosition
from tasban.engine.notation import Fields, refuse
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
    steps, played = [*graph.path(position.last), *position.since], []
    for step in steps:
        node = graph.owner(step)
        label, place = graph.labels[node], step - graph.starts[node]
        if graph.kinds[node] == CHOICE:
            played.append(str(game.moves(label)[place].alias))
        elif graph.kinds[node] == ROLL and label.cup.dice:
            played.append(game.write_throw(label.cup, label.cup.throws[place][0]))
    # The seat is written only if it is not the one that these steps' passes lead to.
    passes = sum(graph.weights[step] < 0 for step in steps)
    seat = "" if position.seat == 1 + passes % 2 else str(position.seat)
    return {"game": game.name, "play": ".".join(played), "seat": seat}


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
    seated: OwnPosition = position.but(seat=seat)
    return seated
