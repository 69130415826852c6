"""The experiment step: virtual dice, real dice, a show of hands, or a file."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from tasban.dice import Throw
from tasban.exercises.questions import Question
from tasban.exercises.rolls import read_rolls
from tasban.exercises.spreadsheet import MOST_MEGABYTES
from tasban.lessons.diagrams import Cell, Table
from tasban.lessons.pictures import PICTURES
from tasban.lessons.results import Results, batch
from tasban.lessons.room import Data, Entry, LoneRoom
from tasban.lessons.step import Seat, Step, Wall
from tasban.lessons.trials import OneDie, Trial
from tasban.text import Child, Element, InputError, Number, Percent, Words, _, el, n_, whole
from tasban.text.files import as_csv
from tasban.ui.page import Form, Page
from tasban.ui.table import DicePad

_BATCHES = (1, 10, 1000)
_MOST_ENTRIES, _MOST_HANDS = 500, 1000


@dataclass(eq=False, kw_only=True)
class Experiment(Step):
    trial: Trial
    labels: Sequence[Words]
    pictures: Sequence[str]
    least: int
    """How many trials a pupil makes before going on."""

    has_answer = takes_answers = True

    def results(self, entries: Sequence[Entry], seed: int, *, pooled: bool = False) -> Results:
        fitting = [entry for entry in entries if len(entry.data["counts"]) == len(self.labels)]
        return Results(self.trial, self.labels, fitting, seed, pooled)

    def own(self, seat: Seat) -> Results:
        return self.results(seat.room.entries(self.id), seat.room.seed)

    def pooled(self, wall: Wall) -> Results:
        return self.results(wall.entries(self.id), wall.seed, pooled=True)

    def show(self, page: Page, results: Results, *, exact: bool) -> Child:
        if not results.total:
            return el("p.tb-small", _("No trials yet."))
        page.chart_prefix = f"{self.id}:"
        drawn = [PICTURES[name](page, results, exact) for name in self.pictures]
        page.chart_prefix = ""
        return el("div.tb-split", drawn)

    def done(self, seat: Seat) -> bool:
        return self.own(seat).total >= self.least

    # Making trials

    def _size(self, seat: Seat) -> int:
        sizes, chosen = self.trial.sizes, seat.room.note(f"{self.id}:size")
        return int(chosen) if chosen in sizes else sizes[(seat.room.pupil + 2) % len(sizes)]

    def _add(self, seat: Seat, data: Data) -> None:
        entries = seat.work(self)
        kept = sum(len(entry.get("results", "")) for entry in [*entries, data])
        if kept > seat.room.most_trials or len(entries) >= _MOST_ENTRIES:
            raise InputError(_("That is as many trials as one experiment can hold."))
        seat.record(self, data)

    def _virtual(self, count: int, size: int, rng: Random, seed: int) -> Data:
        trials = [self.trial.run(size, rng, seed) for _n in range(count)]
        return batch("virtual", size, len(self.labels), trials)

    def _roll(self, seat: Seat, count: int) -> None:
        rng = seat.rng(self.id, len(seat.work(self)))
        self._add(seat, self._virtual(count, self._size(seat), rng, seat.room.seed))

    def _virtual_dice(self, seat: Seat) -> Child:
        buttons = (
            seat.page.button(
                _("Roll {n} times", n=n) if n > 1 else _("Roll once"),
                f"roll:{self.id}:{n}",
                partial(self._roll, seat, n),
                class_="tb-primary",
                data_first=n == 1,
            )
            for n in _BATCHES
        )
        return el("div.tb-row", buttons)

    def _real_dice(self, seat: Seat) -> Child:
        begun: tuple[DicePad, list[Throw]] = seat.scratch.setdefault(self.id, (DicePad(), []))
        pad, throws = begun
        size = self._size(seat)

        def throw(faces: Throw) -> None:
            throws.append(faces)
            if (result := self.trial.result(throws)) is not None:
                del seat.scratch[self.id]
                self._add(seat, batch("real", size, len(self.labels), [(throws, result)]))

        return pad.draw(seat.page, self.trial.game, self.trial.next_dice(throws, size), throw)

    def _tally(self, seat: Seat) -> Child:
        def add(form: Form) -> None:
            typed = (form[f"count{n}"] for n in range(len(self.labels)))
            counts = [whole(text, 0, _MOST_HANDS, blank="0") for text in typed]
            if None in counts or not any(counts):
                raise InputError(
                    _("Write whole numbers from 0 to {most}, not all 0.", most=_MOST_HANDS)
                )
            self._add(seat, {"source": "tally", "size": self._size(seat), "counts": counts})

        boxes = (
            el(
                "label.tb-row",
                el(
                    "input.tb-answer",
                    type="text",
                    inputmode="numeric",
                    name=f"count{n}",
                    autocomplete="off",
                    dir="ltr",
                ),
                el("span", words),
            )
            for n, words in enumerate(self.labels)
        )
        sent = seat.page.offer_form(f"tally:{self.id}", add)
        button = el("div", el("button.tb-primary", _("Add these counts")))
        return el("form.tb-column", boxes, button, data_key=f"tally{len(seat.work(self))}", **sent)

    def _file(self, seat: Seat) -> Child:
        def add(form: Form) -> None:
            rolls = read_rolls(form.upload)
            self._add(seat, {"source": "file", "size": 1, "counts": rolls.counts})
            read = n_("{n} throw was read.", "{n} throws were read.", len(rolls.throws))
            seat.scratch[f"{self.id}:read"] = [read, *([" ", note] for note in rolls.notes)]

        words = _("CSV, xlsx or text, with one throw in each row:")
        picker = seat.page.upload(words, f"file:{self.id}", MOST_MEGABYTES * 1_000_000, add)
        return [picker, el("p", seat.scratch.get(f"{self.id}:read"), role="status")]

    def _sources(self) -> dict[str, tuple[Words, Callable[[Seat], Child]]]:
        sources: dict[str, tuple[Words, Callable[[Seat], Child]]] = {
            "virtual": (_("Virtual dice"), self._virtual_dice)
        }
        if not self.trial.weights(0):
            sources |= {
                "real": (_("Real dice"), self._real_dice),
                "tally": (_("Type in counts"), self._tally),
            }
            if isinstance(self.trial, OneDie):
                sources["file"] = (_("From a file"), self._file)
        return sources

    def _picker(
        self, seat: Seat, key: str, chosen: object, options: Iterable[tuple[object, Words]]
    ) -> list[Element]:
        def choose(value: object) -> None:
            seat.scratch.pop(self.id, None)
            seat.room.set_note(f"{self.id}:{key}", value)

        return [
            seat.page.button(
                words,
                f"{key}:{self.id}:{value}",
                partial(choose, value),
                aria_pressed=value == chosen,
            )
            for value, words in options
        ]

    def _last_trial(self, results: Results) -> Child:
        if not results.entries or "throws" not in (data := results.entries[-1].data):
            return None
        game, last = self.trial.game, data["throws"].rsplit(" ", 1)[-1]
        piles = (
            el(
                "div.tb-dice.tb-thrown",
                (
                    game.die(int(face), "held" if len(throw) == 2 and at else "thrown")
                    for at, face in enumerate(throw)
                ),
                dir="ltr",
            )
            for throw in last.split("-")
        )
        told = _("Last trial: {outcome}", outcome=self.labels[ord(data["results"][-1]) - ord("a")])
        return el(
            "div.tb-table",
            el("div.tb-tray.tb-row", piles),
            el("p.tb-news", told, role="status"),
            data_throw=len(results.entries),
        )

    def controls(self, seat: Seat) -> Child:
        sources, sizes = self._sources(), [(n, Number(n)) for n in self.trial.sizes]
        source = str(seat.room.note(f"{self.id}:source"))
        source = source if source in sources else "virtual"
        named = [(name, words) for name, (words, _draw) in sources.items()]
        return [
            len(sources) > 1
            and el("div.tb-row.tb-tools", self._picker(seat, "source", source, named)),
            len(sizes) > 1
            and el(
                "div.tb-row",
                el("span", _("Dice:")),
                self._picker(seat, "size", self._size(seat), sizes),
            ),
            sources[source][1](seat),
        ]

    def _withdrawal(self, seat: Seat, last: Entry) -> Child:
        """For a slip of the hand. In a live room, the teacher strikes entries out instead."""
        if not isinstance(seat.room, LoneRoom) or last.data["source"] == "virtual":
            return None
        return seat.page.button(
            _("Remove the last entry"), f"withdraw:{last.id}", partial(seat.room.withdraw, last)
        )

    def work(self, seat: Seat) -> Child:
        results, pace = self.own(seat), seat.room.pace
        short = results.total < self.least and _("Make at least {n} trials.", n=self.least)
        save = partial(self._save, seat.page, results)
        return [
            el(
                "div.tb-split",
                el("div.tb-column", self.controls(seat), el("p.tb-small", short)),
                el("div", self._last_trial(results)),
            ),
            self.show(seat.page, results, exact=pace.step is not None and pace.shows(self.id)),
            bool(results.total)
            and el(
                "div.tb-row",
                seat.page.button(_("Save the trials as CSV"), f"csv:{self.id}", save),
                self._withdrawal(seat, results.entries[-1]),
            ),
        ]

    # Elsewhere

    def _save(self, page: Page, results: Results) -> None:
        page.download(f"{self.id}.csv", self.as_csv(results, page.lang))

    def as_csv(self, results: Results, lang: str, alias: Callable[[int], str] | None = None) -> str:
        trials = list(results.rows())
        faces = [dice.replace("-", "") for _entry, dice, _outcome in trials]
        width = max(map(len, faces), default=0)
        names = [words.text(lang) for words in self.labels]
        head = [
            "trial",
            *["pupil"] * bool(alias),
            "source",
            "size",
            *(f"die {n + 1}" for n in range(width)),
            "result",
        ]
        rows = (
            [
                n,
                *([alias(entry.pupil)] if alias else []),
                entry.data["source"],
                entry.data["size"],
                *dice,
                *[""] * (width - len(dice)),
                names[outcome],
            ]
            for n, ((entry, _dice, outcome), dice) in enumerate(
                zip(trials, faces, strict=True), start=1
            )
        )
        return as_csv([head, *rows])

    def on_wall(self, wall: Wall) -> Child:
        return self.show(wall.page, self.pooled(wall), exact=wall.revealed)

    def on_paper(self, *, solved: bool) -> Child:
        if self.trial.weights(0):
            return el("p.tb-small", _("This part needs a screen: the secret die is a virtual one."))
        sizes, rows = self.trial.sizes, list[list[Cell]]()
        if len(sizes) > 1:
            rows.append([_("Dice"), *sizes])
            exact: list[Cell] = [Percent(self.trial.exact(size, 0)[0]) for size in sizes]
            rows.append([self.labels[0], *(exact if solved else [""] * len(sizes))])
        elif solved:
            rows.append(["", _("Exact chance")])
            rows += [
                [w, el("span", Question("", p).written())]
                for w, p in zip(self.labels, self.trial.exact(sizes[0], 0), strict=True)
            ]
        else:
            rows.append(["", _("My tally"), _("Class total"), _("Share")])
            rows += [[words, "", "", ""] for words in self.labels]
        return el("div.tb-wide", Table(rows).draw())

    def pretend(self, rng: Random, seed: int) -> Data:
        return self._virtual(self.least, rng.choice(self.trial.sizes), rng, seed)
