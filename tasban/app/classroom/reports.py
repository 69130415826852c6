"""A room's results: every question's answers, the votes, and spreadsheets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from textwrap import shorten

from tasban.app.classroom import vote
from tasban.app.classroom.aliases import alias
from tasban.app.classroom.school import define_games
from tasban.app.classroom.state import RoomState, Stored, counted
from tasban.app.classroom.store import Store
from tasban.lessons import loading
from tasban.lessons.entries import Answer, Entry, Trials, Vote, is_practice
from tasban.lessons.experiments.export import trial_rows
from tasban.lessons.lesson import Lesson
from tasban.lessons.marking.marks import WHAT_COUNTS, counted_entries
from tasban.lessons.matching import Matched, match, steps_for
from tasban.lessons.steps.check import Summary
from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.marked import by_idea, idea
from tasban.lessons.steps.step import PARTS, Step, Wall, values
from tasban.lessons.steps.talk import Result
from tasban.notebooks import Shelf
from tasban.text import DIRECTION, _
from tasban.ui.jobs import Jobs
from tasban.ui.markup import Child, InLanguage, el
from tasban.ui.parts.saving import save_buttons
from tasban.ui.parts.tournament import Tournaments
from tasban.ui.screen import Screen

_LABEL_CHARACTERS = 60
_HEADINGS = (
    "pupil",
    "part",
    "step",
    "attempt",
    "answer",
    "right",
    "misconception",
    "question",
    "counted",
)


def step_label(steps: Sequence[Step], place: int) -> Child:
    """Return a step's number, part and first words, which tell it from the others of its part."""
    step = steps[place]
    heading = _("{n}. {heading}", n=place + 1, heading=step.heading)
    if isinstance(step, Result):  # Its words are the answer, and a desk may be on the projector.
        return heading
    words = shorten(step.question, _LABEL_CHARACTERS, placeholder="…")
    return [heading, " ", el("small", el("bdi", words, dir=DIRECTION[step.lang]))]


def _matched(store: Store, room: RoomState, lesson: Lesson) -> Matched:
    """Sort a room's entries into the steps of its lesson as that now stands."""
    return match(store.entries(room.id), lesson.steps, room.seed, loading.translator(lesson))


def _in_order(matched: Matched, lesson: Lesson) -> list[Entry]:
    """Return every entry in the lesson's order and language, under its step's present name.

    Those of steps that the lesson no longer has come last.
    """
    steps, translate = {step.id: step for step in lesson.steps}, loading.translator(lesson)
    earlier = [
        translate.worded(steps[entry.step], entry) if entry.step in steps else entry
        for entry in matched.earlier
    ]
    present = [
        replace(entry, step=step.id)
        for step, entries in matched.by_step.items()
        for entry in entries
    ]
    order = {name: place for place, name in enumerate(steps)}
    return sorted([*earlier, *present], key=lambda entry: order.get(entry.step, len(order)))


def _part_outside_the_lesson(entry: Entry) -> str:
    """Return what the spreadsheet calls the part of an entry that answers no step of the lesson."""
    if isinstance(entry.value, Vote):
        return "vote"
    return "practice" if is_practice(entry.step) else ""


def answer_rows(store: Store, room: RoomState, lesson: Lesson) -> Iterator[list[object]]:
    """Yield the headings, and a row for each try. "counted" is 1 where the try is the mark."""
    lang, parts = lesson.lang, {step.id: step.part for step in lesson.steps}
    matched = _matched(store, room, lesson)
    marks = {
        (e.pupil, e.id) for entries in matched.by_step.values() for e in counted_entries(entries)
    }
    yield list(_HEADINGS)
    attempts = Counter[tuple[int, str]]()
    for entry in _in_order(matched, lesson):
        value, step = entry.value, entry.step
        if isinstance(value, Trials):
            continue
        attempts[entry.pupil, step] += 1
        right: object = ""
        is_counted: object = ""
        misconception = ""
        if isinstance(value, Answer):
            right, is_counted = int(value.right), int((entry.pupil, entry.id) in marks)
            misconception = "" if value.right else el("span", idea(value)).text(lang)
        yield [
            alias(entry.pupil).text(lang),
            parts.get(step) or _part_outside_the_lesson(entry),
            step,
            attempts[entry.pupil, step],
            str(value),
            right,
            misconception,
            entry.question,
            is_counted,
        ]


