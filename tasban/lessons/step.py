"""What every step of a lesson can do: on a pupil's screen, on the wall, and on paper."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from tasban.lessons.room import Data, Entry, Room
from tasban.text import Child, Element, Words, _, el
from tasban.ui.page import Page


class Part(NamedTuple):
    title: Words
    minutes: int


PARTS = {
    "rules": Part(_("The game"), 3),
    "predict": Part(_("Predict"), 4),
    "experiment": Part(_("Experiment"), 10),
    "talk": Part(_("Talk"), 8),
    "count": Part(_("Count"), 10),
    "decide": Part(_("Decide"), 5),
    "exit": Part(_("Exit question"), 5),
    "extension": Part(_("Extension"), 0),
    "practice": Part(_("Practice"), 0),
}


@dataclass
class Seat:
    """One pupil's place in a room, as a step sees it."""

    page: Page
    room: Room
    unpaced: bool = False
    """For work beside the room's, which is marked without waiting for the teacher."""

    def sees(self, step: "Step") -> bool:
        """Whether a step's answer may be shown to this pupil."""
        return self.unpaced or self.room.pace.shows(step.id)

    @property
    def scratch(self) -> dict[str, Any]:
        return self.page.scratch

    def record(self, step: "Step", data: Data, *, once: bool = False) -> None:
        name = step.id if once else self.page.message_id or secrets.token_hex(8)
        self.room.record(Entry(name, step.id, data, self.room.pupil))

    def work(self, step: "Step") -> list[Data]:
        return [entry.data for entry in self.room.entries(step.id)]

    def rng(self, *purpose: object) -> Random:
        """This pupil's own dice: the same after a reload, and unlike anybody else's."""
        return Random(repr((self.room.seed, self.room.pupil, *purpose)))


@dataclass(frozen=True)
class Wall:
    """The whole room's work, as a step sees it."""

    page: Page
    seed: int
    revealed: bool
    entries: Callable[[str], Sequence[Entry]]


@dataclass(eq=False, kw_only=True)
class Step(ABC):
    id: str
    part: str
    prompt: Words
    picture: Child = None

    has_answer = False
    """Whether there is something for the teacher to reveal."""
    takes_answers = False

    def draw(self, seat: Seat) -> Child:
        return [self.lead(), self.work(seat)]

    def lead(self) -> Child:
        return [el("p.tb-prompt", self.prompt), self.picture and el("div.tb-figure", self.picture)]

    @abstractmethod
    def work(self, seat: Seat) -> Child:
        """What stands under the prompt on a pupil's screen."""

    def done(self, seat: Seat) -> bool:
        """Whether a pupil at their own pace may go on."""
        return True

    def on_wall(self, wall: Wall) -> Child:
        return None

    @abstractmethod
    def on_paper(self, *, solved: bool) -> Child:
        """What stands under the prompt on a worksheet, or on its key."""

    def likely_errors(self) -> list[tuple[Child, Child]]:
        """Wrong answers and the misconceptions behind them, for the teacher's plan."""
        return []

    def said(self, data: Data) -> Child:
        """An entry in words, for the teacher's spreadsheet."""
        return None

    def to_ask(self) -> list[Child]:
        return []

    def pretend(self, rng: Random, seed: int) -> Data | None:
        """What a pretend pupil would send."""
        return None


def firsts(entries: Iterable[Entry]) -> list[Data]:
    """Each pupil's first entry."""
    found: dict[int, Data] = {}
    for entry in entries:
        found.setdefault(entry.pupil, entry.data)
    return list(found.values())


def tally(counts: Mapping[Any, int], label: Callable[[Any], Child]) -> Element:
    """A show of hands, all in one colour so that it gives nothing away."""
    most = max([1, *counts.values()])
    rows = (
        el(
            "div",
            el("div", label(key)),
            el("div.tb-hands", el("i", style=f"width:{85 * n / most:.1f}%"), el("b", n)),
        )
        for key, n in counts.items()
    )
    return el("div.tb-column", rows)


def ruled(lines: int = 1) -> Element:
    """Room to write in."""
    return el("div.tb-ruled", (el("div") for _line in range(lines)))
