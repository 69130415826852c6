"""A room's results: every question's answers, the votes, and spreadsheets."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tasban.classroom import vote
from tasban.classroom.aliases import alias
from tasban.classroom.state import RoomState, counted
from tasban.classroom.store import Store
from tasban.lessons import loading
from tasban.lessons.entries import Answer, Entry, Trials
from tasban.lessons.experiments.export import trial_rows
from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.check import Summary
from tasban.lessons.steps.marked import by_idea, idea
from tasban.lessons.steps.step import PARTS, Step, Wall, values
from tasban.text import Child, _, el
from tasban.text.markup import InLanguage
from tasban.views.jobs import Jobs
from tasban.views.saving import save_buttons
from tasban.views.screen import Screen
from tasban.views.tournament import Tournaments


def _entries(store: Store, room: RoomState, lesson: Lesson) -> list[Entry]:
    """In the lesson's order and language. Those of steps that it no longer has come last."""
    steps, translate = {step.id: step for step in lesson.steps}, loading.translator(lesson)
    order = {name: place for place, name in enumerate(steps)}
    entries = sorted(store.entries(room.id), key=lambda entry: order.get(entry.step, len(order)))
    return [translate(steps[e.step], e) if e.step in steps else e for e in entries]


def _part(step: str) -> str:
    """Of an entry that answers none of the lesson's own steps."""
    found = re.fullmatch(r"(vote):\d+|(practice)-\d+", step)
    return found[1] or found[2] if found else ""


def answer_rows(store: Store, room: RoomState, lesson: Lesson) -> Iterator[list[object]]:
    lang, parts = lesson.lang, {step.id: step.part for step in lesson.steps}
    yield ["pupil", "part", "step", "attempt", "answer", "right", "misconception", "question"]
    attempts = Counter[tuple[int, str]]()
    for entry in _entries(store, room, lesson):
        value, step = entry.value, entry.step
        if isinstance(value, Trials):
            continue
        attempts[entry.pupil, step] += 1
        marks: list[object] = ["", ""]
        if isinstance(value, Answer):
            marks = [int(value.right), "" if value.right else el("span", idea(value)).text(lang)]
        who, attempt = alias(entry.pupil).text(lang), attempts[entry.pupil, step]
        yield [
            who,
            parts.get(step) or _part(step),
            step,
            attempt,
            str(value),
            *marks,
            entry.question,
        ]


def _questions(screen: Screen, store: Store, room: RoomState, lesson: Lesson) -> Iterator[Child]:
    def entries(step: Step) -> list[Entry]:
        return counted(store.stored(room.id, step.id), step, loading.translator(lesson))

    own = replace(screen.within(f"results:{room.id}"), lang=lesson.lang)
    wall = Wall(own, room.seed, True, entries, Tournaments(Jobs()))
    yield from (el("div.tb-card", s.on_wall(wall)) for s in lesson.steps if isinstance(s, Summary))
    for step in (step for step in lesson.steps if step.takes_answers):
        answers = step.in_results(wall) if entries(step) else el("p.tb-small", _("Nothing yet"))
        yield el("div.tb-card", el("h3", PARTS[step.part].title), el("p", step.prompt), answers)
    practice = [entry for entry in store.entries(room.id) if _part(entry.step) == "practice"]
    first_tries = {(entry.pupil, entry.step): entry for entry in reversed(practice)}
    if tried := values(first_tries.values(), Answer):
        yield el("div.tb-card", el("h3", PARTS["practice"].title), by_idea(tried, lesson.lang))


def report(screen: Screen, store: Store, room: RoomState, lesson: Lesson) -> Child:
    prefix = f"{'rehearsal-' if room.rehearsal else ''}{room.lesson}-{room.code}"

    def trials_of(step: str) -> list[list[object]]:
        own = [entry for entry in _entries(store, room, lesson) if entry.step == step]
        return trial_rows(own, lambda pupil: alias(pupil).text(lesson.lang))

    experiments = dict.fromkeys(
        e.step for e in store.entries(room.id) if isinstance(e.value, Trials)
    )
    answers = partial(answer_rows, store, room, lesson)
    return [
        save_buttons(screen, _("Save the answers:"), str(room.id), f"{prefix}-answers", answers),
        [
            save_buttons(
                screen,
                _("Save experiment {n}:", n=n),
                f"{room.id}:{step}",
                f"{prefix}-{step}",
                partial(trials_of, step),
            )
            for n, step in enumerate(experiments, start=1)
        ],
        el("p", _("Each pupil's first answer is counted.")),
        InLanguage(lesson.lang, el("div.tb-cards", _questions(screen, store, room, lesson))),
        list(vote.results(store, room, screen.lang)),
    ]
