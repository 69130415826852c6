"""A lesson, as its notebook builds it up. docs/authors/writing-lessons.md is the guide."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, wraps
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from tasban.course.practice import MAKERS, Maker
from tasban.dice import OrderedThrow
from tasban.engine import games
from tasban.engine.advice import about_equal, advise
from tasban.engine.position import Position
from tasban.lessons import authoring, step_names
from tasban.lessons.arguments import kind_of, listed, wrong_answers
from tasban.lessons.experiments.charts import RESULT_CHARTS
from tasban.lessons.experiments.trials import Pair, Trial
from tasban.lessons.illustrations import illustrated, is_illustrated
from tasban.lessons.marking.answers import Kind
from tasban.lessons.marking.questions import Question, Wrong
from tasban.lessons.pictures.picture import Picture
from tasban.lessons.steps.ask import Ask, Practice
from tasban.lessons.steps.check import Check, Summary
from tasban.lessons.steps.choose import Choose
from tasban.lessons.steps.colour import Colour
from tasban.lessons.steps.contest import Contest
from tasban.lessons.steps.define import Define
from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.explain import Explain
from tasban.lessons.steps.fill import Fill
from tasban.lessons.steps.invent import Invent
from tasban.lessons.steps.keep import Keep
from tasban.lessons.steps.predict import Predict
from tasban.lessons.steps.step import PARTS, Step
from tasban.lessons.steps.talk import Result, Talk
from tasban.lessons.steps.touch import Touch
from tasban.lessons.still_pictures import Shown, drawn, still_picture
from tasban.lessons.tables import Blank, Table, Tree
from tasban.text import InputError, Words, _, check_language, quoted
from tasban.ui.markup import el
from tasban.ui.parts.picking import is_picked
from tasban.ui.parts.verdict import verdict
from tasban.ui.prose import number_words

S = TypeVar("S", bound=Step)
Texts = str | Sequence[str]
Wrongs = Wrong | Sequence[Wrong]

_MOST_MINUTES = 120


class InexactError(InputError, TypeError):
    def __init__(self) -> None:
        told = _("An answer must be exact: a whole number, or a fraction such as Fraction(1, 2).")
        super().__init__(told)


def _one_of(what: str, name: str, known: Mapping[str, object]) -> str:
    if name not in known:
        told = _(
            "{what}: {name} is not known. Use one of: {known}.",
            what=what,
            name=quoted(name),
            known=", ".join(known),
        )
        raise InputError(told)
    return name


def _youngest_and_oldest(ages: object) -> tuple[int, int] | None:
    given = listed(ages)
    if not all(isinstance(age, int) for age in given):
        raise InputError(_("The ages are one number, or the youngest and the oldest: (11, 14)."))
    return (min(given), max(given)) if given else None


def _name_is_taken(step: Step) -> InputError:
    if isinstance(step, Practice):
        return InputError(
            _(
                "This lesson already has its practice. Give all the topics in one call. If you "
                "have only moved it, run all cells again."
            )
        )
    return InputError(
        _(
            "Another step is already called {name}. Give this one a name of its own. If you have "
            "only moved it, run all cells again.",
            name=quoted(step.id),
        )
    )


class Lesson:
    """A lesson, to which each method adds one step.

    Each step needs a name of its own, but a cell that runs again replaces its steps. Wherever a
    list is expected, a single value stands for a list of that value.
    """

    def __init__(
        self,
        name: str,
        title: str,
        *,
        lang: str = "en",
        topic: str = "",
        ages: int | tuple[int, int] | None = None,
        goal: str = "",
        standards: str = "",
        needs: str = "",
        cut: str = "",
    ) -> None:
        self.name, self.lang, self.ages = name, check_language(lang), _youngest_and_oldest(ages)
        self.folder = Path.cwd().resolve()
        """Its notebook's, where its other editions are."""
        self.practises: list[str] = []
        """The named topics of its practice."""
        self.notes: dict[str, tuple[Words, Words]] = {}
        """For the plan, by part."""
        self._numbers: dict[str, object] = {}
        self._steps: dict[str, Step] = {}
        self.title, self.topic, self.goal = map(self._say, (title, topic, goal))
        self.standards, self.needs, self.cut = map(self._say, (standards, needs, cut))
        authoring.explain_mistakes(self.lang)

    @property
    def steps(self) -> list[Step]:
        """In the order of their parts, and then as they were added."""
        return sorted(self._steps.values(), key=lambda step: list(PARTS).index(step.part))

    @property
    def is_check(self) -> bool:
        return all(step.part == "check" for step in self._steps.values())

    def numbers(self, **values: object) -> None:
        """Name computed numbers, for any of this lesson's text to use as {name}."""
        self._numbers.update(values)
        authoring.show_numbers(values, self.lang)

    def plan(self, part: str, *, do: str, listen: str = "") -> None:
        """The plan's words for one part: what the teacher does, and what to listen for."""
        said = self._say(do), self._say(listen)
        el("div", said).html(self.lang)
        self.notes[_one_of("part", part, PARTS)] = said

    def minutes(self, part: str) -> int:
        steps = [step for step in self._steps.values() if step.part == part]
        shares = (
            PARTS[part].minutes / len(steps) if s.minutes is None else s.minutes for s in steps
        )
        return round(sum(shares))

    def _say(self, text: object) -> Words:
        """Return an author's text or number as words, with the lesson's numbers filled in."""
        if isinstance(text, str):
            return illustrated(text, self._numbers, self.folder)
        if isinstance(text, Words):
            return text
        if isinstance(text, int | float | Fraction):
            return el("span", number_words(text))
        if text is None or type(text) in (list, tuple):
            parts = self._say_each(text)
            return el("span", parts[:1], [[" ", part] for part in parts[1:]])
        raise InputError(_("A text is needed here, and not {kind}.", kind=kind_of(text)))

    def _say_each(self, texts: object) -> list[Words]:
        return [self._say(text) for text in listed(texts)]

    def _if_any(self, text: str) -> Words | None:
        return self._say(text) if text else None

    def _label(self, outcome: Words | str | Pair) -> Words:
        if isinstance(outcome, tuple):
            return _("{row}, {column}", row=self._say(outcome[0]), column=self._say(outcome[1]))
        return self._say(outcome)

    def _wrong(self, wrong: Wrongs) -> list[Wrong]:
        return [
            Wrong(
                self._say(answer) if isinstance(answer, str) else answer,
                self._say(idea),
                self._say(feedback),
            )
            for answer, idea, feedback in wrong_answers(wrong)
        ]

    def _add(
        self,
        kind: type[S],
        name: str,
        part: str,
        prompt: Words | str,
        picture: Shown = None,
        **more: Any,
    ) -> None:
        if "hints" in more:
            more |= {"hints": self._say_each(more["hints"]), "wrong": self._wrong(more["wrong"])}
        self._keep(
            kind(
                id=name,
                part=part,
                lang=self.lang,
                prompt=self._say(prompt),
                picture=still_picture(picture, self._say),
                **more,
            )
        )

    def _keep(self, step: Step) -> None:
        if not re.fullmatch(r"[a-z0-9-]{1,40}", step.id):
            raise InputError(
                _(
                    "A step's name is up to 40 small English letters, digits and dashes, with no "
                    "spaces. This one is {name}.",
                    name=quoted(step.id),
                )
            )
        if step.minutes not in (None, *range(_MOST_MINUTES + 1)):
            raise InputError(_("Minutes are a whole number from 0 to {most}.", most=_MOST_MINUTES))
        _one_of("part", step.part, PARTS)
        # A mistyped {number} should fail in its own cell, not in front of a class.
        said = [step.lead(), step.lead_on_paper(), step.on_paper(solved=True), step.unseen()]
        el("div", said, step.likely_errors()).html(self.lang)
        if not step_names.claim(step, self._steps.get(step.id)):
            raise _name_is_taken(step)
        self._steps[step.id] = step
        step.names_in_lesson = self._steps
        if authoring.is_on():
            from tasban.widgets.pages import show_step  # It is built on this module.

            show_step(self, step)

    def _of_kind(self, *kinds: type[S]) -> list[S]:
        return [step for step in self._steps.values() if isinstance(step, kinds)]

    def tell(
        self,
        name: str,
        text: str,
        *,
        picture: Shown = None,
        part: str = "rules",
        minutes: int | None = None,
    ) -> None:
        """Something to read."""
        self._add(Step, name, part, text, picture, minutes=minutes)

    def predict(
        self,
        name: str,
        question: str,
        choices: Texts,
        *,
        right: int | None = None,
        picture: Shown = None,
        stories: Texts = (),
        minutes: int | None = None,
    ) -> None:
        """A guess that locks, and comes back in `result`. `right` counts from 0."""
        choices = listed(choices)
        if right is not None and right not in range(-len(choices), len(choices)):
            raise InputError(
                _("The choices are counted from 0, so right is {n} at most.", n=len(choices) - 1)
            )
        said = {"choices": self._say_each(choices), "stories": self._say_each(stories)}
        self._add(Predict, name, "predict", question, picture, right=right, minutes=minutes, **said)

    def invent(
        self, name: str, text: str, outcomes: tuple[str, str], *, minutes: int | None = None
    ) -> None:
        """Have pupils make up a run of twenty that looks random."""
        if len(labels := self._say_each(outcomes)) != 2:
            raise InputError(_("An invented run needs a list of two outcomes."))
        self._add(Invent, name, "experiment", text, labels=labels, minutes=minutes)

    def experiment(
        self,
        name: str,
        text: str,
        trial: Trial,
        *,
        show: Texts = ("counts", "running"),
        least: int = 10,
        part: str = "experiment",
        minutes: int | None = None,
    ) -> None:
        """Trials with virtual or real dice, and charts of their results."""
        charts = [_one_of("show", chart, RESULT_CHARTS) for chart in listed(show)]
        labels = [*map(self._label, trial.outcomes)]
        self._add(
            Experiment,
            name,
            part,
            text,
            trial=trial,
            labels=labels,
            say=self._say,
            charts=charts,
            least=least,
            minutes=minutes,
        )

    def contest(
        self, name: str, text: str, position: str | Position, *, minutes: int | None = None
    ) -> None:
        """Pupils build rules of thumb, which then meet in a tournament from a position."""
        if (table := games.position(position)).players < 2:
            raise InputError(_("{game} is a game for one player.", game=table.game.title))
        self._add(Contest, name, "experiment", text, table=table, minutes=minutes)

    def talk(
        self, name: str, questions: Mapping[str, str] | Texts, *, minutes: int | None = None
    ) -> None:
        """Questions about the experiments so far, each with what the teacher should listen for."""
        if not isinstance(questions, Mapping):
            questions = dict.fromkeys(listed(questions), "")
        pairs = [(self._say(asked), self._say(heard)) for asked, heard in questions.items()]
        about = [
            step
            for step in self._steps.values()
            if isinstance(step, Experiment | Invent) and step.part == "experiment"
        ]
        self._add(
            Talk,
            name,
            "talk",
            _("Talk these over with a partner, or think them through."),
            questions=pairs,
            about=about,
            minutes=minutes,
        )

    def ask(
        self,
        name: str,
        question: str,
        answer: int | Fraction,
        *,
        solution: str,
        hints: Texts = (),
        wrong: Wrongs = (),
        kind: Kind | None = None,
        picture: Shown = None,
        part: str = "count",
        one_number: bool = False,
        minutes: int | None = None,
    ) -> None:
        """A question answered with a number: a count if it is an int, and otherwise a chance."""
        if not isinstance(answer, int | Fraction):
            raise InexactError
        kind = kind or ("count" if isinstance(answer, int) else "chance")
        made = Question(
            self._say(question),
            answer,
            self._say(solution),
            self._say_each(hints),
            self._wrong(wrong),
            kind,
            still_picture(picture, self._say),
            one_number=one_number,
        )
        self._keep(replace(Ask.of(name, part, self.lang, made), minutes=minutes))

    def choose(
        self,
        name: str,
        question: str,
        answer: str,
        *,
        wrong: Wrongs,
        solution: str,
        hints: Texts = (),
        picture: Shown = None,
        part: str = "count",
        minutes: int | None = None,
    ) -> None:
        """A question answered by picking the right sentence from among the wrong ones."""
        said = {"answer": self._say(answer), "solution": self._say(solution), "shuffle": self.name}
        self._add(
            Choose, name, part, question, picture, wrong=wrong, hints=hints, minutes=minutes, **said
        )

    def colour(
        self,
        name: str,
        text: str,
        event: Callable[[OrderedThrow], object],
        *,
        solution: str,
        hints: Texts = (),
        part: str = "count",
        minutes: int | None = None,
    ) -> None:
        """The 36 throws of two dice, on which to colour in an event."""
        self._add(
            Colour,
            name,
            part,
            text,
            event=event,
            solution=self._say(solution),
            hints=hints,
            wrong=(),
            minutes=minutes,
        )

    def fill(
        self,
        name: str,
        text: str,
        diagram: Table | Tree,
        *,
        solution: str,
        hints: Texts = (),
        part: str = "count",
        minutes: int | None = None,
    ) -> None:
        """A table or a tree with blanks in it."""
        if not isinstance(diagram, Table | Tree):
            diagram = Table(diagram)
        wrong = [w for cell in diagram.cells() if isinstance(cell, Blank) for w in cell.wrong]
        self._add(
            Fill,
            name,
            part,
            text,
            diagram=diagram,
            say=cache(self._say),  # A picture in a cell is read from its file once.
            solution=self._say(solution),
            hints=hints,
            wrong=wrong,
            minutes=minutes,
        )

    def touch(
        self,
        name: str,
        text: str,
        picture: Picture,
        *,
        found: str = "",
        paper: str = "",
        part: str = "count",
        minutes: int | None = None,
    ) -> None:
        """A picture to change. `found` is what to notice, and `paper` the task for a pencil."""
        if not isinstance(picture, Picture):
            raise InputError(_("This step needs a picture to touch, such as an Area."))
        said: dict[str, Any] = {
            "found": self._if_any(found),
            "paper": self._if_any(paper),
            "say": self._say,
        }
        self._add(Touch, name, part, text, touched=picture, minutes=minutes, **said)

    def define(
        self,
        name: str,
        term: str,
        text: str,
        *formulas: Texts,
        example: str = "",
        picture: Shown = None,
        part: str = "count",
        minutes: int | None = None,
    ) -> None:
        """An idea by its name, with its formulas. Paper keeps the `example` for the key."""
        lines = [line for each in formulas for line in self._say_each(each)]
        said = {"formulas": lines, "example": self._if_any(example)}
        self._add(Define, name, part, text, picture, term=self._say(term), minutes=minutes, **said)

    def explain(
        self,
        name: str,
        question: str,
        *,
        model: str,
        picture: Shown = None,
        part: str = "count",
        minutes: int | None = None,
    ) -> None:
        """An "explain why", which only the teacher reads. `model` is one good answer."""
        self._add(Explain, name, part, question, picture, model=self._say(model), minutes=minutes)

    def result(
        self,
        name: str,
        text: str,
        *,
        picture: Shown = None,
        part: str = "count",
        minutes: int | None = None,
    ) -> None:
        """The exact answer, beside the first prediction and the experiments so far."""
        prediction = next(iter(self._of_kind(Predict)), None)
        self._add(
            Result,
            name,
            part,
            text,
            picture,
            prediction=prediction,
            about=self._of_kind(Experiment),
            minutes=minutes,
        )

    def decide(
        self,
        name: str,
        question: str,
        position: str | Position,
        *,
        why: str,
        idea: str,
        feedback: str,
        part: str = "decide",
        minutes: int | None = None,
    ) -> None:
        """Choose a move. The engine knows the best; `idea` and `feedback` meet any other."""
        advice = advise(position)
        if len(advice.options) < 2 or about_equal(advice, advice.options[1]):
            raise InputError(_("No move is clearly the best at {position}", position=str(position)))
        best, *others = advice.options
        wrong = [Wrong(option.move, idea, feedback) for option in others]
        solution = [verdict(advice, advice.position.game.seat_name), " ", self._say(why)]
        said = {"answer": best.move, "wrong": wrong, "hints": (), "solution": solution}
        if is_picked(here := advice.position):
            board = el("div.tb-table", here.game.board(here, here.game.seat_name))
            self._add(
                Keep,
                name,
                part,
                question,
                board,
                position=here,
                shuffle=self.name,
                minutes=minutes,
                **said,
            )
        else:
            self._add(
                Choose, name, part, question, here, shuffle=self.name, minutes=minutes, **said
            )

    def check(
        self,
        name: str,
        question: str,
        answer: str,
        *,
        wrong: Wrongs,
        solution: str,
        minutes: int | None = None,
    ) -> None:
        """Like `choose`, with one try and no feedback before the `summary`."""
        said = {"answer": self._say(answer), "solution": self._say(solution), "shuffle": self.name}
        self._add(
            Check, name, "check", question, None, wrong=wrong, hints=(), minutes=minutes, **said
        )

    def summary(self, name: str, text: str, *, minutes: int | None = None) -> None:
        """The checks so far: each pupil's own, and on the wall the class's by misconception."""
        self._add(Summary, name, "check", text, checks=self._of_kind(Check), minutes=minutes)

    def _illustrating(self, maker: Maker) -> Maker:
        def say(text: Words | str) -> Words | str:
            """Plain text stays as it is: its braces were not written for `numbers`."""
            return self._say(text) if isinstance(text, str) and is_illustrated(text) else text

        @wraps(maker)
        def make(rng: Random) -> Question:
            made = maker(rng)
            return replace(
                made,
                prompt=say(made.prompt),
                solution=say(made.solution),
                hints=[*map(say, listed(made.hints))],
                wrong=[
                    Wrong(answer, idea, say(told))
                    for answer, idea, told in wrong_answers(made.wrong)
                ],
                rules=[*map(say, listed(made.rules))],
                picture=drawn(made.picture, self._say),
            )

        return make

    def practice(self, *makers: str | Maker | Sequence[str | Maker]) -> None:
        """Endless questions, and homework: from a topic's name, or from functions of your own."""
        found: list[Maker] = []
        given = [maker for each in makers for maker in listed(each)]
        for maker in given:
            if isinstance(maker, str):
                found += MAKERS[_one_of("practice", maker, MAKERS)]
            else:
                found.append(self._illustrating(maker))
        self._add(
            Practice,
            "practice",
            "practice",
            _("Every question is new, and they never run out."),
            makers=found,
        )
        self.practises = [maker for maker in given if isinstance(maker, str)]

    def _repr_mimebundle_(self, **options: Any) -> Any:
        from tasban.widgets.pages import show_lesson  # It is built on this module.

        return show_lesson(self, **options)
