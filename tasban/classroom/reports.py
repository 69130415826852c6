"""What the teacher takes away from a room: exit answers by misconception, and spreadsheets."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from tasban.classroom.aliases import alias
from tasban.classroom.store import RoomState, Store
from tasban.lessons import loading
from tasban.lessons.entries import Answer, Entry, Trials
from tasban.lessons.experiments.export import trial_rows
from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.marked import Marked, by_idea, idea
from tasban.lessons.steps.step import firsts
from tasban.text import Child, _, el
from tasban.views.saving import save_buttons
from tasban.views.screen import Screen


def _entries(store: Store, room: RoomState, lesson: Lesson) -> list[Entry]:
    """In the lesson's order and language. Those of steps that it no longer has come last."""
    steps, translate = {step.id: step for step in lesson.steps}, loading.translator(lesson)
    order = {name: place for place, name in enumerate(steps)}
    entries = sorted(store.entries(room.id), key=lambda entry: order.get(entry.step, len(order)))
    return [translate(steps[e.step], e) if e.step in steps else e for e in entries]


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
        yield [who, parts.get(step, ""), step, attempt, str(value), *marks, entry.question]


def report(screen: Screen, store: Store, room: RoomState, lesson: Lesson) -> Child:
    prefix = f"{'rehearsal-' if room.rehearsal else ''}{room.lesson}-{room.code}"
    entries, translate = _entries(store, room, lesson), loading.translator(lesson)

    def trials_of(step: str) -> list[list[object]]:
        own = [entry for entry in _entries(store, room, lesson) if entry.step == step]
        return trial_rows(own, lambda pupil: alias(pupil).text(lesson.lang))

    def exit_answers(step: Marked) -> Child:
        fitting = step.fitting((entry for entry in entries if entry.step == step.id), translate)
        return [el("p", step.prompt), by_idea(firsts(fitting, Answer), screen.lang)]

    exits = [step for step in lesson.steps if isinstance(step, Marked) and step.part == "exit"]
    experiments = dict.fromkeys(e.step for e in entries if isinstance(e.value, Trials))
    answers = partial(answer_rows, store, room, lesson)
    return [
        el("h3", _("First answers to the exit question")),
        [exit_answers(step) for step in exits],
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
    ]
