"""One SQLite file that many threads write to. Writes that wait together share one commit."""

import contextlib
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from filelock import FileLock

from tasban.app.classroom import write_log
from tasban.app.migrations import schema
from tasban.text import InputError, Words, _

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

_MILLISECONDS_FOR_A_LOCK = 250
"""A write waits this long twice: see `_begin`."""
_SETTINGS = (
    "synchronous = FULL",
    "fullfsync = ON",  # On macOS, a plain fsync leaves data in the drive's own cache.
    "foreign_keys = ON",
    "secure_delete = ON",
)

_checked: set[Path] = set()
"""The files that this process has found whole. The markbook opens the rooms at every visit."""


class UnreadableRoomsError(InputError):
    """The file is damaged, or from a newer Tasban."""


class _Write(NamedTuple):
    """A write that waits for a commit. The fields are as in `Database.write`."""

    work: Work[Any]
    then: Callable[[Any], object]
    done: Future[Any]


def _code(error: Exception) -> int:
    """Return SQLite's primary result code, or 0 for any other error."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _damaged(name: str) -> Words:
    return _("{name} is damaged. Move it away, or put a backup in its place.", name=name)


def _move_log_in(db: sqlite3.Connection) -> None:
    """Empty the log into the main file, as far as can be done without waiting for anybody."""
    db.execute("PRAGMA busy_timeout = 0")  # A backup may be reading, and taps must not wait for it.
    try:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    finally:
        db.execute(f"PRAGMA busy_timeout = {_MILLISECONDS_FOR_A_LOCK}")


def _explained(error: Exception, name: str) -> Words:
    """Return what to tell a user about an error from SQLite or from the disk."""
    match _code(error):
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
            return _damaged(name)
    return _(
        "Not saved: {name} cannot be written to on the teacher's computer ({reason}).",
        name=name,
        reason=str(error),
    )


class Database:
    """An open SQLite file. All work on it is done on one thread, in the order of asking."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.trouble: Words | None = None
        """Why the last commit failed, if it did."""
        self._thread = ThreadPoolExecutor(1, "database")
        self._waiting: deque[_Write] = deque()
        self._upkeep = FileLock(path.with_name(f"{path.name}-upkeep"))
        """Held by whichever of our processes is opening or rewriting the file."""
        self._erasure_due = path.with_name(f"{path.name}-erasing")
        """This file exists from a deletion until its last traces are gone."""
        self._db = self._result(self._thread.submit(self._open))

    def _result(self, done: Future[T]) -> T:
        """Wait for some work, and turn an error from SQLite or the disk into words for a user."""
        try:
            return done.result()
        except (sqlite3.Error, OSError) as error:
            is_damaged = _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
            kind = UnreadableRoomsError if is_damaged else InputError
            raise kind(_explained(error, self.path.name)) from error

    def _open(self) -> sqlite3.Connection:
        """Open, check and upgrade the file, and finish any erasure that a crash cut short."""
        with contextlib.ExitStack() as on_failure:
            with self._upkeep:
                write_log.discard_foreign_log(self.path)
                seconds = _MILLISECONDS_FOR_A_LOCK / 1000
                db = sqlite3.connect(self.path, timeout=seconds, isolation_level=None)
                on_failure.callback(db.close)  # Windows would not let an open file be moved away.
                self._check(db)
                self._prepare(db)
            if self._erasure_due.exists():
                with contextlib.suppress(sqlite3.OperationalError):  # The disk may still be full.
                    self._rewrite(db)
            _move_log_in(db)
            on_failure.pop_all()
        return db

    def _check(self, db: sqlite3.Connection) -> None:
        """Raise an UnreadableRoomsError if the file is from a newer Tasban, or is damaged."""
        name = self.path.name
        if schema.version(db) > schema.FORMAT:
            words = _("{name} is from a newer Tasban. Update Tasban to open it.", name=name)
            raise UnreadableRoomsError(words)
        if self.path not in _checked and not write_log.is_whole(db):
            raise UnreadableRoomsError(_damaged(name))
        _checked.add(self.path)

    @staticmethod
    def _prepare(db: sqlite3.Connection) -> None:
        """Set a new connection up for durable writes, and bring the file's tables up to date."""
        for setting in _SETTINGS:
            db.execute(f"PRAGMA {setting}")
        if write_log.read_mark(db) == write_log.UNMARKED:
            # Straight into the file, since a log with a mark looks foreign beside a file with none.
            db.execute("PRAGMA journal_mode = DELETE")
            write_log.write_mark(db, write_log.first_mark())
        db.execute("PRAGMA journal_mode = WAL")
        if schema.version(db) < schema.FORMAT:
            with db:
                db.execute("BEGIN IMMEDIATE")
                schema.bring_up_to_date(db)
                write_log.advance_mark(db)

    def read(self, work: Work[T]) -> T:
        """Run some work between two commits, and return its result."""
        return self._result(self._thread.submit(work, self._db))

    def write(self, work: Work[T], then: Callable[[T], object]) -> T:
        """Commit some work, and return its result once it is on the disk.

        `then` gets the result first, before any later write. Work that refuses must do so before
        it changes anything.
        """
        done: Future[T] = Future()
        self._waiting.append(_Write(work, then, done))
        self._thread.submit(self._commit)
        return self._result(done)

    def _begin(self) -> None:
        """Begin a transaction. If the file is locked, wait for our own upkeep and try once more."""
        try:
            self._db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY:
                raise
            # Another of our processes may be rewriting the file. That is worth waiting for.
            with self._upkeep:
                self._db.execute("BEGIN IMMEDIATE")

    def _commit(self) -> None:
        """Do all the writes that are waiting, in one transaction."""
        group = [self._waiting.popleft() for _n in range(len(self._waiting))]
        if not group:
            return
        try:
            with self._db:
                self._begin()
                write_log.advance_mark(self._db)
                results = []
                for write in group:
                    try:
                        results.append((write, write.work(self._db)))
                    except (InputError, sqlite3.IntegrityError) as refusal:
                        write.done.set_exception(refusal)
            self.trouble = None
            for write, result in results:
                write.then(result)
                write.done.set_result(result)
        except Exception as error:
            if isinstance(error, sqlite3.Error):
                self.trouble = _explained(error, self.path.name)
            for write in group:
                if not write.done.done():
                    write.done.set_exception(error)

    def empty_log(self) -> None:
        """Move all from the -wal file into the main one, so that a copy of that alone is whole."""
        if write_log.has_log(self.path):
            self.read(_move_log_in)

    def erase_deleted(self) -> None:
        """Leave no trace of deleted rows in any file. Call it after deleting a pupil's work.

        `secure_delete` is not enough: when SQLite moves a row to another page, a copy can stay in
        the old page's unused space. So the whole file is written anew, and writes wait meanwhile.
        """
        try:
            self.read(self._rewrite)
        except InputError as error:
            words = _(
                "It is deleted, but its last traces could not be wiped from {name}. Check that "
                "the disk has space. Tasban tries again when it next starts.",
                name=self.path.name,
            )
            raise InputError(words) from error

    def _rewrite(self, db: sqlite3.Connection) -> None:
        """Write the whole file anew. A marker file shows meanwhile that this is unfinished."""
        with self._upkeep:
            self._erasure_due.touch()
            try:
                db.execute("VACUUM")
                with db:
                    db.execute("BEGIN IMMEDIATE")
                    write_log.advance_mark(db)
            finally:
                _move_log_in(db)
            self._erasure_due.unlink()

    def copy_to(self, path: Path) -> None:
        """Write the rooms as they are now to a new file. Other connections can write meanwhile."""

        def copy(db: sqlite3.Connection) -> None:
            db.execute("VACUUM INTO ?", [str(path)])
            with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as copied:
                if not write_log.is_whole(copied):
                    raise UnreadableRoomsError(_damaged(self.path.name))
                # Its pages are laid out anew, so no log of the original fits it.
                copied.execute("PRAGMA synchronous = OFF")
                write_log.write_mark(copied, write_log.UNMARKED)

        self.read(copy)

    def close(self) -> None:
        self.read(lambda db: db.close())
