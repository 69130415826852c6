"""The rooms that are closed: their results, and reopening or deleting one."""

from collections.abc import Callable
from functools import partial

from tasban.app.classroom import reports
from tasban.app.classroom.confirming import AskFirst
from tasban.app.classroom.controls import title_of
from tasban.app.classroom.school import School
from tasban.app.classroom.state import RoomState
from tasban.lessons import loading
from tasban.text import InputError, _, n_
from tasban.text.dates import date_and_time
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Screen


class EarlierRooms:
    """The desk's list of closed rooms. It calls `before_deleting` while a room is still there."""

    def __init__(self, school: School, before_deleting: Callable[[], None]) -> None:
        self._store = school.store
        self._shelf = school.shelf
        self._before_deleting = before_deleting
        self._ask_first = AskFirst()

    def draw(self, screen: Screen) -> Child:
        """Draw a card for each closed room, newest first."""
        head_counts = self._store.head_counts()
        cards = [
            self._card(screen, room, head_counts.get(room.id, 0))
            for room in self._store.rooms()
            if not room.open
        ]
        return cards or el("p", _("Nothing yet"))

    def _delete(self, room: RoomState) -> None:
        self._before_deleting()
        self._store.delete(room.id)

    def _reopen_button(self, screen: Screen, room: RoomState) -> Element:
        """Draw the button that reopens a room. It asks first if that would close another."""
        label, name = _("Reopen"), f"reopen:{room.id}"
        reopen = partial(self._store.set_open, room.id)
        if not self._store.open_room():
            return el("div", screen.button(label, name, reopen))
        question = _("This closes the room that is open now, for all its pupils. Go on?")
        return self._ask_first(screen, label, name, question, reopen)

    def _card(self, screen: Screen, room: RoomState, pupils: int) -> Element:
        """Draw a closed room: its lesson, date and results, and buttons to reopen and delete it."""
        try:
            lesson = loading.find(self._shelf, room.lesson, screen.lang)
            title = title_of(lesson, "h3")
            report = partial(reports.report, screen, self._store, self._shelf, room, lesson)
            results = screen.fold(f"report:{room.id}", _("Results"), report)
        except InputError as error:
            title, results = el("h3", room.lesson), el("p", error.words)
        return el(
            "div.tb-card",
            title,
            el(
                "p",
                [date_and_time(room.created, screen.lang), " — "],
                n_("{n} pupil", "{n} pupils", pupils),
                room.rehearsal and [" — ", _("Rehearsal: these pupils are pretend")],
            ),
            self._reopen_button(screen, room),
            results,
            self._ask_first(
                screen,
                _("Delete this room and all its answers"),
                f"delete:{room.id}",
                _("Its answers cannot be brought back. Go on?"),
                partial(self._delete, room),
            ),
            data_key=room.id,
        )
