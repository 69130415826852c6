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


def _rows_to_show(sheet: Sheet, marked_rows: set[int], first_rows: int) -> set[int]:
    """Return a sheet's first and last rows, and the first few of those that do not count."""
    rows = list(sheet)
    left_out = [row for row in rows if row not in marked_rows]
    return {*rows[:first_rows], *rows[-_LAST_ROWS:], *left_out[:FIRST_ROWS]}


def draw(
    screen: Screen, sheet: Sheet, chosen: Sequence[Candidate], first_rows: int, taps: Taps
) -> Child:
    """Draw part of a sheet, with the cells of the `chosen` candidates marked and any bad one.

    Its row numbers and column letters are buttons that switch whether those count.
    """
    marked = [({*each.block.rows}, {*each.block.columns}) for each in chosen]
    marked_rows = set[int]().union(*(rows for rows, _columns in marked))
    bad_cells = {(each.error.row, each.error.column) for each in chosen if each.error}
    all_rows = list(sheet)
    shown_rows = _rows_to_show(sheet, marked_rows, first_rows) | {row for row, _column in bad_cells}
    filled_columns = [
        c for c in range(len(sheet[all_rows[0]])) if any(sheet[r][c] for r in shown_rows)
    ]
    columns = sorted({*filled_columns[:_MOST_COLUMNS], *(column for _row, column in bad_cells)})

    def cell(row: int, column: int) -> Element:
        text = sheet[row][column]
        if (row, column) in bad_cells:
            return el("td.tb-bad", el("b", "✗ ", el("bdi", text)))
        if text and any(row in rows and column in columns for rows, columns in marked):
            return el("td.tb-counts", el("b", text))
        return el("td", el("bdi", text[:_LONGEST_TEXT]))

    def switch(name: str, label: Words, action: Callable[[], None], is_on: bool) -> Element:
        button = screen.button(
            name, f"sheet:{name}", action, adds_up=True, aria_pressed=is_on, aria_label=label
        )
        return el("th", button)

    def column_switch(column: int) -> Element:
        is_on = any(column in columns for _rows, columns in marked)
        label = _("Column {name}", name=letter(column))
        return switch(letter(column), label, partial(taps.flip_column, column), is_on)

    is_cut = len(filled_columns) > len(columns)
    lines = [el("tr", el("td"), map(column_switch, columns), is_cut and el("td", "…"))]
    for above, row in zip([None, *all_rows], all_rows, strict=False):
        if row in shown_rows:
            if above is not None and above not in shown_rows:
                lines.append(el("tr", el("td", "⋮")))
            label = _("Row {name}", name=str(row))
            head = switch(str(row), label, partial(taps.flip_row, row), row in marked_rows)
            lines.append(el("tr", head, (cell(row, c) for c in columns), data_key=row))
    has_room = first_rows < _MOST_ROWS and len(shown_rows) * len(columns) < _MOST_CELLS
    more = screen.button(_("Show more rows"), "sheet:more", taps.show_more)
    return [
        el("div.tb-scroll", html_table("tb-sheet", lines), dir="ltr"),
        len(shown_rows) < len(all_rows) and has_room and el("div", more),
    ]
