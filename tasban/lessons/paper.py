"""A lesson on paper: its worksheet and key, each one self-contained HTML file."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.fill import Fill
from tasban.lessons.steps.step import PARTS, Step
from tasban.text import DIRECTION, Words, _
from tasban.ui.assets import joined
from tasban.ui.assets import style as of_views
from tasban.ui.document import html_document
from tasban.ui.markup import Child, Element, Raw, el

_PAPER = Path(__file__).with_name("paper.css")


def style() -> str:
    return joined(_PAPER)


def _sheet(lesson: Lesson, kind: Words, body: Child, tag: str) -> Element:
    top = el("header", el("p.tb-small", _("Tasban"), ": ", kind), el("h1", lesson.title))
    return el(tag, top, body, lang=lesson.lang, dir=DIRECTION[lesson.lang])


def document(lesson: Lesson, kind: Words, body: Child, look: str = "") -> str:
    head = [
        el("link", rel="icon", href="data:,"),
        el("style", Raw(of_views() + style() + "body{margin:0;background:#fff}")),
    ]
    sheet = _sheet(lesson, kind, body, f"main.tb.tb-paper{look}")
    return html_document([lesson.title, " – ", kind], sheet, lesson.lang, head)


def task(step: Step, *, solved: bool) -> Element:
    return el("li", step.lead_on_paper(), step.on_paper(solved=solved))


def _tasks(lesson: Lesson, *, solved: bool) -> Child:
    number, parts, lang = 1, [], lesson.lang
    filled = {
        el("div", step.solved()).text(lang) for step in lesson.steps if isinstance(step, Fill)
    }

    first_shown: dict[str, int] = {}

    def printed(step: Step) -> Element:
        if not step.picture:
            return task(step, solved=solved)
        # A screen repeats a filled-in diagram. On paper it would give the blanks away.
        drawn, place = el("div", step.picture), lesson.steps.index(step) + 1
        if drawn.text(lang) in filled:
            return task(replace(step, picture=None), solved=solved)
        first = first_shown.setdefault(drawn.html(lang), place)
        if first < place:
            pointer = el("i", _("Use the picture in task {n}.", n=first))
            step = replace(step, picture=None if solved else pointer)
        return task(step, solved=solved)

    for part, steps in groupby(lesson.steps, lambda step: step.part):
        tasks = [each for each in map(printed, steps) if each.text(lang) or part != "check"]
        if part != "practice":
            parts.append([el("h2", PARTS[part].title), el("ol.tb-tasks", tasks, start=number)])
        number += len(tasks)
    return parts


def worksheet(lesson: Lesson) -> str:
    name = el("p.tb-small", _("Name:"))
    return document(lesson, _("Worksheet"), [name, _tasks(lesson, solved=False)])


def worksheet_within_a_page(lesson: Lesson) -> Words:
    sheet = _sheet(lesson, _("Worksheet"), _tasks(lesson, solved=False), "div.tb.tb-paper")
    return Raw(sheet.html(lesson.lang))


def key(lesson: Lesson) -> str:
    return document(lesson, _("Worked key"), _tasks(lesson, solved=True), ".tb-key")


def ages(lesson: Lesson) -> Words:
    if lesson.ages is None:
        return _("Any age")
    youngest, oldest = lesson.ages
    if youngest == oldest:
        return _("Age {n}", n=youngest)
    if oldest >= 18:
        return _("Ages {n} and up", n=youngest)
    return _("Ages {a} to {b}", a=youngest, b=oldest)
