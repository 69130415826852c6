"""Dice that a player picks one by one, where a move may keep any of them."""

from functools import partial

from tasban.dice import Throw
from tasban.engine.position import Move, Position
from tasban.text import _
from tasban.ui.games.display import display_of
from tasban.ui.markup import Element, el
from tasban.ui.screen import Pick, Screen


def is_picking_dice(position: Position) -> bool:
    """Return whether dice are picked one by one here, and not a whole move's with one tap."""
    display = display_of(position.game)
    return bool(display.keeps(position)) and not display.dice_to_tap(position)


def _hand(position: Position) -> Throw:
    """Return the dice that have been thrown, in the order in which they are drawn."""
    return next(
        pile.faces for pile in display_of(position.game).dice(position) if pile.role == "thrown"
    )


def _places(screen: Screen, position: Position) -> set[int]:
    """Return the indices of the dice that are picked at this position."""
    picked = screen.picked
    return set(picked.places) if picked and picked.position == str(position) else set()


def picked_move(screen: Screen, position: Position) -> Move | None:
    """Return the move that keeps the dice picked so far, if the rules have one."""
    places = _places(screen, position)
    kept = sorted(face for place, face in enumerate(_hand(position)) if place in places)
    return display_of(position.game).keeps(position).get(tuple(kept))


def dice_to_pick(screen: Screen, position: Position) -> Element:
    """Draw the thrown dice as buttons that pick and unpick them."""
    places, notation = _places(screen, position), str(position)
    dice = (
        screen.button(
            display_of(position.game).die(face, "held" if place in places else "thrown"),
            f"pick:{place}",
            partial(Pick, notation, tuple(places ^ {place})),
            adds_up=True,
            aria_pressed=place in places,
        )
        for place, face in enumerate(_hand(position))
    )
    prompt = _("Tap the dice to keep")
    row = el("div.tb-dice.tb-picking", dice, role="group", aria_label=prompt)
    return el("div.tb-tray", el("div.tb-pile", row, el("div.tb-caption", prompt)))
