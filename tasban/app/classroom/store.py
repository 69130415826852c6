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
"""How many taps' ids are remembered for each pupil. A browser keeps half as many at most."""
_MOST_ROOMS_IN_MEMORY = 8
_PUPILS = "SELECT id, room, number, token, removed FROM pupils"


def _read_rooms(db: Connection) -> dict[int, RoomState]:
    """Read every room's state, by its id, newest first."""
    rooms = {}
    for number, is_open, text in db.execute("SELECT * FROM rooms ORDER BY id DESC"):
        state = json.loads(text)
        state |= {"id": number, "open": bool(is_open), "revealed": tuple(state["revealed"])}
        rooms[number] = RoomState(**state)
    return rooms


def _read_work(db: Connection, room: int) -> RoomsWork:
    """Read a room's pupils, with their entries, their progress and the ids of their last taps."""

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
        """This goes up with every change."""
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
            data_version = db.execute("PRAGMA data_version").fetchone()
            if data_version != self._data_version:
                self._rooms, self._work, self._data_version = _read_rooms(db), {}, data_version
                self.version += 1

        self.database.read(look)

    def _write(self, work: Work[T], then: Callable[[T], object]) -> T:
        """Commit some work, and then let `then` make the same change in memory."""

        def follow(result: T) -> None:
            then(result)
            self.version += 1

        return self.database.write(work, follow)

    def _work_in(self, room: int) -> RoomsWork:
        """Return a room's work. The open room and the last few that were read stay in memory."""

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
        """Commit some work for a pupil, and let `then` update their room if that is in memory."""

        def follow(result: T) -> None:
            if (rooms_work := self._work.get(pupil.room)) and pupil.number in rooms_work.pupils:
                then(rooms_work, result)
                rooms_work.pupils[pupil.number].revision = next(revisions)

        self._write(work, follow)

    # Rooms

    def rooms(self) -> list[RoomState]:
        """Return every room, newest first."""
        return list(self._rooms.values())

    def room(self, number: int) -> RoomState | None:
        return self._rooms.get(number)

    def _is_open(self, number: int) -> bool:
        return number in self._rooms and self._rooms[number].open

    def open_room(self) -> RoomState | None:
        return next((room for room in self._rooms.values() if room.open), None)

    def _write_rooms(self, work: Work[object]) -> dict[int, RoomState]:
        """Commit a change to the table of rooms, and return all the rooms as they then are."""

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
        """Open one room and close the others, or with None close them all."""
        self._write_rooms(lambda db: db.execute("UPDATE rooms SET open = (id IS ?)", [number]))

    def change(self, number: int, **changes: Unpack[RoomChanges]) -> None:
        """Set some fields of a room, and leave the others as they are on the disk."""

        def work(db: Connection) -> None:
            if room := _read_rooms(db).get(number):
                state = json.dumps({**asdict(room), **changes})
                db.execute("UPDATE rooms SET state = ? WHERE id = ?", [state, number])

        self._write_rooms(work)

    def delete(self, number: int) -> None:
        """Delete a room with all its pupils' work, and wipe its traces from the file."""
        self._write_rooms(lambda db: db.execute("DELETE FROM rooms WHERE id = ?", [number]))
        self.database.erase_deleted()

    # Pupils

    def join(
        self, room: int, *, ticket: str = "", device: str = "", pretend: bool = False
    ) -> Pupil:
        """Add a pupil to a room, or raise an `InputError` if it takes no more.

        A form that is sent twice, as by a double tap, has one ticket and makes one pupil.
        """
        token = None if pretend else _digest(f"{room}:{ticket or secrets.token_hex(16)}")
        device_digest = _digest(f"{room}:{device}") if device else None

        def work(db: Connection) -> Pupil:
            if existing := db.execute(f"{_PUPILS} WHERE token = ?", [token]).fetchone():
                return Pupil(*existing)
            count, removed, on_device = db.execute(
                "SELECT count(*), total(removed), total(device = ?) FROM pupils WHERE room = ?",
                [device_digest, room],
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
                [room, count + 1, token, device_digest],
            )
            return Pupil(added.lastrowid or 0, room, count + 1, token)

        def follow(pupil: Pupil) -> None:
            if rooms_work := self._work.get(room):
                rooms_work.pupils.setdefault(pupil.number, PupilsWork(pupil))

        return self._write(work, follow)

    def pupils(self, room: int, *, removed_too: bool = False) -> list[Pupil]:
        """Return a room's pupils in the order of their joining."""
        everybody = [work.pupil for work in list(self._work_in(room).pupils.values())]
        return [pupil for pupil in everybody if removed_too or not pupil.removed]

    def head_counts(self) -> dict[int, int]:
        """Return each room's number of pupils, without bringing its work into memory."""
        query = "SELECT room, count(*) FROM pupils WHERE NOT removed GROUP BY room"
        return self.database.read(lambda db: dict(db.execute(query)))

    def stamps(self) -> dict[int, str]:
        """Return a text for each room with entries, which changes when those that count do."""
        query = (
            "SELECT room, count(*) || ':' || sum(serial) FROM entries"
            " JOIN pupils ON pupils.id = pupil WHERE NOT struck AND NOT removed GROUP BY room"
        )
        return self.database.read(lambda db: dict(db.execute(query)))

    def remove(self, pupil: Pupil, *, removed: bool) -> None:
        """Remove a pupil or put them back. Their work is kept, and left out of everything."""

        def follow(rooms_work: RoomsWork, _result: object) -> None:
            rooms_work.pupils[pupil.number].pupil = pupil._replace(removed=removed)
            rooms_work.revision = next(revisions)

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
        """Return all that a pupil has done, which is nothing if their room has been deleted."""
        return self._work_in(pupil.room).pupils.get(pupil.number) or PupilsWork(pupil, revision=0)

    def save(self, pupil: Pupil, tap_id: str, changes: Changes) -> None:
        """Store what a tap did. Its id goes with it, so the same tap again does nothing."""
        pupil_id, forgotten = pupil.id, self.work_of(pupil).taps[: 1 - _MOST_TAPS]
        texts = [(entry, to_json(entry)) for entry in changes.entries]

        def work(db: Connection) -> list[Stored] | None:
            tap = db.execute("INSERT OR IGNORE INTO taps VALUES (?, ?)", [pupil_id, tap_id])
            if not tap.rowcount:
                return None
            for old in forgotten:
                db.execute("DELETE FROM taps WHERE pupil = ? AND id = ?", [pupil_id, old])
            for step, progress in changes.progress.items():
                row = [pupil_id, step, to_json(progress)]
                db.execute("INSERT OR REPLACE INTO progress VALUES (?, ?, ?)", row)
            if changes.step is not None:
                db.execute("UPDATE pupils SET step = ? WHERE id = ?", [changes.step, pupil_id])
            insert = "INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?, ?, 0, ?)"
            added = []
            for entry, text in texts:
                cursor = db.execute(insert, [pupil_id, entry.id, entry.step, text, schema.ENTRIES])
                if cursor.rowcount:
                    added.append(Stored(cursor.lastrowid or 0, False, entry))
            return added

        def follow(rooms_work: RoomsWork, added: list[Stored] | None) -> None:
            if added is None:
                return
            pupils_work = rooms_work.pupils[pupil.number]
            pupils_work.taps = [*pupils_work.taps[1 - _MOST_TAPS :], tap_id]
            pupils_work.progress.update(changes.progress)
            if changes.step is not None:
                pupils_work.step = changes.step
            for stored in added:
                rooms_work.add(stored)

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
        selected = [stored for name in names for stored in by_step.get(name, ())]
        if len(names) > 1:
            selected.sort(key=attrgetter("serial"))
        removed = {pupil.number for pupil in self.pupils(room, removed_too=True) if pupil.removed}
        if not removed:
            return selected
        return [stored for stored in selected if stored.entry.pupil not in removed]

    def entries(self, room: int, step: str | None = None) -> list[Entry]:
        """Return the entries of `stored` that are not struck out."""
        return [stored.entry for stored in self.stored(room, step) if not stored.struck]

    def revision(self, room: int) -> int:
        """Return a number that stays the same for as long as a room's entries only grow."""
        return self._work_in(room).revision

    def answered(self, room: int, is_an_answer: Callable[[Stored], object]) -> set[int]:
        """Return the numbers of the pupils who have an entry that passes a test."""
        return {
            work.pupil.number
            for work in list(self._work_in(room).pupils.values())
            if not work.pupil.removed and any(map(is_an_answer, reversed(work.stored)))
        }

    def strike(self, pupil: Pupil, serials: Sequence[int], *, struck: bool) -> None:
        """Strike some of a pupil's entries out, or put them back."""

        def work(db: Connection) -> None:
            rows = [(struck, serial) for serial in serials]
            db.executemany("UPDATE entries SET struck = ? WHERE serial = ?", rows)

        def follow(rooms_work: RoomsWork, _result: object) -> None:
            for stored in rooms_work.pupils[pupil.number].stored:
                if stored.serial in serials:
                    stored.struck = struck
            rooms_work.revision = next(revisions)

        self._write_work(pupil, work, follow)

    def upgrade_entries(self, shelf: Shelf) -> None:
        """Write the entries of format 1 anew, in each room whose lesson is on a shelf."""
        for number in self.database.read(schema.rooms_of_format_1):
            room = self._rooms[number]
            if lesson := schema.old_lesson(shelf, room.lesson, room.lang):
                upgrade = partial(schema.upgrade_entries, room=number, lesson=lesson)
                self._write(upgrade, lambda _result: self._work.clear())
