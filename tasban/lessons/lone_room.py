"""The room of one learner, or of one teacher at a projector. The browser keeps the work."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

from tasban.lessons.entries import Entry
from tasban.lessons.lesson import Lesson
from tasban.lessons.migrations import format_1
from tasban.lessons.room import Progress, Room
from tasban.text.typed_json import NewerFormatError, from_plain, to_json, versioned

FORMAT, HOMEWORK_FORMAT = 3, 1
"""Format 3 is format 2 with more kinds of entry."""


@dataclass
class _Work:
    """All that a browser stores of one learner's work on one lesson."""

    seed: int = field(default_factory=lambda: secrets.randbits(32))
    entries: list[Entry] = field(default_factory=list)
    progress: dict[str, Progress] = field(default_factory=dict)
    step: str = ""
    format: int = FORMAT


class LoneRoom(Room):
    """A room for one learner, whose work is stored as one text in the browser."""

    may_withdraw = True
    _name, _format = "lesson", FORMAT

    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self._may_store = lesson, True
        self.key = f"tasban:{self._name}:{lesson.name}"
        self.clear()

    def _take(self, work: _Work) -> None:
        self._work, self.seed = work, work.seed

    def clear(self) -> None:
        """Start afresh, with no work and a new seed."""
        self._take(_Work(format=self._format))

    def stored(self) -> str | None:
        """Return the text for the browser to keep, or None if it holds a newer release's work."""
        return to_json(self._work) if self._may_store else None

    def restore(self, stored: str) -> None:
        """Take up the work in a stored text, upgrading an older format."""
        try:
            version, data = versioned(stored, self._format)
        except NewerFormatError:
            self._may_store = False
            raise
        if version == self._format or version > 1:
            self._take(from_plain(data | {"format": self._format}, _Work))
            return
        self._take(_Work(*format_1.lone_work(data, self._lesson)))

    def withdraw(self, entries: Sequence[Entry]) -> None:
        self._work.entries = [kept for kept in self._work.entries if kept not in entries]

    def entries(self, step: str | None = None) -> Sequence[Entry]:
        return [entry for entry in self._work.entries if step in (None, entry.step)]

    def record(self, entry: Entry) -> None:
        self._work.entries.append(entry)

    def progress(self, step: str) -> Progress:
        return self._work.progress.get(step, Progress())

    def set_progress(self, step: str, progress: Progress) -> None:
        self._work.progress[step] = progress

    def step(self) -> str:
        return self._work.step

    def go_to(self, step: str) -> None:
        self._work.step = step


class HomeworkRoom(LoneRoom):
    """A room for homework, stored apart so that starting the lesson again leaves it alone."""

    _name, _format = "homework", HOMEWORK_FORMAT
