"""A set of a lesson's practice questions, for a sheet of paper or for one pupil's screen."""

from random import Random

from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.ask import Ask, Practice
from tasban.lessons.steps.step import own_rng
from tasban.text import InputError, _, el

_QUESTIONS = 5


def practice_of(lesson: Lesson) -> Practice | None:
    return next((step for step in lesson.steps if isinstance(step, Practice)), None)


def _written(lesson: Lesson) -> list[Ask]:
    return [step for step in lesson.steps if isinstance(step, Ask) and step.part != "extension"]


def has_homework(lesson: Lesson) -> bool:
    return bool(practice_of(lesson) or _written(lesson))


def questions(lesson: Lesson, rng: Random) -> dict[str, Ask]:
    """By their markup, as no question comes twice. Without practice, they are the lesson's own."""
    if not has_homework(lesson):
        raise InputError(_("This lesson has no practice questions to make homework from."))
    if (practice := practice_of(lesson)) is None:
        return {el("div", ask.lead()).html(): ask for ask in _written(lesson)}
    asked: dict[str, Ask] = {}
    for _try in range(20 * _QUESTIONS):
        if len(asked) < _QUESTIONS:
            ask = practice.make(len(asked), rng)
            asked.setdefault(el("div", ask.lead()).html(), ask)
    return asked


def own_questions(lesson: Lesson, seed: int) -> list[Ask]:
    return list(questions(lesson, own_rng(seed, 0, "homework")).values())
