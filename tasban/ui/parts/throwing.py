"""Making a move, throwing virtual or real dice, and undoing: for the explorer and whole games."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from tasban.dice import OrderedThrow
from tasban.engine.position import Move, Position
from tasban.text import _
from tasban.ui.games.display import display_of
from tasban.ui.markup import Element
from tasban.ui.parts.dice_pad import dice_pad
from tasban.ui.screen import Reveal, Screen


class Playable(Protocol):
    """An explorer's history, or a match."""

    @property
    def position(self) -> Position: ...

    def play(self, action: Move | OrderedThrow, /) -> object: ...


@dataclass
class TappedDice:
    """The real dice that have been tapped in at the position shown."""

    entered: OrderedThrow = ()
    """The faces of the coming throw, so far."""
    led_here: OrderedThrow = ()
    """The faces of the last throw, in the order that they were tapped."""

    def enter(self, faces: OrderedThrow) -> None:
        self.entered = faces


@dataclass(frozen=True)
class Thrower:
    """The actions and controls at one position. A view makes a new one for each drawing."""

    played: Playable
    tapped: TappedDice
    real_dice: bool
    roll: Callable[[], object]
    """Throws the virtual dice."""
    moved: Callable[[], TappedDice]
    """Tells the view that the position has changed, and returns the new position's dice."""

    def make_move(self, move: Move) -> Reveal:
        """Play a move, and throw virtual dice at once if it calls for a throw."""
        if not self.played.position.dice_to_throw:
            self.played.play(move)
        if move.rolls and not self.real_dice:
            self.roll()
        self.moved()
        return Reveal("pad")

    def _throw(self, faces: OrderedThrow) -> None:
        """Play a throw of real dice, and note their order so that Undo can take back the last."""
        self.played.play(faces)
        self.moved().led_here = faces

    def pad(self, screen: Screen) -> Element:
        """Draw the pad on which real dice are tapped in."""
        position, tapped = self.played.position, self.tapped
        dice, cup = display_of(position.game), position.cup
        return dice_pad(screen, dice, cup, tapped.entered, tapped.enter, self._throw, confirm=True)

    def _take_back(self, step_back: Callable[[], object]) -> None:
        """Undo the last action. A throw of real dice comes back with only its last die missing."""
        step_back()
        tapped = self.moved()
        if self.real_dice:
            tapped.enter(self.tapped.led_here[:-1])

    def undo_button(self, screen: Screen, step_back: Callable[[], object] | None) -> Element:
        """Draw Undo, which takes back real dice one at a time, and otherwise calls `step_back`."""
        undo: Callable[[], object] | None = None
        if self.tapped.entered:
            undo = partial(self.tapped.enter, self.tapped.entered[:-1])
        elif step_back:
            undo = partial(self._take_back, step_back)
        return screen.button(_("Undo"), "undo", undo, adds_up=True)

    def real_dice_button(self, screen: Screen, use_real_dice: Callable[[bool], object]) -> Element:
        """Draw the switch between virtual and real dice, which forgets a half-entered throw."""

        def switch() -> Reveal:
            use_real_dice(not self.real_dice)
            self.tapped.enter(())
            return Reveal("pad")

        return screen.button(_("Real dice"), "real_dice", switch, aria_pressed=self.real_dice)
