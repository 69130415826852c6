"""One SQLite file that many threads write to. Writes that wait together share one commit."""

import contextlib
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tasban.classroom import schema
from tasban.text import InputError, Words, _

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

_SECONDS_FOR_A_LOCK = 0.5
_SETTINGS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "fullfsync = ON",  # On macOS, a plain fsync leaves data in the drive's own cache.
    "foreign_keys = ON",
    "secure_delete = ON",
)


class _Write(NamedTuple):
    work: Work[Any]
    then: Callable[[Any], object]
    done: Future[Any]


def _explained(error: sqlite3.Error, name: str) -> Words:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CONSTRAINT:
            return _("This room is closed.")
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return _(
                "Not saved: another program on the teacher's computer has locked {name}. Close "
                "that program, then try again.",
                name=name,
            )
        case sqlite3.SQLITE_FULL:
            return _("Not saved: the teacher's disk is full. Free some space, then try again.")
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return _("{name} is damaged. Move it away, or put a backup in its place.", name=name)
    return _(
        "Not saved: {name} cannot be written to on the teacher's computer ({reason}).",
        name=name,
        reason=str(error),
    )


class Database:
    """All work is done on one thread of its own, in the order of asking."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.trouble: Words | None = None
        """Why the last commit failed, if it did."""
        self._thread = ThreadPoolExecutor(1, "database")
        self._waiting: deque[_Write] = deque()
        self._has_log = True
        self._db = self._result(self._thread.submit(self._open))

    def _result(self, done: Future[T]) -> T:
        try:
            return done.result()
        except sqlite3.Error as error:
            raise InputError(_explained(error, self.path.name)) from error

    def _open(self) -> sqlite3.Connection:
        with contextlib.ExitStack() as on_failure:
            db = sqlite3.connect(self.path, timeout=_SECONDS_FOR_A_LOCK, isolation_level=None)
            on_failure.callback(db.close)  # Windows would not let an open file be moved away.
            if (found := schema.version(db)) > schema.FORMAT:
                words = _(
                    "{name} is from a newer Tasban. Update Tasban to open it.", name=self.path.name
                )
                raise InputError(words)
            for setting in _SETTINGS:
                db.execute(f"PRAGMA {setting}")
            if found < schema.FORMAT:
                with db:
                    db.execute("BEGIN IMMEDIATE")
                    schema.bring_up_to_date(db)
            on_failure.pop_all()
        return db

    def read(self, work: Work[T]) -> T:
        """It runs between commits."""
        return self._result(self._thread.submit(work, self._db))

    def write(self, work: Work[T], then: Callable[[T], object]) -> T:
        """On the disk when this returns. `then` runs after that, and before any later write.

        Work that refuses must do so before it changes anything.
        """
        done: Future[T] = Future()
        self._waiting.append(_Write(work, then, done))
        self._thread.submit(self._commit)
        return self._result(done)

    def _commit(self) -> None:
        group = [self._waiting.popleft() for _n in range(len(self._waiting))]
        if not group:
            return
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                made = []
                for write in group:
                    try:
                        made.append((write, write.work(self._db)))
                    except (InputError, sqlite3.IntegrityError) as refusal:
                        write.done.set_exception(refusal)
            self.trouble, self._has_log = None, True
            for write, result in made:
                write.then(result)
                write.done.set_result(result)
        except Exception as error:
            if isinstance(error, sqlite3.Error):
                self.trouble = _explained(error, self.path.name)
            for write in group:
                if not write.done.done():
                    write.done.set_exception(error)

    def empty_log(self, *, erase: bool = False) -> None:
        """Move all from the -wal file into the main one, so that a copy of that alone is whole."""

        def move(db: sqlite3.Connection) -> None:
            mode = "TRUNCATE" if erase else "PASSIVE"
            _busy, logged, moved = db.execute(f"PRAGMA wal_checkpoint({mode})").fetchone()
            self._has_log = moved < logged or logged < 0

        if self._has_log or erase:
            self.read(move)

    def backup(self) -> bytes:
        """Made in memory, since a full disk is a good time for one."""
        return self.read(lambda db: db.serialize())

    def close(self) -> None:
        self.read(lambda db: db.close())
