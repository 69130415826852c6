"""What a pupil can do on paper where a page cannot run, as in an iPhone's preview of a file."""

from typing import NamedTuple

from tasban.lessons import Lesson, paper
from tasban.lessons.homework import class_questions
from tasban.text import DIRECTION, Words, _
from tasban.ui.markup import Child, Raw, el

SEED = 1
"""The questions are those of the first printed sheet from this seed, so the teacher has a key."""


class OnPaper(NamedTuple):
    """A sheet of questions that an exported page shows if it cannot run."""

    invitation: Words
    """A sentence to follow the reason why the page does not run."""
    sheet: Child


def worksheet(lesson: Lesson) -> OnPaper:
    """Return a lesson's worksheet, for its exported page to fall back on."""
    return OnPaper(_("Or do the worksheet below on paper."), paper.worksheet_within_a_page(lesson))


def homework(lesson: Lesson) -> OnPaper:
    """Return one set of the homework's questions, with no answers, and how to send the work."""
    asks, lang = next(class_questions(lesson, SEED)), lesson.lang
    # Keyed by their text, so that a rule which several questions share is printed once.
    rules = {el("p", rule).text(lang): rule for ask in asks for rule in ask.asked.rules}
    label = _("Homework sheet {n}, seed {seed}", n=1, seed=SEED)
    sending = [
        _("Write your name at the top of your paper, and this: “{label}”.", label=label),
        _("Number your answers, and show your working."),
        _("Send your teacher a photo of it, or type it all into a message."),
    ]
    sheet = el(
        "div.tb.tb-paper.tb-homework",
        el("header", el("p.tb-small", _("Tasban"), ": ", label), el("h1", lesson.title)),
        bool(rules) and el("p", el("b", _("Rules"), ": "), ([r, " "] for r in rules.values())),
        el("ol.tb-tasks", (el("li", ask.lead()) for ask in asks)),
        el("h2", _("How to send your answers")),
        el("ul", (el("li", step) for step in sending)),
        lang=lang,
        dir=DIRECTION[lang],
    )
    return OnPaper(_("Or answer the questions below on paper."), Raw(sheet.html(lang)))