def _practice_marks(store: Store, room: RoomState, lesson: Lesson) -> list[Answer]:
    """Return the answer that counts for each practice question that each pupil has tried."""
    by_question: dict[Step, list[Stored]] = {}
    steps, translate = lesson.steps, loading.translator(lesson)
    for stored in store.stored(room.id):
        if is_practice(name := stored.entry.step):
            for step in steps_for(name, steps, room.seed, stored.entry.pupil):
                by_question.setdefault(step, []).append(stored)
    fitting = (counted(entries, step, translate) for step, entries in by_question.items())
    return values((entry for entries in fitting for entry in counted_entries(entries)), Answer)


def _questions(screen: Screen, store: Store, room: RoomState, lesson: Lesson) -> Iterator[Child]:
    """Yield a card for each summary, for each step that takes answers, and for the practice."""
    translate = loading.translator(lesson)

    def entries(step: Step) -> list[Entry]:
        return counted(store.stored(room.id, step), step, translate)

    inner_screen = replace(screen, lang=lesson.lang)
    wall = Wall(inner_screen, room.seed, True, entries, Tournaments(Jobs()), alias=alias)
    yield from (el("div.tb-card", s.on_wall(wall)) for s in lesson.steps if isinstance(s, Summary))
    for step in (step for step in lesson.steps if step.takes_answers):
        answers = step.in_results(wall) if entries(step) else el("p.tb-small", _("Nothing yet"))
        yield el("div.tb-card", el("h3", PARTS[step.part].title), el("p", step.prompt), answers)
    if tried := _practice_marks(store, room, lesson):
        yield el("div.tb-card", el("h3", PARTS["practice"].title), by_idea(tried, lesson.lang))


def _trials_by_file(store: Store, room: RoomState, lesson: Lesson) -> dict[str, list[Entry]]:
    """Group a room's trials by experiment. Those from before an edit get a file of their own."""
    experiments = [step for step in lesson.steps if isinstance(step, Experiment)]
    translate = loading.translator(lesson)
    files: dict[str, list[Entry]] = {}
    for stored in store.stored(room.id):
        if stored.struck or not isinstance(stored.entry.value, Trials):
            continue
        for step in experiments:
            if entries := stored.fitting(step, translate):
                files.setdefault(step.id, []).extend(entries)
                break
        else:
            files.setdefault(f"{stored.entry.step}-earlier", []).append(stored.entry)
    return files


def _downloads(screen: Screen, store: Store, room: RoomState, lesson: Lesson) -> Iterator[Child]:
    """Yield the buttons that save a room's answers, and those for each experiment's trials."""
    prefix = f"{room.lesson}-{room.code}"
    if room.rehearsal:
        prefix = f"rehearsal-{prefix}"

    def name_of(pupil: int) -> str:
        return alias(pupil).text(lesson.lang)

    rows = partial(answer_rows, store, room, lesson)
    yield save_buttons(screen, _("Save the answers:"), str(room.id), f"{prefix}-answers", rows)
    for n, (name, entries) in enumerate(_trials_by_file(store, room, lesson).items(), start=1):
        label = _("Save experiment {n}:", n=n)
        trials = partial(trial_rows, entries, name_of)
        yield save_buttons(screen, label, f"{room.id}:{name}", f"{prefix}-{name}", trials)


def report(screen: Screen, store: Store, shelf: Shelf, room: RoomState, lesson: Lesson) -> Child:
    """Draw a room's Results: the spreadsheets to save, each question's answers, and the votes."""
    define_games(shelf, vote.notations(store, room))
    mismatch = loading.mismatch(lesson)
    return [
        list(_downloads(screen, store, room, lesson)),
        mismatch and el("p.tb-notice", mismatch),
        el("p", WHAT_COUNTS),
        InLanguage(lesson.lang, el("div.tb-cards", _questions(screen, store, room, lesson))),
        list(vote.results(store, room, screen.lang)),
    ]
