"""What all the pages of a class share."""

from dataclasses import dataclass
from pathlib import Path

from tasban.app.classroom.state import RoomState
from tasban.app.classroom.store import Store
from tasban.notebooks import Shelf

IN_CLASS = "TASBAN_CLASS"
"""Set in the kernels of a class, where a lesson must not show itself: it would show its answers."""
PLACE_OF_THE_LESSON = "application/vnd.tasban.lesson+json"
"""The kind of output that it gives there instead."""


@dataclass
class School:
    store: Store
    shelf: Shelf
    urls: dict[str, str]
    """Where phones may find it, likeliest first, each with the name of its network."""
    is_laptop: bool = True
    """False behind a proxy."""
    may_sleep: bool = False
    """Whether the computer could not be kept awake."""

    def url(self, room: RoomState) -> str:
        urls = self.urls
        return room.address if room.address in urls else next(iter(urls))


def open_store(path: Path, shelf: Shelf) -> Store:
    """Open the rooms, and bring what an earlier release stored up to date."""
    store = Store(path)
    store.upgrade_entries(shelf)
    return store
