"""A lesson on paper: its plan, worksheet, key and homework, each one self-contained HTML file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random

from tasban.lessons.homework import practice_of, questions
from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.ask import Ask
from tasban.lessons.steps.fill import Fill
from tasban.lessons.steps.step import PARTS, Step, ruled
from tasban.text import DIRECTION, Child, Element, InputError, Raw, Words, _, el, n_
from tasban.views.assets import joined
from tasban.views.assets import style as of_views

MOST_VERSIONS = 200
_PAPER = Path(__file__).with_name("paper.css")


def style() -> str:
    return joined(_PAPER)


def _sheet(lesson: Lesson, kind: Words, body: Child, tag: str) -> Element:
    top = el("header", el("p.tb-small", _("Tasban"), ": ", kind), el("h1", lesson.title))
    return el(tag, top, body, lang=lesson.lang, dir=DIRECTION[lesson.lang])


def _document(lesson: Lesson, kind: Words, body: Child, look: str = "") -> str:
    head = el(
        "head",
        el("meta", charset="utf-8"),
        el("meta", name="viewport", content="width=device-width, initial-scale=1"),
        el("title", lesson.title.text(lesson.lang), " – ", kind.text(lesson.lang)),
        el("link", rel="icon", href="data:,"),
        el("style", Raw(of_views() + style() + "body{margin:0;background:#fff}")),
    )
    page = el(
        "html",
        head,
        el("body", _sheet(lesson, kind, body, f"main.tb.tb-paper{look}")),
        lang=lesson.lang,
        dir=DIRECTION[lesson.lang],
    )
    return f"<!doctype html>\n{page.html(lesson.lang)}\n"


def _task(step: Step, *, solved: bool) -> Element:
    return el("li", step.lead(), step.on_paper(solved=solved))


def _tasks(lesson: Lesson, *, solved: bool) -> Child:
    number, parts, lang = 1, [], lesson.lang
    filled = {
        el("div", step.solved()).text(lang) for step in lesson.steps if isinstance(step, Fill)
    }

    def task(step: Step) -> Element:
        # A screen repeats a filled-in diagram. On paper it would give the blanks away.
        repeated = el("div", step.picture).text(lang) in filled
        return _task(replace(step, picture=None) if repeated else step, solved=solved)

    for part, steps in groupby(lesson.steps, lambda step: step.part):
        tasks = list(map(task, steps))
        if part != "practice":
            parts.append([el("h2", PARTS[part].title), el("ol.tb-tasks", tasks, start=number)])
        number += len(tasks)
    return parts


def worksheet(lesson: Lesson) -> str:
    return _document(lesson, _("Worksheet"), _tasks(lesson, solved=False))


def worksheet_within_a_page(lesson: Lesson) -> Words:
    sheet = _sheet(lesson, _("Worksheet"), _tasks(lesson, solved=False), "div.tb.tb-paper")
    return Raw(sheet.html(lesson.lang))


def key(lesson: Lesson) -> str:
    return _document(lesson, _("Worked key"), _tasks(lesson, solved=True), ".tb-key")


def ages(lesson: Lesson) -> Words:
    if lesson.ages is None:
        return _("Any age")
    youngest, oldest = lesson.ages
    return (
        _("Ages {n} and up", n=youngest)
        if oldest >= 18
        else _("Ages {a} to {b}", a=youngest, b=oldest)
    )


_DOING = {
    "rules": _("Show the position. Give only the rules that this lesson needs."),
    "predict": _("Everyone commits before any talk. Do not say who is right."),
    "experiment": _("Pupils roll, then pool. Without phones, type in a show of hands."),
    "talk": _("Pairs first, then the class, with the questions below."),
    "count": _("Pupils count before the machine does. Then bring back the prediction."),
    "decide": _("Vote, hear a reason from each side, then reveal."),
    "exit": _("Alone and in silence. Sort the answers by the misconceptions below."),
}


def plan(lesson: Lesson) -> str:
    numbered = list(enumerate(lesson.steps, start=1))
    timings = []
    for part, doing in _DOING.items():
        if tasks := [n for n, step in numbered if step.part == part]:
            span = _("{a} to {b}", a=tasks[0], b=tasks[-1]) if tasks[1:] else tasks[0]
            timings.append(
                el(
                    "tr",
                    el("th", PARTS[part].title),
                    el("td", PARTS[part].minutes),
                    el("td", span),
                    el("td", doing),
                )
            )
    errors = (
        el("tr", el("td", n), el("td", answer), el("td", idea))
        for n, step in numbered
        if step.part != "extension"
        for answer, idea in step.likely_errors()
    )

    def table(heads: Sequence[Words], rows: Child) -> Element:
        return el("table.tb-list", el("tbody", el("tr", (el("th", head) for head in heads)), rows))

    def fact(name: Words, words: Words) -> Child:
        return bool(words.text(lesson.lang)) and el("p", el("b", name, ": "), words)

    body = [
        el("p", lesson.topic, " (", ages(lesson), ")"),
        fact(_("Goal"), lesson.goal),
        fact(_("Standards"), lesson.standards),
        fact(_("You need"), lesson.needs),
        table([_("Part"), _("Minutes"), _("Steps"), _("What to do")], timings),
        el("h2", _("What to ask")),
        el("ul", (el("li", question) for _n, step in numbered for question in step.to_ask())),
        el("h2", _("Likely wrong answers")),
        table([_("Step"), _("Answer"), _("Misconception")], list(errors)),
        fact(_("If time is short"), lesson.cut),
        el("p.tb-small", _("The default rules apply. No teacher has reviewed this plan yet.")),
    ]
    return _document(lesson, _("Lesson plan"), body, ".tb-plan")


SHEETS: dict[str, tuple[Words, Callable[[Lesson], str]]] = {
    "plan": (_("Lesson plan"), plan),
    "worksheet": (_("Worksheet"), worksheet),
    "key": (_("Worked key"), key),
}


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
        tasks = el("ol.tb-tasks", (_task(ask, solved=False) for ask in asks))
        files[f"sheet-{number:0{len(str(versions))}}.html"] = _document(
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
    return files | {"key.html": _document(lesson, _("Homework key"), [about, answers], ".tb-key")}
