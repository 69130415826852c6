"""What a class's pages know of their server, which tells each kernel through its environment."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tasban.classroom import addresses
from tasban.classroom.live import LiveRoom
from tasban.classroom.store import RoomState, Store
from tasban.lessons import format_1, loading
from tasban.notebooks import Shelf
from tasban.text import InputError

PAGES = Path(__file__).with_name("pages")
_VARIABLE = "TASBAN_CLASS"


@dataclass(frozen=True)
class School:
    store: Store
    shelf: Shelf
    port: int
    listen: str | None = None
    public_url: str | None = None

    @property
    def url(self) -> str:
        return addresses.urls(self.port, self.listen, self.public_url)[0]

    def room_of(self, visitor: Mapping[str, str]) -> LiveRoom | None:
        pupil = self.store.pupil(int(visitor.get("pupil", 0)))
        return pupil and LiveRoom(self.store, pupil)

    def as_environment(self) -> dict[str, str]:
        folder = self.shelf.own and str(self.shelf.own)
        given = [str(self.store.path.resolve()), folder, self.port, self.listen, self.public_url]
        return {_VARIABLE: json.dumps(given)}


@cache
def this_school() -> School | None:
    """The class that this kernel serves, if it serves one."""
    if _VARIABLE not in os.environ:
        return None
    store, folder, *address = json.loads(os.environ[_VARIABLE])
    return School(Store(Path(store)), Shelf(folder and Path(folder)), *address)


def open_store(path: Path, shelf: Shelf) -> Store:
    """The rooms, with what an earlier release stored brought up to date."""

    def lesson_of(room: RoomState) -> format_1.OldLesson | None:
        notebook = shelf.find(room.lesson, room.lang)
        if notebook is None or notebook.is_ours:
            return format_1.released(room.lesson, room.lang)
        try:
            return format_1.OldLesson.of(loading.load(notebook))
        except InputError:
            return None

    store = Store(path)
    store.upgrade_entries(lesson_of)
    return store
