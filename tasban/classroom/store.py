"""Rooms and answers in SQLite. The server and every kernel open the same file."""

import json
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tasban.classroom import schema
from tasban.classroom.aliases import MOST_PUPILS
from tasban.lessons import format_1
from tasban.lessons.entries import Entry
from tasban.lessons.room import Progress
from tasban.text import InputError, _
from tasban.text.typed_json import from_plain, to_json

_PUPILS = "SELECT id, room, number, token FROM pupils"
_MOST_TAPS = 200
"""Remembered for each pupil. A browser has half as many waiting at most."""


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


@dataclass
class Changes:
    """All that one tap does to a pupil's work."""

    entries: list[Entry] = field(default_factory=list)
    progress: dict[str, Progress] = field(default_factory=dict)
    step: str | None = None


@lru_cache(maxsize=8192)
def _read_entry(text: str) -> Entry:
    """The wall reads every entry again at each change."""
    return from_plain(json.loads(text), Entry)


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            self._db = sqlite3.connect(path, timeout=10, isolation_level=None)
            found = schema.version(self._db)
            if found > schema.FORMAT:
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
        if found < schema.FORMAT:
            with self._writing() as db:
                schema.bring_up_to_date(db)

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
        _read_entry.cache_clear()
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
            added = db.execute(
                "INSERT INTO pupils (room, number, token) VALUES (?, ?, ?)", [room, number, token]
            )
            return Pupil(added.lastrowid or 0, room, number, token)

    def pupils(self, room: int) -> list[Pupil]:
        return [
            Pupil(*row) for row in self._rows(f"{_PUPILS} WHERE room = ? ORDER BY number", room)
        ]

    def pupil(self, key: int | str) -> Pupil | None:
        """By id, or by token."""
        column = "id" if isinstance(key, int) else "token"
        return next(
            (Pupil(*row) for row in self._rows(f"{_PUPILS} WHERE {column} = ?", key)),
            None,
        )

    # Their work

    def has_tap(self, pupil: Pupil, tap_id: str) -> bool:
        return bool(self._rows("SELECT 1 FROM taps WHERE pupil = ? AND id = ?", pupil.id, tap_id))

    def save(self, pupil: Pupil, tap_id: str, changes: Changes) -> None:
        """A tap's id goes to the disk with what it did, so the same tap again does nothing."""
        who = pupil.id
        with self._writing() as db:
            if not db.execute("INSERT OR IGNORE INTO taps VALUES (?, ?)", [who, tap_id]).rowcount:
                return
            db.execute(
                "DELETE FROM taps WHERE rowid IN"
                " (SELECT rowid FROM taps WHERE pupil = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                [who, _MOST_TAPS],
            )
            db.executemany(
                "INSERT OR IGNORE INTO entries (pupil, id, step, data, format) VALUES (?,?,?,?,?)",
                [(who, e.id, e.step, to_json(e), schema.FORMAT) for e in changes.entries],
            )
            db.executemany(
                "INSERT OR REPLACE INTO progress VALUES (?, ?, ?)",
                [(who, step, to_json(progress)) for step, progress in changes.progress.items()],
            )
            if changes.step is not None:
                db.execute("UPDATE pupils SET step = ? WHERE id = ?", [changes.step, who])

    def _entries(self, where: str, *values: object) -> list[Stored]:
        rows = self._rows(
            "SELECT serial, struck, format, number, entries.id, entries.step, data FROM entries"
            f" JOIN pupils ON pupils.id = pupil WHERE {where} ORDER BY serial",
            *values,
        )

        def read(version: int, pupil: int, name: str, step: str, data: str) -> Entry:
            if version == 1:
                unknown = format_1.OldLesson("en", {})
                return format_1.entry(unknown, 0, pupil, name, step, json.loads(data))
            return _read_entry(data)

        return [Stored(serial, bool(struck), read(*rest)) for serial, struck, *rest in rows]

    def own_entries(self, pupil: Pupil, step: str | None = None) -> list[Entry]:
        found = self._entries(
            "pupil = ? AND entries.step = ifnull(?, entries.step)", pupil.id, step
        )
        return [stored.entry for stored in found]

    def stored(self, room: int, step: str | None = None) -> list[Stored]:
        return self._entries("room = ? AND entries.step = ifnull(?, entries.step)", room, step)

    def entries(self, room: int, step: str | None = None) -> list[Entry]:
        """Everyone's that are not struck out, at one step or at all."""
        return [stored.entry for stored in self.stored(room, step) if not stored.struck]

    def strike(self, serial: int, *, struck: bool) -> None:
        with self._writing() as db:
            db.execute("UPDATE entries SET struck = ? WHERE serial = ?", [struck, serial])

    def progress(self, pupil: Pupil, step: str) -> Progress:
        rows = self._rows("SELECT data FROM progress WHERE pupil = ? AND step = ?", pupil.id, step)
        return from_plain(json.loads(rows[0][0]), Progress) if rows else Progress()

    def step(self, pupil: Pupil) -> str:
        """Where a pupil is, at their own pace."""
        return "".join(
            row[0] for row in self._rows("SELECT step FROM pupils WHERE id = ?", pupil.id)
        )

    def upgrade_entries(self, lesson_of: Callable[[RoomState], format_1.OldLesson | None]) -> None:
        """Write the entries of format 1 anew, in each room whose lesson is at hand."""
        for room in self.rooms():
            rows = self._rows(
                "SELECT serial, number, entries.id, entries.step, data FROM entries"
                " JOIN pupils ON pupils.id = pupil WHERE room = ? AND format = 1",
                room.id,
            )
            if not rows or not (lesson := lesson_of(room)):
                continue
            lesson = replace(
                lesson, steps={**lesson.steps, room.vote_step: format_1.Asked(room.vote)}
            )
            with self._writing() as db:
                for serial, pupil, name, step, data in rows:
                    entry = format_1.entry(lesson, room.seed, pupil, name, step, json.loads(data))
                    row = [to_json(entry), schema.FORMAT, serial]
                    db.execute("UPDATE entries SET data = ?, format = ? WHERE serial = ?", row)
