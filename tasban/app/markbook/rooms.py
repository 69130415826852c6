"""Keeping each class in step with its live rooms and its lessons. Names never go the other way."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tasban.app.classroom.school import open_store
from tasban.app.classroom.state import PupilsWork, RoomState
from tasban.app.classroom.store import Store
from tasban.app.markbook.book import Book, room_of
from tasban.app.markbook.books import Books
from tasban.app.markbook.marker import Marker
from tasban.app.markbook.room_copy import edition_for, room_key, with_room, work_id
from tasban.notebooks import Shelf


class Held(NamedTuple):
    """A room that was held with real pupils."""

    state: RoomState
    title: str
    pupils: int
    stamp: str
    """It changes when the room's answers do, and is empty if there are none."""


def _pupils_work(store: Store, room: RoomState) -> list[PupilsWork]:
    """Return the work of every pupil of a room, those who were removed included."""
    return [store.work_of(pupil) for pupil in store.pupils(room.id, removed_too=True)]


def _from_rooms(book: Book) -> set[str]:
    """Return the ids of a class's work that came from rooms, with that of removed pupils."""
    return {work.id for work in book.works if work.room} | book.removed.keys()


def _copied(book: Book, store: Store, room: RoomState, stamp: str, marker: Marker) -> Book:
    """Return a class with a copy of a room that is up to date."""
    key, edition = room_key(room), edition_for(book, room, marker)
    works = [work for work in book.works if work.room == key]
    has_other_answers = book.rooms.get(key) != stamp
    is_of_format_1 = not all(work.entries for work in works)
    is_edited = edition and any(work.lesson_version != edition.version for work in works)
    if not (has_other_answers or is_of_format_1 or is_edited):
        return book
    book = replace(book.upgraded(), rooms=book.rooms | {key: stamp})
    return with_room(book, room, _pupils_work(store, room), marker)


def _update_copies(store: Store, books: Books, marker: Marker) -> None:
    """Bring every class's copies up to date with the rooms."""
    books.catch_up()
    stamps, rooms = store.stamps(), {room_key(room): room for room in store.rooms()}

    def updated(book: Book) -> Book:
        for room in [rooms[key] for key in book.rooms if key in rooms]:
            book = _copied(book, store, room, stamps.get(room.id, ""), marker)
        return book

    for name in books.classes:
        books.change(name, updated)


def copy_last_answers(store: Store, shelf: Shelf) -> None:
    """Update the markbook beside some rooms. This is due before a room is deleted.

    A class may have copied that room before the room was over.
    """
    books = Books(store.database.path.with_name("markbook"))
    _update_copies(store, books, Marker(shelf))


class Rooms:
    """The live rooms, as the markbook sees them.

    Their file is open only while it is read, so a class may be running or not.
    """

    def __init__(self, path: Path, shelf: Shelf, books: Books) -> None:
        self._path, self._shelf, self._books = path, shelf, books
        self.held: dict[str, Held] = {}
        """The rooms that the last look found, by key, newest first."""

    def _store(self) -> Store:
        return open_store(self._path, self._shelf)

    def look(self, lang: str) -> None:
        """List the rooms with their titles in a language, and bring every copy up to date."""
        self.held, marker = {}, Marker(self._shelf)
        if not self._path.exists():
            return
        with self._store() as store:
            stamps, heads = store.stamps(), store.head_counts()
            for room in (room for room in store.rooms() if not room.rehearsal):
                edition = marker.edition(room.lesson, lang)
                title = edition.lesson.title.text(edition.lesson.lang) if edition else room.lesson
                about = title, heads.get(room.id, 0), stamps.get(room.id, "")
                self.held[room_key(room)] = Held(room, *about)
            _update_copies(store, self._books, marker)

    def add(self, name: str, key: str) -> None:
        """Copy a room of the last look into a class, unless one has it already."""
        if key not in self.held or any(key in book.rooms for book in self._books.classes.values()):
            return
        room, marker = self.held[key], Marker(self._shelf)
        with self._store() as store:
            copy = partial(_copied, store=store, room=room.state, stamp=room.stamp, marker=marker)
            self._books.change(name, copy)

    def delete(self, name: str, without: Callable[[Book], Book]) -> None:
        """Delete some work from a class, and what those pupils typed from the rooms too."""

        def erased(book: Book) -> Book:
            after = without(book)
            self._erase(_from_rooms(book) - _from_rooms(after), book.rooms.keys() - after.rooms)
            return after

        self._books.change(name, erased)

    def _erase(self, works: set[str], whole_rooms: set[str]) -> None:
        """Erase some pupils' answers from the rooms.

        A whole room may hold answers that were never copied, such as a removed pupil's.
        """
        keys = whole_rooms | set(map(room_of, works))
        if not keys or not self._path.exists():
            return
        with self._store() as store:
            pupils = [
                pupils_work.pupil
                for room in store.rooms()
                if room_key(room) in keys
                for pupils_work in _pupils_work(store, room)
                if room_key(room) in whole_rooms or work_id(room, pupils_work, works) in works
            ]
            store.erase(pupils)
