"""A lesson, as its notebook builds it up. docs/lessons.md is the guide."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from tasban import games
from tasban.advice import about_equal, advise
from tasban.dice import OrderedThrow
from tasban.exercises.answers import Kind
from tasban.exercises.practice import MAKERS, Maker
from tasban.exercises.questions import Question, Wrong
from tasban.games.protocol import Position
from tasban.lessons.experiments.result_charts import RESULT_CHARTS
from tasban.lessons.experiments.trials import Pair, Trial
from tasban.lessons.steps.ask import Ask, Practice
from tasban.lessons.steps.choose import Choose
from tasban.lessons.steps.colour import Colour
from tasban.lessons.steps.contest import Contest
from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.fill import Fill
from tasban.lessons.steps.invent import Invent
from tasban.lessons.steps.keep import Keep
from tasban.lessons.steps.predict import Predict
from tasban.lessons.steps.step import PARTS, Step
from tasban.lessons.steps.talk import Result, Talk
from tasban.lessons.tables import Blank, Table, Tree
from tasban.text import Child, InputError, Prose, Words, _, check_language, el
from tasban.views.picking import is_picked
from tasban.views.verdict import verdict

S = TypeVar("S", bound=Step)
Picture = str | Position | Words | None
"""A position or its notation, or something drawn."""


def _one_of(what: str, name: str, known: Mapping[str, object]) -> str:
    if name not in known:
        raise ValueError(f"{what}: {name!r} is not known; use one of {', '.join(known)}")
    return name


def _picture(picture: Picture) -> Child:
    if not isinstance(picture, str | Position):
        return picture
    position = games.position(picture)
    return el("div.tb-table", position.game.board_and_dice(position))


class Lesson:
    """Each method adds one step. Adding a name again replaces its step, so cells can be rerun."""

    def __init__(
        self,
        name: str,
        title: str,
        *,
        lang: str = "en",
        topic: str = "",
        ages: tuple[int, int] | None = None,
        goal: str = "",
        standards: str = "",
        needs: str = "",
        cut: str = "",
    ) -> None:
        self.name, self.lang, self.ages = name, check_language(lang), ages
        self.folder = Path.cwd().resolve()
        """Its notebook's, where its other editions are."""
        self.practises: list[str] = []
        """The named topics of its practice."""
        self._numbers: dict[str, object] = {}
        self._steps: dict[str, Step] = {}
        self.title, self.topic, self.goal = map(self._say, (title, topic, goal))
        self.standards, self.needs, self.cut = map(self._say, (standards, needs, cut))

    @property
    def steps(self) -> list[Step]:
        """In the order of their parts, and then as they were added."""
        return sorted(self._steps.values(), key=lambda step: list(PARTS).index(step.part))

    def numbers(self, **values: object) -> None:
        """Name computed numbers, for any of this lesson's text to use as {name}."""
        self._numbers.update(values)

    def _say(self, text: Words | str) -> Words:
        return Prose(text, self._numbers) if isinstance(text, str) else text

    def _label(self, outcome: Words | str | Pair) -> Words:
        if isinstance(outcome, tuple):
            return _("{row}, {column}", row=self._say(outcome[0]), column=self._say(outcome[1]))
        return self._say(outcome)

    def _wrong(self, wrong: Sequence[Wrong]) -> list[Wrong]:
        return [
            Wrong(
                self._say(answer) if isinstance(answer, str) else answer,
                self._say(idea),
                self._say(feedback),
            )
            for answer, idea, feedback in wrong
        ]

    def _add(
        self,
        kind: type[S],
        name: str,
        part: str,
        prompt: Words | str,
        picture: Picture = None,
        **more: Any,
    ) -> None:
        if "hints" in more:
            more |= {"hints": [*map(self._say, more["hints"])], "wrong": self._wrong(more["wrong"])}
        self._keep(
            kind(
                id=name,
                part=part,
                lang=self.lang,
                prompt=self._say(prompt),
                picture=_picture(picture),
                **more,
            )
        )

    def _keep(self, step: Step) -> None:
        if not re.fullmatch(r"[a-z0-9-]{1,40}", step.id):
            raise ValueError(f"A step's name is up to 40 of a-z, 0-9 and -; found {step.id!r}")
        _one_of("part", step.part, PARTS)
        # A mistyped {number} should fail in its own cell, not in front of a class.
        el("div", step.lead(), step.on_paper(solved=True), step.likely_errors()).html(self.lang)
        self._steps[step.id] = step

    def _of_kind(self, *kinds: type[S]) -> list[S]:
        return [step for step in self._steps.values() if isinstance(step, kinds)]

    def tell(self, name: str, text: str, *, picture: Picture = None, part: str = "rules") -> None:
        """Something to read."""
        self._add(Step, name, part, text, picture)

    def predict(
        self,
        name: str,
        question: str,
        choices: Sequence[str],
        *,
        right: int | None = None,
        picture: Picture = None,
        stories: Sequence[str] = (),
    ) -> None:
        """A guess that locks, and comes back in `result`. `right` counts from 0."""
        said = {"choices": [*map(self._say, choices)], "stories": [*map(self._say, stories)]}
        self._add(Predict, name, "predict", question, picture, right=right, **said)

    def invent(self, name: str, text: str, outcomes: tuple[str, str]) -> None:
        """Have pupils make up a run of twenty that looks random."""
        self._add(Invent, name, "experiment", text, labels=[*map(self._say, outcomes)])

    def experiment(
        self,
        name: str,
        text: str,
        trial: Trial,
        *,
        show: Sequence[str] = ("counts", "running"),
        least: int = 10,
        part: str = "experiment",
    ) -> None:
        """Trials with virtual or real dice, and charts of their results."""
        charts = [_one_of("show", chart, RESULT_CHARTS) for chart in show]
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
        )

    def contest(self, name: str, text: str, position: str | Position) -> None:
        """Pupils build rules of thumb, which then meet in a tournament from a position."""
        if (table := games.position(position)).players < 2:
            raise InputError(_("{game} is a game for one player.", game=table.game.title))
        self._add(Contest, name, "experiment", text, table=table)

    def talk(self, name: str, questions: Mapping[str, str]) -> None:
        """Questions about the experiments so far, each with what the teacher should listen for."""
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
        )

    def ask(
        self,
        name: str,
        question: str,
        answer: int | Fraction,
        *,
        solution: str,
        hints: Sequence[str] = (),
        wrong: Sequence[Wrong] = (),
        kind: Kind | None = None,
        picture: Picture = None,
        part: str = "count",
        one_number: bool = False,
    ) -> None:
        """A question answered with a number: a count if it is an int, and otherwise a chance."""
        if not isinstance(answer, int | Fraction):
            raise TypeError("An answer must be exact: an int or a Fraction.")
        kind = kind or ("count" if isinstance(answer, int) else "chance")
        said = [*map(self._say, hints)]
        made = Question(
            self._say(question),
            answer,
            self._say(solution),
            said,
            self._wrong(wrong),
            kind,
            _picture(picture),
            one_number=one_number,
        )
        self._keep(Ask.of(name, part, self.lang, made))

    def choose(
        self,
        name: str,
        question: str,
        answer: str,
        *,
        wrong: Sequence[Wrong],
        solution: str,
        hints: Sequence[str] = (),
        picture: Picture = None,
        part: str = "count",
    ) -> None:
        """A question answered by picking the right sentence from among the wrong ones."""
        said = {"answer": self._say(answer), "solution": self._say(solution), "shuffle": self.name}
        self._add(Choose, name, part, question, picture, wrong=wrong, hints=hints, **said)

    def colour(
        self,
        name: str,
        text: str,
        event: Callable[[OrderedThrow], object],
        *,
        solution: str,
        hints: Sequence[str] = (),
        part: str = "count",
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
        )

    def fill(
        self,
        name: str,
        text: str,
        diagram: Table | Tree,
        *,
        solution: str,
        hints: Sequence[str] = (),
        part: str = "count",
    ) -> None:
        """A table or a tree with blanks in it."""
        wrong = [w for cell in diagram.cells() if isinstance(cell, Blank) for w in cell.wrong]
        self._add(
            Fill,
            name,
            part,
            text,
            diagram=diagram,
            say=self._say,
            solution=self._say(solution),
            hints=hints,
            wrong=wrong,
        )

    def result(self, name: str, text: str, *, picture: Picture = None, part: str = "count") -> None:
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
    ) -> None:
        """Choose a move. The engine knows the best; `idea` and `feedback` meet any other."""
        advice = advise(position)
        if len(advice.options) < 2 or about_equal(advice, advice.options[1]):
            raise ValueError(f"No move is clearly the best at {position}")
        best, *others = advice.options
        wrong = [Wrong(option.move, idea, feedback) for option in others]
        solution = [verdict(advice, advice.position.game.seat_name), " ", self._say(why)]
        said = {"answer": best.move, "wrong": wrong, "hints": (), "solution": solution}
        if is_picked(here := advice.position):
            board = el("div.tb-table", here.game.board(here, here.game.seat_name))
            self._add(Keep, name, part, question, board, position=here, shuffle=self.name, **said)
        else:
            self._add(Choose, name, part, question, here, shuffle=self.name, **said)

    def practice(self, *makers: str | Maker) -> None:
        """Endless questions, and homework: from a topic's name, or from functions of your own."""
        found = [
            m
            for maker in makers
            for m in (
                MAKERS[_one_of("practice", maker, MAKERS)] if isinstance(maker, str) else [maker]
            )
        ]
        self.practises = [maker for maker in makers if isinstance(maker, str)]
        self._add(
            Practice,
            "practice",
            "practice",
            _("Every question is new, and they never run out."),
            makers=found,
        )

    def _repr_mimebundle_(self, **options: Any) -> Any:
        from tasban.widgets.pages import show_lesson  # It is built on this module.

        return show_lesson(self, **options)
