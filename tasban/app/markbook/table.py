"""The grid, drawn. Every heading and every score opens what is behind it."""

from itertools import groupby

from tasban.app.markbook.grid import WAYS, Column, Row
from tasban.app.markbook.score import Marks, later
from tasban.app.markbook.sheet import Place, Sheet, users_text
from tasban.lessons.marking.marks import WHAT_COUNTS
from tasban.text import _
from tasban.ui.markup import Child, Element, el
from tasban.ui.tables import heading_row, html_table


def _cell(sheet: Sheet, row: Row, column: Column) -> Element:
    """Draw one pupil's score in one column, with a bar, as a button that opens the work."""
    if not (works := row.cells.get(column)):
        return el("td.tb-missing", column.missing) if row.is_listed else el("td")
    score = Marks.of(*works)
    label: Child = [
        el("b", score.words, not score.is_checked and " *"),
        el("u", el("i", style=f"width:{100 * score.right // (score.total or 1)}%")),
        [el("small", words) for words in later(works)],
    ]
    return el("td", sheet.link(label, Place(row.id, column.id)))


def _row(sheet: Sheet, row: Row) -> Element:
    name = el("th", sheet.link(users_text(row.name), Place(row.id)), scope="row")
    cells = (_cell(sheet, row, column) for column in sheet.grid.columns)
    return el("tr", name, cells, data_key=row.id, data_reveal="center")


def _way(sheet: Sheet, column: Column) -> Element:
    """Draw a column's heading: how its lesson was done, and how many pupils are missing."""
    missing = len(sheet.grid.without_work(column))
    label: Child = [WAYS[column.way], bool(missing) and el("small", _("{n} missing", n=missing))]
    return el("th", sheet.link(label, Place(column=column.id)), scope="col")


def table(sheet: Sheet) -> Child:
    """Draw the grid of pupils by lessons. Work that is not placed has rows below the list's."""
    grid = sheet.grid
    lessons = (
        el("th", users_text(grid.titles[lesson]), colspan=len(list(columns)), scope="col")
        for lesson, columns in groupby(grid.columns, lambda column: column.lesson)
    )
    head = [
        heading_row([el("th.tb-corner", _("Pupil"), rowspan=2, scope="col"), *lessons]),
        heading_row(_way(sheet, column) for column in grid.columns),
    ]
    listed = [_row(sheet, row) for row in grid.rows if row.is_listed]
    others = [_row(sheet, row) for row in grid.rows if not row.is_listed]
    divider = el("th", _("Not on the list"), scope="rowgroup")
    gap = bool(grid.columns) and el("td", colspan=len(grid.columns))
    rest = [el("tr.tb-divider", divider, gap), *others] if listed and others else others
    cells = (works for row in grid.rows for works in row.cells.values())
    unchecked = not all(Marks.of(*works).is_checked for works in cells)
    return [
        el(
            "p.tb-small",
            WHAT_COUNTS,
            unchecked and [" ", _("A * means that some of it could not be marked again here.")],
        ),
        el("div.tb-term", html_table("tb-marks", listed, rest, head=head)),
    ]
