"""The tables of rooms.sqlite, and the steps from each format to the next."""

import json
import secrets
import sqlite3
from dataclasses import replace
from itertools import groupby

from tasban.app.classroom.state import RoomState
from tasban.lessons import format_1
from tasban.lessons.entries import Answer, Entry, is_practice
from tasban.text.typed_json import to_json

FORMAT = 5
"""It has the tables of format 3, and may hold entries of format 3."""
ENTRIES = 3
"""The format of an entry that is written today. It says whether its mark was hidden."""

_PUPIL = "pupil INTEGER NOT NULL REFERENCES pupils ON DELETE CASCADE"
_FIRST = (
    """CREATE TABLE rooms (
    id INTEGER PRIMARY KEY AUTOINCREMENT, open INTEGER NOT NULL, state TEXT NOT NULL)""",
    """CREATE TABLE pupils (
    id INTEGER PRIMARY KEY AUTOINCREMENT, room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number INTEGER NOT NULL, token TEXT UNIQUE, UNIQUE (room, number))""",
    f"""CREATE TABLE entries (
    serial INTEGER PRIMARY KEY AUTOINCREMENT, {_PUPIL},
    id TEXT NOT NULL, step TEXT NOT NULL, data TEXT NOT NULL, struck INTEGER NOT NULL DEFAULT 0,
    UNIQUE (pupil, id))""",
    f"CREATE TABLE notes ({_PUPIL}, key TEXT NOT NULL, value TEXT NOT NULL)",
)
_SECOND = (
    # An entry of format 1 stays as it is until its lesson is at hand to say what it means.
    "ALTER TABLE entries ADD format INTEGER NOT NULL DEFAULT 1",
    "ALTER TABLE pupils ADD step TEXT NOT NULL DEFAULT ''",
    f"""CREATE TABLE progress (
    {_PUPIL}, step TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (pupil, step))""",
    f"CREATE TABLE taps ({_PUPIL}, id TEXT NOT NULL, UNIQUE (pupil, id))",
)
_THIRD = (
    "ALTER TABLE pupils ADD removed INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE pupils ADD device TEXT",
)


def new_key() -> str:
    return secrets.token_hex(5)


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _move_notes(db: sqlite3.Connection) -> None:
    rows = db.execute("SELECT pupil, key, value FROM notes ORDER BY pupil").fetchall()
    for pupil, own in groupby(rows, lambda row: row[0]):
        notes = {key: json.loads(value) for _pupil, key, value in own}
        db.execute("UPDATE pupils SET step = ? WHERE id = ?", [notes.get("step", ""), pupil])
        for step, progress in format_1.progress(notes).items():
            db.execute("INSERT INTO progress VALUES (?, ?, ?)", [pupil, step, to_json(progress)])
    db.execute("DROP TABLE notes")


def _add_keys(db: sqlite3.Connection) -> None:
    for number, text in db.execute("SELECT id, state FROM rooms").fetchall():
        # These two counted the kernels that a room needed.
        state = {k: v for k, v in json.loads(text).items() if k not in ("size", "ready")}
        row = [json.dumps(state | {"key": new_key()}), number]
        db.execute("UPDATE rooms SET state = ? WHERE id = ?", row)


def with_its_pace(entry: Entry, room: RoomState) -> Entry:
    """Add to an older entry whether its mark was hidden, as it was wherever a teacher led."""
    if room.paced and isinstance(entry.value, Answer) and not is_practice(entry.step):
        return replace(entry, value=replace(entry.value, hidden=True))
    return entry


def upgrade_entries(db: sqlite3.Connection, room: RoomState, lesson: format_1.OldLesson) -> None:
    lesson = replace(lesson, steps={**lesson.steps, room.vote_step: format_1.Asked(room.vote)})
    for serial, pupil, name, step, data in db.execute(
        "SELECT serial, number, entries.id, entries.step, data FROM entries"
        " JOIN pupils ON pupils.id = pupil WHERE room = ? AND format = 1",
        [room.id],
    ).fetchall():
        entry = format_1.entry(lesson, room.seed, pupil, name, step, json.loads(data))
        row = [to_json(with_its_pace(entry, room)), ENTRIES, serial]
        db.execute("UPDATE entries SET data = ?, format = ? WHERE serial = ?", row)


def bring_up_to_date(db: sqlite3.Connection) -> None:
    """Within a transaction, so that it happens whole or not at all."""
    found = version(db)
    if found < 1:
        for statement in _FIRST:
            db.execute(statement)
    if found < 2:
        for statement in _SECOND:
            db.execute(statement)
        _move_notes(db)
    if found < 3:
        for statement in _THIRD:
            db.execute(statement)
        _add_keys(db)
    db.execute(f"PRAGMA user_version = {FORMAT}")
