"""Gains and losses side by side. They need no script and no style sheet."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from tasban.lessons.arguments import listed
from tasban.text import Signed, Words, check_language
from tasban.ui.games.drawing import INK, PALETTE
from tasban.ui.markup import Child, Element, InLanguage, el
from tasban.ui.tables import heading_row, html_table, table_row

_GAIN, _LOSS = PALETTE["gain2"], PALETTE["loss"]


@dataclass(frozen=True, eq=False, repr=False)
class _Figure(InLanguage):
    lines: list[str]
    """The figure as a notebook's plain text, rounded like the picture."""

    def __repr__(self) -> str:
        return "\n".join(self.lines)


def _figure(title: str, drawn: Child, rows: Mapping[str, Sequence[float]], lang: str) -> Words:
    """Put a drawing under its title, with `rows` as the same figure in plain text."""
    caption = el("figcaption", el("b", title))
    figure = el("figure", caption, drawn, style="margin:.4em 0 1em;max-width:40em")
    check_language(lang)
    lines = (f"{name}: {' '.join(Signed(x).text(lang) for x in row)}" for name, row in rows.items())
    return _Figure(lang, figure, [title, *lines])


def gains(title: str, values: Mapping[str, float], *, lang: str = "en") -> Words:
    """Draw a bar for each value, with gains and losses on opposite sides of zero.

    Args:
        title: The figure's caption.
        values: Each bar's name and value.
        lang: The language of the figure's numbers and direction, "en" or "fa".

    Returns:
        A figure that shows itself in a notebook.

    Examples:
        >>> gains("Against stopping", {"Throw once": 1.5, "Throw twice": -0.4})
        Against stopping
        Throw once: +1.5
        Throw twice: −0.4
    """
    low, high = min(0, *values.values()), max(0, *values.values())
    percent_per_unit = 100 / ((high - low) or 1)

    def row(name: str, value: float) -> Element:
        start, length = (min(value, 0) - low) * percent_per_unit, abs(value) * percent_per_unit
        place = f"margin-inline-start:{start:.1f}%;width:{length:.1f}%"
        bar = el(
            "div",
            style=f"{place};min-width:2px;height:.9em;background:{_GAIN if value > 0 else _LOSS}",
        )
        return el("div", name, ": ", el("b", Signed(value)), bar, style="margin-top:.4em")

    text_rows = {name: [value] for name, value in values.items()}
    return _figure(title, [row(*item) for item in values.items()], text_rows, lang)


def heat_map(
    title: str,
    value: Callable[[int, int], float],
    rows: tuple[str, Sequence[int]],
    columns: tuple[str, Sequence[int]],
    *,
    lang: str = "en",
) -> Words:
    """Draw a table of gains in blue and losses in amber, the larger the darker.

    Args:
        title: The figure's caption.
        value: A function from a row's number and a column's number to the gain there.
        rows: The name of the rows, and their numbers.
        columns: The name of the columns, and their numbers.
        lang: The language of the figure's numbers and direction, "en" or "fa".

    Returns:
        A figure that shows itself in a notebook.

    Examples:
        >>> heat_map("My lead", lambda a, b: a - b, ("Mine", [2, 4]), ("Yours", [1, 3]))
        My lead
        Mine 2: +1 −1
        Mine 4: +3 +1
    """
    rows_name, row_numbers = rows[0], listed(rows[1])
    columns_name, column_numbers = columns[0], listed(columns[1])
    by_row = {row: [value(row, column) for column in column_numbers] for row in row_numbers}
    largest = max(abs(gain) for row in by_row.values() for gain in row) or 1
    cell_style = "padding:.35em 0;text-align:center;font-size:.85em"

    def cell(gain: float) -> Element:
        alpha = round(70 + 185 * abs(gain) / largest)
        shade = f"{_GAIN if gain > 0 else _LOSS}{alpha:02x}"
        fill = f"background:linear-gradient({shade},{shade}) #fff;color:{INK};border:1px solid #fff"
        return el("td", Signed(gain), style=f"{cell_style};{fill}")

    titles = [
        el("th", rows_name, rowspan=2, style=cell_style),
        el("th", columns_name, colspan=len(column_numbers), style=cell_style),
    ]
    numbers = [el("th", column, scope="col", style=cell_style) for column in column_numbers]
    body = (
        table_row(el("th", row, scope="row", style=cell_style), map(cell, by_row[row]))
        for row in row_numbers
    )
    style = "width:100%;table-layout:fixed;border-collapse:collapse"
    table = html_table("", body, head=[heading_row(titles), heading_row(numbers)], style=style)
    text_rows = {f"{rows_name} {row}": by_row[row] for row in row_numbers}
    return _figure(title, table, text_rows, lang)
