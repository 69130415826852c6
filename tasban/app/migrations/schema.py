"""The tables of rooms.sqlite, and the steps from each format to the next."""

import json
import secrets
import sqlite3
from dataclasses import replace
from itertools import groupby

from tasban.lessons import loading
from tasban.lessons.entries import Answer, Entry, is_practice
from tasban.lessons.migrations import format_1
from tasban.notebooks import Shelf
from tasban.text import InputError
from tasban.text.typed_json import from_plain, to_json

FORMAT = 5
"""The format of the file. It has the tables of format 3, and may hold entries of format 3."""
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


def version(db: sqlite3.Connection) -> int:
    """Return the format of an open file, which is 0 for a new one."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _move_notes(db: sqlite3.Connection) -> None:
    """Turn format 1's notes into each pupil's step and progress, and drop their table."""
    rows = db.execute("SELECT pupil, key, value FROM notes ORDER BY pupil").fetchall()
    for pupil, pupils_rows in groupby(rows, lambda row: row[0]):
        notes = {key: json.loads(value) for _pupil, key, value in pupils_rows}
        db.execute("UPDATE pupils SET step = ? WHERE id = ?", [notes.get("step", ""), pupil])
        for step, progress in format_1.progress(notes).items():
            db.execute("INSERT INTO progress VALUES (?, ?, ?)", [pupil, step, to_json(progress)])
    db.execute("DROP TABLE notes")


def _add_keys(db: sqlite3.Connection) -> None:
    """Give each room the secret key for its QR code, and drop two fields that are obsolete."""
    for number, text in db.execute("SELECT id, state FROM rooms").fetchall():
        # These two counted the kernels that a room needed.
        state = {k: v for k, v in json.loads(text).items() if k not in ("size", "ready")}
        row = [json.dumps(state | {"key": secrets.token_hex(5)}), number]
        db.execute("UPDATE rooms SET state = ? WHERE id = ?", row)


def _with_its_pace(entry: Entry, *, paced: bool) -> Entry:
    """Add to an older entry whether its mark was hidden, as it was wherever a teacher led."""
    if paced and isinstance(entry.value, Answer) and not is_practice(entry.step):
        return replace(entry, value=replace(entry.value, hidden=True))
    return entry


def read_entry(version: int, pupil: int, name: str, step: str, text: str, *, paced: bool) -> Entry:
    """Read a row of `entries` in any format. In format 1, its places stay as numbers."""
    data = json.loads(text)
    if version == 1:
        entry = format_1.entry(format_1.OldLesson("en", {}), 0, pupil, name, step, data)
    else:
        entry = from_plain(data, Entry)
    return _with_its_pace(entry, paced=paced) if version < ENTRIES else entry


def rooms_of_format_1(db: sqlite3.Connection) -> list[int]:
    """Return the ids of the rooms that still have entries of format 1."""
    query = "SELECT DISTINCT room FROM entries JOIN pupils ON pupils.id = pupil WHERE format = 1"
    return [room for (room,) in db.execute(query)]


def old_lesson(shelf: Shelf, page: str, lang: str) -> format_1.OldLesson | None:
    """Return the lesson that a room of format 1 was taught from, if it is at hand."""
    notebook = shelf.find(page, lang)
    if notebook is None or notebook.is_ours:
        return format_1.released(page, lang)
    try:
        return format_1.OldLesson.of(loading.load(notebook))
    except InputError:
        return None


def upgrade_entries(db: sqlite3.Connection, room: int, lesson: format_1.OldLesson) -> None:
    """Write a room's entries of format 1 anew, with their lesson's words in place of numbers."""
    row = db.execute("SELECT state FROM rooms WHERE id = ?", [room]).fetchone()
    if row is None:  # Another process has just deleted it.
        return
    state = json.loads(row[0])
    last_vote = {f"vote:{state['votes']}": format_1.Asked(state["vote"])}
    lesson = replace(lesson, steps={**lesson.steps, **last_vote})
    for serial, pupil, name, step, data in db.execute(
        "SELECT serial, number, entries.id, entries.step, data FROM entries"
        " JOIN pupils ON pupils.id = pupil WHERE room = ? AND format = 1",
        [room],
    ).fetchall():
        entry = format_1.entry(lesson, state["seed"], pupil, name, step, json.loads(data))
        text = to_json(_with_its_pace(entry, paced=state["paced"]))
        update = "UPDATE entries SET data = ?, format = ? WHERE serial = ?"
        db.execute(update, [text, ENTRIES, serial])


def bring_up_to_date(db: sqlite3.Connection) -> None:
    """Create or upgrade the tables. Call it in a transaction, so that none is left half done."""
    stored_format = version(db)
    if stored_format < 1:
        for statement in _FIRST:
            db.execute(statement)
    if stored_format < 2:
        for statement in _SECOND:
            db.execute(statement)
        _move_notes(db)
    if stored_format < 3:
        for statement in _THIRD:
            db.execute(statement)
        _add_keys(db)
    db.execute(f"PRAGMA user_version = {FORMAT}")
