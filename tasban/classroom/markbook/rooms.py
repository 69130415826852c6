"""Copying the answers of live rooms into a class. Names never go the other way."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tasban.classroom.markbook.book import Book, Phrases, Work
from tasban.classroom.markbook.books import Books
from tasban.classroom.markbook.marking import Marker
from tasban.classroom.school import open_store
from tasban.classroom.state import RoomState
from tasban.classroom.store import Store
from tasban.lessons import loading
from tasban.lessons.entries import Answer, Entry, Vote
from tasban.lessons.hand_in import LONGEST_TITLE, MOST_TASKS, HandIn, Task
from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.marked import Marked
from tasban.notebooks import Shelf
from tasban.text import InputError


class Held(NamedTuple):
    """A room in which real pupils have answered."""

    state: RoomState
    title: str
    pupils: int
    stamp: str


def _key(room: RoomState) -> str:
    """Not its id, which another rooms.sqlite would give to another room."""
    return f"{room.code}-{room.created:.0f}"


def _works(room: Held, entries: list[Entry], lesson: Lesson | None) -> Iterator[Work]:
    """The score is out of the questions that the room reached: those that anybody answered."""
    steps, state = {step.id: step for step in lesson.steps} if lesson else {}, room.state
    scored: dict[str, str] = {}
    by_pupil: dict[int, dict[str, list[Entry]]] = {}
    for entry in (entry for entry in entries if not isinstance(entry.value, Vote)):
        by_pupil.setdefault(entry.pupil, {}).setdefault(entry.step, []).append(entry)
        step, is_own = steps.get(entry.step), not entry.step.startswith("practice-")
        if isinstance(entry.value, Answer) and (
            step.counts if isinstance(step, Marked) else is_own
        ):
            scored.setdefault(entry.step, entry.question)
    for number, own in sorted(by_pupil.items()):
        asked = scored | {step: entries[0].question for step, entries in own.items()}
        tasks = [
            replace(Task.of(step, question, own.get(step, [])), counts=step in scored)
            for step, question in asked.items()
        ]
        about = (lesson.name if lesson else state.lesson), room.title[:LONGEST_TITLE], state.lang
        made = HandIn(*about, "lesson", state.seed, (*tasks[:MOST_TASKS],), "", int(state.created))
        yield Work(f"{_key(state)}:{number}", made, room=_key(state), alias=number)


def _with_room(book: Book, key: str, stamp: str, works: list[Work], phrases: Phrases) -> Book:
    """Work that was struck out or removed in the room goes from the copy too."""
    ids = {work.id for work in works}
    kept = tuple(work for work in book.works if work.room != key or work.id in ids)
    return replace(book, works=kept, rooms=book.rooms | {key: stamp}).with_works(works, phrases)


class Rooms:
    """The file is open only while it is read, so a class may be running or not."""

    def __init__(self, path: Path, shelf: Shelf, books: Books) -> None:
        self._path, self._shelf, self._books = path, shelf, books
        self.held: dict[str, Held] = {}
        """As of the last look, newest first."""

    @contextmanager
    def _store(self) -> Iterator[Store]:
        store = open_store(self._path, self._shelf)
        try:
            yield store
        finally:
            store.database.close()

    def _lesson(self, room: RoomState) -> Lesson | None:
        try:
            return loading.find(self._shelf, room.lesson, room.lang)
        except InputError:
            return None

    def _title(self, room: RoomState) -> str:
        lesson = self._lesson(room)
        return lesson.title.text(lesson.lang) if lesson else room.lesson

    def look(self, add: tuple[str, str] | None = None) -> None:
        """Bring every copy up to date. `add` is a class, and a room to copy into it."""
        self.held = {}
        if not self._path.exists():
            return
        with self._store() as store:
            stamps, heads = store.stamps(), store.head_counts()
            self.held = {
                _key(room): Held(room, self._title(room), heads.get(room.id, 0), stamp)
                for room in store.rooms()
                if not room.rehearsal
                for stamp in [stamps.get(room.id, "")]
            }
            self._books.catch_up()
            copies = {key: name for name, book in self._books.classes.items() for key in book.rooms}
            for key, name in (({add[1]: add[0]} if add else {}) | copies).items():
                room, book = self.held.get(key), self._books.classes.get(name)
                if room and book and book.rooms.get(key) != room.stamp:
                    self._copy(name, room, store.entries(room.state.id))

    def _copy(self, name: str, room: Held, entries: list[Entry]) -> None:
        works, marker = [*_works(room, entries, self._lesson(room.state))], Marker(self._shelf)
        for work in works:
            marker.learn(work)
        copy = partial(_with_room, key=_key(room.state), stamp=room.stamp, works=works)
        self._books.change(name, partial(copy, phrases=marker.phrases))
