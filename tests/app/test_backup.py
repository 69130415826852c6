"""A backup holds everything, a bad one changes nothing, and a restore is whole or not at all."""

import errno
import io
import itertools
import json
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from places import FIXTURES

from tasban.app.backup import checking, restoring, saving
from tasban.app.classroom import durable
from tasban.app.classroom.state import RoomState
from tasban.app.classroom.store import Store
from tasban.app.markbook import book
from tasban.app.markbook.books import Books
from tasban.app.migrations import schema
from tasban.text import InputError


def teacher(home, name):
    """Make the folders of a teacher who has a room, a class and some lessons, all of one name."""
    folders = saving.Folders(home / "data", home / "lessons")
    Books(folders.data / "markbook").start(name)
    store = Store(folders.rooms)
    store.join(store.start(RoomState(name, "en", "a")))
    store.database.close()
    (folders.lessons / "سال نهم").mkdir(parents=True, exist_ok=True)
    for file in ("shared.ipynb", f"سال نهم/{name}.csv"):
        (folders.lessons / file).write_text(name)
    return folders


def belongings(folders):
    store = Store(folders.rooms)
    store.database.close()
    books = Books(folders.data / "markbook")
    books.catch_up()
    files = [path for path in folders.lessons.rglob("*") if path.is_file()]
    return {
        "rooms": [room.lesson for room in store.rooms()],
        "classes": [each.title for each in books.classes.values()],
        "lessons": {path.name: path.read_text() for path in files},
    }


def saved(folders):
    saving.save(folders, file := io.BytesIO())
    return file.getvalue()


def restore(content, folders):
    with durable.scratch_folder(folders.data) as scratch:
        (scratch / "upload").write_bytes(content)
        restoring.restore(checking.check(scratch / "upload", scratch), folders)


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(content, changes):
    files = members(content)
    manifest = json.loads(files["backup.json"])
    manifest["files"] += [name for name in changes if name not in files]
    files["backup.json"] = json.dumps(manifest)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, member in (files | changes).items():
            if member is not None:
                archive.writestr(name, member)
    return file.getvalue()


@pytest.fixture
def backup(tmp_path):
    return saved(teacher(tmp_path / "old", "old"))


@pytest.fixture
def folders(tmp_path):
    return teacher(tmp_path / "new", "new")


RESTORED = {
    "rooms": ["old"],
    "classes": ["old"],
    "lessons": {"shared.ipynb": "old", "old.csv": "old", "new.csv": "new"},
}


def test_a_restore_brings_all_back_and_what_it_sets_aside_undoes_it(backup, folders):
    before = belongings(folders)
    restore(backup, folders)
    assert belongings(folders) == RESTORED
    (set_aside,) = restoring.set_aside_backups(folders)
    restore(set_aside.read_bytes(), folders)
    before["lessons"]["old.csv"] = "old"
    assert belongings(folders) == before
    assert len(restoring.set_aside_backups(folders)) == 2


def test_a_new_computer_takes_a_backup_and_can_make_an_empty_one(backup, tmp_path):
    empty = saving.Folders(tmp_path, tmp_path / "Tasban" / "my-lessons")
    assert list(members(saved(empty))) == ["backup.json"]
    restore(backup, empty)
    assert belongings(empty) == RESTORED | {"lessons": {"shared.ipynb": "old", "old.csv": "old"}}


def test_the_first_format_opens(folders):
    restore((FIXTURES / "backup-format-1.tasban").read_bytes(), folders)
    assert belongings(folders) == RESTORED


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.sqlite")), ids=lambda path: path.name)
def test_a_released_backup_replaces_only_the_rooms(folders, tmp_path, path):
    rooms = [room.lesson for room in Store(shutil.copy(path, tmp_path / "copy")).rooms()]
    before = belongings(folders)
    restore(path.read_bytes(), folders)
    assert belongings(folders) == before | {"rooms": rooms}


@pytest.mark.parametrize("lessons", [".", "data"])
def test_a_folder_of_lessons_gives_up_no_secret_and_no_clutter(folders, lessons):
    mixed = replace(folders, lessons=folders.data.parent / lessons)
    for name in (".git/config", "env/pyvenv.cfg", "earlier.tasban", "mine.ipynb"):
        (mixed.lessons / name).parent.mkdir(exist_ok=True)
        (mixed.lessons / name).touch()
    (folders.data / "teacher-secret").touch()
    packed = {Path(name).name for name in members(saved(mixed)) if name.startswith("lessons/")}
    assert packed - {"shared.ipynb", "new.csv"} == {"mine.ipynb"}


def database(*statements):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(";".join(["CREATE TABLE other (a)", *statements]))
        return db.serialize()


