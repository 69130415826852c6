"""Work stored in format 1, which held places in a lesson's lists where entries now hold words.

Those places are looked up in the lesson as it stood: for our course in format_1.json, which never
changes, and for a teacher's own in their notebook.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tasban.lessons.entries import (
    Answer,
    Entry,
    InventedRun,
    Misconception,
    Prediction,
    Trials,
    Value,
    Vote,
)
from tasban.lessons.lesson import Lesson
from tasban.lessons.marking.questions import Maker
from tasban.lessons.room import Progress
from tasban.lessons.steps.ask import Ask, Practice
from tasban.lessons.steps.colour import IGNORES_ORDER
from tasban.lessons.steps.contest import Contest, rule_of_thumb
from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.invent import MARKS, Invent
from tasban.lessons.steps.marked import Marked
from tasban.lessons.steps.predict import Predict
from tasban.lessons.steps.step import Step, pupil_rng
from tasban.text.typed_json import UnreadableError, from_plain

_PROGRESS_FIELDS = {
    "hints": "hints",
    "solution": "gave_up",
    "number": "question",
    "squares": "squares",
    "dials": "dials",
    "source": "source",
    "size": "size",
}
"""The field of `Progress` that each kind of note has become."""


@dataclass(frozen=True)
class Asked:
    """All that the places in one step's entries can refer to."""

    question: str = ""
    options: tuple[str, ...] = ()
    """The step's choices or outcomes."""
    stories: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    wrong: tuple[Misconception, ...] = ()
    game: str = ""

    @classmethod
    def of(cls, step: Step) -> "Asked":
        """Collect the words of a step that its entries in format 1 refer to by their places."""
        asked = cls(step.question)
        match step:
            case Marked():
                return replace(asked, key=step.key, wrong=step.misconceptions)
            case Predict():
                return replace(
                    asked, options=step.texts(step.choices), stories=step.texts(step.stories)
                )
            case Experiment() | Invent():
                return replace(asked, options=step.texts(step.labels))
            case Contest():
                return replace(asked, game=step.table.game.name)
        return asked


def _as_released(makers: tuple[Maker, ...]) -> tuple[Maker, ...]:
    """Return the makers of practice questions that stood in place of some of today's."""
    from tasban.course.migrations import as_released  # The course is built on the lessons.

    return as_released(makers)


def _released_maker(name: str) -> Maker:
    """Return the first release's function of some name that made practice questions."""
    from tasban.course.migrations import MAKERS_BY_NAME

    return MAKERS_BY_NAME[name]


@dataclass(frozen=True)
class OldLesson:
    """A lesson as its pupils met it, with what each step asked by the step's name."""

    lang: str
    steps: Mapping[str, Asked]
    makers: tuple[Maker, ...] = ()

    @classmethod
    def of(cls, lesson: Lesson) -> "OldLesson":
        """Take a lesson as it is now for the one that its pupils met."""
        makers = (m for step in lesson.steps if isinstance(step, Practice) for m in step.makers)
        steps = {step.id: Asked.of(step) for step in lesson.steps}
        return cls(lesson.lang, steps, _as_released((*makers,)))

    def asked(self, step: str, seed: int, pupil: int) -> Asked:
        """Return what a step asked of one pupil. A practice question is drawn again."""
        number = step.removeprefix("practice-")
        if step in self.steps or not self.makers or not number.isdecimal():
            return self.steps.get(step, Asked())
        make = self.makers[int(number) % len(self.makers)]
        question = make(pupil_rng(seed, pupil, "practice", int(number)))
        return Asked.of(Ask.of(step, "practice", self.lang, question))


@cache
def _course() -> Any:
    """Return our course as it stood in format 1, by lesson and then by language."""
    return json.loads(Path(__file__).with_suffix(".json").read_bytes())


def released(name: str, lang: str) -> OldLesson | None:
    """Return a lesson of our course as it stood, or None if there was none of that name."""
    if name not in _course():
        return None
    steps = from_plain(_course()[name][lang], dict[str, Asked])
    return OldLesson(lang, steps, tuple(map(_released_maker, _course()[name]["practice"])))


def _as_asked(lesson: Lesson) -> OldLesson:
    """Return a lesson as pupils met it: ours as released, and a teacher's as it is now."""
    if lesson.is_ours and (old := released(lesson.name, lesson.lang)):
        return old
    return OldLesson.of(lesson)


