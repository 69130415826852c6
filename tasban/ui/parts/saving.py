"""Buttons that save a table for a spreadsheet."""

from collections.abc import Callable, Iterable, Sequence

from tasban.text import Words, _
from tasban.text.files import as_csv, as_xlsx
from tasban.ui.markup import Element, el
from tasban.ui.protocol import Download
from tasban.ui.screen import Screen


def save_buttons(
    screen: Screen,
    label: Words,
    name: str,
    file: str,
    rows: Callable[[], Iterable[Sequence[object]]],
) -> Element:
    """Draw buttons that save some rows as xlsx and as CSV, under the name `file`.

    Excel comes first, since spreadsheets read a CSV's 1/6 as a date.
    """
    return el(
        "div.tb-row",
        el("span", label),
        screen.button(
            _("Excel"), f"xlsx:{name}", lambda: Download(f"{file}.xlsx", as_xlsx(rows()))
        ),
        screen.button(
            "CSV", f"csv:{name}", lambda: Download(f"{file}.csv", as_csv(rows()).encode())
        ),
        role="group",
        aria_label=label,
    )
