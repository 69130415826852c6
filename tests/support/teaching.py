"""A live class: its pages over one store, or a real server with a room open."""

import contextlib
import csv
import io
from typing import NamedTuple

import psutil
from browsing import Server, serving
from notebooks_of_users import shelf_of
from visiting import Visitor
from widgets import offered, press, wake

from tasban.app.classroom.school import School, open_store
from tasban.app.classroom.state import RoomState
from tasban.app.classroom.store import Store
from tasban.app.publishing.room.messages import TEACHERS_PAGES, Sit
from tasban.app.publishing.room.views import view_for
from tasban.ui.session import Session


class Class:
    def __init__(self, folder, number=None, mode="paced", own=None, lang="en"):
        self.path, self.shelf = folder / "rooms.sqlite", shelf_of(own)
        self.store = open_store(self.path, self.shelf)
        self.school = School(self.store, self.shelf, {"http://127.0.0.1:8866/": ""})
        self.desk, self.wall = (self.page(name, lang) for name in TEACHERS_PAGES)
        if number:
            name = f"lesson-{number}" if own is None and str(number).isdigit() else number
            press(self.desk, "start", lesson=name, mode=mode, lang="en")

    def page(self, name, lang="en", pupil=None):
        return wake(Session(view_for(self.school, Sit(0, name, lang, pupil))[0]))

    def pupil(self, lang="en", number=None, page=None):
        """A new pupil's page, or one more page of a pupil who has joined."""
        room = self.store.open_room()
        who = self.store.pupils(room.id)[number - 1] if number else self.store.join(room.id)
        return self.page(page or room.lesson, lang, who)

    def go(self, step):
        self.store.change(self.store.open_room().id, step=step)
        self.desk.redraw()

    def answers(self):
        """The rows of the open room's spreadsheet."""
        self.desk.redraw()
        name = f"csv:{self.store.open_room().id}"
        if name not in offered(wake(self.desk)):
            press(self.desk, "fold:report")
        return list(csv.reader(io.StringIO(press(self.desk, name).download.content.decode())))[1:]


class Room(NamedTuple):
    server: Server
    state: RoomState

    def pupil(self, lang="en"):
        return Visitor(self.server.url).join(self.state.code, self.state.lesson, lang)

    async def teacher(self, page="teacher"):
        return await (await Visitor(self.server.url).sign_in(self.server)).open(page)

    def processes(self, name="room.host"):
        found = []
        for child in psutil.Process(self.server.process.pid).children():
            with contextlib.suppress(psutil.Error):
                found += [child] * (name in " ".join(child.cmdline()))
        return found


@contextlib.contextmanager
def teaching(folder, *flags, lesson="lesson-1", step="openings", **options):
    store = Store(folder / "rooms.sqlite")
    state = store.open_room() or store.room(store.start(RoomState(lesson, "en", step)))
    store.database.close()
    with serving("--class", "--data", folder, *flags, **options) as server:
        yield Room(server, state)
        assert "Traceback" not in server.output()
