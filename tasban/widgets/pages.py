"""The widgets. Each is the same in JupyterLab and on a published page."""

import os
import sys
from collections.abc import Mapping
from typing import Any

from tasban.engine import games
from tasban.engine.play.bots import Strategy
from tasban.engine.position import Position
from tasban.lessons import Lesson, authoring, loading
from tasban.lessons.preview import StepPreview
from tasban.lessons.steps.step import Step
from tasban.lessons.view import LoneLessonView
from tasban.text import DIRECTION
from tasban.ui.markup import Child, el
from tasban.ui.pages.composable import BoardView
from tasban.ui.pages.explorer import ExplorerView
from tasban.ui.pages.guide import GuideView
from tasban.ui.pages.play_game import GameView
from tasban.ui.pages.strategy_lab import StrategyLabView
from tasban.ui.screen import Screen

if sys.platform == "emscripten":
    from tasban.widgets.plain import Page, PositionPage
else:
    from tasban.widgets.host import Page, PositionPage


class Explorer(PositionPage):
    _view: ExplorerView

    def __init__(self, view: ExplorerView) -> None:
        self._view = view
        super().__init__(view, position=view.position)

    def _figures(self) -> Mapping[str, Any]:
        """The turn's endings are among them even while they are folded away."""
        self._view.draw(screen := Screen(self.lang, open_folds={"endings"}))
        return screen.figures

    def _still(self) -> Child:
        """Without values, since a visitor may want to guess first."""
        return BoardView(self.position, self.lang).still()


def explore(
    position: str | Position = games.FIRST_POSITION, *, lang: str = "en", seed: int | None = None
) -> Explorer:
    """A widget that steps through turns and shows the odds of every decision.

    Its `.position` can be read, set and observed, and `.figures` holds its charts.
    """
    return Explorer(ExplorerView(position, lang=lang, seed=seed))


def rules(game: str = games.FIRST.name, *, lang: str = "en") -> Page:
    """A widget that teaches a game's rules with pictures."""
    return Page(GuideView(game, lang=lang))


def play_game(position: str | Position = games.FIRST_POSITION, *, lang: str = "en") -> Page:
    """A widget for whole games between people and bots, with records and a review."""
    return Page(GameView(position, lang=lang))


def strategy_lab(
    position: str | Position = games.FIRST_POSITION,
    strategy: Strategy | None = None,
    *,
    lang: str = "en",
) -> Page:
    """A widget that scores a rule of thumb, or a function from a position to a move."""
    return Page(StrategyLabView(position, strategy, lang=lang))


def show_lesson(lesson: Lesson, **options: Any) -> Any:
    from tasban.app.classroom.school import IN_CLASS, PLACE_OF_THE_LESSON  # No export has it.

    if IN_CLASS in os.environ:
        return {PLACE_OF_THE_LESSON: {}}
    if authoring.is_on() and (mismatch := loading.mismatch(lesson)):
        notice = el("p.tb-notice", mismatch)
        authoring.show(
            el("div.tb", notice, lang=lesson.lang, dir=DIRECTION[lesson.lang]), lesson.lang
        )
    return Page(LoneLessonView(lesson, loading.translator(lesson)))._repr_mimebundle_(**options)


def show_step(lesson: Lesson, step: Step) -> None:
    from IPython.display import display  # No export has it.

    display(Page(StepPreview(lesson, step)))
