"""Homework on paper: a sheet for each pupil, and a key."""

from random import Random

from tasban.lessons.homework import practice_of, questions
from tasban.lessons.lesson import Lesson
from tasban.lessons.paper import document, task
from tasban.lessons.steps.ask import Ask
from tasban.lessons.steps.step import ruled
from tasban.text import InputError, _, el, n_

MOST_VERSIONS = 200


def _versions(lesson: Lesson, count: int, seed: int) -> list[list[Ask]]:
    """No two sheets alike, if the lesson has practice."""
    rng = Random(f"{lesson.name}:{seed}")
    if not practice_of(lesson):
        return [[*questions(lesson, rng).values()]] * count
    sheets: dict[frozenset[str], list[Ask]] = {}
    for _attempt in range(20 * count):
        asked = questions(lesson, rng)
        sheets.setdefault(frozenset(asked), list(asked.values()))
        if len(sheets) == count:
            return list(sheets.values())
    raise InputError(_("This lesson's questions make only {n} different sheets.", n=len(sheets)))


def homework(lesson: Lesson, versions: int, seed: int) -> dict[str, str]:
    """A sheet for each pupil and one key, by file name."""
    if not 1 <= versions <= MOST_VERSIONS:
        raise InputError(_("Ask for 1 to {most} sheets.", most=MOST_VERSIONS))
    files, answers = {}, []
    for number, asks in enumerate(_versions(lesson, versions, seed), start=1):
        name = _("Homework sheet {n}", n=number)
        tasks = el("ol.tb-tasks", (task(ask, solved=False) for ask in asks))
        files[f"sheet-{number:0{len(str(versions))}}.html"] = document(
            lesson, name, [el("p", _("Name:")), ruled(), el("p", _("Show your working.")), tasks]
        )
        worked = (el("li", ask.solved(), el("p.tb-small", ask.solution)) for ask in asks)
        answers.append(el("section", el("h2", name), el("ol", worked)))
    about = el(
        "p",
        n_(
            "{n} sheet, from seed {seed}.",
            "{n} sheets, from seed {seed}.",
            versions,
            seed=str(seed),
        ),
    )
    return files | {"key.html": document(lesson, _("Homework key"), [about, answers], ".tb-key")}
