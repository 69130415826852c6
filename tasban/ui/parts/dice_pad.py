"""A button a face, for tapping in real dice."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from tasban.dice import Cup, OrderedThrow
from tasban.text import Words, _
from tasban.ui.games.display import Dice
from tasban.ui.markup import Element, el
from tasban.ui.screen import Screen

TAP_EACH_DIE = _("Tap each die that you threw")


class DrawsDice(Protocol):
    """A game, or the coins or counters of an experiment."""

    def symbol(self, face: int, /) -> str: ...

    def die(self, face: int, role: str = "thrown", /) -> Element: ...

    def tray(self, piles: Sequence[Dice], /) -> Element: ...


def _keys(game: DrawsDice, face: int) -> str | None:
    """Return the keyboard shortcuts of a face's button."""
    typed = dict.fromkeys([str(face), game.symbol(face).upper()])
    return " ".join(key for key in typed if len(key) == 1) or None


def dice_pad(
    screen: Screen,
    game: DrawsDice,
    cup: Cup,
    entered: OrderedThrow,
    change: Callable[[OrderedThrow], object],
    throw: Callable[[OrderedThrow], object],
    *,
    confirm: bool = False,
    label: Words = TAP_EACH_DIE,
) -> Element:
    """Draw a button for each face, above the dice `entered` so far.

    Each tap calls `change` with the faces so far. The last die calls `throw` instead, unless
    `confirm` leaves that to a Done button.
    """
    dice = cup.dice
    # What was entered comes from the browser, and may not fit this cup.
    most_entered = dice if confirm else dice - 1
    entered = tuple(face for face in entered if face in cup.faces)[:most_entered]
    if not cup.can_show(entered):
        entered = ()
    is_full = len(entered) == dice
    possible = [] if is_full else [face for face in cup.faces if cup.can_show((*entered, face))]
    on_tap = throw if len(entered) + 1 == dice and not confirm else change
    keys = (
        screen.button(
            game.die(face),
            f"face:{face}",
            partial(on_tap, (*entered, face)) if face in possible else None,
            adds_up=True,
            aria_keyshortcuts=_keys(game, face),
            data_first=face in possible[:1],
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
        el("div.tb-pad", keys, role="group", aria_label=label),
        el(
            "div.tb-row",
            game.tray([Dice("waiting", label, so_far)]),
            screen.button(_("Erase"), "erase", erase, adds_up=True, aria_keyshortcuts="Backspace"),
            done,
        ),
        data_key="pad",
        data_reveal="nearest",
    )
