"""Steps that look back at the experiments: talk, and the result."""

from collections.abc import Sequence
from dataclasses import dataclass

from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.invent import Invent
from tasban.lessons.steps.predict import Predict
from tasban.lessons.steps.step import Learner, Step, Wall, ruled_lines
from tasban.text import Words, _
from tasban.ui.markup import Child, el


@dataclass(eq=False, kw_only=True)
class Talk(Step):
    """Questions to talk over, beside the results of the lesson's experiments."""

    questions: Sequence[tuple[Words, Words]]
    """What to ask, and what to listen for."""
    about: Sequence[Experiment | Invent]

    def __post_init__(self) -> None:
        if self.about:
            self.layout = "charts"

    def _question_list(self) -> Child:
        return el("ol.tb-talk", (el("li", question) for question, _listen_for in self.questions))

    def work(self, learner: Learner) -> Child:
        """Draw the questions, over the pupil's own results of each experiment."""
        return [self._question_list(), [step.evidence(learner) for step in self.about]]

    def on_wall(self, wall: Wall) -> Child:
        """Draw the questions, over the class's results of each experiment."""
        return [self._question_list(), [step.recalled_on_wall(wall) for step in self.about]]

    def on_paper(self, *, solved: bool) -> Child:
        """Draw each question over a ruled line, or in the key over what to listen for."""
        return el(
            "ol",
            (
                el("li", question, el("p", el("i", listen_for)) if solved else ruled_lines())
                for question, listen_for in self.questions
            ),
        )

    def to_ask(self) -> list[Child]:
        return [question for question, _listen_for in self.questions]


@dataclass(eq=False, kw_only=True)
class Result(Step):
    """The prediction comes back, beside the experiment and the exact answer."""

    prediction: Predict | None
    about: Sequence[Experiment]

    has_answer = True
    layout = "charts"

    def lead(self) -> Child:
        return None  # The prompt is the answer, so it is drawn only once that may be seen.

    def reveals(self) -> tuple[str, ...]:
        """Return this step's name and the prediction's, which are revealed together."""
        return (self.id, self.prediction.id) if self.prediction else (self.id,)

    def work(self, learner: Learner) -> Child:
        """Draw the answer, the pupil's prediction and their trials, once the teacher allows it."""
        if not learner.room.pace.shows(self.id):
            return el("p.tb-prompt", _("The result comes next. Wait for the teacher."))
        recalled = self.prediction.recalled(learner) if self.prediction else None
        charts = [step.evidence(learner, exact=True) for step in self.about]
        return [
            el(
                "div.tb-split",
                el("div.tb-column", Step.lead(self)),
                recalled and el("div.tb-card", recalled),
            ),
            charts,
        ]

    def on_wall(self, wall: Wall) -> Child:
        """Draw the prediction's question, or once revealed the answer and the class's work."""
        if not wall.revealed:
            waiting = el("p.tb-verdict", _("The result comes next. Wait for the teacher."))
            return [self.prediction.lead() if self.prediction else None, waiting]
        hands = self.prediction.hands(wall, marked=True) if self.prediction else None
        return [Step.lead(self), hands, [step.outcome_on_wall(wall) for step in self.about]]

    def on_paper(self, *, solved: bool) -> Child:
        """Draw the answer in the key. A worksheet asks pupils to look back instead."""
        if solved:
            return Step.lead(self)
        return [el("p", _("Look back at your prediction. What would you say now?")), ruled_lines()]
