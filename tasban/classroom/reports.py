"""What the teacher takes away from a room: exit answers by misconception, and CSV."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from tasban.classroom.aliases import alias
from tasban.classroom.store import RoomState, Store
from tasban.lessons.asking import Checked
from tasban.lessons.experiment import Experiment
from tasban.lessons.lesson import Lesson
from tasban.lessons.step import firsts
from tasban.text import Child, _, el
from tasban.text.files import as_csv
from tasban.ui.page import Page


def _answers(store: Store, room: RoomState, lesson: Lesson) -> Iterator[list[object]]:
    lang = lesson.lang
    yield ["pupil", "part", "step", "attempt", "answer", "right", "misconception"]
    for step in (step for step in lesson.steps if not isinstance(step, Experiment)):
        attempts = Counter[int]()
        for _id, _step, data, pupil in store.entries(room.id, step.id):
            attempts[pupil] += 1
            marked = isinstance(step, Checked)
            idea = isinstance(step, Checked) and not data["right"] and step.idea(data)
            said, named = (el("span", words).text(lang) for words in (step.said(data), idea))
            right = int(data["right"]) if marked else ""
            yield [alias(pupil).text(lang), step.part, step.id, attempts[pupil], said, right, named]


def answers_csv(store: Store, room: RoomState, lesson: Lesson) -> str:
    return as_csv(_answers(store, room, lesson))


def report(page: Page, store: Store, room: RoomState, lesson: Lesson) -> Child:
    prefix = f"{'rehearsal-' * room.rehearsal}{room.lesson}-{room.code}"

    def save_answers() -> None:
        page.download(f"{prefix}-answers.csv", answers_csv(store, room, lesson))

    def save_trials(step: Experiment) -> None:
        results = step.results(store.entries(room.id, step.id), room.seed)
        text = step.as_csv(results, lesson.lang, lambda pupil: alias(pupil).text(lesson.lang))
        page.download(f"{prefix}-{step.id}.csv", text)

    exits = (
        [el("p", step.prompt), step.by_idea(firsts(store.entries(room.id, step.id)), page.lang)]
        for step in lesson.steps
        if isinstance(step, Checked) and step.part == "exit"
    )
    experiments = [step for step in lesson.steps if isinstance(step, Experiment)]
    trials = (
        page.button(
            _("Save experiment {n} as CSV", n=n),
            f"csv:{room.id}:{step.id}",
            partial(save_trials, step),
        )
        for n, step in enumerate(experiments, start=1)
    )
    answers = page.button(_("Save the answers as CSV"), f"csv:{room.id}", save_answers)
    return [
        el("h3", _("First answers to the exit question")),
        *exits,
        el("div.tb-row", answers, trials),
    ]
