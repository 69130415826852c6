"""The last step of work done at home: a name, and then a text to send or a file to save."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tasban.lessons.entries import Entry, fingerprint
from tasban.lessons.hand_in import (
    LONGEST_NAME,
    LONGEST_TITLE,
    MOST_TASKS,
    HandIn,
    Kind,
    Task,
    clean_name,
    earlier_tasks,
)
from tasban.lessons.lesson import Lesson
from tasban.lessons.matching import match
from tasban.lessons.steps.marked import Marked
from tasban.lessons.steps.step import Learner, Step
from tasban.text import Words, _, n_
from tasban.ui.markup import Child, el
from tasban.ui.protocol import Download
from tasban.ui.screen import Form, Reveal, Screen

NO_EXAM = _("This is practice, not an exam: a keen pupil can read the key from the page.")
KINDS: dict[Kind, Words] = {"lesson": _("Lesson"), "homework": _("Homework")}
LONGEST_MESSAGE = 4000
"""Telegram splits a message at 4,096 characters."""


def _is_scored(step: Step) -> bool:
    return isinstance(step, Marked) and step.counts


def _state_of_work(learner: Learner) -> str:
    """Return a fingerprint of a pupil's entries, which changes when they answer anything."""
    return fingerprint(*(entry.id for entry in learner.room.entries()))


@dataclass(eq=False, kw_only=True)
class HandingIn(Step):
    """The step that hands in. It stores no name, so the next pupil on a shared phone sees none."""

    lesson: Lesson
    kind: Kind
    before: Sequence[Step]
    name: str = ""
    _prepared: tuple[Sequence[Entry], HandIn] | None = None
    """The entries at the last hand-in, and that hand-in. It is shown until the entries change."""

    layout = "question"

    @property
    def heading(self) -> Words:
        return _("Hand in")

    def reminder(self, learner: Learner) -> Child:
        """Return a reminder if the pupil has done anything since they last handed in.

        Safari erases a site's storage after seven days of use without a visit, and no page can
        prevent that.
        """
        if not learner.room.entries() or learner.progress(self).run == _state_of_work(learner):
            return None
        return el(
            "p",
            el("b", _("You have answers that you have not handed in.")),
            " ",
            _("Hand them in before you leave: a browser may erase them after a week."),
        )

    def _tasks(self, learner: Learner) -> Iterator[Task]:
        """Yield a task for each step that is answered or scored, and then any earlier work."""
        matched = match(learner.room.entries(), self.before, learner.room.seed, learner.translate)
        for step, entries in matched.by_step.items():
            if entries or _is_scored(step):
                progress = learner.progress(step)
                yield replace(
                    Task.at(step, entries), hints=progress.hints, gave_up=progress.gave_up
                )
        yield from earlier_tasks(matched)

    def _hand_in(self, learner: Learner, form: Form) -> Reveal:
        """Pack the pupil's work under the name that they typed, and note that it is handed in."""
        self.name = clean_name(form["pupil"])
        hand_in = HandIn(
            lesson=self.lesson.name,
            title=self.lesson.title.text(self.lang)[:LONGEST_TITLE],
            lang=self.lang,
            kind=self.kind,
            seed=learner.room.seed,
            tasks=tuple(self._tasks(learner))[:MOST_TASKS],
            name=self.name,
            time=int(time.time()),
        )
        self._prepared = learner.room.entries(), hand_in
        # In a field that every release stores, so that the work still opens in an older export.
        learner.update(self, run=_state_of_work(learner))
        return Reveal("send")

    def work(self, learner: Learner) -> Child:
        """Draw the form that asks for a name, or the finished hand-in while it is up to date."""
        screen, asked = learner.screen, [*filter(_is_scored, self.before)]
        if self._prepared and self._prepared[0] == learner.room.entries():
            return self._ready_to_send(screen, self._prepared[1])
        answered = sum(bool(learner.entries(step)) for step in asked)
        box = el(
            "input",
            type="text",
            name="pupil",
            value=self.name,
            dir="auto",
            maxlength=LONGEST_NAME,
            autocomplete="off",
            data_first=True,
        )
        return [
            el(
                "p.tb-verdict",
                n_(
                    "You have answered {done} of {n} question.",
                    "You have answered {done} of {n} questions.",
                    len(asked),
                    done=answered,
                ),
                class_="tb-warn" if answered < len(asked) else None,
            ),
            el(
                "form.tb-column.tb-narrow",
                el("label.tb-column", _("Your name, as on the class list"), box),
                el("p.tb-small", _("You may leave it out, or use one agreed with your teacher.")),
                el("div", el("button.tb-primary", self.heading)),
                **screen.offer_form("hand-in", partial(self._hand_in, learner)),
            ),
            el("p.tb-small", NO_EXAM),
        ]

    def _ask_for_the_name_again(self) -> None:
        self._prepared = None

    def _ready_to_send(self, screen: Screen, work: HandIn) -> Child:
        """Draw the hand-in's text, with buttons to copy it or to save it as a file."""
        about = [work.name, KINDS[work.kind].text(self.lang), work.title]
        text = f"{' — '.join(filter(None, about))}\n{work.code()}\n"
        stem = re.sub(r"\W+", "-", f"{work.name} {work.lesson[:40]} {work.kind}").strip("-")
        # Phones guess the encoding of a text file that has no mark.
        file = partial(Download, f"{stem}.txt", text.encode("utf-8-sig", errors="replace"))
        fits = len(text) <= LONGEST_MESSAGE
        copy_class, save_class = ("tb-primary", None) if fits else (None, "tb-primary")
        copy = el("button", _("Copy the text"), type="button", data_copy=text, class_=copy_class)
        save = screen.button(_("Save as a file"), "save", file, class_=save_class, data_first=True)
        back = screen.button(_("Change the name"), "rename", self._ask_for_the_name_again)
        return el(
            "div.tb-card.tb-narrow",
            el("h2", _("Now send it to your teacher")),
            el(
                "p",
                _("Nothing is sent by itself. Paste the text into a message, or send the file.")
                if fits
                else _("Nothing is sent by itself. This is long for a message, so send the file."),
                role="status",
            ),
            el("div.tb-row", copy, save),
            el("div.tb-hand-in", text, dir="ltr", tabindex=0, role="group", aria_label=_("Text")),
            el("div", back),
            data_key="send",
            data_reveal="nearest",
        )
