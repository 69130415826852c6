"""Unpacking a file that is said to be a backup, and checking all of it before it is used."""

import contextlib
import errno
import shutil
import sqlite3
import zipfile
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePath

from tasban.app.backup.saving import FORMAT, LESSONS, MANIFEST, MARKBOOK, ROOMS
from tasban.app.classroom.database import UnreadableRoomsError
from tasban.app.classroom.store import Store
from tasban.app.markbook import book
from tasban.app.migrations import schema
from tasban.text import InputError, _
from tasban.text.typed_json import NewerFormatError, UnreadableError, from_plain, versioned

_MOST_MANIFEST_BYTES = 20_000_000
_NOT_A_BACKUP = _("This file is not a backup from Tasban. Nothing was changed.")
_DAMAGED = _("This backup is damaged or incomplete. Nothing was changed. Try another copy of it.")
_NEWER = _("This backup is from a newer Tasban. Update Tasban to restore it.")
_START_OF_SQLITE, _START_OF_ZIP = b"SQLite format 3\0", b"PK\3\4"


@dataclass
class Backup:
    """A backup that was found whole, as files in a scratch folder."""

    made: datetime | None = None
    rooms: Path | None = None
    room_count: int = 0
    is_only_rooms: bool = False
    """Whether it is a bare file of rooms, which says nothing about the markbook."""
    classes: dict[PurePath, Path] = field(default_factory=dict)
    lessons: dict[PurePath, Path] = field(default_factory=dict)
    """Like the classes, by their paths within their own folder."""


def _count_rooms(path: Path) -> int:
    """Open the rooms as a class would, which checks them and brings them up to date."""
    try:
        with contextlib.closing(sqlite3.connect(path)) as db:
            version = schema.version(db)
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    except (sqlite3.DatabaseError, UnicodeError) as error:
        raise InputError(_DAMAGED) from error
    if version < 1 or "rooms" not in tables:
        raise InputError(_NOT_A_BACKUP)
    if version > schema.FORMAT:
        raise InputError(_NEWER)
    try:
        with Store(path) as store:
            return len(store.rooms())
    except UnreadableRoomsError as error:
        raise InputError(_DAMAGED) from error


@dataclass(frozen=True)
class _Manifest:
    """The file in a backup that says when it was made, and which files it must hold."""

    made: int
    files: list[str]
    """The zip's own list has no checksum, so damage to that could hide a file."""


def _read_manifest(archive: zipfile.ZipFile) -> _Manifest:
    """Return a zip's manifest, or raise an InputError if it is missing, damaged or too new."""
    if MANIFEST not in archive.namelist():
        raise InputError(_NOT_A_BACKUP)
    with archive.open(MANIFEST) as file:
        text = file.read(_MOST_MANIFEST_BYTES).decode()  # A zip may understate its sizes.
    try:
        return from_plain(versioned(text, FORMAT)[1], _Manifest)
    except NewerFormatError as error:
        raise InputError(_NEWER) from error
    except UnreadableError as error:
        raise InputError(_DAMAGED) from error


def _check_class(path: Path) -> None:
    """Refuse a backup if the markbook's class in this file is from a newer Tasban."""
    try:
        versioned(path.read_text(encoding="utf-8-sig", errors="replace"), book.FORMAT)
    except NewerFormatError as error:
        raise InputError(_NEWER) from error
    except UnreadableError:
        pass  # It was so when it was saved. The markbook names it, and the other classes open.


def _path_within(folder: str, member: str) -> PurePath | None:
    """Return where a member lies within one of the backup's folders, if it does."""
    if not member.startswith(f"{folder}/"):
        return None
    path = PurePath(member.removeprefix(f"{folder}/"))
    # We write no such name, and ".." or a drive would lead out of the folder.
    if path.anchor or not path.parts or any(part.startswith(".") for part in path.parts):
        raise InputError(_DAMAGED)
    return path


def _unpack(archive: zipfile.ZipFile, scratch: Path) -> Backup:
    """Unpack each file that the manifest lists into a scratch folder, and check it."""
    manifest = _read_manifest(archive)
    backup = Backup(datetime.fromtimestamp(manifest.made))
    members = [archive.getinfo(name) for name in manifest.files]
    if sum(member.file_size for member in members) > shutil.disk_usage(scratch).free:
        raise OSError(errno.ENOSPC, "No space left to unpack the backup")
    for number, member in enumerate(members):
        unpacked = scratch / f"member-{number}"
        # Reading a member to its end checks it against its checksum.
        with archive.open(member) as content, unpacked.open("wb") as file:
            shutil.copyfileobj(content, file)
        if member.filename == ROOMS:
            backup.rooms, backup.room_count = unpacked, _count_rooms(unpacked)
        elif path := _path_within(MARKBOOK, member.filename):
            _check_class(unpacked)
            backup.classes[path] = unpacked
        elif path := _path_within(LESSONS, member.filename):
            backup.lessons[path] = unpacked
    return backup


def check(upload: Path, scratch: Path) -> Backup:
    """Return what a backup holds, or raise an InputError that says why it cannot be restored.

    The upload must be a copy, since a bare file of rooms is brought up to date where it lies.
    """
    with upload.open("rb") as file:
        start = file.read(len(_START_OF_SQLITE))
    if start == _START_OF_SQLITE:
        return Backup(rooms=upload, room_count=_count_rooms(upload), is_only_rooms=True)
    if not start.startswith(_START_OF_ZIP):
        raise InputError(_NOT_A_BACKUP)
    try:
        with zipfile.ZipFile(upload) as archive:
            return _unpack(archive, scratch)
    except InputError:
        raise
    except Exception as error:  # A broken zip can raise nearly any kind, even an OSError.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise  # The trouble is with our own disk.
        raise InputError(_DAMAGED) from error
