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
    """The server's first message, which says how to set the room up."""

    data: Path
    folder: Path | None
    port: int
    listen: str | None
    public_url: str | None


@dataclass(frozen=True)
class Sit:
    """A browser tab has opened a page."""

    seat: int
    page: str
    lang: str
    pupil: Pupil | None
    """The pupil whose tab it is, or None if it is the teacher's."""


@dataclass(frozen=True)
class TabRequest:
    """A tab has sent a request to its page."""

    seat: int
    request: bytes
    """The request as JSON, followed by a line break and a file if one came with it."""


@dataclass(frozen=True)
class Leave:
    """A tab has gone."""

    seat: int


@dataclass(frozen=True)
class Join:
    """A device asks to join a room. The reply is a Joined with the same number."""

    number: int
    room: int
    ticket: str
    device: str


ToRoom = Settings | Sit | TabRequest | Leave | Join


@dataclass(frozen=True)
class Roster:
    """All that the server needs to let people in. It is sent before any reply that needs it."""

    room: RoomState | None = None
    pupils: tuple[Pupil, ...] = ()


@dataclass(frozen=True)
class Say:
    """JSON for a tab: either the reply to its request, or a change that is pushed to it."""

    seat: int
    text: str
    is_reply: bool


@dataclass(frozen=True)
class NeedsKernel:
    """The seat needs a kernel, because its notebook publishes more than its lesson."""

    seat: int


@dataclass(frozen=True)
class Refuse:
    """A tab's request could not be answered."""

    seat: int
    reason: Words


@dataclass(frozen=True)
class Joined:
    """The reply to a Join: the pupil, or the reason why they cannot join."""

    number: int
    result: Pupil | Words


@dataclass(frozen=True)
class CannotStart:
    """The room's process could not start, and is ending."""

    reason: Words


FromRoom = Roster | Say | NeedsKernel | Refuse | Joined | CannotStart
