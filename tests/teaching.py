"""A live class without a server: the desk, the wall and the pupils, over one store."""

import csv
import io

from widgets import offered, press, wake

from tasban.classroom.desk import DeskView
from tasban.classroom.live import LiveRoom
from tasban.classroom.pupil import PupilView
from tasban.classroom.school import School, open_store
from tasban.classroom.wall import WallView
from tasban.lessons import loading
from tasban.notebooks import Shelf
from tasban.views.session import Session


class Class:
    def __init__(self, folder, number=None, mode="paced", own=None):
        self.path, self.shelf = folder / "rooms.sqlite", Shelf(own)
        self.desk, self.wall = Session(DeskView(self.school())), Session(WallView(self.school()))
        self.store = self.desk.view.store
        if number:
            name = f"lesson-{number}" if own is None else number
            press(self.desk, "start", lesson=name, mode=mode, size="۳", lang="en")

    def school(self):
        return School(open_store(self.path, self.shelf), self.shelf, 8866, "127.0.0.1")

    def pupil(self, lang="en", number=None):
        """A new pupil's page, or one more page of a pupil who has joined."""
        room = self.store.open_room()
        who = self.store.pupils(room.id)[number - 1] if number else self.store.join(room.id)
        lesson = loading.find(self.shelf, room.lesson, lang)
        return Session(PupilView(lesson, LiveRoom(self.school().store, who), self.shelf))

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
