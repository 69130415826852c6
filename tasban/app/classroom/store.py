"""Rooms and answers. They are read from memory, which follows each commit to the disk."""

import json
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from hashlib import sha256
from operator import attrgetter
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self, TypeVar, Unpack

from tasban.app.classroom.database import Database, Work
from tasban.app.classroom.state import (
    Changes,
    Pupil,
    PupilsWork,
    RoomChanges,
    RoomState,
    RoomsWork,
    Stored,
    revisions,
)
from tasban.app.migrations import schema
from tasban.lessons.entries import Entry
from tasban.lessons.room import Progress
from tasban.lessons.steps.step import Step
from tasban.notebooks import Shelf
from tasban.text import InputError, _
from tasban.text.typed_json import from_plain, to_json

T = TypeVar("T")

MOST_PUPILS, MOST_ON_ONE_DEVICE = 400, 5
_MOST_TAPS = 200
"""Remembered for each pupil. A browser has half as many waiting at most."""
_MOST_ROOMS_IN_MEMORY = 8
_PUPILS = "SELECT id, room, number, token, removed FROM pupils"


def _read_rooms(db: Connection) -> dict[int, RoomState]:
    found = {}
    for number, is_open, text in db.execute("SELECT * FROM rooms ORDER BY id DESC"):
        state = json.loads(text)
        state |= {"id": number, "open": bool(is_open), "revealed": tuple(state["revealed"])}
        found[number] = RoomState(**state)
    return found


def _read_work(db: Connection, room: int) -> RoomsWork:
    def rows(columns: str, table: str) -> list[Any]:
        joined = f"{table} JOIN pupils ON pupils.id = pupil WHERE room = ?"
        query = f"SELECT number, {columns} FROM {joined} ORDER BY {table}.rowid"
        return db.execute(query, [room]).fetchall()

    work = RoomsWork()
    state = _read_rooms(db).get(room)
    paced = state is not None and state.paced
    query = "SELECT id, number, token, removed, step FROM pupils WHERE room = ? ORDER BY number"
    for key, number, token, removed, step in db.execute(query, [room]):
        work.pupils[number] = PupilsWork(Pupil(key, room, number, token, bool(removed)), step)
    for number, serial, struck, version, name, step, data in rows(
        "serial, struck, format, entries.id, entries.step, data", "entries"
    ):
        entry = schema.read_entry(version, number, name, step, data, paced=paced)
        work.add(Stored(serial, bool(struck), entry))
    for number, step, data in rows("progress.step, data", "progress"):
        work.pupils[number].progress[step] = from_plain(json.loads(data), Progress)
    for number, tap_id in rows("taps.id", "taps"):
        work.pupils[number].taps.append(tap_id)
    return work


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]