def _word(options: tuple[str, ...], place: int) -> str:
    """Return the option at a place, or the place's number if the lesson no longer has it."""
    return options[place] if 0 <= place < len(options) else f"#{place + 1}"


def _answer(asked: Asked, lang: str, data: Mapping[str, Any]) -> Answer:
    """Upgrade a try at a marked question. The fields that it has tell which kind it was."""
    right, place = bool(data["right"]), data.get("wrong")
    misconception = None if place is None else dict(enumerate(asked.wrong)).get(place)
    answer = Answer("chosen", (), asked.key, right, misconception, bool(data.get("close")))
    if "typed" in data:
        return replace(answer, form="typed", given=(str(data["typed"]),))
    if "boxes" in data:
        boxes, marks = tuple(map(str, data["boxes"])), tuple(map(bool, data["rights"]))
        return replace(answer, form="boxes", given=boxes, marks=marks)
    if "missing" in data:  # Which squares were coloured was not kept, unless they were right.
        ignores_order = Misconception("", IGNORES_ORDER.text(lang))
        return Answer(
            form="squares",
            given=asked.key if right else (),
            key=asked.key,
            right=right,
            misconception=ignores_order if data["one_order"] else None,
            missing=int(data["missing"]),
            extra=int(data["extra"]),
        )
    choices = tuple(wrong.answer for wrong in asked.wrong)
    return replace(answer, given=asked.key if right else (_word(choices, data["wrong"]),))


def _marks(run: Iterable[int]) -> str:
    """Return an invented run of 0s and 1s as ✕ and ●."""
    return "".join(MARKS[outcome] for outcome in run)


def _value(asked: Asked, lang: str, data: Mapping[str, Any]) -> Value:
    """Upgrade what one entry held. Format 1 named no kind, so the fields that it has tell."""
    if "right" in data:
        return _answer(asked, lang, data)
    if "choice" in data:
        story = _word(asked.stories, data["story"]) if asked.stories else ""
        return Prediction(_word(asked.options, data["choice"]), story)
    if "run" in data:
        return InventedRun(_marks(data["run"]), asked.options)
    if "dials" in data:
        return rule_of_thumb(asked.game, (*map(int, data["dials"]),), lang)
    if "move" in data:
        return Vote(str(data["move"]))
    counts = (*map(int, data["counts"]),)
    names = asked.options if len(asked.options) == len(counts) else ()
    return Trials(
        data["source"],
        int(data["size"]),
        tuple(_word(names, place) for place in range(len(counts))),
        counts,
        tuple(ord(letter) - ord("a") for letter in data.get("results", "")),  # "a" is outcome 0.
        tuple(data.get("throws", "").split()),
    )


def entry(
    lesson: OldLesson, seed: int, pupil: int, name: str, step: str, data: Mapping[str, Any]
) -> Entry:
    """Return one stored answer as an `Entry`. Raise `UnreadableError` if it is damaged."""
    asked = lesson.asked(step, seed, pupil)
    try:
        return Entry(
            name, step, asked.question, lesson.lang, _value(asked, lesson.lang, data), pupil
        )
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise UnreadableError from error


def progress(notes: Mapping[str, Any]) -> dict[str, Progress]:
    """Return a pupil's progress by step, from notes whose keys are such as "exit:hints"."""
    by_step: dict[str, dict[str, object]] = {}
    for key, value in notes.items():
        step, _colon, name = key.partition(":")
        if name == "run" and isinstance(value, list) and all(v in (0, 1) for v in value):
            by_step.setdefault(step, {})["run"] = _marks(map(int, value))
        elif name in _PROGRESS_FIELDS:
            by_step.setdefault(step, {})[_PROGRESS_FIELDS[name]] = value
    return from_plain(by_step, dict[str, Progress])


@dataclass(frozen=True)
class _StoredInBrowser:
    seed: int
    entries: list[tuple[str, str, dict[str, Any]]]
    notes: dict[str, Any]


class LoneWork(NamedTuple):
    seed: int
    entries: list[Entry]
    progress: dict[str, Progress]
    step: str


def lone_work(data: Mapping[str, Any], lesson: Lesson) -> LoneWork:
    """Read what a browser kept of one learner's work on a lesson."""
    stored = from_plain(data, _StoredInBrowser)
    old_lesson = _as_asked(lesson)
    entries = [entry(old_lesson, stored.seed, 0, *parts) for parts in stored.entries]
    return LoneWork(stored.seed, entries, progress(stored.notes), str(stored.notes.get("step", "")))
