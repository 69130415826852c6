"""Steps with a right answer: what they share, and those answered by typing or by choosing."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from random import Random

from tasban.exercises.answers import MOST_CHARACTERS
from tasban.exercises.practice import Maker
from tasban.exercises.questions import Mark, Question, Wrong
from tasban.lessons.room import Data
from tasban.lessons.step import Seat, Step, Wall, firsts, ruled, tally
from tasban.text import Child, Element, InputError, Words, _, el
from tasban.ui.page import Form

MOST_ATTEMPTS = 30


@dataclass(eq=False, kw_only=True)
class Checked(Step):
    """Its entries say whether they were `right`, and which known `wrong` answer they were."""

    solution: Child
    hints: Sequence[Words | str] = ()
    wrong: Sequence[Wrong] = ()

    has_answer = takes_answers = True

    @abstractmethod
    def controls(self, seat: Seat, last: Data | None) -> Child:
        """How a pupil answers."""

    @abstractmethod
    def solved(self) -> Child:
        """The right answer."""

    def feedback(self, attempt: Data) -> Child:
        if attempt["right"]:
            return _("Right!")
        if attempt.get("wrong") is not None:
            return self.wrong[attempt["wrong"]].feedback
        if attempt.get("close"):
            return _("Close, but not equal. Check your count, or your rounding.")
        return _("That is not it yet.")

    def attempt(self, seat: Seat, data: Data) -> None:
        if len(seat.work(self)) >= MOST_ATTEMPTS:
            raise InputError(_("That is enough tries for one question. Look at the solution."))
        seat.record(self, data)

    def done(self, seat: Seat) -> bool:
        right = any(attempt["right"] for attempt in seat.work(self))
        return right or bool(seat.room.note(f"{self.id}:solution"))

    def worked(self) -> Element:
        return el(
            "div.tb-verdict.tb-column",
            el("h3", _("Solution")),
            self.solved(),
            el("p", self.solution),
        )

    def work(self, seat: Seat) -> Child:
        attempts = seat.work(self)
        last = attempts[-1] if attempts else None
        if not seat.sees(self):
            saved = last and el(
                "p.tb-verdict", _("Your answer is saved. Wait for the teacher."), role="status"
            )
            return [self.controls(seat, last), saved, self._help(seat, tried=False)]
        told = last and el(
            "p.tb-verdict",
            "✓ " * last["right"],
            last.get("typed") and [el("bdi", last["typed"]), ": "],
            self.feedback(last),
            class_=None if last["right"] else "tb-warn",
            role="status",
        )
        if (seat.room.pace.step and not seat.unpaced) or self.done(seat):
            return [told, self.worked()]
        return [self.controls(seat, last), told, self._help(seat, tried=bool(last))]

    def _help(self, seat: Seat, *, tried: bool) -> Child:
        page, room = seat.page, seat.room
        taken = int(room.note(f"{self.id}:hints") or 0)
        more = taken < len(self.hints) and page.button(
            _("Hint"),
            f"hint:{self.id}:{taken}",
            partial(room.set_note, f"{self.id}:hints", taken + 1),
        )
        give_up = tried and page.button(
            _("Show the solution"),
            f"solution:{self.id}",
            partial(room.set_note, f"{self.id}:solution", True),
        )
        hints = (el("p.tb-hint", hint, role="status") for hint in self.hints[:taken])
        return [*hints, el("div.tb-row", more, give_up)]

    def idea(self, attempt: Data) -> Words | str:
        """What an attempt says of the pupil's thinking."""
        if attempt["right"]:
            return _("Right")
        known = attempt.get("wrong")
        return (
            self.wrong[known].idea
            if known is not None and known < len(self.wrong)
            else _("Another answer")
        )

    def said(self, data: Data) -> Child:
        return str(data.get("typed") or " | ".join(data.get("boxes", [])))

    def by_idea(self, attempts: Sequence[Data], lang: str) -> Element:
        ideas = Counter(el("span", self.idea(attempt)).text(lang) for attempt in attempts)
        return tally(dict(ideas.most_common()), str)

    def on_wall(self, wall: Wall) -> Child:
        if not wall.revealed:
            return self.on_paper(solved=False)
        latest = firsts(reversed(wall.entries(self.id)))
        return el("div.tb-split", self.worked(), self.by_idea(latest, wall.page.lang))

    def likely_errors(self) -> list[tuple[Child, Child]]:
        return [(self.wrong_answer(wrong), wrong.idea) for wrong in self.wrong]

    def wrong_answer(self, wrong: Wrong) -> Child:
        return None


def answer_box(name: str, label: Words, typed: str, draft: str) -> Element:
    return el(
        "input.tb-answer",
        type="text",
        name=name,
        value=typed,
        dir="ltr",
        autocomplete="off",
        maxlength=MOST_CHARACTERS + 1,
        aria_label=label,
        data_draft=draft,
        data_first=True,
    )


