"""A room that was open when Tasban last stopped, until the teacher resumes or closes it."""

import contextlib
from pathlib import Path
from typing import NamedTuple

from tasban.app.classroom.state import RoomState
from tasban.app.classroom.store import Store
from tasban.text import InputError, _

WAIT = _(
    "The teacher's computer has restarted, and your work is saved. Wait for your teacher: this "
    "page will come back by itself."
)


class LeftOpen(NamedTuple):
    room: RoomState
    tokens: frozenset[str]
    """The tokens in its pupils' cookies."""


def find(data: Path) -> LeftOpen | None:
    """Return the open room of a data folder. If the rooms are damaged, starting a class says so."""
    if not (path := data / "rooms.sqlite").exists():
        return None
    with contextlib.suppress(InputError), Store(path) as store:
        if (room := store.open_room()) and not room.rehearsal:
            tokens = (pupil.token for pupil in store.pupils(room.id))
            return LeftOpen(room, frozenset(filter(None, tokens)))
    return None


def close(data: Path) -> None:
    """Close the open room in a data folder, while no class is running."""
    with Store(data / "rooms.sqlite") as store:
        store.set_open(None)
