"""What the server and the room's process tell each other, pickled over one pair of pipes.

A seat is one browser tab, and has a number. What a browser sent stays unread bytes on the way.
"""

from dataclasses import dataclass
from pathlib import Path

from tasban.app.classroom.state import Pupil, RoomState
from tasban.text import Words

TEACHERS_PAGES = ("teacher", "wall")


@dataclass(frozen=True)
class Settings:
    """The first message."""

    data: Path
    folder: Path | None
    port: int
    listen: str | None
    public_url: str | None


@dataclass(frozen=True)
class Sit:
    seat: int
    page: str
    lang: str
    pupil: Pupil | None
    """None for the teacher."""


@dataclass(frozen=True)
class TabRequest:
    seat: int
    request: bytes
    """JSON, and after a line break the file that came with it."""


@dataclass(frozen=True)
class Leave:
    seat: int


@dataclass(frozen=True)
class Join:
    number: int
    room: int
    ticket: str
    device: str


ToRoom = Settings | Sit | TabRequest | Leave | Join


@dataclass(frozen=True)
class Roster:
    """All that the server needs to let people in. It comes before any reply that depends on it."""

    room: RoomState | None = None
    pupils: tuple[Pupil, ...] = ()


@dataclass(frozen=True)
class Say:
    seat: int
    text: str
    is_reply: bool


@dataclass(frozen=True)
class NeedsKernel:
    """The seat's notebook publishes more than its lesson."""

    seat: int


@dataclass(frozen=True)
class Refuse:
    seat: int
    reason: Words


@dataclass(frozen=True)
class Joined:
    number: int
    result: Pupil | Words


@dataclass(frozen=True)
class CannotStart:
    reason: Words


FromRoom = Roster | Say | NeedsKernel | Refuse | Joined | CannotStart
