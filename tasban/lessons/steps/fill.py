"""A table or a tree with blanks to fill in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from tasban.exercises.questions import Question, Wrong
from tasban.lessons.entries import Answer, Value
from tasban.lessons.steps.marked import Marked, answer_box
from tasban.lessons.steps.step import Learner
from tasban.lessons.tables import Blank, Cell, Table, Tree, plain
from tasban.text import Child, Element, InputError, Words, _, el
from tasban.text.prose import number_words
from tasban.views.screen import Form


def _sign(right: bool) -> Element:
    return el(
        "b", "✓" if right else "✗", role="img", aria_label=_("Right") if right else _("Try again")
    )


@dataclass(eq=False, kw_only=True)
class Fill(Marked):
    """Its known wrong answers are those of all its blanks, in their order."""

    diagram: Table | Tree
    say: Callable[[str], Words]

    @cached_property
    def blanks(self) -> list[Blank]:
        return [cell for cell in self.diagram.cells() if isinstance(cell, Blank)]

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(str(blank.answer) for blank in self.blanks)

    def fit(self, value: Value) -> Answer | None:
        answer = super().fit(value)
        return (
            answer if answer and len(answer.given) == len(answer.marks) == len(self.key) else None
        )

    def _draw(self, blank: Callable[[int, Words], Child] | None) -> Element:
        def show(cell: Cell, name: Words) -> Child:
            if isinstance(cell, Blank):
                return blank(self.blanks.index(cell), name) if blank else el("b", plain(cell, name))
            return self.say(cell) if isinstance(cell, str) else plain(cell, name)

        return el("div.tb-scroll", self.diagram.draw(show))

    def _marked(self, typed: Sequence[str], *, blind: bool = False) -> Answer:
        if not all(text.strip() for text in typed):
            raise InputError(_("Fill in every box."))
        marks, known, before = [], None, 0
        for blank, text in zip(self.blanks, typed, strict=True):
            kind = blank.kind or ("count" if isinstance(blank.answer, int) else "chance")
            question = Question("", blank.answer, wrong=blank.wrong, kind=kind)
            mark = question.mark(text, self.lang, blind=blind)
            marks.append(mark.right)
            if known is None and mark.wrong is not None:
                known = self.misconception(self.wrong[before + mark.wrong])
            before += len(blank.wrong)
        return Answer("boxes", tuple(typed), self.key, all(marks), known, marks=tuple(marks))

    def controls(self, learner: Learner, last: Answer | None) -> Child:
        def box(index: int, name: Words) -> Child:
            return el(
                "span.tb-box",
                answer_box(f"box{index}", name, last.given[index] if last else ""),
                _sign(last.marks[index]) if last and learner.sees(self) else None,
            )

        def answer(form: Form) -> None:
            typed = [form[f"box{index}"] for index in range(len(self.blanks))]
            self.attempt(learner, self._marked(typed, blind=not learner.sees(self)))

        sent = learner.screen.offer_form(f"answer:{self.id}", answer)
        button = el("div", self.submit(learner))
        return el("form.tb-column", self._draw(box), button, data_key=self.id, **sent)

    def solved(self) -> Child:
        return self._draw(None)

    def unsolved(self) -> Child:
        return self._draw(lambda _index, _name: el("span.tb-gap"))

    def wrong_answer(self, wrong: Wrong) -> Child:
        return number_words(wrong.answer)

    def pretend(self, rng: Random, seed: int) -> Answer:
        typed = [
            rng.choice([b.answer] * 4 + [wrong.answer for wrong in b.wrong]) for b in self.blanks
        ]
        return self._marked(list(map(str, typed)))
