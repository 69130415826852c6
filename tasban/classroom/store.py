"""Rooms and answers in SQLite. The server and every kernel open the same file."""

import json
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from tasban.classroom.aliases import MOST_PUPILS
from tasban.lessons.room import Entry
from tasban.text import InputError, _

FORMAT = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS rooms (
    id INTEGER PRIMARY KEY AUTOINCREMENT, open INTEGER NOT NULL, state TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS pupils (
    id INTEGER PRIMARY KEY AUTOINCREMENT, room INTEGER NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number INTEGER NOT NULL, token TEXT UNIQUE, UNIQUE (room, number));
CREATE TABLE IF NOT EXISTS entries (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    pupil INTEGER NOT NULL REFERENCES pupils ON DELETE CASCADE,
    id TEXT NOT NULL, step TEXT NOT NULL, data TEXT NOT NULL, struck INTEGER NOT NULL DEFAULT 0,
    UNIQUE (pupil, id));
CREATE TABLE IF NOT EXISTS notes (
    pupil INTEGER NOT NULL REFERENCES pupils ON DELETE CASCADE,
    key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (pupil, key));
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass(frozen=True)
class RoomState:
    lesson: str
    """The name of its page."""
    lang: str
    step: str
    size: int = 35
    paced: bool = True
    rehearsal: bool = False
    revealed: tuple[str, ...] = ()
    paused: bool = False
    explorers: bool = False
    vote: str = ""
    """The notation of the position being voted on."""
    votes: int = 0
    ready: int = 0
    """How many kernels wait for pupils or serve them."""
    code: str = ""
    seed: int = 0
    created: float = 0
    id: int = 0
    open: bool = True

    @property
    def vote_step(self) -> str:
        return f"vote:{self.votes}"


class Pupil(NamedTuple):
    id: int
    room: int
    number: int
    """From 1, in the order of joining. The alias follows from it."""
    token: str | None
    """None for a pretend pupil."""


class Stored(NamedTuple):
    serial: int
    struck: bool
    entry: Entry


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            self._db = sqlite3.connect(path, timeout=10, isolation_level=None)
            found = self._db.execute("PRAGMA user_version").fetchone()[0]
            if found > FORMAT:
                raise InputError(
                    _("{name} is from a newer Tasban. Update Tasban to open it.", name=str(path))
                )
            for setting in (
                "journal_mode = WAL",
                "synchronous = FULL",
                "foreign_keys = ON",
                "secure_delete = ON",
            ):
                self._db.execute(f"PRAGMA {setting}")
            if found < FORMAT:
                self._db.executescript(_SCHEMA)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.IntegrityError as error:
            raise InputError(_("This room is closed.")) from error
        except sqlite3.OperationalError as error:
            trouble = _(
                "Not saved: the teacher's disk is full, or cannot be written to. Tell the "
                "teacher, then try again."
            )
            raise InputError(trouble) from error
        except sqlite3.DatabaseError as error:
            raise InputError(
                _("{name} is damaged. Move it away, and start again.", name=str(self.path))
            ) from error

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when this returns."""
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    @property
    def version(self) -> int:
        """Changes whenever another process has written."""
        return int(self._rows("PRAGMA data_version")[0][0])

    # Rooms

    def _rooms(self, where: str, *values: object) -> list[RoomState]:
        found = []
        for number, is_open, text in self._rows(
            f"SELECT * FROM rooms WHERE {where} ORDER BY id DESC", *values
        ):
            state = json.loads(text)
            state |= {"id": number, "open": bool(is_open), "revealed": tuple(state["revealed"])}
            found.append(RoomState(**state))
        return found

    def rooms(self) -> list[RoomState]:
        return self._rooms("1")

    def room(self, number: int) -> RoomState | None:
        return next(iter(self._rooms("id = ?", number)), None)

    def open_room(self) -> RoomState | None:
        return next(iter(self._rooms("open")), None)

    def start(self, state: RoomState) -> int:
        """Open a new room, close any other, and return its id."""
        code = str(100_000 + secrets.randbelow(900_000))
        state = replace(state, code=code, seed=secrets.randbits(32), created=time.time())
        with self._writing() as db:
            db.execute("UPDATE rooms SET open = 0")
            return (
                db.execute(
                    "INSERT INTO rooms VALUES (NULL, 1, ?)", [json.dumps(asdict(state))]
                ).lastrowid
                or 0
            )

    def set_open(self, number: int | None) -> None:
        with self._writing() as db:
            db.execute("UPDATE rooms SET open = (id IS ?)", [number])

    def change(self, number: int, **changes: Any) -> None:
        with self._writing() as db:
            if room := self.room(number):
                state = json.dumps(asdict(replace(room, **changes)))
                db.execute("UPDATE rooms SET state = ? WHERE id = ?", [state, number])

    def delete(self, number: int) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM rooms WHERE id = ?", [number])
        self._rows("PRAGMA wal_checkpoint(TRUNCATE)")  # The log would keep a copy.

    # Pupils

    def join(self, room: int, *, pretend: bool = False) -> Pupil:
        with self._writing() as db:
            number, token = (
                len(self.pupils(room)) + 1,
                None if pretend else secrets.token_urlsafe(18),
            )
            if number > MOST_PUPILS:
                raise InputError(_("The room is full."))
            added = db.execute("INSERT INTO pupils VALUES (NULL, ?, ?, ?)", [room, number, token])
            return Pupil(added.lastrowid or 0, room, number, token)

    def pupils(self, room: int) -> list[Pupil]:
        return [
            Pupil(*row)
            for row in self._rows("SELECT * FROM pupils WHERE room = ? ORDER BY number", room)
        ]

    def pupil(self, key: int | str) -> Pupil | None:
        """By id, or by token."""
        column = "id" if isinstance(key, int) else "token"
        return next(
            (Pupil(*row) for row in self._rows(f"SELECT * FROM pupils WHERE {column} = ?", key)),
            None,
        )

    # Their work

    def record(self, pupil: Pupil, entry: Entry) -> None:
        row = [pupil.id, entry.id, entry.step, json.dumps(entry.data)]
        with self._writing() as db:
            db.execute(
                "INSERT OR IGNORE INTO entries (pupil, id, step, data) VALUES (?, ?, ?, ?)", row
            )

    def _entries(self, where: str, *values: object) -> list[Stored]:
        rows = self._rows(
            "SELECT serial, struck, entries.id, step, data, number FROM entries"
            f" JOIN pupils ON pupils.id = pupil WHERE {where} ORDER BY serial",
            *values,
        )
        return [
            Stored(n, bool(struck), Entry(name, step, json.loads(data), by))
            for n, struck, name, step, data, by in rows
        ]

    def own_entries(self, pupil: Pupil, step: str) -> list[Entry]:
        return [stored.entry for stored in self._entries("pupil = ? AND step = ?", pupil.id, step)]

    def stored(self, room: int, step: str) -> list[Stored]:
        return self._entries("room = ? AND step = ?", room, step)

    def entries(self, room: int, step: str) -> list[Entry]:
        """Everyone's that are not struck out."""
        return [stored.entry for stored in self.stored(room, step) if not stored.struck]

    def strike(self, serial: int, *, struck: bool) -> None:
        with self._writing() as db:
            db.execute("UPDATE entries SET struck = ? WHERE serial = ?", [struck, serial])

    def note(self, pupil: Pupil, key: str) -> Any:
        rows = self._rows("SELECT value FROM notes WHERE pupil = ? AND key = ?", pupil.id, key)
        return json.loads(rows[0][0]) if rows else None

    def set_note(self, pupil: Pupil, key: str, value: object) -> None:
        with self._writing() as db:
            db.execute(
                "INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", [pupil.id, key, json.dumps(value)]
            )
