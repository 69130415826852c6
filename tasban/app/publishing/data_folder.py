"""One server at a time on a data folder, since two would overwrite each other's markbook."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from tasban.app.backup import restoring
from tasban.text import InputError, Words, _

_LOCK, _ADDRESS = "server.lock", "server-address"


def _in_use(folder: Path) -> Words:
    """Return the message for a data folder that another server holds, with its address if known."""
    try:
        address = (folder / _ADDRESS).read_text(encoding="utf-8")
    except FileNotFoundError:
        address = ""
    if not address:
        return _("Tasban is already starting in another window. Use that one.")
    return _(
        "Tasban is already running at {address} with the data in {folder}. Use that one, or "
        "close it first. A second server needs a folder of its own: give it --data FOLDER.",
        address=address,
        folder=str(folder),
    )


@contextlib.contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Keep other servers out of a data folder. The system frees it even if this one is killed."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        held = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(_in_use(folder)) from None
    with held:
        (folder / _ADDRESS).unlink(missing_ok=True)
        restoring.recover(folder)
        yield


def announce_address(folder: Path, address: str) -> None:
    """Leave word for a second server of where this one is."""
    with contextlib.suppress(OSError):  # A full disk must not keep the teacher from their data.
        (folder / _ADDRESS).write_text(address, encoding="utf-8")
