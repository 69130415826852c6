"""Changing files so that a crash, a power cut or a full disk leaves all of a change, or none."""

import contextlib
import errno
import json
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tasban.text import InputError, _

Source = Callable[[], IO[bytes]]
"""A function that opens what a file is to hold."""
_JOURNAL_FORMAT = 1
_SCRATCH = ".scratch-"


@contextlib.contextmanager
def explaining_failure(folder: Path) -> Iterator[None]:
    """Turn the system's refusal to write in a folder into words for the teacher."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            words = _("Not saved: the teacher's disk is full. Free some space, then try again.")
        else:
            words = _(
                "Not saved: {name} cannot be written to on the teacher's computer ({reason}).",
                name=str(error.filename or folder),
                reason=str(error.strerror),
            )
        raise InputError(words) from error


@contextlib.contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Lend a folder for private files, which are not to lie in the system's temporary folder."""
    with tempfile.TemporaryDirectory(dir=parent, prefix=_SCRATCH) as folder:
        yield Path(folder)


def clear_scratch_folders(parent: Path) -> None:
    """Delete the scratch folders that a crash has left behind in a folder."""
    for folder in parent.glob(f"{_SCRATCH}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _sync(descriptor: int) -> None:
    """Wait until what was written to an open file is really on the disk."""
    if sys.platform == "darwin":
        import fcntl

        # There, a plain fsync leaves data in the drive's own cache. Some drives refuse this call.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync_folders_of(paths: Iterable[Path]) -> None:
    """Put renamings and deletions on the disk. Windows and some network drives cannot be asked."""
    for folder in {path.parent for path in paths}:
        with contextlib.suppress(OSError), contextlib.ExitStack() as closing:
            descriptor = os.open(folder, os.O_RDONLY)
            closing.callback(os.close, descriptor)
            _sync(descriptor)


@contextlib.contextmanager
def _synced(path: Path) -> Iterator[IO[bytes]]:
    """Open a file for writing, and put it on the disk before it is closed."""
    with path.open("wb") as file:
        yield file
        file.flush()
        _sync(file.fileno())


@contextlib.contextmanager
def writing(path: Path, draft: Path) -> Iterator[IO[bytes]]:
    """Open a draft on the same drive, which takes the path's place once it is on the disk."""
    try:
        with _synced(draft) as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    _sync_folders_of([path])


def write(path: Path, content: bytes) -> None:
    """Replace a file's content whole, or not at all."""
    with writing(path, path.with_name(f"{path.name}.draft")) as file:
        file.write(content)


def delete(path: Path) -> None:
    """Delete a file if it is there, so that it stays deleted after a power cut."""
    path.unlink(missing_ok=True)
    _sync_folders_of([path])


# Several files at once


@dataclass(frozen=True)
class _Step:
    """One file's part in a change."""

    path: Path
    existed: bool
    tag: str

    @property
    def draft(self) -> Path:
        return self.path.with_name(f".{self.tag}.new")

    @property
    def original(self) -> Path:
        """Where the old file waits until the whole change is made."""
        return self.path.with_name(f".{self.tag}.old")


def _write_journal(journal: Path, steps: list[_Step]) -> None:
    """Note the files of a change, so that `recover` can undo it after a crash."""

    def named(path: Path) -> str:
        """Leave the journal's own folder out, since that may be moved after a crash."""
        is_inside = path.is_relative_to(journal.parent)
        return str(path.relative_to(journal.parent) if is_inside else path.absolute())

    rows = [[named(step.path), step.existed, step.tag] for step in steps]
    write(journal, json.dumps({"format": _JOURNAL_FORMAT, "steps": rows}).encode())


def _read_journal(journal: Path) -> list[_Step]:
    rows = json.loads(journal.read_bytes())["steps"]
    return [_Step(journal.parent / name, existed, tag) for name, existed, tag in rows]


def _finished(journal: Path) -> Path:
    """Return the name that a journal takes at the moment when its change counts as made."""
    return journal.with_name(f"{journal.name}.done")


def replace_together(sources: Mapping[Path, Source | None], journal: Path) -> None:
    """Write some files, and delete those whose source is None: all of them, or none.

    The journal lists the files while they change. After a crash, `recover` needs it.
    """
    recover(journal)
    for path in sources:
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    steps = [_Step(path, os.path.lexists(path), secrets.token_hex(8)) for path in sources]
    _write_journal(journal, steps)
    try:
        for step in steps:
            if source := sources[step.path]:
                step.path.parent.mkdir(parents=True, exist_ok=True)
                with source() as content, _synced(step.draft) as draft:
                    shutil.copyfileobj(content, draft)
        for step in steps:
            if step.existed:
                step.path.replace(step.original)
            if sources[step.path]:
                step.draft.replace(step.path)
        _sync_folders_of(sources)
        journal.replace(_finished(journal))
        _sync_folders_of([journal])
    finally:
        recover(journal)


def recover(journal: Path) -> None:
    """Undo a change that was cut short, or clear up after one that was made."""
    if journal.exists():
        steps = _read_journal(journal)
        for step in steps:
            if os.path.lexists(step.original):
                step.original.replace(step.path)
            elif not step.existed and os.path.lexists(step.path):
                step.path.unlink()
        _sync_folders_of(step.path for step in steps)
        journal.replace(_finished(journal))
    if _finished(journal).exists():
        steps = _read_journal(_finished(journal))
        leftovers = [path for step in steps for path in (step.draft, step.original)]
        for path in filter(os.path.lexists, leftovers):
            path.unlink()
        _sync_folders_of(leftovers)
        delete(_finished(journal))
