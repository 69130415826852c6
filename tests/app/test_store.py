"""The file of rooms: nothing shows as saved before it is, and each trouble has its own words."""

import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from random import Random

import pytest
from browsing import wait_until
from teaching import Class
from widgets import press, text, wake

from tasban.app.classroom import write_log
from tasban.app.classroom.state import Changes, RoomState
from tasban.app.classroom.store import MOST_ON_ONE_DEVICE, MOST_PUPILS, Store
from tasban.app.migrations import schema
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


def test_a_copy_of_the_one_file_is_whole(tmp_path):
    room = Class(tmp_path, 1)
    room.go("openings")
    press(room.pupil(), "roll:openings:10")
    room.store.database.copy_to(tmp_path / "backup")
    room.store.database.empty_log()
    shutil.copy(room.path, tmp_path / "copy")
    for name in ("backup", "copy"):
        assert everything(Store(tmp_path / name)) == everything(room.store)
    assert room.store.database.read(lambda db: db.execute("PRAGMA fullfsync").fetchone()) == (1,)


def test_damage_that_no_query_would_notice_is_found_at_the_start(store, tmp_path):
    pupil = store.join(1)
    store.save(pupil, "tap", one_entry(pupil, "first-answer"))
    store.database.close()
    # The row no longer agrees with its index.
    damaged = store.database.path.read_bytes().replace(b"first-answer", b"other-answer", 1)
    (tmp_path / "damaged").write_bytes(damaged)
    with pytest.raises(ValueError, match="damaged is damaged"):
        Store(tmp_path / "damaged")
    assert (tmp_path / "damaged").read_bytes() == damaged


# After a crash


def answer(store, count):
    for _ in range(count):
        pupil = store.join(1)
        store.save(pupil, "tap", one_entry(pupil, f"answer-{pupil.number}" * 20))


def crashed(store, folder):
    """Return the path of the rooms in a folder that holds what a kill would leave just now."""
    folder.mkdir()
    for path in store.database.path.parent.glob("rooms.sqlite*"):
        shutil.copy(path, folder)
    assert (folder / "rooms.sqlite-wal").stat().st_size
    return folder / "rooms.sqlite"


def released_backup(store, path):
    path.write_bytes(store.database.read(lambda db: db.serialize()))
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA application_id = 0")


def new_backup(store, path):
    store.database.copy_to(path)


def plain_copy(store, path):
    store.database.empty_log()
    shutil.copy(store.database.path, path)


@pytest.mark.parametrize("back_up", [released_backup, new_backup, plain_copy])
@pytest.mark.parametrize("answers_between", [1, 40])
def test_a_backup_copied_into_place_after_a_crash_opens_as_it_was(
    store, tmp_path, back_up, answers_between
):
    answer(store, 20)
    back_up(store, tmp_path / "backup")
    saved = everything(store)
    answer(store, answers_between)
    store.database.empty_log()
    answer(store, 3)
    path = crashed(store, tmp_path / "after #1? 100%")
    shutil.copy(tmp_path / "backup", path)
    assert everything(Store(path)) == saved


