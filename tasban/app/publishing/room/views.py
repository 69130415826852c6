"""Which view a page of a class shows to whom."""

from functools import partial

from tasban.app.classroom import vote
from tasban.app.classroom.desk import DeskView
from tasban.app.classroom.live import LiveRoom
from tasban.app.classroom.pupil import PupilsExplorer, PupilsGuide, PupilView
from tasban.app.classroom.school import School
from tasban.app.classroom.wall import WallView
from tasban.app.markbook.rooms import copy_last_answers
from tasban.app.publishing.room.messages import Sit
from tasban.engine.games import GAMES
from tasban.lessons import loading
from tasban.lessons.view import LoneLessonView
from tasban.notebooks import Notebook
from tasban.ui.pages.explorer import ExplorerView
from tasban.ui.pages.guide import GuideView
from tasban.ui.view import View


def is_held_in_room(notebook: Notebook) -> bool:
    """Return whether the room's process draws a notebook's page. All others get kernels."""
    is_of_a_game = notebook.is_ours and notebook.name.removesuffix("-rules") in GAMES
    return is_of_a_game or loading.is_lesson(notebook)


def view_for(school: School, sit: Sit) -> tuple[View, bool]:
    """Return the view for a tab, and whether its page needs a kernel beside it."""
    page, lang = sit.page, sit.lang
    if page == "teacher":
        before_deleting = partial(copy_last_answers, school.store, school.shelf)
        return DeskView(school, lang, before_deleting), False
    if page == "wall":
        return WallView(school, lang), False
    room = sit.pupil and LiveRoom(school.store, sit.pupil)
    notebook = school.shelf.find(page, lang)
    if notebook is None or loading.is_lesson(notebook):
        lesson = loading.find(school.shelf, page, lang)
        needs_kernel = bool(notebook and (notebook.has_formulas or loading.shows_more(notebook)))
        if room:
            return PupilView(lesson, room, school.shelf), needs_kernel
        return LoneLessonView(lesson, loading.translator(lesson)), needs_kernel
    game = page.removesuffix("-rules")
    if game != page:
        guide = PupilsGuide(game, room, lang) if room else GuideView(game, lang=lang)
        return guide, False
    if room:
        return PupilsExplorer(game, room, lang), False
    explorer = ExplorerView(f"game={game}", lang=lang)
    explorer.put_to_vote = partial(vote.begin, school.store)
    return explorer, False
