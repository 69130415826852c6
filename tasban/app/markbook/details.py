"""What is behind the grid: a pupil's work, a lesson's column, or who holds a misconception."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby

from tasban.app.markbook.book import Book, Work
from tasban.app.markbook.grid import NOT_AGAIN, Column, Row, Slip, who
from tasban.app.markbook.placing import move_form
from tasban.app.markbook.score import Marks
from tasban.app.markbook.sheet import Place, Sheet, line_form, users_text
from tasban.lessons.entries import Answer
from tasban.lessons.hand_in import Task
from tasban.lessons.marking.marks import counted_place
from tasban.text import Words, _, n_
from tasban.text.dates import date_and_time
from tasban.ui.markup import Child, Element, el
from tasban.ui.tables import html_table

FOR_GOOD = _("It cannot be brought back. Go on?")
WITH_THE_ROOMS = _(
    "It cannot be brought back, and what was answered in class goes from those rooms too. Go on?"
)


def warning(works: Iterable[Work]) -> Words:
    """Return the question to ask before some work is deleted."""
    return WITH_THE_ROOMS if any(work.room for work in works) else FOR_GOOD


def _written(answer: Answer, parts: tuple[str, ...]) -> Element:
    """Draw an answer or its key. Sums run left to right, even in Persian digits."""
    text = (" " if answer.form == "squares" else " | ").join(parts)
    return el("bdi.tb-written", text, dir=None if answer.form == "chosen" else "ltr")


def _key(answer: Answer) -> Element:
    return el("span.tb-small", _("Right answer"), ": ", _written(answer, answer.key))


def _task(sheet: Sheet, task: Task, *, unchecked: bool) -> Element:
    """Draw a question with each of the pupil's tries, and any remarks on its marking."""

    def tried(place: int, answer: Answer) -> Element:
        misconception = answer.misconception
        name = _("Right") if answer.right else _("Another answer")
        sign = el("b", "✓" if answer.right else "✗", role="img", aria_label=name)
        idea = misconception is not None and users_text(
            sheet.grid.book.say(misconception.idea, sheet.screen.lang)
        )
        is_the_mark = task.counts and len(task.tries) > 1 and place == counted_place(task.tries)
        badge: Child = is_the_mark and [" ", el("span.tb-badge", _("Counted"))]
        return el("p", sign, " ", _written(answer, answer.given), idea and [" — ", idea], badge)

    remarks = []
    if not (task.tries or task.said):
        remarks.append(_("Not answered"))
    if task.tries and not task.counts:
        remarks.append(_("Not part of the score"))
    if task.hints:
        remarks.append(n_("{n} hint", "{n} hints", task.hints))
    if task.gave_up:
        remarks.append(_("Looked at the solution"))
    if unchecked:
        remarks.append(NOT_AGAIN)
    return el(
        "li",
        el("p", users_text(task.question)),
        (tried(place, answer) for place, answer in enumerate(task.tries)),
        (el("p", el("b", users_text(said))) for said in task.said),
        el(
            "p.tb-row",
            (_key(answer) for answer in task.tries[-1:] if not answer.right),
            (el("span.tb-badge", remark) for remark in remarks),
        ),
    )


def _cautions(sheet: Sheet, row: Row, work: Work) -> Child:
    """Draw warnings about work that was not marked again, was corrected or shares its seed."""
    hand_in = work.hand_in
    same_seed = [
        other.name
        for other in sheet.grid.rows
        if other is not row and not work.room
        if any(each.hand_in.seed == hand_in.seed for each in other.cells.get(Column.of(work), ()))
    ]
    cautions = []
    if work.unchecked:
        cautions.append(
            _(
                "Some of this could not be marked again: its lesson is not on this computer, or "
                "has changed. Those answers keep the marks that they had."
            )
        )
    if work.corrected:
        cautions.append(_("Marks that were corrected here: {n}.", n=work.corrected))
    cautions += [
        _("{name} had the same numbers. They may share a phone.", name=users_text(name))
        for name in same_seed[:3]
    ]
    return [el("p.tb-verdict.tb-warn", caution) for caution in cautions]


def _work(sheet: Sheet, row: Row, work: Work) -> Element:
    """Draw one piece of work, with the controls that move and delete it."""
    lang, tasks = sheet.screen.lang, enumerate(work.hand_in.tasks)
    delete = partial(Book.without, gone=[work.id])
    return el(
        "section.tb-card",
        el("h3", users_text(sheet.grid.heading(Column.of(work))), ": ", Marks.of(work).words),
        el(
            "p.tb-small", users_text(who(work, lang)), " — ", date_and_time(work.hand_in.time, lang)
        ),
        _cautions(sheet, row, work),
        el(
            "ol.tb-tried",
            (_task(sheet, task, unchecked=index in work.unchecked) for index, task in tasks),
        ),
        move_form(sheet, work),
        sheet.deleter(_("Delete this work"), f"work:{work.id}", warning([work]), delete),
        data_key=work.id,
    )