@pytest.mark.parametrize("is_partly_moved_in", [False, True])
def test_a_crash_alone_loses_nothing(store, tmp_path, is_partly_moved_in):
    answer(store, 5)
    store.database.empty_log()
    answer(store, 5)
    with closing(sqlite3.connect(store.database.path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM rooms").fetchall()
        answer(store, 5)
        if is_partly_moved_in:
            store.database.empty_log()
        assert everything(Store(crashed(store, tmp_path / "after"))) == everything(store)


@pytest.mark.parametrize("is_restored", [False, True])
@pytest.mark.parametrize("last_answers", [0, 3])
def test_the_log_of_a_release_without_marks_is_used_unless_it_spoils_the_file(
    store, tmp_path, monkeypatch, is_restored, last_answers
):
    monkeypatch.setattr(write_log, "advance_mark", lambda _db: None)
    store.database.read(lambda db: write_log.write_mark(db, write_log.UNMARKED))
    answer(store, 5)
    released_backup(store, tmp_path / "backup")
    saved = everything(store)
    answer(store, 40)
    store.database.empty_log()
    store.change(1, step="talk")  # Replayed alone, this would pass the integrity check.
    answer(store, last_answers)
    path = crashed(store, tmp_path / "after")
    if is_restored:
        shutil.copy(tmp_path / "backup", path)
    assert everything(Store(path)) == (saved if is_restored else everything(store))


def test_opening_the_rooms_again_and_again_during_a_class_loses_nothing(store):
    def teach():
        for _ in range(100):
            answer(store, 2)
            store.database.empty_log()

    with ThreadPoolExecutor(1) as thread:
        teaching = thread.submit(teach)
        while not teaching.done():
            Store(store.database.path).database.close()
        teaching.result()
    store.database.close()
    assert len(Store(store.database.path).entries(1)) == 200


# Deleting


def fill_with_names(store):
    """Rows of many sizes, which SQLite moves between pages as their neighbours go."""
    rng, pupils = Random(2), [store.join(1) for _ in range(35)]

    def work(db):
        for number in range(3000):
            pupil = rng.choice(pupils)
            data = f"<pupil {pupil.id}>" + "x" * rng.randint(50, 700)
            row = [pupil.id, number, data]
            db.execute("INSERT INTO entries (pupil, id, step, data) VALUES (?, ?, 'a', ?)", row)

    store.database.write(work, lambda _result: None)
    return rng.sample(pupils, len(pupils))


def delete(store, pupil):
    query = "DELETE FROM pupils WHERE id = ?"
    store.database.write(lambda db: db.execute(query, [pupil.id]).rowcount, lambda _count: None)


def is_on_disk(pupil, folder):
    return any(f"<pupil {pupil.id}>".encode() in path.read_bytes() for path in folder.iterdir())


def test_deleted_rows_are_in_no_file(store, tmp_path):
    for pupil in fill_with_names(store):
        assert is_on_disk(pupil, tmp_path)
        delete(store, pupil)
        store.database.erase_deleted()
        assert not is_on_disk(pupil, tmp_path)


def test_an_erasure_that_fails_says_so_and_is_finished_at_the_next_start(store, tmp_path):
    deleted = fill_with_names(store)[:20]
    for pupil in deleted:
        delete(store, pupil)
    store.database.read(lambda db: db.execute("PRAGMA query_only = ON"))
    with pytest.raises(ValueError, match="last traces could not be wiped"):
        store.database.erase_deleted()
    store.database.close()
    assert any(is_on_disk(pupil, tmp_path) for pupil in deleted)
    Store(store.database.path)
    assert not any(is_on_disk(pupil, tmp_path) for pupil in deleted)


def test_a_tap_waits_for_an_erasure_by_the_markbook(store):
    markbook, pupil = Store(store.database.path), store.join(1)
    statements, erasing, timed_out = [], threading.Event(), threading.Event()
    upkeep = store.database._upkeep

    def wait_for_upkeep():  # A write comes here once it has waited as for any other program.
        timed_out.set()
        with upkeep:
            yield

    store.database._upkeep = contextmanager(wait_for_upkeep)()
    store.database.read(lambda db: db.set_trace_callback(statements.append))

    def hold_up(statement):
        if "application_id =" in statement:
            erasing.set()
            timed_out.wait(60)

    markbook.database.read(lambda db: db.set_trace_callback(hold_up))
    with ThreadPoolExecutor(1) as thread:
        thread.submit(markbook.database.erase_deleted)
        assert erasing.wait(60)
        store.save(pupil, "tap", one_entry(pupil, "e"))
    assert statements.count("BEGIN IMMEDIATE") == 2
    assert len(store.entries(1)) == 1
