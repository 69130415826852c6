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
    """Return the key under which tracing notes reads and writes of a lesson's steps."""
    return "steps", id(lesson)


def _practice(lesson: Lesson) -> Place:
    """Return the key under which tracing notes reads and writes of a lesson's practice."""
    return "practice", id(lesson)


def _number(lesson: Lesson, name: str) -> Place:
    """Return the key under which tracing notes reads and writes of one named number."""
    return "number", id(lesson), name


def _numbers(lesson: Lesson) -> Mapping[str, object]:
    return lesson._numbers


def _settings(lesson: Lesson) -> list[object]:
    """Return the values of a lesson's attributes, but for those that are traced by themselves."""
    return [value for name, value in vars(lesson).items() if name not in _NOT_SETTINGS]


class Snapshot:
    """A lesson as it stands before a statement runs."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self._settings = lesson, _settings(lesson)
        self._steps, self._practice = lesson.steps, practice_of(lesson)
        self._numbers = dict(_numbers(lesson))

    def added_steps(self) -> list[Step]:
        """Return the steps that the lesson has gained since the snapshot."""
        return list(self._lesson.steps[len(self._steps) :])

    def changed(self) -> set[Place]:
        """Return the parts of the lesson that have changed since the snapshot."""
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
    """Add to `reach` the parts of a lesson that its page, or its homework's page, reads.

    Those are its settings, its steps or else its practice, and each number that their texts name.
    """
    practice = practice_of(lesson) if homework else None
    numbers = _numbers(lesson)
    reach.skip(numbers)  # Every text holds them all.
    if practice:
        reach.skip(practice.names_in_lesson)  # It leads to every other step.
    reach.add_values([*_settings(lesson), practice or lesson.steps])
    reach.places.add(_practice(lesson) if practice else steps(lesson))
    named = {name for text in reach.texts for name in re.findall(r"\{(\w+)", text)}
    reach.add_values(numbers[name] for name in named & numbers.keys())
    reach.places |= {_number(lesson, name) for name in named}
