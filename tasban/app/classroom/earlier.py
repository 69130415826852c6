"""The rooms that are closed: their results, and reopening or deleting one."""

from functools import partial

from tasban.app.classroom import reports
from tasban.app.classroom.confirming import AskFirst
from tasban.app.classroom.controls import title_of
from tasban.app.classroom.school import School
from tasban.app.classroom.state import RoomState
from tasban.app.markbook.books import Books
from tasban.app.markbook.marker import Marker
from tasban.app.markbook.rooms import update_copies
from tasban.lessons import loading
from tasban.text import InputError, _, n_
from tasban.text.dates import date_and_time
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Screen


class EarlierRooms:
    def __init__(self, school: School) -> None:
        self._store, self._shelf = school.store, school.shelf
        self._ask_first = AskFirst()

    def draw(self, screen: Screen) -> Child:
        closed, heads = [r for r in self._store.rooms() if not r.open], self._store.head_counts()
        rooms = [self._room(screen, room, heads.get(room.id, 0)) for room in closed]
        return rooms or el("p", _("Nothing yet"))

    def _delete(self, room: RoomState) -> None:
        """A class of the markbook may have copied this room before it was over."""
        books = Books(self._store.database.path.with_name("markbook"))
        update_copies(self._store, books, Marker(self._shelf))
        self._store.delete(room.id)

    def _room(self, screen: Screen, room: RoomState, pupils: int) -> Element:
        store = self._store
        try:
            lesson = loading.find(self._shelf, room.lesson, screen.lang)
            title, report = (
                title_of(lesson, "h3"),
                partial(reports.report, screen, store, self._shelf, room, lesson),
            )
            results = screen.fold(f"report:{room.id}", _("Results"), report)
        except InputError as error:
            title, results = el("h3", room.lesson), el("p", error.words)
        reopening = _("Reopen"), f"reopen:{room.id}"
        reopen, ends_class = (
            partial(store.set_open, room.id),
            _("This closes the room that is open now, for all its pupils. Go on?"),
        )
        return el(
            "div.tb-card",
            title,
            el(
                "p",
                [date_and_time(room.created, screen.lang), " — "],
                n_("{n} pupil", "{n} pupils", pupils),
                room.rehearsal and [" — ", _("Rehearsal: these pupils are pretend")],
            ),
            self._ask_first(screen, *reopening, ends_class, reopen)
            if store.open_room()
            else el("div", screen.button(*reopening, reopen)),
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
