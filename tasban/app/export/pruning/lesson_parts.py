"""The parts of a lesson, told apart because a page needs only some of them.

No page needs the plan, homework needs only the practice, and a named number is needed only if
some text uses it.
"""

import re
from collections.abc import Mapping

from tasban.app.export.pruning.reach import Place, Reach, contents, differ
from tasban.lessons import Lesson
from tasban.lessons.homework import practice_of
from tasban.lessons.steps.step import Step

_NOT_SETTINGS = ("_steps", "_numbers", "notes", "practises")


def steps(lesson: Lesson) -> Place:
    return "steps", id(lesson)


def _practice(lesson: Lesson) -> Place:
    return "practice", id(lesson)


def _number(lesson: Lesson, name: str) -> Place:
    return "number", id(lesson), name


def _numbers(lesson: Lesson) -> Mapping[str, object]:
    return lesson._numbers


def _settings(lesson: Lesson) -> list[object]:
    return [value for name, value in vars(lesson).items() if name not in _NOT_SETTINGS]


class Snapshot:
    """A lesson as it stands before a statement runs."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self._settings = lesson, _settings(lesson)
        self._steps, self._practice = lesson.steps, practice_of(lesson)
        self._numbers = dict(_numbers(lesson))

    def added_steps(self) -> list[Step]:
        return list(self._lesson.steps[len(self._steps) :])

    def changed(self) -> set[Place]:
        lesson, missing = self._lesson, object()
        places = {
            _number(lesson, name)
            for name, value in _numbers(lesson).items()
            if value is not self._numbers.get(name, missing)
        }
        if differ(self._steps, lesson.steps):
            places.add(steps(lesson))
        if self._practice is not practice_of(lesson):
            places.add(_practice(lesson))
        if differ(self._settings, _settings(lesson)):
            places.add(contents(lesson))
        return places


def add_what_a_page_reads(reach: Reach, lesson: Lesson, *, homework: bool) -> None:
    practice, numbers = practice_of(lesson) if homework else None, _numbers(lesson)
    reach.skip(numbers)  # Every text holds them all.
    if practice:
        reach.skip(practice.names_in_lesson)  # It leads to every other step.
    reach.add_values([*_settings(lesson), practice or lesson.steps])
    reach.places.add(_practice(lesson) if practice else steps(lesson))
    named = {name for text in reach.texts for name in re.findall(r"\{(\w+)", text)}
    reach.add_values(numbers[name] for name in named & numbers.keys())
    reach.places |= {_number(lesson, name) for name in named}
