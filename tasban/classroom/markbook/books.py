"""The markbook on the disk: a file for each class, written whole and then put in its place.

So a full disk or a power cut leaves the file as it was, and what is deleted is in no file.
"""

import errno
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tasban.classroom.markbook.book import FORMAT, Book, new_id
from tasban.classroom.markbook.names import key
from tasban.lessons.hand_in import clean_name
from tasban.text import InputError, Words, _
from tasban.text.typed_json import NewerFormatError, from_plain, to_plain, versioned

MOST_CLASSES = 50


def _read(path: Path) -> Book | Words:
    try:
        return from_plain(versioned(path.read_text(encoding="utf-8-sig"), FORMAT)[1], Book)
    except NewerFormatError:
        return _("{name} is from a newer Tasban. Update Tasban to open it.", name=str(path))
    except (InputError, UnicodeError):
        return _("{name} is damaged. Move it away, or put a backup in its place.", name=str(path))


class Books:
    """For one thread at a time. It notices what another Tasban on this computer has written."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.version = 0
        """Another number after every change."""
        self._files: dict[str, tuple[object, Book | Words]] = {}

    def catch_up(self) -> None:
        files: dict[str, tuple[object, Book | Words]] = {}
        for path in sorted(self.folder.glob("[!.]*.json")):
            try:
                stamp, known = self._stamp(path), self._files.get(path.stem)
                files[path.stem] = known if known and known[0] == stamp else (stamp, _read(path))
            except OSError as error:
                why = _("{name} cannot be read ({why}).", name=str(path), why=str(error.strerror))
                files[path.stem] = None, why
        if files != self._files:
            self._files, self.version = files, self.version + 1

    @staticmethod
    def _stamp(path: Path) -> object:
        found = path.stat()
        return found.st_ino, found.st_mtime_ns, found.st_size

    @property
    def classes(self) -> dict[str, Book]:
        books = [(name, b) for name, (_stamp, b) in self._files.items() if isinstance(b, Book)]
        return dict(sorted(books, key=lambda item: key(item[1].title)))

    @property
    def troubles(self) -> list[Words]:
        """Why some files are left as they are."""
        return [found for _stamp, found in self._files.values() if isinstance(found, Words)]

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.folder.mkdir(exist_ok=True, mode=0o700)
            try:
                yield
            finally:
                for draft in self.folder.glob("*.draft"):  # One left by a crash holds names too.
                    draft.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(
                _("Not saved: the teacher's disk is full. Free some space, then try again.")
                if error.errno in (errno.ENOSPC, errno.EDQUOT)
                else _(
                    "Not saved: {name} cannot be written to on the teacher's computer ({reason}).",
                    name=str(self.folder),
                    reason=str(error.strerror),
                )
            ) from error

    def _save(self, name: str, book: Book) -> None:
        text = json.dumps(to_plain(book), ensure_ascii=False, separators=(",", ":"))
        draft = self.folder / f"{new_id()}.draft"
        with self._writing():
            with draft.open("wb") as file:
                file.write(text.encode(errors="replace"))
                file.flush()
                os.fsync(file.fileno())
            self._files[name] = self._stamp(draft.replace(self.folder / f"{name}.json")), book
            self.version += 1

    def _titled(self, typed: str) -> tuple[str, str | None]:
        """A title, and the class that has it."""
        if not key(title := clean_name(typed)):
            raise InputError(_("Give the class a name."))
        self.catch_up()
        return title, next((n for n, b in self.classes.items() if key(b.title) == key(title)), None)

    def start(self, typed: str) -> str:
        """A new class, or the one that has this title already."""
        title, name = self._titled(typed)
        if name is None:
            if len(self._files) >= MOST_CLASSES:
                raise InputError(_("The markbook holds {n} classes at most.", n=MOST_CLASSES))
            self._save(name := f"class-{new_id()}", Book(title))
        return name

    def rename(self, name: str, typed: str) -> None:
        title, owner = self._titled(typed)
        if owner not in (None, name):
            raise InputError(_("Another class has that name."))
        self.change(name, lambda book: replace(book, title=title))

    def change(self, name: str, how: Callable[[Book], Book]) -> None:
        self.catch_up()
        if (book := self.classes.get(name)) is None:
            raise InputError(_("This class is no longer in the markbook."))
        if (changed := how(book)) != book:
            self._save(name, changed)

    def delete(self, name: str) -> None:
        with self._writing():
            (self.folder / f"{name}.json").unlink(missing_ok=True)
        self.catch_up()
