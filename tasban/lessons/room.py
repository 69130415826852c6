"""Where a lesson keeps a pupil's work: one protocol for a lone learner and a live class."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tasban.dice import OrderedThrow
from tasban.lessons.entries import Entry
from tasban.ui.markup import Child
from tasban.ui.screen import Screen


@dataclass(frozen=True)
class Progress:
    """What a pupil has begun at one step, and not handed in."""

    hints: int = 0
    gave_up: bool = False
    picked: str = ""
    typed: tuple[str, ...] = ()
    """What stands in the boxes of an answer that could not be marked."""
    squares: tuple[str, ...] = ()
    run: str = ""
    dials: tuple[int, ...] = ()
    question: int = 0
    """Of endless practice, from 0."""
    source: str = ""
    size: int = 0
    throws: tuple[OrderedThrow, ...] = ()
    """The finished throws of a trial with real dice."""
    entered: OrderedThrow = ()
    """The dice of its next throw so far."""
    settings: dict[str, int] = field(default_factory=dict)
    """Of a picture's buttons and sliders."""


@dataclass(frozen=True)
class Pace:
    step: str | None = None
    """Where the teacher holds the room, or None if each pupil goes at their own pace."""
    revealed: frozenset[str] = frozenset()

    def shows(self, step: str) -> bool:
        return self.step is None or step in self.revealed


class Room(ABC):
    seed: int
    """The same for everyone in the room."""
    pupil = 0
    most_trials = 10_000
    pace = Pace()
    may_withdraw = False
    """Whether a slip of the hand can be taken back. In a class, the teacher strikes it out."""

    @abstractmethod
    def entries(self, step: str | None = None) -> Sequence[Entry]:
        """This pupil's at one step or at all, oldest first."""

    def struck(self, step: str) -> Sequence[Entry]:
        """Those that a teacher has struck out. They are not among the entries."""
        return ()

    @abstractmethod
    def record(self, entry: Entry) -> None: ...

    @abstractmethod
    def progress(self, step: str) -> Progress: ...

    @abstractmethod
    def set_progress(self, step: str, progress: Progress) -> None: ...

    @abstractmethod
    def step(self) -> str:
        """Where this pupil is, at their own pace."""

    @abstractmethod
    def go_to(self, step: str) -> None: ...

    def withdraw(self, entries: Sequence[Entry]) -> None:
        raise NotImplementedError

    def has_counted(self, tap_id: str) -> bool:
        return False

    def act(self, tap_id: str, action: Callable[[], object]) -> object:
        """Run a tap's action, and keep all that it changed or none of it."""
        return action()

    def refresh(self) -> bool:
        """Catch up with the teacher, and say whether anything changed."""
        return False

    def banner(self, screen: Screen) -> Child:
        """What stands above the lesson."""
        return None

    def interruption(self, screen: Screen) -> Child:
        """What stands in place of the lesson, such as a pause."""
        return None
