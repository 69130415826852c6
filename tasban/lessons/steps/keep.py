"""A decision that is answered by tapping the dice to keep."""

from dataclasses import dataclass
from functools import partial

from tasban.engine.position import Move, Position
from tasban.lessons.entries import Answer
from tasban.lessons.steps.choose import Choose
from tasban.lessons.steps.step import Learner, tick_boxes
from tasban.text import _
from tasban.ui.games.display import display_of
from tasban.ui.markup import Child, el
from tasban.ui.parts.choices import choices
from tasban.ui.parts.picking import dice_to_pick

_MOST_ERRORS = 3


@dataclass(eq=False, kw_only=True)
class Keep(Choose):
    """A choice among a position's moves, made by tapping its dice."""

    position: Position

    def givens(self) -> list[str]:
        """Return the position, since the question is another one if that changes."""
        return [str(self.position)]

    def _choose(self, learner: Learner, move: Move) -> None:
        """Store the choice that stands for a move as the pupil's try."""
        self.attempt(learner, next(answer for words, answer in self.choices() if words == move))

    def controls(self, learner: Learner, last: Answer | None) -> Child:
        """Draw the dice to tap, and the buttons that make a move."""
        screen, choose = learner.screen, partial(self._choose, learner)
        return [
            el("div.tb-table", dice_to_pick(screen, self.position)),
            choices(screen, self.position, None, choose, f"choose:{self.id}"),
        ]

    def _dice(self) -> Child:
        game = self.position.game
        return el("div.tb-table", display_of(game).dice_tray(self.position))

    def solved(self) -> Child:
        return [self._dice(), super().solved()]

    def unsolved(self) -> Child:
        """Draw the dice for paper, with a box to tick for each move that keeps none."""
        named = [move for move in self.position.moves if move.keeps is None]
        return [
            self._dice(),
            el("p", _("Which dice do you keep?")),
            bool(named) and tick_boxes(named),
        ]

    def likely_errors(self) -> list[tuple[Child, Child]]:
        """Return only the best few wrong moves, since a position may have many."""
        return super().likely_errors()[:_MOST_ERRORS]