class Store:
    """The rooms of one file, with their pupils and work. A `with` block closes it at its end.

    Any thread may use it. Only the database's own thread changes what is in memory.
    """

    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        self.version = 0
        """Another number after every change."""
        self._rooms: dict[int, RoomState] = {}
        self._work: dict[int, RoomsWork] = {}
        self._data_version = None
        self.catch_up()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def catch_up(self) -> None:
        """Take in what another process has written."""

        def look(db: Connection) -> None:
            found = db.execute("PRAGMA data_version").fetchone()
            if found != self._data_version:
                self._rooms, self._work, self._data_version = _read_rooms(db), {}, found
                self.version += 1

        self.database.read(look)

    def _write(self, work: Work[T], then: Callable[[T], object]) -> T:
        def follow(result: T) -> None:
            then(result)
            self.version += 1

        return self.database.write(work, follow)

    def _work_in(self, room: int) -> RoomsWork:
        def load(db: Connection) -> RoomsWork:
            if room not in self._work:
                kept = [*self._work.items()][-_MOST_ROOMS_IN_MEMORY:]
                kept += [item for item in self._work.items() if self._is_open(item[0])]
                self._work = dict(kept) | {room: _read_work(db, room)}
            return self._work[room]

        return self._work.get(room) or self.database.read(load)

    def _write_work(
        self, pupil: Pupil, work: Work[T], then: Callable[[RoomsWork, T], object]
    ) -> None:
        def follow(result: T) -> None:
            if (known := self._work.get(pupil.room)) and pupil.number in known.pupils:
                then(known, result)
                known.pupils[pupil.number].revision = next(revisions)

        self._write(work, follow)

    # Rooms

    def rooms(self) -> list[RoomState]:
        return list(self._rooms.values())

    def room(self, number: int) -> RoomState | None:
        return self._rooms.get(number)

    def _is_open(self, number: int) -> bool:
        return number in self._rooms and self._rooms[number].open

    def open_room(self) -> RoomState | None:
        return next((room for room in self._rooms.values() if room.open), None)

    def _write_rooms(self, work: Work[object]) -> dict[int, RoomState]:
        def changed(db: Connection) -> dict[int, RoomState]:
            work(db)
            return _read_rooms(db)

        def follow(rooms: dict[int, RoomState]) -> None:
            self._rooms = rooms
            self._work = {number: work for number, work in self._work.items() if number in rooms}

        return self._write(changed, follow)

    def start(self, state: RoomState) -> int:
        """Open a new room, close any other, and return its id."""
        code, key = str(100_000 + secrets.randbelow(900_000)), secrets.token_hex(5)
        state = replace(state, code=code, key=key, seed=secrets.randbits(32), created=time.time())

        def work(db: Connection) -> None:
            db.execute("UPDATE rooms SET open = 0")
            db.execute("INSERT INTO rooms VALUES (NULL, 1, ?)", [json.dumps(asdict(state))])

        return max(self._write_rooms(work))

    def set_open(self, number: int | None) -> None:
        self._write_rooms(lambda db: db.execute("UPDATE rooms SET open = (id IS ?)", [number]))

    def change(self, number: int, **changes: Unpack[RoomChanges]) -> None:
        """Set some fields of a room, and leave the others as they are on the disk."""

        def work(db: Connection) -> None:
            if room := _read_rooms(db).get(number):
                state = json.dumps({**asdict(room), **changes})
                db.execute("UPDATE rooms SET state = ? WHERE id = ?", [state, number])

        self._write_rooms(work)

    def delete(self, number: int) -> None:
        self._write_rooms(lambda db: db.execute("DELETE FROM rooms WHERE id = ?", [number]))
        self.database.erase_deleted()

    # Pupils

    def join(
        self, room: int, *, ticket: str = "", device: str = "", pretend: bool = False
    ) -> Pupil:
        """A form that is sent twice, as by a double tap, has one ticket and makes one pupil."""
        token = None if pretend else _digest(f"{room}:{ticket or secrets.token_hex(16)}")
        own = _digest(f"{room}:{device}") if device else None

        def work(db: Connection) -> Pupil:
            if known := db.execute(f"{_PUPILS} WHERE token = ?", [token]).fetchone():
                return Pupil(*known)
            count, removed, on_device = db.execute(
                "SELECT count(*), total(removed), total(device = ?) FROM pupils WHERE room = ?",
                [own, room],
            ).fetchone()
            if (state := self.room(room)) and not state.joining:
                raise InputError(_("The teacher has closed joining. Ask them to let you in."))
            if count - removed >= MOST_PUPILS:
                raise InputError(_("The room is full."))
            if on_device >= MOST_ON_ONE_DEVICE:
                raise InputError(
                    _("At most {n} pupils can share one device.", n=MOST_ON_ONE_DEVICE)
                )
            added = db.execute(
                "INSERT INTO pupils (room, number, token, device) VALUES (?, ?, ?, ?)",
                [room, count + 1, token, own],
            )
            return Pupil(added.lastrowid or 0, room, count + 1, token)

        def follow(pupil: Pupil) -> None:
            if known := self._work.get(room):
                known.pupils.setdefault(pupil.number, PupilsWork(pupil))

        return self._write(work, follow)

    def pupils(self, room: int, *, removed_too: bool = False) -> list[Pupil]:
        found = [work.pupil for work in list(self._work_in(room).pupils.values())]
        return [pupil for pupil in found if removed_too or not pupil.removed]

    def head_counts(self) -> dict[int, int]:
        """Of every room, without bringing their work into memory."""
        query = "SELECT room, count(*) FROM pupils WHERE NOT removed GROUP BY room"
        return self.database.read(lambda db: dict(db.execute(query)))

    def stamps(self) -> dict[int, str]:
        """Of every room that has entries: a text that changes when those that count do."""
        query = (
            "SELECT room, count(*) || ':' || sum(serial) FROM entries"
            " JOIN pupils ON pupils.id = pupil WHERE NOT struck AND NOT removed GROUP BY room"
        )
        return self.database.read(lambda db: dict(db.execute(query)))

    def remove(self, pupil: Pupil, *, removed: bool) -> None:
        """Their work is kept, and left out of everything."""

        def follow(known: RoomsWork, _result: object) -> None:
            known.pupils[pupil.number].pupil = pupil._replace(removed=removed)
            known.revision = next(revisions)

        query = "UPDATE pupils SET removed = ? WHERE id = ?"
        self._write_work(pupil, lambda db: db.execute(query, [removed, pupil.id]).rowcount, follow)

    def erase(self, pupils: Sequence[Pupil]) -> None:
        """Delete all that some pupils did. Their aliases stay, since later ones count from them."""

        def work(db: Connection) -> None:
            for table in ("entries", "progress"):
                db.executemany(f"DELETE FROM {table} WHERE pupil = ?", [[p.id] for p in pupils])

        self._write(work, lambda _result: self._work.clear())
        self.database.erase_deleted()

    # Their work

    def work_of(self, pupil: Pupil) -> PupilsWork:
        return self._work_in(pupil.room).pupils.get(pupil.number) or PupilsWork(pupil, revision=0)

    def save(self, pupil: Pupil, tap_id: str, changes: Changes) -> None:
        """A tap's id goes to the disk with what it did, so the same tap again does nothing."""
        who, forgotten = pupil.id, self.work_of(pupil).taps[: 1 - _MOST_TAPS]
        texts = [(entry, to_json(entry)) for entry in changes.entries]

        def work(db: Connection) -> list[Stored] | None:
            if not db.execute("INSERT OR IGNORE INTO taps VALUES (?, ?)", [who, tap_id]).rowcount:
                return None
            for old in forgotten:
                db.execute("DELETE FROM taps WHERE pupil = ? AND id = ?", [who, old])
            for step, progress in changes.progress.items():
                row = [who, step, to_json(progress)]
                db.execute("INSERT OR REPLACE INTO progress VALUES (?, ?, ?)", row)
            if changes.step is not None:
                db.execute("UPDATE pupils SET step = ? WHERE id = ?", [changes.step, who])
            insert = "INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?, ?, 0, ?)"
            return [
                Stored(added.lastrowid or 0, False, entry)
                for entry, text in texts
                for added in [db.execute(insert, [who, entry.id, entry.step, text, schema.ENTRIES])]
                if added.rowcount
            ]

        def follow(known: RoomsWork, added: list[Stored] | None) -> None:
            if added is None:
                return
            own = known.pupils[pupil.number]
            own.taps = [*own.taps[1 - _MOST_TAPS :], tap_id]
            own.progress.update(changes.progress)
            own.step = own.step if changes.step is None else changes.step
            for stored in added:
                known.add(stored)

        self._write_work(pupil, work, follow)

    def stored(self, room: int, step: Step | str | None = None) -> list[Stored]:
        """Return the work of the pupils who are not removed, oldest first.

        `step` narrows it to one name, or to all the names that a step may have had.
        """
        by_step = self._work_in(room).by_step
        if isinstance(step, str):
            names = [step]
        else:
            names = [name for name in list(by_step) if step is None or step.may_own(name)]
        found = [stored for name in names for stored in by_step.get(name, ())]
        if len(names) > 1:
            found.sort(key=attrgetter("serial"))
        gone = {pupil.number for pupil in self.pupils(room, removed_too=True) if pupil.removed}
        return [stored for stored in found if stored.entry.pupil not in gone] if gone else found

    def entries(self, room: int, step: str | None = None) -> list[Entry]:
        """Those of them that are not struck out."""
        return [stored.entry for stored in self.stored(room, step) if not stored.struck]

    def revision(self, room: int) -> int:
        """While it stays the same, the room's entries only grow."""
        return self._work_in(room).revision

    def answered(self, room: int, is_an_answer: Callable[[Stored], object]) -> set[int]:
        """Return the numbers of the pupils who have an entry that passes a test."""
        return {
            own.pupil.number
            for own in list(self._work_in(room).pupils.values())
            if not own.pupil.removed and any(map(is_an_answer, reversed(own.stored)))
        }

    def strike(self, pupil: Pupil, serials: Sequence[int], *, struck: bool) -> None:
        def work(db: Connection) -> None:
            rows = [(struck, serial) for serial in serials]
            db.executemany("UPDATE entries SET struck = ? WHERE serial = ?", rows)

        def follow(known: RoomsWork, _result: object) -> None:
            for stored in known.pupils[pupil.number].stored:
                stored.struck = struck if stored.serial in serials else stored.struck
            known.revision = next(revisions)

        self._write_work(pupil, work, follow)

    def upgrade_entries(self, shelf: Shelf) -> None:
        """Write the entries of format 1 anew, in each room whose lesson is on a shelf."""
        for number in self.database.read(schema.rooms_of_format_1):
            room = self._rooms[number]
            if lesson := schema.old_lesson(shelf, room.lesson, room.lang):
                upgrade = partial(schema.upgrade_entries, room=number, lesson=lesson)
                self._write(upgrade, lambda _result: self._work.clear())
