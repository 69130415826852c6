"""Putting a checked backup in place, once what it replaces is safe in a backup of its own."""

import filecmp
from datetime import datetime
from itertools import count
from pathlib import Path

from tasban.app.backup import saving
from tasban.app.backup.checking import Backup
from tasban.app.backup.saving import ENDING, MARKBOOK, Folders, Members
from tasban.app.classroom import durable, write_log
from tasban.app.classroom.database import UnreadableRoomsError

_JOURNAL = "restore.journal"


def recover(data: Path) -> None:
    """Undo a restore that was cut short, and delete what it or a backup left lying about."""
    durable.recover(data / _JOURNAL)
    durable.clear_scratch_folders(data)


def set_aside_backups(folders: Folders) -> list[Path]:
    """Return the backups of what each restore replaced, newest first."""
    paths = folders.set_aside.glob(f"[!.]*{ENDING}")
    return sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True)


def _present_rooms(folders: Folders, scratch: Path) -> Members:
    """Return a copy of the rooms that are about to be replaced, or their raw files if damaged."""
    try:
        return saving.copy_of_rooms(folders, scratch)
    except UnreadableRoomsError:
        # That is often the reason for restoring. An expert may still get something out of them.
        paths = write_log.files_of(folders.rooms)
        return {f"unreadable/{path.name}": path for path in paths if path.exists()}


def _set_aside(folders: Folders, lessons: list[Path]) -> None:
    """Write a backup of the rooms, the markbook and those `lessons` that a restore will replace."""
    folders.set_aside.mkdir(exist_ok=True, mode=0o700)
    stem = f"before-restore-{datetime.now():%Y-%m-%d}"
    paths = (folders.set_aside / f"{stem}-{number}{ENDING}" for number in count(1))
    free_path = next(path for path in paths if not path.exists())
    with durable.scratch_folder(folders.data) as scratch:
        members = {**_present_rooms(folders, scratch), **saving.class_files(folders)}
        members |= {saving.lesson_member(path, folders): path for path in lessons}
        with durable.writing(free_path, scratch / "draft") as file:
            saving.pack(members, file)


def _changed_lessons(backup: Backup, folders: Folders) -> dict[Path, Path]:
    """Return the unpacked file for each lesson's path at which the disk has something else."""
    changed = {}
    for name, unpacked in backup.lessons.items():
        path = folders.lessons / name
        is_same = path.is_file() and filecmp.cmp(path, unpacked, shallow=False)
        if not is_same and not saving.is_tasbans_own(path, folders):
            changed[path] = unpacked
    return changed


def _source(path: Path) -> durable.Source:
    return lambda: path.open("rb")


def restore(backup: Backup, folders: Folders) -> None:
    """Replace the rooms and the markbook, and put the backup's lessons back among the others.

    It happens whole or not at all. Nothing else may have the rooms or the markbook open.
    """
    lessons = _changed_lessons(backup, folders)
    _set_aside(folders, [path for path in lessons if path.is_file()])

    # A file that maps to None is deleted.
    files: dict[Path, Path | None] = dict.fromkeys(write_log.files_of(folders.rooms))
    files[folders.rooms] = backup.rooms
    if not backup.is_only_rooms:
        markbook = folders.data / MARKBOOK
        markbook.mkdir(exist_ok=True, mode=0o700)
        files |= dict.fromkeys(saving.class_files(folders).values())
        files |= {markbook / name: unpacked for name, unpacked in backup.classes.items()}
    files |= lessons
    sources = {path: _source(new) if new else None for path, new in files.items()}
    durable.replace_together(sources, folders.data / _JOURNAL)
