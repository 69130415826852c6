"""The file of rooms: nothing shows as saved before it is, and each trouble has its own words."""

import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

import pytest
from browsing import wait_until
from teaching import Class
from widgets import press, text, wake

from tasban.classroom import schema
from tasban.classroom.state import Changes, RoomState
from tasban.classroom.store import MOST_ON_ONE_DEVICE, MOST_PUPILS, Store
from tasban.lessons.entries import Entry, Vote
from tasban.lessons.room import Progress


@pytest.fixture
def store(tmp_path):
    opened = Store(tmp_path / "rooms.sqlite")
    opened.start(RoomState("lesson-1", "en", "openings"))
    return opened


def one_entry(pupil, name, step="a"):
    return Changes([Entry(name, step, "?", "en", Vote("roll"), pupil.number)])


def everything(store):
    def work(pupil):
        own = store.work_of(pupil)
        return own.pupil, own.step, own.stored, own.progress, own.taps

    pupils = store.pupils(1, removed_too=True)
    return store.rooms(), store.stored(1), store.stored(1, "a"), list(map(work, pupils))


@pytest.mark.parametrize("seed", range(3))
def test_memory_holds_what_the_disk_does_after_many_threads(store, seed):
    def life(number):
        rng, pupil = Random(f"{seed}:{number}"), store.join(1)
        for _tap in range(260 if number == 0 else 25):
            name = str(rng.randrange(2000))
            changes = one_entry(pupil, name, rng.choice("ab"))
            changes.progress["a"], changes.step = Progress(hints=rng.randrange(9)), name
            store.save(pupil, name, changes)
            if rng.random() < 0.1:
                serial = rng.choice(store.work_of(pupil).stored).serial
                store.strike(pupil, [serial], struck=rng.random() < 0.7)
        store.remove(pupil, removed=number % 3 == 1)
        store.change(1, step=str(number))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(life, range(8)))
    assert everything(store) == everything(Store(store.database.path))
    assert len(store.pupils(1)) == 5


def test_writes_that_wait_share_a_commit_and_a_refusal_spoils_no_other(store):
    pupils, statements, go = [store.join(1) for _ in range(9)], [], threading.Event()
    pupils.append(pupils[0]._replace(id=99, number=99))
    store.pupils(1)
    store.database.read(lambda db: db.set_trace_callback(statements.append))
    with ThreadPoolExecutor(11) as threads:
        busy = threading.Event()
        threads.submit(store.database.read, lambda _db: (busy.set(), go.wait()))
        busy.wait()
        saves = [threads.submit(store.save, p, "tap", one_entry(p, "e")) for p in pupils]
        wait_until(lambda: len(store.database._waiting) == 10)
        assert store.entries(1) == []
        go.set()
    assert [save.exception() is None for save in saves] == [True] * 9 + [False]
    assert statements.count("COMMIT") == 1
    assert len(store.entries(1)) == 9


def test_one_device_and_one_room_have_their_limits(store):
    assert store.join(1, ticket="t", device="d") == store.join(1, ticket="t", device="d")
    with ThreadPoolExecutor(8) as threads:
        tries = [threads.submit(store.join, 1, device="d") for _ in range(103)]
    assert "share one device" in str(tries[-1].exception())
    assert len(store.pupils(1)) == MOST_ON_ONE_DEVICE
    with ThreadPoolExecutor(8) as threads:
        tries = [threads.submit(store.join, 1) for _ in range(MOST_PUPILS)]
    assert {str(each.exception()) for each in tries} == {"None", "The room is full."}
    assert len({pupil.code for pupil in store.pupils(1)}) == MOST_PUPILS


@pytest.mark.parametrize(
    ("cause", "cure", "told"),
    [
        ("PRAGMA max_page_count = 1", "PRAGMA max_page_count = 99999", "disk is full"),
        ("PRAGMA query_only = ON", "PRAGMA query_only = OFF", "cannot be written to"),
        ("BEGIN IMMEDIATE", "ROLLBACK", "has locked rooms.sqlite"),
    ],
)
def test_a_failed_write_is_told_to_both_and_not_shown_as_saved(tmp_path, cause, cure, told):
    room = Class(tmp_path, 1)
    room.go("openings")
    pupil = room.pupil()
    with closing(sqlite3.connect(room.path, isolation_level=None)) as other:

        def run(statement):
            if "PRAGMA" in statement:
                room.store.database.read(lambda db: db.execute(statement).fetchall())
            else:
                other.execute(statement)

        run(cause)
        press(pupil, "roll:openings:1000")
        assert all(told in text(page) for page in (pupil, wake(room.desk)))
        assert "No trials yet" in text(pupil)
        run(cure)
    press(pupil, "roll:openings:1000")
    assert "after 1,000 trials" in text(pupil)
    assert told not in text(wake(room.desk))


def test_a_newer_or_damaged_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "newer")) as db:
        db.execute(f"PRAGMA user_version = {schema.FORMAT + 1}")
    (tmp_path / "damaged").write_text("not a database, " * 99)
    for name in ("newer", "damaged"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(ValueError, match=f"is (from a )?{name}"):
            Store(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_a_backup_and_a_copy_of_the_one_file_are_whole(tmp_path):
    room = Class(tmp_path, 1)
    room.go("openings")
    press(room.pupil(), "roll:openings:10")
    saved = press(wake(room.desk), "fold:backup", "backup").download
    (tmp_path / "backup").write_bytes(saved.content)
    room.store.database.empty_log()
    shutil.copy(room.path, tmp_path / "copy")
    for name in ("backup", "copy"):
        assert everything(Store(tmp_path / name)) == everything(room.store)
    assert room.store.database.read(lambda db: db.execute("PRAGMA fullfsync").fetchone()) == (1,)
