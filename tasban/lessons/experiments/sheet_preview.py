"""A file's sheet with the cells that count marked, where a tap switches a row or a column."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from tasban.rolls.candidates import Candidate
from tasban.spreadsheets import Sheet, letter
from tasban.text import Words, _
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Screen
from tasban.ui.tables import html_table

FIRST_ROWS, _LAST_ROWS, MORE_ROWS, _MOST_ROWS = 8, 4, 40, 400
_MOST_COLUMNS, _MOST_CELLS, _LONGEST_TEXT = 40, 4000, 24


class Taps(NamedTuple):
    """What a tap on a row's number, a column's letter or "Show more rows" does."""

    flip_row: Callable[[int], None]
    flip_column: Callable[[int], None]
    show_more: Callable[[], None]


class _Marks:
    """Which cells of a sheet some candidates count, and which of those cannot be read."""

    def __init__(self, chosen: Sequence[Candidate]) -> None:
        self._blocks = [(set(each.block.rows), set(each.block.columns)) for each in chosen]
        self.rows = set[int]().union(*(rows for rows, _columns in self._blocks))
        self.columns = set[int]().union(*(columns for _rows, columns in self._blocks))
        self.bad_cells = {(each.error.row, each.error.column) for each in chosen if each.error}

    def cell(self, text: str, row: int, column: int) -> Element:
        """Draw a cell's text as bad, as counted, or as left out."""
        if (row, column) in self.bad_cells:
            return el("td.tb-bad", el("b", "✗ ", el("bdi", text)))
        if text and any(row in rows and column in columns for rows, columns in self._blocks):
            return el("td.tb-counts", el("b", text))
        return el("td", el("bdi", text[:_LONGEST_TEXT]))


def _rows_to_show(sheet: Sheet, marks: _Marks, first_rows: int) -> set[int]:
    """Return a sheet's first and last rows, a few that do not count, and those with a bad cell."""
    rows = list(sheet)
    left_out = [row for row in rows if row not in marks.rows]
    bad = [row for row, _column in marks.bad_cells]
    return {*rows[:first_rows], *rows[-_LAST_ROWS:], *left_out[:FIRST_ROWS], *bad}


def _switch(
    screen: Screen, name: str, label: Words, action: Callable[[], None], *, is_on: bool
) -> Element:
    """Draw a row's number or a column's letter, as a button that switches whether it counts."""
    button = screen.button(
        name, f"sheet:{name}", action, adds_up=True, aria_pressed=is_on, aria_label=label
    )
    return el("th", button)


def draw(
    screen: Screen, sheet: Sheet, chosen: Sequence[Candidate], first_rows: int, taps: Taps
) -> Child:
    """Draw part of a sheet, marking the cells of the `chosen` candidates and any bad one."""
    marks = _Marks(chosen)
    rows = _rows_to_show(sheet, marks, first_rows)
    width = len(next(iter(sheet.values())))
    filled = [column for column in range(width) if any(sheet[row][column] for row in rows)]
    columns = sorted({*filled[:_MOST_COLUMNS], *(column for _row, column in marks.bad_cells)})

    def column_switch(column: int) -> Element:
        name, flip = letter(column), partial(taps.flip_column, column)
        label = _("Column {name}", name=name)
        return _switch(screen, name, label, flip, is_on=column in marks.columns)

    def line(row: int) -> Element:
        name, flip = str(row), partial(taps.flip_row, row)
        head = _switch(screen, name, _("Row {name}", name=name), flip, is_on=row in marks.rows)
        cells = (marks.cell(sheet[row][column], row, column) for column in columns)
        return el("tr", head, cells, data_key=row)

    is_cut = len(filled) > len(columns)
    lines = [el("tr", el("td"), map(column_switch, columns), is_cut and el("td", "…"))]
    for above, row in zip([None, *sheet], sheet, strict=False):
        if row in rows:
            if above is not None and above not in rows:
                lines.append(el("tr", el("td", "⋮")))
            lines.append(line(row))
    has_room = first_rows < _MOST_ROWS and len(rows) * len(columns) < _MOST_CELLS
    more = screen.button(_("Show more rows"), "sheet:more", taps.show_more)
    return [
        el("div.tb-scroll", html_table("tb-sheet", lines), dir="ltr"),
        len(rows) < len(sheet) and has_room and el("div", more),
    ]
