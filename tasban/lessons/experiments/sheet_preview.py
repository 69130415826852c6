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
    flip_row: Callable[[int], None]
    flip_column: Callable[[int], None]
    show_more: Callable[[], None]


def draw(
    screen: Screen, sheet: Sheet, chosen: Sequence[Candidate], first_rows: int, taps: Taps
) -> Child:
    """Draw the first and last rows, some that are left out, and those with a slip."""
    marked = [({*each.block.rows}, {*each.block.columns}) for each in chosen]
    marked_rows = set[int]().union(*(rows for rows, _columns in marked))
    slips = {(each.error.row, each.error.column) for each in chosen if each.error}
    numbers = list(sheet)
    left_out = [row for row in numbers if row not in marked_rows][:FIRST_ROWS]
    shown = {*numbers[:first_rows], *numbers[-_LAST_ROWS:], *left_out}
    shown |= {row for row, _column in slips}
    filled = [c for c in range(len(sheet[numbers[0]])) if any(sheet[r][c] for r in shown)]
    columns = sorted({*filled[:_MOST_COLUMNS], *(column for _row, column in slips)})

    def cell(row: int, column: int) -> Element:
        text = sheet[row][column]
        if (row, column) in slips:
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

    is_cut = len(filled) > len(columns)
    lines = [el("tr", el("td"), map(column_switch, columns), is_cut and el("td", "…"))]
    for above, row in zip([None, *numbers], numbers, strict=False):
        if row in shown:
            if above is not None and above not in shown:
                lines.append(el("tr", el("td", "⋮")))
            label = _("Row {name}", name=str(row))
            head = switch(str(row), label, partial(taps.flip_row, row), row in marked_rows)
            lines.append(el("tr", head, (cell(row, c) for c in columns), data_key=row))
    has_room = first_rows < _MOST_ROWS and len(shown) * len(columns) < _MOST_CELLS
    more = screen.button(_("Show more rows"), "sheet:more", taps.show_more)
    return [
        el("div.tb-scroll", html_table("tb-sheet", lines), dir="ltr"),
        len(shown) < len(numbers) and has_room and el("div", more),
    ]
