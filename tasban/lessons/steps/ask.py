"""Questions answered by typing a number: one of the lesson's own, or endless practice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from random import Random

from tasban.exercises.practice import Maker
from tasban.exercises.questions import Question, Wrong
from tasban.lessons.entries import Answer
from tasban.lessons.steps.marked import Marked, answer_box
from tasban.lessons.steps.step import Learner, Step
from tasban.text import Child, _, el
from tasban.views.screen import Form


@dataclass(eq=False, kw_only=True)
class Ask(Marked):
    asked: Question

    @classmethod
    def of(cls, name: str, part: str, lang: str, question: Question) -> "Ask":
        return cls(
            id=name,
            part=part,
            lang=lang,
            prompt=el("span", question.prompt),
            picture=question.picture,
            solution=question.solution,
            hints=question.hints,
            wrong=question.wrong,
            asked=question,
        )

    @property
    def key(self) -> tuple[str, ...]:
        return (str(self.asked.answer),)

    def _marked(self, typed: str, *, blind: bool = False) -> Answer:
        mark = self.asked.mark(typed, self.lang, blind=blind)
        known = None if mark.wrong is None else self.misconception(self.wrong[mark.wrong])
        return Answer("typed", (typed.strip(),), self.key, mark.right, known, mark.close)

    def controls(self, learner: Learner, last: Answer | None) -> Child:
        def answer(form: Form) -> None:
            self.attempt(learner, self._marked(form["answer"], blind=not learner.sees(self)))

        box = answer_box("answer", _("Your answer"), str(last or ""))
        forms = self.asked.kind != "count" and el(
            "p.tb-small", _("A fraction, a decimal or a percentage will do.")
        )
        sent = learner.screen.offer_form(f"answer:{self.id}", answer)
        return [el("form.tb-row", box, self.submit(learner), data_key=self.id, **sent), forms]

    def solved(self) -> Child:
        return el("p", el("b", _("Answer: {answer}", answer=el("span", self.asked.written()))))

    def wrong_answer(self, wrong: Wrong) -> Child:
        return isinstance(wrong.answer, int | Fraction) and self.asked.written(wrong.answer)

    def pretend(self, rng: Random, seed: int) -> Answer:
        likely = [self.asked.answer] * 3 + [wrong.answer for wrong in self.wrong]
        return self._marked(str(rng.choice(likely)))


@dataclass(eq=False, kw_only=True)
class Practice(Step):
    """Fresh questions without end. Each pupil has their own, so they are marked at once."""

    makers: Sequence[Maker]

    def make(self, number: int, rng: Random) -> Ask:
        made = self.makers[number % len(self.makers)](rng)
        return Ask.of(f"{self.id}-{number}", self.part, self.lang, made)

    def work(self, learner: Learner) -> Child:
        number = learner.progress(self).question
        ask = self.make(number, learner.rng(self.id, number))
        another = partial(learner.update, self, question=number + 1)
        return [
            el("h3", _("Question {n}", n=number + 1)),
            ask.draw(replace(learner, unpaced=True)),
            el("div", learner.screen.button(_("Another question"), f"another:{number}", another)),
        ]
