"""Dice in colour: faces that name one, and dice that were drawn by their colour and then thrown."""

import re
from typing import NamedTuple

from tasban.dice import Cup, Throw
from tasban.engine.custom.position import OwnPosition
from tasban.engine.custom.shapes import ROLL
from tasban.ui.games.drawing import INK


class Colour(NamedTuple):
    fill: str
    ink: str = INK


_NAMES = {
    Colour("#f2817a"): ("red", "قرمز", "سرخ"),
    Colour("#6fcf8f"): ("green", "سبز"),
    Colour("#ffe34d"): ("yellow", "زرد"),
    Colour("#7dbcf5"): ("blue", "آبی"),
    Colour("#ffab52"): ("orange", "نارنجی"),
    Colour("#c3a0ee"): ("purple", "violet", "بنفش"),
    Colour("#ffb8d6"): ("pink", "صورتی"),
    Colour("#c9a07a"): ("brown", "قهوه\u200cای"),
    Colour("#bfc5cc"): ("grey", "gray", "خاکستری"),
    Colour("#ffffff"): ("white", "سفید"),
    Colour("#30353c", "#ffffff"): ("black", "سیاه", "مشکی"),
}
_COLOURS = {name: colour for colour, names in _NAMES.items() for name in names}


def colour_of(face: object) -> Colour | None:
    """Return the colour that a face names, as "red", "red skull" and ("red", 3) all do."""
    if isinstance(face, tuple):
        return next(filter(None, map(colour_of, face)), None)
    name = getattr(face, "name", face)  # An enum's member goes by its name.
    words = re.findall(r"(?:[^\W\d_]|\u200c)+", name.lower()) if isinstance(name, str) else []
    return next((_COLOURS[word] for word in words if word in _COLOURS), None)


class Drawing(NamedTuple):
    """Some dice that were drawn by their colours, and the cup in which they are then thrown."""

    faces: Throw
    cup: Cup

    @property
    def tells_each_die(self) -> bool:
        """Whether each die's colour is still known after the throw. Sorting loses that."""
        return self.cup.in_order or len(set(self.faces)) == 1


def drawing_before(position: OwnPosition) -> Drawing | None:
    """Return the draw that picked the dice in the air, or else those that were just thrown."""
    graph = position.game.graph
    shapes = ((graph.shape_at(spot), place) for spot, place in position.since)
    rolls = [(shape.cup, place) for shape, place in shapes if shape.kind == ROLL]
    cup = position.cup
    if rolls and not position.dice_to_throw:
        cup, _place = rolls.pop()
    if not rolls:
        return None
    bag, place = rolls[-1]
    faces, _ways = bag.throws[place]

    def are_coloured(some: Throw) -> bool:
        return all(colour_of(graph.faces.values[face]) for face in some)

    if len(faces) != cup.dice or not are_coloured(faces) or are_coloured(cup.faces):
        return None
    # Dice of one colour are alike. If they are not, the rules have listed them in another order.
    is_in_step = len(set(zip(faces, cup.contents, strict=True))) == len(set(faces))
    return Drawing(faces, cup) if is_in_step else None
