"""The teacher's secret, and the files that keep it from the computer's other accounts."""

import contextlib
import logging
import os
import secrets
import stat
from collections.abc import Iterator
from pathlib import Path

from tasban.text import InputError, _
from tasban.ui.document import html_document
from tasban.ui.markup import el

log = logging.getLogger("tasban")

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_SHORTEST = 12
_OTHER_ACCOUNTS = stat.S_IRWXG | stat.S_IRWXO


def _make_private(folder: Path) -> None:
    """Create a folder that only its owner can enter, or close one that others can."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    if os.name == "nt":  # It has access lists, and the user's data folder is private by its own.
        return
    mode = folder.stat().st_mode
    is_for_everybody = mode & stat.S_ISVTX  # Such as /tmp, which is not ours to close.
    if mode & _OTHER_ACCOUNTS and not is_for_everybody:
        with contextlib.suppress(OSError):  # A USB stick may know no permissions.
            folder.chmod(stat.S_IMODE(mode) & ~_OTHER_ACCOUNTS)
    if folder.stat().st_mode & _OTHER_ACCOUNTS:
        log.warning("Other accounts can open %s. Give --data a folder of your own.", folder)


def _write_private(path: Path, text: str) -> None:
    """Write a new file that only its owner can read, from the moment that it exists."""
    path.unlink(missing_ok=True)
    path.touch(mode=0o600, exist_ok=False)
    path.write_text(text, encoding="utf-8")


def _new_secret() -> str:
    """Return four groups of four random characters, with none that look alike."""
    groups = ("".join(secrets.choice(_LETTERS) for _letter in range(4)) for _group in range(4))
    return "-".join(groups)


def load_secret(folder: Path) -> str:
    """Make the data folder private, and return the secret that is kept there.

    It is made once, so that the teacher stays signed in over a restart.
    """
    path, secret = folder / "teacher-secret", ""
    try:
        _make_private(folder)
        # A teacher may have typed their own. One that cannot be read is replaced.
        with contextlib.suppress(FileNotFoundError, UnicodeDecodeError):
            secret = path.read_text(encoding="utf-8-sig").strip()
        if len(secret) < _SHORTEST:
            secret = _new_secret()
            _write_private(path, secret)
    except OSError as error:
        raise InputError(
            _(
                "Tasban cannot keep its data in {folder} ({reason}). Pick another folder with "
                "--data.",
                folder=str(folder),
                reason=str(error.strerror),
            )
        ) from error
    return secret


@contextlib.contextmanager
def redirect_file(folder: Path, url: str) -> Iterator[Path]:
    """Keep a private page that sends a browser on to an address with the secret in it.

    Every account can read a process's arguments, so a browser is given this file's name instead.
    """
    path = folder / "open-tasban.html"
    redirect = el("meta", http_equiv="refresh", content=f"0;url={url}")
    _write_private(path, html_document("Tasban", el("a", "Tasban", href=url), "en", redirect))
    try:
        yield path
    finally:
        with contextlib.suppress(OSError):
            path.unlink()
