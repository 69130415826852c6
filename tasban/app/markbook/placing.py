"""Saying whose work is whose, where a name is not on the list or a room gave only an alias."""

from functools import partial

from tasban.app.markbook.book import Book, Work
from tasban.app.markbook.grid import Column, Row, who
from tasban.app.markbook.names import likeness
from tasban.app.markbook.score import Marks
from tasban.app.markbook.sheet import Sheet, users_text
from tasban.text import _
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Form

_MOST_AT_ONCE = 50
_ALIKE = 0.5


def _picker(sheet: Sheet, work: Work, label: Child, look: str) -> Element:
    """Draw a list to pick a work's pupil from. The likeliest come first, but none is picked."""

    def unlikeness(row: Row) -> float:
        """Sort names that are like the work's first, and leave the others in the list's order."""
        alike = likeness(row.name, work.hand_in.name) if work.hand_in.name else 0
        return -alike if alike >= _ALIKE else 0

    rows = sorted((row for row in sheet.grid.rows if row.is_listed), key=unlikeness)
    options = [
        el("option", _("Not placed"), value=""),
        *(el("option", row.name, value=row.id, selected=row.id == work.pupil) for row in rows),
    ]
    picker = el("select", options, name=work.id)
    return el(f"label.{look}", el("span", label), picker, data_key=f"{work.id}:{work.pupil}")


def move_form(sheet: Sheet, work: Work) -> Child:
    """Draw the form that gives one piece of work to another pupil."""

    def move(form: Form) -> None:
        sheet.change(partial(Book.placed, where={work.id: form[work.id]}))

    return bool(sheet.grid.book.pupils) and el(
        "form.tb-row",
        _picker(sheet, work, _("Whose work is this?"), "tb-row"),
        el("button", _("Save")),
        **sheet.screen.offer_form(f"move:{work.id}", move),
    )


def unplaced(sheet: Sheet) -> Child:
    """Draw the fold in which the teacher places all the work that has no pupil."""
    grid, screen = sheet.grid, sheet.screen
    works = sorted((w for w in grid.book.works if not w.pupil), key=lambda work: work.alias > 0)
    names = list(grid.book.unlisted_names().values())

    def place(form: Form) -> None:
        # An untouched box must not undo what another tab has placed.
        where = {work: pupil for work, pupil in form.fields.items() if pupil}
        sheet.change(partial(Book.placed, where=where))

    def label(work: Work) -> Child:
        about = el("small", users_text(grid.heading(Column.of(work))), ": ", Marks.of(work).words)
        return [el("b", users_text(who(work, screen.lang))), " ", about]

    def content() -> Child:
        form = bool(grid.book.pupils) and el(
            "form.tb-column",
            (_picker(sheet, work, label(work), "tb-placing") for work in works[:_MOST_AT_ONCE]),
            el("div", el("button.tb-primary", _("Save"))),
            **screen.offer_form("place", place),
        )
        add = partial(sheet.change, partial(Book.with_names, more=names))
        adder = screen.button(_("Add these names to the list"), f"list:{works[0].id}", add)
        return [
            form or el("p", _("Once there is a class list, you can say whose work this is.")),
            bool(names) and el("div", adder),
        ]

    return bool(works) and screen.fold("place", _("Work to place: {n}", n=len(works)), content)
