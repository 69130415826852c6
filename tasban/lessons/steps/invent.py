"""A made-up run of two outcomes, to compare with a real one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from tasban.lessons.entries import Entry, InventedRun, Value
from tasban.lessons.experiments.charts.sequences import STRIP, longest_run, longest_runs, strip
from tasban.lessons.steps.step import Learner, Step, Wall, first_values, values
from tasban.text import Words, _
from tasban.ui.markup import Child, el

MARKS = "✕●"


def _outcomes(marks: str) -> list[int]:
    """Return a run of ✕ and ● as 0s and 1s."""
    return [MARKS.index(mark) for mark in marks if mark in MARKS]


@dataclass(eq=False, kw_only=True)
class Invent(Step):
    """A step in which a pupil taps out a run of two outcomes that is meant to look random."""

    labels: Sequence[Words]

    takes_answers = True
    layout = "question"

    def phrases(self) -> list[Words]:
        return [self.prompt, *self.labels]

    def current_value(self, entry: Entry) -> Value | None:
        """Return a stored run if its two outcomes are still this step's."""
        value = entry.value
        fits = isinstance(value, InventedRun) and value.outcomes == self.texts(self.labels)
        return value if fits else None

    def evidence(self, learner: Learner) -> Child:
        """Draw the pupil's finished run, here or in a later step."""
        invented = values(learner.entries(self), InventedRun)
        if not invented:
            return None
        run = _outcomes(invented[0].marks)
        caption = _("Your invented run. Longest run: {run}.", run=longest_run(run))
        return [strip(run, self.labels), el("p", caption)]

    def work(self, learner: Learner) -> Child:
        """Draw a button for each outcome and the run so far, which is stored once it is full."""
        if self.done(learner):
            return self.evidence(learner)
        run = learner.progress(self).run

        def add(mark: str) -> None:
            if len(run) + 1 < STRIP:
                learner.update(self, run=run + mark)
            else:
                learner.update(self, run="")
                learner.record(self, InventedRun(run + mark, self.texts(self.labels)))

        buttons = (
            learner.screen.button(
                [mark, " ", words],
                f"invent:{self.id}:{n}",
                partial(add, mark),
                adds_up=True,
                data_first=n == 0,
            )
            for n, (mark, words) in enumerate(zip(MARKS, self.labels, strict=True))
        )
        count = el("span", _("{n} of {total}", n=len(run), total=STRIP), role="status")
        shorten = partial(learner.update, self, run=run[:-1]) if run else None
        undo = learner.screen.button(_("Undo"), f"undo:{self.id}", shorten, adds_up=True)
        return [el("div.tb-row", buttons, undo, count), strip(_outcomes(run), self.labels)]

    def on_wall(self, wall: Wall) -> Child:
        """Draw how long the longest run was in each pupil's invention."""
        invented = first_values(wall.entries(self), InventedRun)
        runs = longest_runs([_outcomes(run.marks) for run in invented])
        return runs and el("div.tb-column", el("h3", _("Invented")), runs)

    def recalled_on_wall(self, wall: Wall) -> Child:
        """Draw the class's invented runs again, for a talk about them."""
        return self.on_wall(wall)

    def on_paper(self, *, solved: bool) -> Child:
        """Draw two strips of empty boxes, for an invented run and for a real one."""
        # The real run gets a strip too, since an experiment's tally would lose its order.
        boxes = el("div.tb-strip", (el("span.tb-gap") for _n in range(STRIP)))
        key = (el("span", mark, " ", words) for mark, words in zip(MARKS, self.labels, strict=True))
        titles = (_("Invented"), _("Real, for the next task"))
        strips = (el("div", el("p.tb-small", title), boxes) for title in titles)
        return not solved and [el("p.tb-keys", key), el("div.tb-still", strips)]

    def pretend(self, rng: Random, seed: int) -> InventedRun:
        """Return a run such as a person would make up."""
        run = [rng.randrange(2)]
        while len(run) < STRIP:  # People switch more often than dice do.
            run.append(run[-1] ^ (rng.random() < 0.7))
        return InventedRun("".join(MARKS[outcome] for outcome in run), self.texts(self.labels))
