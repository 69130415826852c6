"""A button a face, for tapping in real dice."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tasban.dice import Cup, OrderedThrow
from tasban.games.game import Dice, Game
from tasban.text import Element, _, el
from tasban.views.screen import Screen


def _keys(game: Game[Any], face: int) -> str | None:
    typed = dict.fromkeys([str(face), game.symbol(face)])
    return " ".join(key for key in typed if len(key) == 1) or None


def dice_pad(
    screen: Screen,
    game: Game[Any],
    cup: Cup,
    entered: OrderedThrow,
    change: Callable[[OrderedThrow], object],
    throw: Callable[[OrderedThrow], object],
    *,
    confirm: bool = False,
) -> Element:
    """Each tap changes what is entered so far. The last one makes the throw, unless `confirm`."""
    dice = cup.dice
    entered = tuple(face for face in entered if face in cup.faces)[: dice if confirm else dice - 1]
    is_full = len(entered) == dice
    onward = throw if len(entered) + 1 == dice and not confirm else change
    keys = (
        screen.button(
            game.die(face),
            f"face:{face}",
            None if is_full else partial(onward, (*entered, face)),
            adds_up=True,
            aria_keyshortcuts=_keys(game, face),
            data_first=face == cup.faces[0] and not is_full,
        )
        for face in cup.faces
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