NEWER_ROOMS = database("CREATE TABLE rooms (a)", f"PRAGMA user_version = {schema.FORMAT + 1}")


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda _: b"", "not a backup"),
        (lambda _: b"name,mark\n", "not a backup"),
        (lambda _: database(), "not a backup"),
        (lambda _: database("PRAGMA user_version = 1"), "not a backup"),
        (lambda good: repacked(good, {"backup.json": None}), "not a backup"),
        (lambda good: good[:-30], "damaged"),
        (lambda good: repacked(good, {"rooms.sqlite": None}), "damaged"),
        (lambda good: members(good)["rooms.sqlite"][:9000], "damaged"),
        (lambda good: repacked(good, {"backup.json": "[]"}), "damaged"),
        (lambda good: repacked(good, {"rooms.sqlite": "text " * 99}), "damaged"),
        (lambda good: repacked(good, {"lessons/../outside.txt": ""}), "damaged"),
        (lambda good: repacked(good, {"markbook/../teacher-secret": ""}), "damaged"),
        (lambda _: NEWER_ROOMS, "newer"),
        (lambda good: repacked(good, {"rooms.sqlite": NEWER_ROOMS}), "newer"),
        (lambda good: repacked(good, {"backup.json": newer(saving)}), "newer"),
        (lambda good: repacked(good, {"markbook/a.json": newer(book)}), "newer"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(backup, folders, spoil, reason):
    before = belongings(folders)
    with pytest.raises(InputError, match=reason):
        restore(spoil(backup), folders)
    assert belongings(folders) == before
    assert not folders.set_aside.exists()


def newer(module):
    return json.dumps({"format": module.FORMAT + 1})


def test_a_changed_byte_is_noticed_or_harmless(backup, tmp_path):
    def unpacked(content):
        with durable.scratch_folder(tmp_path) as scratch:
            (scratch / "upload").write_bytes(content)
            checked = checking.check(scratch / "upload", scratch)
            files = checked.classes | checked.lessons
            return checked.room_count, {name: path.read_bytes() for name, path in files.items()}

    rng, whole, refusals = Random(1), unpacked(backup), 0
    # The list of members is at the end, and has no checksum.
    for place in [*rng.sample(range(len(backup)), 50), *range(-400, 0)]:
        spoilt = bytearray(backup)
        spoilt[place] ^= 1 << rng.randrange(8)
        try:
            assert unpacked(spoilt) == whole, place
        except InputError:
            refusals += 1
    assert refusals > 100


def test_damaged_data_is_set_aside_as_it_is(backup, folders):
    folders.rooms.write_text("not a database, " * 99)
    (folders.data / "markbook" / "torn.json").write_text("{")
    with pytest.raises(InputError, match="is damaged"):
        saved(folders)
    restore(backup, folders)
    assert belongings(folders) == RESTORED
    set_aside = restoring.set_aside_backups(folders)[0].read_bytes()
    assert members(set_aside)["unreadable/rooms.sqlite"].startswith(b"not a database")
    restore(set_aside, folders)
    assert belongings(folders)["classes"] == ["new"]
    assert (folders.data / "markbook" / "torn.json").read_text() == "{"


def before_each_change(patch, action):
    """Call an action whenever a file is about to be renamed, deleted or synced."""
    for name in ("replace", "unlink", "fsync"):
        original = getattr(os, name)

        def watched(*arguments, name=name, original=original, **named):
            action(name)
            return original(*arguments, **named)

        patch.setattr(os, name, watched)


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def after_each_kill(work, home, monkeypatch):
    """Do some work, and then put back in turn each state in which a kill could have left it."""
    states = []
    with monkeypatch.context() as patch:
        before_each_change(patch, lambda _name: states.append(files_under(home)))
        work()
    for state in states:
        for path in files_under(home):
            path.unlink()
        for path, content in state.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        yield


def test_a_kill_at_any_moment_of_a_restore_leaves_the_old_or_the_new(backup, folders, monkeypatch):
    before, home, outcomes = belongings(folders), folders.data.parent, []
    for _ in after_each_kill(lambda: restore(backup, folders), home, monkeypatch):
        restoring.recover(folders.data)
        outcomes.append(belongings(folders))
        assert list(home.rglob(".*")) == []
        if outcomes[-1] == RESTORED:
            assert restoring.set_aside_backups(folders)
    assert [outcome for outcome, _run in itertools.groupby(outcomes)] == [before, RESTORED]


@pytest.mark.parametrize("failing", range(1, 11))
def test_a_file_that_cannot_be_moved_undoes_the_restore(backup, folders, monkeypatch, failing):
    before, renamings = belongings(folders), itertools.count(1)

    def refuse(name):
        if name == "replace" and next(renamings) == failing:
            raise PermissionError(errno.EACCES, "In use by another program")

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        before_each_change(patch, refuse)
        restore(backup, folders)
    assert belongings(folders) == before


def test_a_kill_while_two_classes_change_leaves_both_or_neither(tmp_path, monkeypatch):
    books, outcomes = Books(tmp_path), []
    changes = {books.start(title): lambda old: old.with_names(["Sara"]) for title in "AB"}
    for _ in after_each_kill(lambda: books.change_several(changes), tmp_path, monkeypatch):
        reopened = Books(tmp_path)
        reopened.catch_up()
        outcomes.append([len(each.pupils) for each in reopened.classes.values()])
    assert [outcome for outcome, _run in itertools.groupby(outcomes)] == [[0, 0], [1, 1]]


def test_on_macos_a_class_is_flushed_from_the_drives_cache(tmp_path, monkeypatch):
    fcntl, flushed = pytest.importorskip("fcntl"), []
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda file, how: flushed.append((os.fstat(file), how)))
    path = tmp_path / f"{Books(tmp_path).start('9B')}.json"
    assert [(status.st_ino, how) for status, how in flushed] == [
        (path.stat().st_ino, 51),
        (tmp_path.stat().st_ino, 51),
    ]
