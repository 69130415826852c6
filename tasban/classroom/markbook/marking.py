"""Marking a hand-in again, by the lessons on the teacher's own computer."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from tasban.classroom.markbook.book import Phrases, Work
from tasban.lessons import homework, loading
from tasban.lessons.editions import Translator
from tasban.lessons.entries import Answer, Entry
from tasban.lessons.hand_in import HandIn, Task
from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.marked import Marked
from tasban.lessons.steps.step import Step, values
from tasban.notebooks import Shelf
from tasban.text import LANGUAGES, InputError


def _steps(lesson: Lesson, made: HandIn, pupil: int = 0) -> Callable[[str], Step | None]:
    """Finds the steps that a pupil met, by name."""
    steps, practice = list(lesson.steps), homework.practice_of(lesson)
    if made.kind == "homework":
        steps, practice = [], None
        with contextlib.suppress(InputError):
            steps = [*homework.own_questions(lesson, made.seed)]
    named = {step.id: step for step in steps}
    return lambda name: named.get(name) or (practice and practice.named(name, made.seed, pupil))


def _again(task: Task, step: Step | None) -> tuple[Answer, ...] | None:
    """None if the step does not ask what the pupil was asked."""
    if not isinstance(step, Marked):
        return None
    entries = (Entry("", task.step, task.question, step.lang, answer) for answer in task.tries)
    fitting = values(step.fitting(entries, Translator()), Answer)
    tries = tuple(filter(None, map(step.marked_again, fitting)))
    return tries if len(tries) == len(task.tries) else None


def _marked(made: HandIn, lesson: Lesson | None) -> Work:
    find = _steps(lesson, made) if lesson else lambda _name: None
    tasks, unchecked, corrected = list(made.tasks), [], 0
    for place, task in enumerate(made.tasks):
        if task.tries and (tries := _again(task, find(task.step))):
            tasks[place] = replace(task, tries=tries)
            corrected += sum(a.right != b.right for a, b in zip(task.tries, tries, strict=True))
        elif task.tries:
            unchecked.append(place)
    return Work(made.digest, replace(made, tasks=(*tasks,)), "", (*unchecked,), corrected)


class Marker:
    """For one batch of work. It gathers what the lessons call things in each language."""

    def __init__(self, shelf: Shelf) -> None:
        self._course = cache(lambda lang: list(loading.course(shelf, lang).values()))
        self.phrases: Phrases = {}

    def _named(self, name: str, lang: str) -> list[Lesson]:
        """A teacher's copy of a lesson may have kept its name."""
        course = self._course(lang) if lang in LANGUAGES else []
        return [lesson for lesson in course if (lesson.name, lesson.lang) == (name, lang)]

    def mark(self, made: HandIn) -> Work:
        tried = [_marked(made, lesson) for lesson in self._named(made.lesson, made.lang)]
        work = min(tried, key=lambda work: len(work.unchecked)) if tried else _marked(made, None)
        self.learn(work)
        return work

    def _note(self, editions: dict[str, tuple[str, ...]], wanted: str) -> None:
        """Editions list their phrases in the same order."""
        if len(set(map(len, editions.values()))) == 1:
            for twins in zip(*editions.values(), strict=True):
                if wanted in twins:
                    self.phrases[wanted] = dict(zip(editions, twins, strict=True))

    def learn(self, work: Work) -> None:
        made = work.made
        lessons = [each for lang in LANGUAGES for each in self._named(made.lesson, lang)[:1]]
        self._note({each.lang: (each.title.text(each.lang),) for each in lessons}, made.title)
        for task in made.tasks:
            ideas = {answer.misconception.idea for answer in task.tries if answer.misconception}
            for idea in ideas - set(self.phrases):
                steps = (_steps(lesson, made, work.alias)(task.step) for lesson in lessons)
                self._note({step.lang: step.texts(step.phrases()) for step in steps if step}, idea)
