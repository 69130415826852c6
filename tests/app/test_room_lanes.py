"""However slow the pupils' requests are, they hold few threads, and the teacher is answered."""

import json
import queue
import threading

import pytest

from tasban.app.classroom.state import RoomState
from tasban.app.publishing.room import host as hosting
from tasban.app.publishing.room.messages import Leave, Say, Settings, Sit, TabRequest
from tasban.ui.session import Session

PATIENCE = 60


class Room:
    """The room's host, in which a tap named "slow" waits until the test lets it go."""

    def __init__(self, folder):
        self.said, self.started, self.go = queue.Queue(), queue.Queue(), threading.Event()
        self.host = hosting.RoomHost(Settings(folder, None, 8866, "127.0.0.1", None), self.said.put)
        self.id = self.host.store.start(RoomState("lesson-8", "en", "ours"))
        self.seats = 0

    def join(self):
        return self.host.store.join(self.id)

    def ask(self, pupil, name, page="lesson-8", upload=b""):
        """Tap in a new tab, and return its seat."""
        self.seats += 1
        self.host.hear(Sit(self.seats, page, "en", pupil))
        request = json.dumps({"kind": "tap", "id": str(self.seats), "name": name}).encode()
        self.host.hear(TabRequest(self.seats, request + b"\n" + upload))
        return self.seats

    def answered(self):
        while True:
            message = self.said.get(timeout=PATIENCE)
            if isinstance(message, Say) and message.is_reply:
                return message.seat

    def wait_for_slow_taps(self, count):
        for _ in range(count):
            self.started.get(timeout=PATIENCE)


@pytest.fixture
def room(tmp_path, monkeypatch):
    def reply_to(session, request, upload=b""):
        if request.name == "slow":
            opened.started.put(request.id)
            opened.go.wait()
        return real(session, request, upload)

    real = Session.reply_to
    monkeypatch.setattr(Session, "reply_to", reply_to)
    # These would outlast the test.
    monkeypatch.setattr(hosting.RoomHost, "_push", lambda *_arguments: None)
    monkeypatch.setattr(hosting.RoomHost, "_keep_house", lambda *_arguments: None)
    opened = Room(tmp_path)
    yield opened
    opened.go.set()
    for lane in (opened.host._files, opened.host._taps, opened.host._teachers_taps):
        lane.shutdown()
    opened.host.store.database.close()


@pytest.mark.parametrize("upload", [b"", b"556123"])
def test_one_pupils_reloads_hold_one_thread_and_do_not_pile_up(room, upload):
    pupil = room.join()
    first = last = room.ask(pupil, "slow", upload=upload)
    room.wait_for_slow_taps(1)
    for _ in range(40):
        room.host.hear(Leave(last))
        last = room.ask(pupil, "slow", upload=upload)
    other = room.ask(room.join(), "source:ours:file", upload=upload)
    assert room.answered() == other
    room.go.set()
    assert [room.answered(), room.answered()] == [first, last]
    assert room.started.qsize() == 1


def test_a_whole_class_of_slow_files_holds_up_no_tap(room):
    seats = {room.ask(room.join(), "slow", upload=b"556123") for _ in range(20)}
    room.wait_for_slow_taps(2)
    other = room.ask(room.join(), "source:ours:file")
    assert room.answered() == other
    assert room.started.empty()
    room.go.set()
    assert {room.answered() for _ in seats} == seats


def test_the_desk_and_the_wall_are_answered_when_the_pupils_hold_every_thread(room):
    seats = {room.ask(room.join(), "slow") for _ in range(20)}
    room.wait_for_slow_taps(16)
    for page, name in [("teacher", "pause"), ("wall", "resume")]:
        seat = room.ask(None, name, page)
        assert room.answered() == seat
        assert room.host.store.open_room().paused == (name == "pause")
    room.go.set()
    assert {room.answered() for _ in seats} == seats