def submit(seat: Seat, step: Step) -> Element:
    return el("button.tb-primary", _("Check") if seat.sees(step) else _("Send"))


@dataclass(eq=False, kw_only=True)
class Ask(Checked):
    question: Question

    @classmethod
    def of(cls, name: str, part: str, question: Question) -> "Ask":
        return cls(
            id=name,
            part=part,
            prompt=el("span", question.prompt),
            picture=question.picture,
            solution=question.solution,
            hints=question.hints,
            wrong=question.wrong,
            question=question,
        )

    def controls(self, seat: Seat, last: Data | None) -> Child:
        def answer(form: Form) -> None:
            mark = self.question.mark(form["answer"], seat.page.lang, blind=not seat.sees(self))
            self.attempt(seat, {"typed": form["answer"].strip(), **mark._asdict()})

        box = answer_box(
            "answer", _("Your answer"), last["typed"] if last else "", f"{seat.room.seed}:{self.id}"
        )
        forms = self.question.kind != "count" and el(
            "p.tb-small", _("A fraction, a decimal or a percentage will do.")
        )
        sent = seat.page.offer_form(f"answer:{self.id}", answer)
        return [el("form.tb-row", box, submit(seat, self), data_key=self.id, **sent), forms]

    def solved(self) -> Child:
        return el("p", el("b", _("Answer: {answer}", answer=el("span", self.question.written()))))

    def on_paper(self, *, solved: bool) -> Child:
        return [self.solved(), el("p", self.solution)] if solved else ruled(2)

    def wrong_answer(self, wrong: Wrong) -> Child:
        return isinstance(wrong.answer, int | Fraction) and self.question.written(wrong.answer)

    def pretend(self, rng: Random, seed: int) -> Data:
        values = [self.question.answer] * 3 + [wrong.answer for wrong in self.wrong]
        typed = str(rng.choice(values))
        return {"typed": typed, **self.question.mark(typed)._asdict()}


@dataclass(eq=False, kw_only=True)
class Choose(Checked):
    answer: Words
    shuffle: str
    """Seeds the order of the choices."""

    def _choices(self) -> list[tuple[int | None, Child]]:
        """In an order that gives nothing away, and is the same in every language."""
        choices: list[tuple[int | None, Child]] = [(None, self.answer)]
        choices += [(index, self.wrong_answer(wrong)) for index, wrong in enumerate(self.wrong)]
        Random(f"{self.id}:{self.shuffle}").shuffle(choices)
        return choices

    def wrong_answer(self, wrong: Wrong) -> Child:
        return wrong.answer if isinstance(wrong.answer, Words | str) else str(wrong.answer)

    def controls(self, seat: Seat, last: Data | None) -> Child:
        buttons = (
            seat.page.button(
                words,
                f"choose:{self.id}:{place}",
                partial(self.attempt, seat, Mark(wrong is None, wrong)._asdict()),
                aria_pressed=bool(last and last["wrong"] == wrong),
                data_first=place == 0,
            )
            for place, (wrong, words) in enumerate(self._choices())
        )
        return el("div.tb-options", buttons)

    def said(self, data: Data) -> Child:
        return dict(self._choices()).get(data["wrong"])

    def solved(self) -> Child:
        return el("p", el("b", self.answer))

    def on_paper(self, *, solved: bool) -> Child:
        if solved:
            return [self.solved(), el("p", self.solution)]
        return boxes([words for _wrong, words in self._choices()])

    def pretend(self, rng: Random, seed: int) -> Data:
        wrong = rng.choice([None, None, *range(len(self.wrong))])
        return Mark(wrong is None, wrong)._asdict()


def boxes(choices: Sequence[Child]) -> Element:
    return el("div.tb-boxes", (el("span", el("i"), el("span", choice)) for choice in choices))


@dataclass(eq=False, kw_only=True)
class Practice(Step):
    """Fresh questions without end. Each pupil has their own, so they are marked at once."""

    makers: Sequence[Maker]

    def question(self, number: int, rng: Random) -> Ask:
        made = self.makers[number % len(self.makers)](rng)
        return Ask.of(f"{self.id}-{number}", self.part, made)

    def work(self, seat: Seat) -> Child:
        room = seat.room
        number = int(room.note(f"{self.id}:number") or 0)
        ask = self.question(number, seat.rng(self.id, number))
        drawn = ask.draw(replace(seat, unpaced=True))
        another = partial(room.set_note, f"{self.id}:number", number + 1)
        return [
            el("h3", _("Question {n}", n=number + 1)),
            drawn,
            el("div", seat.page.button(_("Another question"), f"another:{number}", another)),
        ]

    def on_paper(self, *, solved: bool) -> Child:
        return None
