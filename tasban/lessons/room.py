"""Where a lesson keeps a pupil's work: one protocol for a lone learner and a live class."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from tasban.dice import OrderedThrow
from tasban.lessons.entries import Entry
from tasban.ui.markup import Child
from tasban.ui.screen import Screen


@dataclass(frozen=True)
class Progress:
    """What a pupil has begun at one step, and not handed in.

    Attributes:
        hints: How many hints they have taken.
        gave_up: Whether they have asked for the solution.
        picked: The text of the choice that they have picked and not yet sent.
        typed: What stands in the boxes of an answer that could not be marked.
        squares: The squares that they have coloured.
        run: The marks of an invented run so far.
        dials: The settings of their rule of thumb.
        question: Which of the endless practice questions they are at, from 0.
        source: Where an experiment's trials come from, such as "virtual" or "real".
        size: How many dice they have chosen to throw.
        throws: The finished throws of a trial with real dice.
        entered: The dice of that trial's next throw so far.
        settings: The state of a picture's buttons and sliders.
    """

    hints: int = 0
    gave_up: bool = False
    picked: str = ""
    typed: tuple[str, ...] = ()
    squares: tuple[str, ...] = ()
    run: str = ""
    dials: tuple[int, ...] = ()
    question: int = 0
    source: str = ""
    size: int = 0
    throws: tuple[OrderedThrow, ...] = ()
    entered: OrderedThrow = ()
    settings: dict[str, int] = field(default_factory=dict)


class ProgressChanges(TypedDict, total=False):
    """New values for some fields of a `Progress`."""

    hints: int
    gave_up: bool
    picked: str
    typed: tuple[str, ...]
    squares: tuple[str, ...]
    run: str
    dials: tuple[int, ...]
    question: int
    source: str
    size: int
    throws: tuple[OrderedThrow, ...]
    entered: OrderedThrow
    settings: dict[str, int]


@dataclass(frozen=True)
class Pace:
    """Where a teacher holds the class, and which answers they have revealed."""

    step: str | None = None
    """Where the teacher holds the room, or None if each pupil goes at their own pace."""
    revealed: frozenset[str] = frozenset()
    """The steps whose answers the teacher has revealed."""

    def shows(self, step: str) -> bool:
        """Return whether pupils may see the answer of a step."""
        return self.step is None or step in self.revealed


class Room(ABC):
    """One pupil's stored work, and the pace that their teacher sets."""

    seed: int
    """The random seed, which is the same for everyone in the room."""
    pupil = 0
    most_trials = 10_000
    pace = Pace()
    may_withdraw = False
    """Whether a slip of the hand can be taken back. In a class, the teacher strikes it out."""

    @abstractmethod
    def entries(self, step: str | None = None) -> Sequence[Entry]:
        """Return this pupil's entries at one step or at all steps, oldest first."""

    def struck(self, step: str) -> Sequence[Entry]:
        """Return the entries at a step that a teacher has struck out. `entries` omits them."""
        return ()

    @abstractmethod
    def record(self, entry: Entry) -> None: ...

    @abstractmethod
    def progress(self, step: str) -> Progress: ...

    @abstractmethod
    def set_progress(self, step: str, progress: Progress) -> None: ...

    @abstractmethod
    def step(self) -> str:
        """Return the name of the step that this pupil has reached at their own pace."""

    @abstractmethod
    def go_to(self, step: str) -> None: ...

    def withdraw(self, entries: Sequence[Entry]) -> None:
        """Take back some of the pupil's entries. Only a room that `may_withdraw` can."""
        raise NotImplementedError

    def has_counted(self, tap_id: str) -> bool:
        """Return whether a tap has been acted on, so that one sent twice counts once."""
        return False

    def act(self, tap_id: str, action: Callable[[], object]) -> object:
        """Run a tap's action, and keep all that it changed or none of it."""
        return action()

    def refresh(self) -> bool:
        """Catch up with the teacher, and say whether anything changed."""
        return False

    def banner(self, screen: Screen) -> Child:
        """Draw what stands above the lesson."""
        return None

    def interruption(self, screen: Screen) -> Child:
        """Draw what stands in place of the lesson, such as a pause."""
        return None
