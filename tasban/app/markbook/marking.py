"""Marking work by a lesson on the teacher's own computer, whatever marks it came with."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from tasban.app.markbook.book import Work
from tasban.lessons import homework, loading
from tasban.lessons.entries import Answer, Entry
from tasban.lessons.hand_in import HandIn, Task
from tasban.lessons.lesson import Lesson
from tasban.lessons.matching import steps_for
from tasban.lessons.steps.marked import Marked
from tasban.lessons.steps.step import Step, Translate, values


def scored_names(work: Work) -> frozenset[str]:
    """Return the names of the questions that some work is scored out of."""
    return frozenset(task.step for task in work.hand_in.tasks if task.counts)


def steps_met(lesson: Lesson, hand_in: HandIn) -> Sequence[Step]:
    """Return the steps of a lesson or of its homework, with one pupil's own numbers."""
    if hand_in.kind == "lesson":
        return lesson.steps
    return homework.own_questions(lesson, hand_in.seed) if homework.has_homework(lesson) else []


def questions_in(steps: Sequence[Step]) -> dict[str, str]:
    """Return the words of the questions that are part of a score, by name."""
    return {step.id: step.question for step in steps if isinstance(step, Marked) and step.counts}


def _as_it_stands(
    task: Task, work: Work, steps: Sequence[Step], translate: Translate
) -> Task | None:
    """Return a task with its present marks and name, or None if no step asks what it answers."""
    hand_in = work.hand_in
    entries = [
        Entry("", task.step, task.question, hand_in.lang, answer, work.alias, task.basis)
        for answer in task.tries
    ]
    for step in steps_for(task.step, steps, hand_in.seed, work.alias):
        if not entries and step.asks(task.step, task.question):
            return replace(task, step=step.id)
        fitting = step.fitting(entries, translate)
        if entries and len(fitting) == len(entries):
            tries, question = tuple(values(fitting, Answer)), fitting[0].question
            basis = step.basis(tries[0])
            return replace(task, step=step.id, question=question, tries=tries, basis=basis)
    return None if entries else task


def marked(work: Work, lesson: Lesson, steps: Sequence[Step]) -> Work:
    """Mark every try again. Those that answer none of the steps keep the marks that they had."""
    tasks, unchecked, corrected = list[Task](), list[int](), work.corrected
    places: dict[str, int] = {}
    translate = loading.translator(lesson)
    for before in work.hand_in.tasks:
        task = _as_it_stands(before, work, steps, translate)
        if task is None:
            unchecked.append(len(tasks))
            tasks.append(before)
            continue
        corrected += sum(a.right != b.right for a, b in zip(before.tries, task.tries, strict=True))
        if task.tries and task.step in places:  # It was answered under two names, or in two parts.
            first = tasks[places[task.step]]
            tries, counts = first.tries + task.tries, first.counts or task.counts
            tasks[places[task.step]] = replace(first, tries=tries, counts=counts)
            continue
        if task.tries:
            places[task.step] = len(tasks)
        tasks.append(task)
    hand_in = replace(work.hand_in, tasks=tuple(tasks), lang=lesson.lang)
    return replace(work, hand_in=hand_in, unchecked=tuple(unchecked), corrected=corrected)


def unmarked(work: Work) -> Work:
    """Return work whose lesson is not at hand, so that all of it keeps the marks that it had."""
    unchecked = (place for place, task in enumerate(work.hand_in.tasks) if task.tries)
    return replace(work, unchecked=tuple(unchecked), lesson_version="")


def _task_for(name: str, work: Work, *, may_be_earlier: bool) -> int | None:
    """Return the index of the task that stands for a question, if the work has one."""
    tasks = work.hand_in.tasks
    named = [index for index, task in enumerate(tasks) if task.step == name]
    answered = [index for index in named if tasks[index].tries]
    for index in answered:
        if index not in work.unchecked:
            return index
    if answered and may_be_earlier:
        return answered[0]
    return next((index for index in named if index not in answered), None)


def out_of(work: Work, questions: Mapping[str, str], changed: Collection[str]) -> Work:
    """Score work out of these questions and no others, with one task for each.

    For the names in `changed`, an answer to an earlier version of the question will do.
    """
    tasks, scored = list(work.hand_in.tasks), set[int]()
    for name, question in questions.items():
        index = _task_for(name, work, may_be_earlier=name in changed)
        if index is None:
            index = len(tasks)
            tasks.append(Task(name, question))
        scored.add(index)
    counted = (replace(task, counts=index in scored) for index, task in enumerate(tasks))
    return replace(work, hand_in=replace(work.hand_in, tasks=tuple(counted)))
