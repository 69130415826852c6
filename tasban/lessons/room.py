"""Where a lesson keeps a pupil's work: one protocol for a lone learner and a live class."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tasban.text import Child, InputError, _
from tasban.ui.page import Page

Data = dict[str, Any]

FORMAT = 1
"""Of what a lone learner's browser keeps."""


class Entry(NamedTuple):
    """An answer or a batch of throws. It never changes once it is made."""

    id: str
    step: str
    data: Data
    pupil: int = 0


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

    @abstractmethod
    def entries(self, step: str) -> Sequence[Entry]:
        """This pupil's, oldest first."""

    @abstractmethod
    def record(self, entry: Entry) -> None:
        """Keep an entry for good, unless one with its id is kept already."""

    @abstractmethod
    def note(self, key: str) -> Any:
        """Something that may change, such as the step reached; None if it is not set."""

    @abstractmethod
    def set_note(self, key: str, value: object) -> None: ...

    @abstractmethod
    def browser_state(self) -> dict[str, object]: ...

    def refresh(self) -> bool:
        """Catch up with the teacher, and say whether anything changed."""
        return False

    def banner(self, page: Page) -> Child:
        """What stands above the lesson."""
        return None

    def interruption(self, page: Page) -> Child:
        """What stands in place of the lesson, such as a pause."""
        return None


class LoneRoom(Room):
    """One learner, or one teacher at a projector. The browser keeps the work."""

    def __init__(self, lesson: str) -> None:
        self._key: str | None = f"tasban:lesson:{lesson}"
        self.clear()
        self._unsaved = False

    def clear(self) -> None:
        self.seed = secrets.randbits(32)
        self._entries: dict[str, Entry] = {}
        self._notes: Data = {}
        self._unsaved = True

    def restore(self, stored: str) -> None:
        try:
            kept = json.loads(stored)
            if kept["format"] > FORMAT:
                self._key = None
                raise InputError(_("Your saved work is from a newer Tasban. It is left as it is."))
            entries = [
                Entry(str(name), str(step), dict(data)) for name, step, data in kept["entries"]
            ]
            self.seed, self._notes = int(kept["seed"]), dict(kept["notes"])
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(
                _("Your saved work could not be read, so the lesson starts afresh.")
            ) from error
        self._entries = {entry.id: entry for entry in entries}

    def withdraw(self, entry: Entry) -> None:
        del self._entries[entry.id]
        self._unsaved = True

    def forget(self, step: str) -> None:
        self._entries = {name: entry for name, entry in self._entries.items() if entry.step != step}
        self._notes = {
            key: note for key, note in self._notes.items() if not key.startswith(f"{step}:")
        }
        self._unsaved = True

    def entries(self, step: str) -> Sequence[Entry]:
        return [entry for entry in self._entries.values() if entry.step == step]

    def record(self, entry: Entry) -> None:
        self._entries.setdefault(entry.id, entry)
        self._unsaved = True

    def note(self, key: str) -> Any:
        return self._notes.get(key)

    def set_note(self, key: str, value: object) -> None:
        self._notes[key], self._unsaved = value, True

    def browser_state(self) -> dict[str, object]:
        if self._key is None:
            return {}
        store = {"key": self._key}
        if self._unsaved:
            entries = [entry[:3] for entry in self._entries.values()]
            kept = {"format": FORMAT, "seed": self.seed, "entries": entries, "notes": self._notes}
            store["text"], self._unsaved = json.dumps(kept), False
        return {"store": store}
