"""A lesson or its homework, done alone and away from any server. Each ends by handing in."""

from collections.abc import Sequence
from functools import cached_property, partial

from tasban.lessons import homework
from tasban.lessons.hand_in import Kind
from tasban.lessons.handing_in import KINDS, NO_EXAM, HandingIn
from tasban.lessons.lesson import Lesson
from tasban.lessons.lone_room import HomeworkRoom
from tasban.lessons.steps.step import Learner, Step, Translate
from tasban.lessons.view import LoneLessonView
from tasban.text import _
from tasban.ui.markup import Child, el


class HomeLessonView(LoneLessonView):
    """A lesson that ends by handing in. Every page of a site that has it shares its work."""

    kind: Kind = "lesson"

    def __init__(self, lesson: Lesson, translate: Translate | None = None) -> None:
        super().__init__(lesson, translate)
        self._seed, self._steps = self.room.seed, self._with_hand_in()

    def _work(self) -> Sequence[Step]:
        """Return the steps that come before handing in."""
        return self.lesson.steps

    def _with_hand_in(self) -> list[Step]:
        """Return the steps to do, followed by a new step that hands them in."""
        work = self._work()
        self._handing_in = HandingIn(
            id="hand in",  # No lesson's own step has a space in its name.
            part="hand in",
            lang=self.lang,
            prompt=_("Hand your work in. You can do so again later, if you do more."),
            lesson=self.lesson,
            kind=self.kind,
            before=work,
        )
        return [*work, self._handing_in]

    @property
    def steps(self) -> Sequence[Step]:
        """The steps to do and the hand-in, made anew whenever the work's seed changes."""
        if self._seed != self.room.seed:  # Stored work came in, or the pupil started again.
            self._seed, self._steps = self.room.seed, self._with_hand_in()
        return self._steps

    def _footer(self, learner: Learner) -> Child:
        """Add a reminder to hand in, and midway a button to do so early."""
        *work, last = self.steps
        is_midway = bool(self.room.entries()) and self.step not in (work[-1], last)
        early = is_midway and learner.screen.button(
            _("Hand in what I have so far"), "hand-in-now", partial(self._go, last)
        )
        reminder = self.step is not last and self._handing_in.reminder(learner)
        return [reminder, early and el("div", early), super()._footer(learner)]

    def _before(self, learner: Learner, step: Step) -> Step | None:
        """Return where Back leads. From an early hand-in, that is the first step still to do."""
        *work, last = self.steps
        if step is not last:
            return super()._before(learner, step)
        to_do = (each for each in work if not each.done(learner) and each.part != "extension")
        return next(to_do, work[-1])


class HomeworkView(HomeLessonView):
    """A pupil's own set of the lesson's practice questions, in any order.

    Raises an InputError if the lesson has no questions for it.
    """

    kind: Kind = "homework"
    room_kind = HomeworkRoom

    def _work(self) -> Sequence[Step]:
        """Return this pupil's own questions, which their seed picks."""
        return homework.own_questions(self.lesson, self.room.seed)

    def _may_go_on(self, learner: Learner, step: Step) -> bool:
        """Return True, since homework may be done in any order."""
        return True

    def _title(self, step: Step) -> Child:
        return el("h1.tb-own-title", KINDS[self.kind], ": ", self.lesson.title)

    def announcement(self) -> Child:
        """Return what a screen reader says when the pupil comes to another step."""
        return self._place(self.step) or self.step.heading

    def _place(self, step: Step) -> Child:
        """Say which question a step is. The hand-in has no number."""
        *work, last = self.steps
        return step is not last and _(
            "Question {n} of {total}", n=work.index(step) + 1, total=len(work)
        )

    @cached_property
    def _has_own_numbers(self) -> bool:
        return homework.differs_between_pupils(self.lesson)

    def _footer(self, learner: Learner) -> Child:
        """Add a note on what this homework is, under its first question."""
        notice: Child = [
            self._has_own_numbers and [_("These numbers are your own."), " "],
            NO_EXAM,
        ]
        return [self.step is self.steps[0] and el("p.tb-small", notice), super()._footer(learner)]
