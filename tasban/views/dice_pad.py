"""Six buttons for tapping in real dice."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tasban.dice import FACES, OrderedThrow
from tasban.games.game import Dice, Game
from tasban.text import Element, _, el
from tasban.views.screen import Screen


def dice_pad(
    screen: Screen,
    game: Game[Any],
    dice: int,
    entered: OrderedThrow,
    change: Callable[[OrderedThrow], object],
    throw: Callable[[OrderedThrow], object],
) -> Element:
    """Each tap changes what is entered so far, and the last one makes the throw."""
    entered = tuple(face for face in entered if face in FACES)[: dice - 1]
    onward = throw if len(entered) + 1 == dice else change
    keys = (
        screen.button(
            game.die(face),
            f"face:{face}",
            partial(onward, (*entered, face)),
            adds_up=True,
            aria_keyshortcuts=" ".join(dict.fromkeys([str(face), game.symbols[face - 1]])),
            data_first=face == 1,
        )
        for face in FACES
    )
    so_far = (*entered, *[0] * (dice - len(entered)))
    erase = partial(change, entered[:-1]) if entered else None
    return el(
        "div.tb-column",
        el("div.tb-pad", keys, role="group", aria_label=_("Tap each die that you threw")),
        el(
            "div.tb-row",
            game.tray([Dice("waiting", _("Tap each die that you threw"), so_far)]),
            screen.button(_("Erase"), "erase", erase, adds_up=True, aria_keyshortcuts="Backspace"),
        ),
        data_key="pad",
    )
