"""Telling whether SQLite's write-ahead log, the -wal file, belongs to the database beside it.

SQLite does not check. If a crash leaves a log behind and a backup is then copied over the
database, it replays the log onto the backup, and mixes the pages of two different files.

So every commit counts up a number in the database's header, which we call its mark. The log then
holds the mark of each of its commits, and belongs only to a file that has one of those marks, or
the one just before. The mark is kept in `application_id`, the header's only free field.
"""

import hashlib
import secrets
import shutil
import sqlite3
import struct
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

from tasban.app.classroom import durable

UNMARKED = 0
"""The mark of a backup, and of a file from a release that wrote no marks."""
_LAST_MARK = 2**31 - 1

# The layouts are from https://www.sqlite.org/fileformat.html.
_LOG_HEADER = struct.Struct(">8xI4x8s8x")  # The size of a page, and the log's salt.
_FRAME_START = struct.Struct(">I4x8s8x68xI")  # The page's number, a salt, and page 1's mark.
_FRAME_HEADER_BYTES = 24


def log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}-wal")


def files_of(database: Path) -> list[Path]:
    """Return a database's own path, and those of the files that SQLite may keep beside it."""
    endings = ("", "-wal", "-shm", "-journal")
    return [database.with_name(database.name + ending) for ending in endings]


def read_mark(db: sqlite3.Connection) -> int:
    """Return the number in a database's header by which its own log is recognised."""
    return int(db.execute("PRAGMA application_id").fetchone()[0])


def write_mark(db: sqlite3.Connection, mark: int) -> None:
    db.execute(f"PRAGMA application_id = {mark}")


def first_mark() -> int:
    """Return a random mark, so that two files do not count through the same numbers."""
    return _after(secrets.randbelow(_LAST_MARK))


def _after(mark: int) -> int:
    """Return the next mark. Marks wrap round, and are never 0."""
    return mark % _LAST_MARK + 1


def advance_mark(db: sqlite3.Connection) -> None:
    """Count up the mark in a database's header. Every commit must do so."""
    write_mark(db, _after(read_mark(db)))


def is_whole(db: sqlite3.Connection) -> bool:
    """Return whether every page, row and index of a database is in order."""
    try:
        return bool(db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return False
        raise


def _without_log(database: Path) -> sqlite3.Connection:
    """Open a database as its main file alone has it, ignoring any write-ahead log."""
    # Not `open`: closing a plain file would drop the locks that SQLite holds in this process.
    return sqlite3.connect(f"file:{quote(str(database))}?immutable=1", uri=True)


def _marks_in(log: Path) -> list[int]:
    """Return the mark of each commit in a write-ahead log, read from its copies of page 1."""
    marks = []
    with log.open("rb") as file:
        header = file.read(_LOG_HEADER.size)
        if len(header) < _LOG_HEADER.size:
            return []
        page_size, salt = _LOG_HEADER.unpack(header)
        while len(frame := file.read(_FRAME_HEADER_BYTES + page_size)) >= _FRAME_START.size:
            page, frame_salt, mark = _FRAME_START.unpack_from(frame)
            if frame_salt != salt:  # The rest is left from an earlier round of the log.
                break
            if page == 1:
                marks.append(mark)
    return marks


def _is_spoilt_by_its_log(database: Path) -> bool:
    """Return whether a database is whole alone, and damaged once the log is replayed on a copy."""
    with closing(_without_log(database)) as db:
        if not is_whole(db):
            return False
    with durable.scratch_folder(database.parent) as folder:
        copy = shutil.copyfile(database, folder / database.name)
        shutil.copyfile(log_of(database), log_of(copy))
        with closing(sqlite3.connect(copy)) as db:
            if not is_whole(db):
                return True
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            expected_bytes = db.execute(query).fetchone()[0]
        # Closing moves the log in. A log for a larger file stays out, or makes this one too long.
        return has_log(copy) or copy.stat().st_size != expected_bytes


def has_log(database: Path) -> bool:
    """Return whether there is a log with anything in it."""
    try:
        return log_of(database).stat().st_size > 0
    except FileNotFoundError:
        return False


def _has_foreign_log(database: Path) -> bool:
    """Return whether the log beside a database was written for some other file."""
    try:
        with closing(_without_log(database)) as db:
            mark = read_mark(db)
    except sqlite3.DatabaseError:
        return False  # It may have been torn while its log was moved in, and need the log.
    marks = _marks_in(log_of(database))
    if mark == UNMARKED and not any(marks):
        return _is_spoilt_by_its_log(database)  # An earlier release left this log.
    return bool(marks) and mark not in marks and _after(mark) not in marks


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def discard_foreign_log(database: Path) -> None:
    """Delete a log that was written for a file which has since been replaced by this one."""
    log = log_of(database)
    # If the log changes or goes while we look, another process is using the two together.
    with suppress(FileNotFoundError):
        before = _digest(log)
        if has_log(database) and _has_foreign_log(database) and _digest(log) == before:
            log.unlink()
