"""What is known of a room and of its pupils."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple, TypedDict

from tasban.lessons.entries import Entry
from tasban.lessons.room import Progress
from tasban.lessons.steps.step import Step, Translate

OWN_CODE_DIGITS = 9
revisions = itertools.count(1)


@dataclass(frozen=True)
class RoomState:
    lesson: str
    """The name of the lesson's page."""
    lang: str
    step: str
    paced: bool = True
    rehearsal: bool = False
    revealed: tuple[str, ...] = ()
    paused: bool = False
    explorers: bool = False
    joining: bool = True
    """Whether new pupils are let in."""
    vote: str = ""
    """The notation of the position being voted on."""
    votes: int = 0
    code: str = ""
    key: str = ""
    """The QR code's addition to the code. It is too long to guess."""
    address: str = ""
    """Which of this computer's addresses the teacher picked for the QR code."""
    seed: int = 0
    created: float = 0
    asked: dict[str, list[str]] = field(default_factory=dict)
    """The words and the key of each step as the room last saw them, to follow a teacher's edits."""
    id: int = 0
    open: bool = True

    @property
    def vote_step(self) -> str:
        """The name under which the entries of the latest vote are stored, as if it were a step."""
        return f"vote:{self.votes}"


class RoomChanges(TypedDict, total=False):
    """The fields of a `RoomState` that can change once the room has started."""

    step: str
    revealed: Sequence[str]
    paused: bool
    explorers: bool
    joining: bool
    vote: str
    votes: int
    address: str
    asked: dict[str, list[str]]


class Pupil(NamedTuple):
    id: int
    room: int
    number: int
    """Pupils are numbered from 1 as they join. The alias follows from the number."""
    token: str | None
    """The secret in the pupil's cookie. A pretend pupil has none."""
    removed: bool = False

    @property
    def code(self) -> str:
        """The pupil's own code, which leads back to their place if typed for the room's."""
        number = int.from_bytes(sha256(str(self.token).encode()).digest())
        return f"{number % 10**OWN_CODE_DIGITS:0{OWN_CODE_DIGITS}}"


@dataclass
class Stored:
    """An entry as a room holds it, with its row's number and whether it is struck out."""

    serial: int
    struck: bool
    entry: Entry
    _fitted: dict[tuple[Step, Translate], list[Entry]] = field(
        default_factory=dict, compare=False, repr=False
    )

    def fitting(self, step: Step, translate: Translate) -> list[Entry]:
        """Return the entry as a step holds it, if it does. It is cached for the wall's sake."""
        if (step, translate) not in self._fitted:
            self._fitted[step, translate] = step.fitting([self.entry], translate)
        return self._fitted[step, translate]


def counted(stored: Iterable[Stored], step: Step, translate: Translate) -> list[Entry]:
    """Return the entries that are not struck out, and fit a step as it now is."""
    return [entry for each in stored if not each.struck for entry in each.fitting(step, translate)]


@dataclass
class Changes:
    """All that one tap does to a pupil's work."""

    entries: list[Entry] = field(default_factory=list)
    progress: dict[str, Progress] = field(default_factory=dict)
    step: str | None = None


@dataclass
class PupilsWork:
    pupil: Pupil
    step: str = ""
    """The step that the pupil is at, in a room where each goes at their own pace."""
    stored: list[Stored] = field(default_factory=list)
    progress: dict[str, Progress] = field(default_factory=dict)
    taps: list[str] = field(default_factory=list)
    revision: int = field(default_factory=revisions.__next__)
    """This changes whenever the pupil's work does."""


@dataclass
class RoomsWork:
    pupils: dict[int, PupilsWork] = field(default_factory=dict)
    """Each pupil's work, by the pupil's number."""
    by_step: dict[str, list[Stored]] = field(default_factory=dict)
    revision: int = field(default_factory=revisions.__next__)
    """This changes with everything but a new entry or a new pupil."""

    def add(self, stored: Stored) -> None:
        self.pupils[stored.entry.pupil].stored.append(stored)
        self.by_step.setdefault(stored.entry.step, []).append(stored)