def _pupil(sheet: Sheet, row: Row) -> Child:
    """Draw a pupil's marks and misconceptions."""

    def rename(typed: str) -> None:
        sheet.change(partial(Book.renamed, pupil=row.id, typed=typed))

    def line(column: Column) -> Element:
        works = row.cells.get(column)
        score = works and sheet.link(Marks.of(*works).words, Place(row.id, column.id))
        heading = el("th", users_text(sheet.grid.heading(column)), scope="row")
        return el("tr", heading, el("td", score or column.missing))

    ideas = [
        el("li", users_text(idea), ": ", n_("{n} answer", "{n} answers", len(slips)))
        for idea, slips in sheet.grid.ideas(row=row).items()
    ]
    columns = [column for column in sheet.grid.columns if row.is_listed or column in row.cells]
    delete = (
        partial(Book.without_pupil, pupil=row.id)
        if row.is_listed
        else partial(Book.without, gone=[work.id for work in row.works])
    )
    return [
        el("h2", users_text(row.name)),
        html_table("tb-list", map(line, columns)),
        bool(ideas) and [el("h3", _("Misconceptions")), el("ul", ideas)],
        row.is_listed
        and line_form(sheet.screen, f"rename:{row.id}", _("Name"), row.name, _("Save"), rename),
        sheet.deleter(
            _("Delete this pupil and all their work"), row.id, warning(row.works), delete
        ),
    ]


def _column(sheet: Sheet, column: Column) -> Child:
    """Draw who is missing from a column, and the misconceptions in it."""
    grid = sheet.grid
    missing, ideas = [row.name for row in grid.without_work(column)], grid.ideas(column)
    copy = el("button", _("Copy the names"), type="button", data_copy="\n".join(missing))
    works = [work for work in grid.book.works if Column.of(work) == column]
    has_unplaced_work = any(column in row.cells for row in grid.rows if not row.is_listed)

    def delete(book: Book) -> Book:
        rooms = {work.room for work in works if work.room}
        return book.without({work.id for work in works}).without_rooms(rooms)

    return [
        el("h2", users_text(grid.heading(column))),
        bool(missing and has_unplaced_work)
        and el("p.tb-verdict.tb-warn", _("Some of these may be among the work still to place.")),
        bool(missing)
        and [
            el("h3", column.missing, ": ", len(missing)),
            el("ul.tb-names", (el("li", users_text(name)) for name in missing)),
            el("div", copy),
        ],
        bool(grid.book.pupils) and not missing and el("p.tb-verdict", _("Nobody is missing.")),
        bool(ideas) and [el("h3", _("Misconceptions")), sheet.ideas(ideas, column.id)],
        sheet.deleter(_("Delete this column and all its work"), column.id, warning(works), delete),
    ]


def _idea(sheet: Sheet, idea: str, slips: list[Slip]) -> Child:
    """Draw the answers that showed a misconception, on a card for each pupil."""

    def wrong_answer(slip: Slip) -> Element:
        wrote = _("Wrote: {answer}", answer=_written(slip.answer, slip.answer.given))
        return el(
            "div",
            el("p.tb-small", users_text(sheet.grid.heading(slip.column))),
            el("p", users_text(slip.task.question)),
            el("p.tb-row", el("span", wrote), _key(slip.answer)),
        )

    cards = (
        el(
            "div.tb-card",
            el("h3", sheet.link(users_text(row.name), Place(row.id))),
            map(wrong_answer, row_slips),
        )
        for row, row_slips in groupby(slips, lambda slip: slip.row)
    )
    return [el("h2", users_text(idea)), el("div.tb-cards", cards)]


def details(sheet: Sheet, place: Place) -> Child:
    """Draw what is open at a place. Return None if nothing is, or if it has gone since."""
    grid = sheet.grid
    row = next((row for row in grid.rows if row.id == place.row), None)
    column = next((column for column in grid.columns if column.id == place.column), None)
    if place.idea:
        slips = grid.ideas(column).get(place.idea)
        return _idea(sheet, place.idea, slips) if slips else None
    if row and column and column in row.cells:
        title = el("h2", sheet.link(users_text(row.name), Place(row.id)))
        works = row.cells[column]
        together = _(
            "Together: {score}. Each question counts from the first work that answers it.",
            score=Marks.of(*works).words,
        )
        merged = len(works) > 1 and el("p.tb-verdict", together)
        return [title, merged, [_work(sheet, row, work) for work in works]]
    if place.row:
        return _pupil(sheet, row) if row else None
    return column and _column(sheet, column)
