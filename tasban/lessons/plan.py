"""The teacher's plan of a lesson, on one page."""

from collections.abc import Callable, Sequence

from tasban.lessons.lesson import Lesson
from tasban.lessons.paper import ages, document, key, worksheet
from tasban.lessons.steps.step import PARTS
from tasban.text import Words, _
from tasban.ui.markup import Child, Element, el
from tasban.ui.tables import heading_row, html_table, table_row

_DOING = {
    "rules": _("Show the position. Give only the rules that this lesson needs."),
    "predict": _("Everyone commits before any talk. Do not say who is right."),
    "experiment": _("Pupils roll, then pool. Without phones, type in a show of hands."),
    "talk": _("Pairs first, then the class, with the questions below."),
    "count": _("Pupils count before the machine does. Then bring back the prediction."),
    "decide": _("Vote, hear a reason from each side, then reveal."),
    "elsewhere": _("Pupils take the same idea to another setting, in pairs."),
    "exit": _("Alone and in silence. Sort the answers by the misconceptions below."),
    "check": _("Alone and in silence. Give no answers until all have finished."),
}


def plan(lesson: Lesson) -> str:
    """Return the plan as a whole HTML file."""
    numbered = list(enumerate(lesson.steps, start=1))
    timings = []
    for part, usual in _DOING.items():
        doing, heard = lesson.notes.get(part, (usual, None))
        listen = heard and heard.text() and el("div", el("b", _("Listen for:")), " ", heard)
        if tasks := [n for n, step in numbered if step.part == part]:
            span = _("{a} to {b}", a=tasks[0], b=tasks[-1]) if tasks[1:] else tasks[0]
            cells: list[Child] = [lesson.minutes(part), span, [doing, listen or None]]
            timings.append(table_row(PARTS[part].title, cells))
    errors: dict[str, list[Child]] = {}
    for n, step in numbered:
        if step.part == "extension":
            continue
        for answer, idea in step.likely_errors():
            met = el("span.tb-met", el("b", _("Step {n}:", n=n)), " ", answer)
            errors.setdefault(el("span", idea).text(lesson.lang), []).append([met, " "])

    def table(heads: Sequence[Words], rows: Child) -> Element:
        return html_table("tb-list", rows, head=heading_row(heads))

    def fact(name: Words, words: Words) -> Child:
        return bool(words.text(lesson.lang)) and el("p", el("b", name, ": "), words)

    to_ask = [el("li", question) for step in lesson.steps for question in step.to_ask()]
    body: Child = [
        el("p", lesson.topic, " (", ages(lesson), ")"),
        fact(_("Goal"), lesson.goal),
        fact(_("Standards"), lesson.standards),
        fact(_("You need"), lesson.needs),
        table([_("Part"), _("Minutes"), _("Steps"), _("What to do")], timings),
        bool(to_ask) and [el("h2", _("What to ask")), el("ul", to_ask)],
        el("h2", _("Likely wrong answers")),
        table(
            [_("Misconception"), _("Answer")],
            [el("tr", el("td", idea), el("td", met)) for idea, met in errors.items()],
        ),
        fact(_("If time is short"), lesson.cut),
        # We can say neither of a plan that a teacher wrote, or copied to change.
        lesson.is_ours
        and el("p.tb-small", _("The default rules apply. No teacher has reviewed this plan yet.")),
    ]
    return document(lesson, _("Lesson plan"), body, ".tb-plan")


SHEETS: dict[str, tuple[Words, Callable[[Lesson], str]]] = {
    "plan": (_("Lesson plan"), plan),
    "worksheet": (_("Worksheet"), worksheet),
    "key": (_("Worked key"), key),
}
