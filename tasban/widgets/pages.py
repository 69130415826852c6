"""The widgets. Each is the same in JupyterLab and on a published page."""

from collections.abc import Callable, Mapping
from typing import Any

import traitlets

from tasban import games
from tasban.classroom import vote
from tasban.classroom.desk import DeskView
from tasban.classroom.pupil import PupilView
from tasban.classroom.school import School, this_school
from tasban.classroom.wall import WallView
from tasban.games.protocol import Position
from tasban.lessons import Lesson, loading
from tasban.lessons.view import LoneLessonView
from tasban.play.bots import Strategy
from tasban.text import InputError, _
from tasban.views.explorer import ExplorerView
from tasban.views.guide import GuideView
from tasban.views.play_game import GameView
from tasban.views.screen import Notice
from tasban.views.strategy_lab import StrategyLabView
from tasban.views.view import View
from tasban.widgets.host import Page, Visitor

_FIRST = f"game={games.FIRST.name}"


class Explorer(Page):
    position = traitlets.Any()
    """The position shown. Set it to another, or to notation."""

    def __init__(self, view: ExplorerView, view_for: Callable[[Visitor], View] | None) -> None:
        self._explorer = view
        super().__init__(view, view_for)
        self._follow_view()

    def _follow_view(self) -> None:
        super()._follow_view()
        self.position = self._explorer.position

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
    view = ExplorerView(position, lang=lang, seed=seed)

    def put_to_vote(shown: Position) -> Notice:
        vote.begin(_school().store, shown)
        return Notice(_("The vote is on the wall and on the phones."))

    def view_for(visitor: Visitor) -> View:
        view.put_to_vote = put_to_vote if "teacher" in visitor else None
        return view

    return Explorer(view, view_for if this_school() else None)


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


def _school() -> School:
    if school := this_school():
        return school
    raise InputError(_("This page runs only under {command}.", command="tasban serve --class"))


def lesson_page(lesson: Lesson) -> Page:
    alone = LoneLessonView(lesson, loading.translator(lesson))

    def view_for(visitor: Visitor) -> View:
        room = _school().room_of(visitor)
        return PupilView(lesson, room, _school().shelf) if room else alone

    return Page(alone, view_for if this_school() else None)


def wall_page() -> Page:
    return Page(WallView(_school()))


def desk_page() -> Page:
    return Page(DeskView(_school()))
