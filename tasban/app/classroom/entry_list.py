"""An experiment's entries, for the teacher to strike out: the unusual first, then by pupil."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import log
from typing import NamedTuple

from tasban.app.classroom.aliases import alias
from tasban.app.classroom.state import Pupil, RoomState, Stored
from tasban.app.classroom.store import Store
from tasban.lessons.entries import Trials
from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.step import Translate, values
from tasban.text import _, n_
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Screen
from tasban.ui.tables import heading_row, html_table

_FIRST_SHOWN = 20
_MOST_BY_HAND = 100
"""One pupil is not likely to have counted more trials than this."""


class _Row(NamedTuple):
    oddness: float
    """An entry is unusual if this is 1 or more."""
    stored: Stored
    trials: Trials


@dataclass(frozen=True)
class EntryList:
    screen: Screen
    store: Store
    room: RoomState
    step: Experiment
    translate: Translate

    def _oddness(self, batches: Sequence[Trials]) -> float:
        """Return how unusual some batches are, where 1 or more is worth a look.

        They fail the G-test, as 1 in 10,000 honest counts do, or a typed tally is too large.
        """
        worst = 0.0
        by_hand = [trials for trials in batches if trials.source != "virtual"]
        for size in {trials.size for trials in by_hand}:
            same_size = [trials.counts for trials in by_hand if trials.size == size]
            counts = [sum(column) for column in zip(*same_size, strict=True)]
            chances = self.step.trial.exact(size, self.room.seed)
            expected = [sum(counts) * float(chance) for chance in chances]
            pairs = zip(counts, expected, strict=True)
            g_statistic = 2 * sum(n * log(n / max(mean, 1e-9)) for n, mean in pairs if n)
            critical_value = 10 + 2.7 * len(counts)
            worst = max(worst, g_statistic / critical_value)
        typed = (sum(trials.counts) for trials in batches if trials.source == "tally")
        return max(worst, max(typed, default=0) / (_MOST_BY_HAND + 1))

    @cached_property
    def _pupils(self) -> dict[int, Pupil]:
        return {pupil.number: pupil for pupil in self.store.pupils(self.room.id, removed_too=True)}

    def _strike(self, rows: Sequence[_Row], *, struck: bool) -> None:
        """Strike out some entries of one pupil, or put them back."""
        pupil = self._pupils[rows[0].stored.entry.pupil]
        self.store.strike(pupil, [row.stored.serial for row in rows], struck=struck)

    def _table(self, rows: Sequence[_Row]) -> Element:
        """Draw some entries' counts, the most unusual first, with buttons to strike them out."""

        def line(row: _Row) -> Element:
            serial, struck = row.stored.serial, row.stored.struck
            toggle = self.screen.button(
                _("Put back") if struck else _("Strike out"),
                f"strike:{serial}:{int(not struck)}",
                partial(self._strike, [row], struck=not struck),
                aria_pressed=struck,
            )
            counts = (el("td", el("s", n) if struck else n) for n in row.trials.counts)
            who = el("th", alias(row.stored.entry.pupil))
            return el("tr", who, el("td", toggle), counts, data_key=serial)

        head = heading_row([None, None, *self.step.labels])
        odd_first = sorted(rows, key=lambda row: (-row.oddness, -row.stored.serial))
        return el("div.tb-scroll", html_table("tb-list", map(line, odd_first), head=head))

    def _of_one(self, number: int, rows: Sequence[_Row], *, is_odd: bool) -> Element:
        """Draw the fold with one pupil's entries. Its title counts the trials that still stand."""
        counted = sum(sum(row.trials.counts) for row in rows if not row.stored.struck)
        title = el(
            "span",
            [alias(number), " — ", n_("{n} trial", "{n} trials", counted), " "],
            is_odd and el("span.tb-badge", _("Unusual")),
        )

        def listed() -> Child:
            everything = self.screen.button(
                _("Strike out all of these") if counted else _("Put them all back"),
                f"strike-all:{self.step.id}:{number}:{int(bool(counted))}",
                partial(self._strike, rows, struck=bool(counted)),
            )
            return [el("div", everything), self._table(rows)]

        return self.screen.fold(f"entries:{self.step.id}:{number}", title, listed)

    def draw(self) -> Child:
        """Draw the unusual entries, and then a fold for each pupil, with unusual pupils first."""
        by_pupil: dict[int, list[_Row]] = {}
        for stored in self.store.stored(self.room.id, self.step):
            for trials in values(stored.fitting(self.step, self.translate), Trials):
                row = _Row(self._oddness([trials]), stored, trials)
                by_pupil.setdefault(stored.entry.pupil, []).append(row)
        odd = [row for rows in by_pupil.values() for row in rows if row.oddness >= 1]
        odd.sort(key=lambda row: -row.oddness)
        # Single throws are never unusual, but fifty sixes are.
        together = {n: self._oddness([row.trials for row in rows]) for n, rows in by_pupil.items()}
        order = sorted(by_pupil, key=lambda n: (-max(together[n], 0.99), n))

        def pupils(numbers: Sequence[int]) -> Child:
            return el(
                "div", (self._of_one(n, by_pupil[n], is_odd=together[n] >= 1) for n in numbers)
            )

        first, rest = order[:_FIRST_SHOWN], order[_FIRST_SHOWN:]
        more = partial(pupils, rest)
        return [
            bool(odd) and [el("h3", _("Unusual entries")), self._table(odd[:_FIRST_SHOWN])],
            el("h3", _("By pupil")) if order else el("p", _("No trials yet.")),
            pupils(first),
            bool(rest) and self.screen.fold(f"others:{self.step.id}", _("The other pupils"), more),
        ]
