"""Writing a backup. It is a zip file, whose layout is in docs/teachers/backup.md."""

import json
import time
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tasban.app.classroom import durable
from tasban.app.classroom.database import Database
from tasban.app.markbook.books import CLASS_FILES
from tasban.notebooks import folders_under

FORMAT = 1
ENDING = ".tasban"
"""Not ".zip", which Safari would unpack as soon as it is downloaded."""
MANIFEST, ROOMS, MARKBOOK, LESSONS = "backup.json", "rooms.sqlite", "markbook", "lessons"
"""What a backup holds. The rooms and the markbook have the same names in the data folder."""

Members = Mapping[str, Path]
"""Files on the disk, by their names in a backup."""


@dataclass(frozen=True)
class Folders:
    """Where a teacher's things are."""

    data: Path
    lessons: Path

    @property
    def rooms(self) -> Path:
        return self.data / ROOMS

    @property
    def set_aside(self) -> Path:
        """The folder of backups of what each restore replaced."""
        return self.data / "set-aside"


def copy_of_rooms(folders: Folders, scratch: Path) -> Members:
    """Copy the rooms into a scratch folder, as one consistent file, if there are any."""
    if not folders.rooms.exists():
        return {}
    with closing(Database(folders.rooms)) as database:
        database.copy_to(scratch / ROOMS)
    return {ROOMS: scratch / ROOMS}


def class_files(folders: Folders) -> Members:
    """Return the markbook's files, one for each class."""
    paths = sorted((folders.data / MARKBOOK).glob(CLASS_FILES))
    return {f"{MARKBOOK}/{path.name}": path for path in paths}


def is_tasbans_own(path: Path, folders: Folders) -> bool:
    """Return whether a path among the lessons is really in the data folder, as the secret is."""
    data, lessons = folders.data.resolve(), folders.lessons.resolve()
    if lessons != data and lessons.is_relative_to(data):
        return False
    return path.suffix != ".ipynb" and path.resolve().is_relative_to(data)


def _lesson_files(folders: Folders) -> Iterator[Path]:
    """Yield the teacher's notebooks, and the pictures and tables that lie among them."""
    for folder in folders_under(folders.lessons):
        for path in sorted(folder.iterdir()):
            is_wanted = not path.name.startswith(".") and path.suffix not in (ENDING, ".pyc")
            if is_wanted and path.is_file() and not is_tasbans_own(path, folders):
                yield path


def lesson_member(path: Path, folders: Folders) -> str:
    """Return the name that a file among the teacher's lessons has in a backup."""
    return f"{LESSONS}/{path.relative_to(folders.lessons).as_posix()}"


def pack(members: Members, file: IO[bytes]) -> None:
    """Write some files into a zip, after a manifest that lists them."""
    # The lightest compression is several times faster than the usual, and nearly as small.
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        manifest = {"format": FORMAT, "made": int(time.time()), "files": list(members)}
        archive.writestr(MANIFEST, json.dumps(manifest))
        for name, path in members.items():
            archive.write(path, name)


def save(folders: Folders, file: IO[bytes]) -> None:
    """Write a backup to an open file. A class may go on, but the markbook must not change."""
    with durable.scratch_folder(folders.data) as scratch:
        lessons = {lesson_member(path, folders): path for path in _lesson_files(folders)}
        pack({**copy_of_rooms(folders, scratch), **class_files(folders), **lessons}, file)
