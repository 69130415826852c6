"""The messages between a browser and a view. Every host carries these, and no others.

A browser sends one request at a time, and keeps each tap until it is answered. What it has stored
is thus always the state before its unanswered taps. After a lost link, or a change by another tab,
it arrives anew with that state and sends those taps again, so that each counts once.
"""

from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any, Literal, cast

from tasban.text.typed_json import from_plain


@dataclass(frozen=True)
class Arrive:
    """A request to restore the view from what this browser holds."""

    id: str = ""
    query: str | None = None
    """The address's query string, on a published page only."""
    stored: str = ""
    """What is kept under the frame's `store_key`."""
    tab: str = ""
    """The last frame's `tab`."""
    kind: Literal["arrive"] = "arrive"


@dataclass(frozen=True)
class Tap:
    """A request to run an action that the last frame offered."""

    id: str
    name: str
    fields: dict[str, str] = field(default_factory=dict)
    late: bool = False
    """Whether it waited through a lost link."""
    place: str = ""
    """The `place` of the frame on which it was made."""
    kind: Literal["tap"] = "tap"

    def __post_init__(self) -> None:
        if len(self.id) > 64 or not self.id.isascii():
            raise ValueError("A tap's id may be stored, so it must be short and plain.")


@dataclass(frozen=True)
class Wake:
    """A request to do what is due, sent when the frame's `wake` time has passed."""

    id: str = ""
    kind: Literal["wake"] = "wake"


Request = Arrive | Tap | Wake


def read_request(data: object) -> Request:
    """Return the request in a browser's message. Raise InputError if it is malformed."""
    return from_plain(data, cast(type[Request], Request))


@dataclass(frozen=True)
class Frame:
    """All that a browser shows of a view."""

    html: str
    figures: dict[str, Any]
    """Plotly figures, by the `data-chart` of their elements."""
    lang: str
    dir: str
    words: dict[str, str]
    """What the browser's own script may need to say."""
    announce: str = ""
    address: str = ""
    """The query string that leads here."""
    owner: str = ""
    """Whose work this is. It keeps apart the typing and the taps of two pupils on one phone."""
    place: str = ""
    """The part of the view that is shown, where somebody else can move it on."""
    store_key: str | None = None
    """Where the browser keeps the work, for all its tabs."""
    tab: str = ""
    """What this one tab keeps over a reload."""
    wake: int | None = None
    """Milliseconds until the view has something to do."""
    stills: dict[str, dict[str, str]] = field(default_factory=dict)
    """In a frame that is drawn ahead, the SVG that stands in for each figure, by its width."""


@dataclass(frozen=True)
class Download:
    """A file for the browser to save."""

    name: str
    content: bytes


@dataclass
class Reply:
    """The answer to a request: a new frame, and what else the browser should do."""

    id: str
    """The request's id, or empty for a change that no browser asked for."""
    frame: Frame | None = None
    """The frame to show, or None if nothing changed."""
    refused: bool = False
    store: str | None = None
    """The work that the browser should keep under the frame's `store_key`."""
    set_aside: bool = False
    """Whether what is kept there could not be read, and must be copied away first."""
    reveal: str | None = None
    """The `data-key` of an element to scroll to."""
    download: Download | None = None

    def as_plain(self) -> dict[str, object]:
        """Return the reply as JSON data, with any download in base64."""
        file = self.download and [self.download.name, b64encode(self.download.content).decode()]
        return vars(self) | {"frame": self.frame and vars(self.frame), "download": file}
