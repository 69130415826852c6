"""The markbook on the disk: a file for each class, written whole and then put in its place.

So a full disk or a power cut leaves the file as it was, and what is deleted is in no file.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path

from tasban.app.classroom import durable
from tasban.app.markbook.book import FORMAT, Book, new_id
from tasban.app.markbook.names import key
from tasban.lessons.hand_in import clean_name
from tasban.text import InputError, Words, _
from tasban.text.typed_json import NewerFormatError, from_plain, to_plain, versioned

MOST_CLASSES = 50
CLASS_FILES = "[!.]*.json"


def _read(path: Path) -> Book | Words:
    """Return the class in a file, or else the reason why it cannot be read."""
    try:
        return from_plain(versioned(path.read_text(encoding="utf-8-sig"), FORMAT)[1], Book)
    except NewerFormatError:
        return _("{name} is from a newer Tasban. Update Tasban to open it.", name=str(path))
    except (InputError, UnicodeError):
        return _("{name} is damaged. Move it away, or put a backup in its place.", name=str(path))


def _encoded(book: Book) -> bytes:
    text = json.dumps(to_plain(book), ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace")


class Books:
    """The classes in a folder, for one thread at a time.

    It notices files that were restored or copied into the folder.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.version = 0
        """This goes up with every change."""
        self._files: dict[str, tuple[object, Book | Words]] = {}
        self._journal = folder / "change.journal"
        durable.recover(self._journal)

    def catch_up(self) -> None:
        """Read the files that have changed since the last look."""
        files: dict[str, tuple[object, Book | Words]] = {}
        for path in sorted(self.folder.glob(CLASS_FILES)):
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
        """Return a value that changes whenever a file is written or replaced."""
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size

    @property
    def classes(self) -> dict[str, Book]:
        """The classes that can be read, by their ids, in the order of their titles."""
        books = [(name, b) for name, (_stamp, b) in self._files.items() if isinstance(b, Book)]
        return dict(sorted(books, key=lambda item: key(item[1].title)))

    @property
    def troubles(self) -> list[Words]:
        """Why some files are left as they are."""
        return [content for _stamp, content in self._files.values() if isinstance(content, Words)]

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Make the folder ready for a change, explain any failure, and delete drafts afterwards."""
        with durable.explaining_failure(self.folder):
            self.folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.folder.mkdir(exist_ok=True, mode=0o700)
            durable.recover(self._journal)
            try:
                yield
            finally:
                for draft in self.folder.glob("*.draft"):  # One left by a crash holds names too.
                    draft.unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def _save(self, books: Mapping[str, Book]) -> None:
        """Write some classes by their ids, all of them or none, and note them as already read."""
        contents = {self._path(name): _encoded(book) for name, book in books.items()}
        with self._writing():
            if len(contents) == 1:
                durable.write(*contents.popitem())
            else:
                sources = {path: partial(BytesIO, content) for path, content in contents.items()}
                durable.replace_together(sources, self._journal)
            for name, book in books.items():
                self._files[name] = self._stamp(self._path(name)), book
            self.version += 1

    def _titled(self, typed: str) -> tuple[str, str | None]:
        """Return a typed title tidied up, and the id of the class that has it, if one does."""
        if not key(title := clean_name(typed)):
            raise InputError(_("Give the class a name."))
        self.catch_up()
        same_title = (name for name, book in self.classes.items() if key(book.title) == key(title))
        return title, next(same_title, None)

    def start(self, typed: str) -> str:
        """Add a class unless one has this title already, and return its id."""
        title, name = self._titled(typed)
        if name is None:
            if len(self._files) >= MOST_CLASSES:
                raise InputError(_("The markbook holds {n} classes at most.", n=MOST_CLASSES))
            name = f"class-{new_id()}"
            self._save({name: Book(title)})
        return name

    def rename(self, name: str, typed: str) -> None:
        """Give the class with the id `name` a typed title, unless another class has that."""
        title, owner = self._titled(typed)
        if owner not in (None, name):
            raise InputError(_("Another class has that name."))
        self.change(name, lambda book: replace(book, title=title))

    def change(self, name: str, how: Callable[[Book], Book]) -> None:
        """Replace the class with the id `name` by what `how` makes of it, and save it."""
        self.change_several({name: how})

    def change_several(self, changes: Mapping[str, Callable[[Book], Book]]) -> None:
        """Change some classes, by their ids. If one is refused or cannot be saved, none is."""
        self.catch_up()
        classes, changed = self.classes, {}
        for name, how in changes.items():
            if name not in classes:
                raise InputError(_("This class is no longer in the markbook."))
            if (book := how(classes[name])) != classes[name]:
                changed[name] = book
        if changed:
            self._save(changed)

    def delete(self, name: str) -> None:
        with self._writing():
            durable.delete(self._path(name))
        self.catch_up()
