"""The widgets. Each is the same in JupyterLab and on a published page."""

import os
from collections.abc import Mapping
from typing import Any

import traitlets

from tasban import games
from tasban.classroom.school import IN_CLASS, PLACE_OF_THE_LESSON
from tasban.games.protocol import Position
from tasban.lessons import Lesson, loading
from tasban.lessons.view import LoneLessonView
from tasban.play.bots import Strategy
from tasban.views.explorer import ExplorerView
from tasban.views.guide import GuideView
from tasban.views.play_game import GameView
from tasban.views.screen import Screen
from tasban.views.strategy_lab import StrategyLabView
from tasban.widgets.host import Page

_FIRST = f"game={games.FIRST.name}"


class Explorer(Page):
    position = traitlets.Any()
    """The position shown. Set it to another, or to notation."""

    def __init__(self, view: ExplorerView) -> None:
        self._explorer = view
        super().__init__(view)
        self._follow_view()

    def _follow_view(self) -> None:
        super()._follow_view()
        self.position = self._explorer.position

    def _figures(self) -> Mapping[str, Any]:
        """The turn's endings are among them even while they are folded away."""
        self._explorer.draw(screen := Screen(self.lang, open_folds={"endings"}))
        return screen.figures

    @traitlets.validate("position")
    def _read_position(self, proposal: Mapping[str, Any]) -> Position:
        return games.position(proposal["value"])

    @traitlets.observe("position")
    def _position_set(self, change: Mapping[str, Any]) -> None:
        if change["new"] != self._explorer.position:
            self._explorer.visit(change["new"])
            self._redraw()


def explore(
    position: str | Position = _FIRST, *, lang: str = "en", seed: int | None = None
) -> Explorer:
    """A widget that steps through turns and shows the odds of every decision.

    Its `.position` can be read, set and observed, and `.figures` holds its charts.
    """
    return Explorer(ExplorerView(position, lang=lang, seed=seed))


def rules(game: str = games.FIRST.name, *, lang: str = "en") -> Page:
    """A widget that teaches a game's rules with pictures."""
    return Page(GuideView(game, lang=lang))


def play_game(position: str | Position = _FIRST, *, lang: str = "en") -> Page:
    """A widget for whole games between people and bots, with records and a review."""
    return Page(GameView(position, lang=lang))


def strategy_lab(
    position: str | Position = _FIRST, strategy: Strategy | None = None, *, lang: str = "en"
) -> Page:
    """A widget that scores a rule of thumb, or a function from a position to a move."""
    return Page(StrategyLabView(position, strategy, lang=lang))


def show_lesson(lesson: Lesson, **options: Any) -> Any:
    if IN_CLASS in os.environ:
        return {PLACE_OF_THE_LESSON: {}}
    return Page(LoneLessonView(lesson, loading.translator(lesson)))._repr_mimebundle_(**options)
