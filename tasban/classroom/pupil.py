"""A lesson on the phone of a pupil in a live room."""

import contextlib

from tasban.classroom.live import LiveRoom
from tasban.lessons import loading
from tasban.lessons.lesson import Lesson
from tasban.lessons.view import LessonView
from tasban.notebooks import Notebook, Shelf
from tasban.text import InputError


class PupilView(LessonView):
    """It follows the teacher's edits to the notebook, as the wall does."""

    room: LiveRoom

    def __init__(self, lesson: Lesson, room: LiveRoom, shelf: Shelf) -> None:
        super().__init__(lesson, room, loading.translator(lesson))
        self._shelf = shelf
        self._seen = self._notebook()

    def _notebook(self) -> Notebook | None:
        return self._shelf.find(self.room.lesson, self.lang) if self._shelf.own else None

    def refresh(self) -> bool:
        changed, notebook = super().refresh(), self._notebook()
        if notebook is None or notebook == self._seen:
            return changed
        self._seen = notebook
        with contextlib.suppress(InputError):  # The wall names the slip; the pupil works on.
            edited = loading.load(notebook)
            if (edited.name, edited.lang) == (self.lesson.name, self.lang):
                self.lesson, self._translate = edited, loading.translator(edited)
        return True
