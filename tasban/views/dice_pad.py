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
    *,
    confirm: bool = False,
) -> Element:
    """Each tap changes what is entered so far. The last one makes the throw, unless `confirm`."""
    entered = tuple(face for face in entered if face in FACES)[: dice if confirm else dice - 1]
    is_full = len(entered) == dice
    onward = throw if len(entered) + 1 == dice and not confirm else change
    keys = (
        screen.button(
            game.die(face),
            f"face:{face}",
            None if is_full else partial(onward, (*entered, face)),
            adds_up=True,
            aria_keyshortcuts=" ".join(dict.fromkeys([str(face), game.symbols[face - 1]])),
            data_first=face == 1 and not is_full,
        )
        for face in FACES
    )
    so_far = (*entered, *[0] * (dice - len(entered)))
    erase = partial(change, entered[:-1]) if entered else None
    done = confirm and screen.button(
        _("Done"),
        "throw",
        partial(throw, entered) if is_full else None,
        class_="tb-primary",
        data_first=is_full,
    )
    return el(
        "div.tb-column",
        el("div.tb-pad", keys, role="group", aria_label=_("Tap each die that you threw")),
        el(
            "div.tb-row",
            game.tray([Dice("waiting", _("Tap each die that you threw"), so_far)]),
            screen.button(_("Erase"), "erase", erase, adds_up=True, aria_keyshortcuts="Backspace"),
            done,
        ),
        data_key="pad",
        data_reveal="nearest",
    )
