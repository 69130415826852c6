"""Steps with no mark: something told, a prediction, an invented run, talk, and the result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from tasban.lessons.asking import boxes
from tasban.lessons.experiment import Experiment
from tasban.lessons.pictures import STRIP, longest_run, longest_runs, strip
from tasban.lessons.room import Data
from tasban.lessons.step import Seat, Step, Wall, firsts, ruled, tally
from tasban.text import Child, Words, _, el


@dataclass(eq=False, kw_only=True)
class Tell(Step):
    def work(self, seat: Seat) -> Child:
        return None

    def on_paper(self, *, solved: bool) -> Child:
        return None


@dataclass(eq=False, kw_only=True)
class Predict(Step):
    choices: Sequence[Words]
    right: int | None
    stories: Sequence[Words] = ()
    """If there are some, each pupil reads one of them, and the wall compares the groups."""

    has_answer = takes_answers = True

    def _story(self, seat: Seat) -> int:
        return (seat.room.seed + seat.room.pupil) % max(1, len(self.stories))

    def done(self, seat: Seat) -> bool:
        return bool(seat.work(self))

    def work(self, seat: Seat) -> Child:
        story = bool(self.stories) and el("p.tb-prompt", self.stories[self._story(seat)])
        if self.done(seat):
            locked = _(
                "Your prediction is locked: {choice}",
                choice=self.choices[seat.work(self)[0]["choice"]],
            )
            return [story, el("p.tb-verdict", locked, role="status")]
        picked, page = seat.scratch.get(self.id), seat.page
        buttons = (
            page.button(
                words,
                f"pick:{self.id}:{n}",
                partial(seat.scratch.__setitem__, self.id, n),
                aria_pressed=n == picked,
                data_first=n == 0,
            )
            for n, words in enumerate(self.choices)
        )
        data = {"choice": picked, "story": self._story(seat)}
        lock = None if picked is None else partial(seat.record, self, data, once=True)
        return [
            story,
            el("div.tb-options", buttons),
            el(
                "div",
                page.button(_("Lock my prediction"), f"lock:{self.id}", lock, class_="tb-primary"),
            ),
        ]

    def said(self, data: Data) -> Child:
        return dict(enumerate(self.choices)).get(data["choice"])

    def hands(self, wall: Wall, *, marked: bool) -> Child:
        made = firsts(wall.entries(self.id))

        def label(n: int) -> Child:
            return [self.choices[n], marked and n == self.right and " ✓"]

        def counted(group: Sequence[Data]) -> Child:
            counts = Counter(data["choice"] for data in group)
            return tally({n: counts[n] for n in range(len(self.choices))}, label)

        if not (self.stories and marked):
            return counted(made)
        return [
            [el("h3", story), counted([d for d in made if d.get("story") == n])]
            for n, story in enumerate(self.stories)
        ]

    def on_wall(self, wall: Wall) -> Child:
        # Shown early, the others' guesses would sway those who have not made theirs.
        return self.hands(wall, marked=False) if wall.revealed else boxes(self.choices)

    def recalled(self, seat: Seat) -> Child:
        made = seat.work(self)
        mine = made and el(
            "p", _("You predicted: {choice}", choice=el("b", self.choices[made[0]["choice"]]))
        )
        others = [
            el("p", _("Others read this instead: {story}", story=s))
            for n, s in enumerate(self.stories)
            if n != self._story(seat)
        ]
        return [el("p.tb-small", self.prompt), mine or None, others, self._truth()]

    def _truth(self) -> Child:
        return self.right is not None and el(
            "p", _("In fact: {choice}", choice=el("b", self.choices[self.right]))
        )

    def on_paper(self, *, solved: bool) -> Child:
        stories = [
            el("p", _("Half {n} of the class reads: {story}", n=n, story=s))
            for n, s in enumerate(self.stories, 1)
        ]
        return (
            [stories, self._truth()]
            if solved
            else [bool(stories) and el("p", _("Listen to how it ended.")), boxes(self.choices)]
        )

    def pretend(self, rng: Random, seed: int) -> Data:
        return {
            "choice": rng.randrange(len(self.choices)),
            "story": rng.randrange(max(1, len(self.stories))),
        }


@dataclass(eq=False, kw_only=True)
class Invent(Step):
    """Make up a run of two outcomes that looks random, to compare with a real one."""

    labels: Sequence[Words]

    takes_answers = True

    def said(self, data: Data) -> Child:
        return "".join("✕●"[outcome] for outcome in data["run"])

    def done(self, seat: Seat) -> bool:
        return bool(seat.work(self))

    def shown(self, seat: Seat) -> Child:
        made = seat.work(self)
        if not made:
            return None
        told = _("Your invented run. Longest run: {run}.", run=longest_run(made[0]["run"]))
        return [strip(made[0]["run"], self.labels), el("p", told)]

    def work(self, seat: Seat) -> Child:
        if self.done(seat):
            return self.shown(seat)
        run = list(seat.room.note(f"{self.id}:run") or [])

        def add(outcome: int) -> None:
            if len(run) + 1 < STRIP:
                seat.room.set_note(f"{self.id}:run", [*run, outcome])
            else:
                seat.record(self, {"run": [*run, outcome]}, once=True)

        buttons = (
            seat.page.button(
                [mark, " ", words], f"invent:{self.id}:{n}", partial(add, n), data_first=n == 0
            )
            for n, (mark, words) in enumerate(zip("✕●", self.labels, strict=True))
        )
        count = el("span", _("{n} of {total}", n=len(run), total=STRIP), role="status")
        return [el("div.tb-row", buttons, count), strip(run, self.labels)]

    def on_wall(self, wall: Wall) -> Child:
        runs = longest_runs(
            wall.page, self.id, [data["run"] for data in firsts(wall.entries(self.id))]
        )
        return runs and [el("h3", _("Invented")), runs]

    def on_paper(self, *, solved: bool) -> Child:
        return not solved and el("div.tb-strip", (el("span.tb-gap") for _n in range(STRIP)))

    def pretend(self, rng: Random, seed: int) -> Data:
        run = [rng.randrange(2)]
        while len(run) < STRIP:  # People switch more often than dice do.
            run.append(run[-1] ^ (rng.random() < 0.7))
        return {"run": run}


@dataclass(eq=False, kw_only=True)
class Talk(Step):
    questions: Sequence[tuple[Words, Words]]
    """What to ask, and what to listen for."""
    about: Sequence[Experiment | Invent]

    def _asked(self) -> Child:
        return el("ol.tb-talk", (el("li", question) for question, _heard in self.questions))

    def work(self, seat: Seat) -> Child:
        evidence = [
            step.shown(seat)
            if isinstance(step, Invent)
            else step.show(seat.page, step.own(seat), exact=False)
            for step in self.about
        ]
        return [self._asked(), evidence]

    def on_wall(self, wall: Wall) -> Child:
        return [self._asked(), [step.on_wall(replace(wall, revealed=False)) for step in self.about]]

    def on_paper(self, *, solved: bool) -> Child:
        return el(
            "ol",
            (
                el("li", question, el("p", el("i", heard)) if solved else ruled())
                for question, heard in self.questions
            ),
        )

    def to_ask(self) -> list[Child]:
        return [question for question, _heard in self.questions]


@dataclass(eq=False, kw_only=True)
class Result(Step):
    """The prediction comes back, beside the experiment and the exact answer."""

    prediction: Predict | None
    about: Sequence[Experiment]

    has_answer = True

    def lead(self) -> Child:
        return None

    def work(self, seat: Seat) -> Child:
        if not seat.room.pace.shows(self.id):
            return el("p.tb-prompt", _("The result comes next. Wait for the teacher."))
        recalled = self.prediction.recalled(seat) if self.prediction else None
        shown = [step.show(seat.page, step.own(seat), exact=True) for step in self.about]
        return [
            el(
                "div.tb-split",
                el("div.tb-column", Step.lead(self)),
                recalled and el("div.tb-card", recalled),
            ),
            shown,
        ]

    def on_wall(self, wall: Wall) -> Child:
        if not wall.revealed:
            return el("p.tb-prompt", _("The result comes next. Wait for the teacher."))
        hands = self.prediction.hands(wall, marked=True) if self.prediction else None
        return [
            el("div.tb-split", el("div.tb-column", Step.lead(self)), el("div.tb-column", hands)),
            [step.on_wall(wall) for step in self.about],
        ]

    def on_paper(self, *, solved: bool) -> Child:
        return (
            Step.lead(self)
            if solved
            else [el("p", _("Look back at your prediction. What would you say now?")), ruled()]
        )
