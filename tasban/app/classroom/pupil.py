"""The pages on the phone of a pupil in a live room."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from tasban.app.classroom.live import LiveRoom
from tasban.lessons import loading
from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.step import Step
from tasban.lessons.view import LessonView, RoomView
from tasban.notebooks import Notebook, Shelf
from tasban.text import InputError, Words, _
from tasban.ui.markup import Child, el
from tasban.ui.pages.explorer import ExplorerView
from tasban.ui.pages.guide import GuideView
from tasban.ui.protocol import Tap
from tasban.ui.screen import Form, Notice, Screen


class PupilView(LessonView):
    """The lesson on a pupil's phone. It follows edits to the notebook, as the wall does."""

    room: LiveRoom
    about_kept_taps = _("Your taps are kept. They will count, unless the answer is shown first.")

    def __init__(self, lesson: Lesson, room: LiveRoom, shelf: Shelf) -> None:
        super().__init__(lesson, room, loading.translator(lesson))
        self._shelf = shelf
        self._seen = self._notebook()
        room.follow_edits(shelf)

    def _notebook(self) -> Notebook | None:
        """Return the lesson's notebook as it is now, or None if the teacher has no notebooks."""
        return self._shelf.find(self.room.lesson, self.lang) if self._shelf.own else None

    def refresh(self) -> bool:
        """Catch up with the room and with any edit of the notebook, and say if either changed."""
        changed, notebook = super().refresh(), self._notebook()
        if notebook is None or notebook == self._seen:
            return changed
        self._seen = notebook
        with contextlib.suppress(InputError):  # The desk names the slip; the pupil works on.
            edited = loading.load(notebook)
            if (edited.name, edited.lang) == (self.lesson.name, self.lang):
                self.lesson, self._translate = edited, loading.translator(edited)
            self.room.follow_edits(self._shelf)
        return True

    def place(self) -> str:
        """Return the id of the step shown, if the teacher moves the class on."""
        return self.step.id if self.room.pace.step else ""

    def _step_of(self, tap: Tap) -> Step | None:
        """Return the step that a tap was for. An action's name may say so: "answer:double"."""
        names = [tap.place] if tap.place else tap.name.split(":")[1:2]
        return next((step for step in self.steps if step.id in names), None)

    def missed_action(self, screen: Screen, tap: Tap) -> Callable[[Form], object] | None:
        """Return what a tap would do at a step that the class has left, if it still counts."""
        step = self._step_of(tap)
        if step is None or not self.room.pace.step or not self.room.takes_work:
            return None
        if self.room.interruption(replace(screen, actions={})) and not tap.late:
            return None
        self.draw_step(self.learner(screen), step)
        action = screen.actions.get(tap.name)
        return partial(self._telling_how_it_went, action) if action else None

    def _telling_how_it_went(self, action: Callable[[Form], object], form: Form) -> object:
        """Do an action of a step that is off the screen, and say what became of the answer."""
        effect, changes = action(form), self.room.changes
        if changes.entries:
            return Notice(_("What you sent for the earlier step has arrived, and counts."))
        if any(progress.typed for progress in changes.progress.values()):
            return Notice(
                _("Your answer to the earlier step could not be read. Tell your teacher.")
            )
        return effect

    def why_too_late(self, tap: Tap) -> Words:
        """Say why a tap did not count: the room had closed, or the answer had been shown."""
        if not self.room.takes_work:
            return _("Your last tap arrived too late, and does not count.")
        step = self._step_of(tap)
        if step and step.takes_answers and step.id in self.room.pace.revealed:
            return _("The answer was shown before your tap arrived, so that tap does not count.")
        return super().why_too_late(tap)


class _Held(RoomView):
    """A page beside the lesson. A pause, a vote and the room's end reach it too."""

    room: LiveRoom

    def held(self, screen: Screen, draw: Callable[[Screen], Child]) -> Child:
        """Draw the page by `draw` under a link to the lesson, unless the room interrupts it."""
        if interruption := self.room.interruption(screen):
            return el("div.tb-column", interruption, data_key="held")
        lesson = f"page/{quote(self.room.lesson)}?lang={self.lang}"
        return [el("div", el("a.tb-link", _("Back to the lesson"), data_href=lesson)), draw(screen)]


class PupilsExplorer(_Held, ExplorerView):
    def __init__(self, game: str, room: LiveRoom, lang: str) -> None:
        super().__init__(f"game={game}", lang=lang)
        self.room = room

    def draw(self, screen: Screen) -> Child:
        return self.held(screen, super().draw)


class PupilsGuide(_Held, GuideView):
    def __init__(self, game: str, room: LiveRoom, lang: str) -> None:
        super().__init__(game, lang=lang)
        self.room = room

    def draw(self, screen: Screen) -> Child:
        return self.held(screen, super().draw)
