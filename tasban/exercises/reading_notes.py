"""What was read of a file of rolls, and what was not, in words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby

from tasban.exercises.rolls import Layout, letter, on_sheet
from tasban.exercises.spreadsheet import Sheet
from tasban.text import Listing, Words, _


def spans(numbers: Iterable[int], name: Callable[[int], str] = str) -> str:
    """Such as 2-9,12."""
    runs = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    ends = ([name(number) for _at, number in run] for _key, run in runs)
    named = [f"{run[0]}-{run[-1]}" if run[1:] else run[0] for run in ends]
    return ",".join(named[:8]) + (",…" if named[8:] else "")


def described(sheets: Mapping[str, Sheet], layouts: Mapping[str, Layout]) -> Words:
    read = []
    for name, layout in layouts.items():
        where = {"columns": spans(layout.columns, letter), "rows": spans(layout.rows)}
        what = _("a tally") if layout.is_tally else _("throws")
        if layout.columns and layout.rows:
            told = _("{what} in columns {columns} of rows {rows}", what=what, **where)
            read.append(on_sheet(sheets, name, told))
    return Listing(read or [_("Nothing yet")])


def skipped(sheets: Mapping[str, Sheet], layouts: Mapping[str, Layout]) -> Iterator[Words]:
    for name, layout in layouts.items():
        filled = {c for r in layout.rows for c, cell in enumerate(sheets[name][r]) if cell}
        if rows := sheets[name].keys() - (layout.rows if layout.columns else set()):
            yield on_sheet(sheets, name, _("Rows not read: {rows}.", rows=spans(rows)))
        if layout.columns and (columns := spans(filled - layout.columns, letter)):
            yield on_sheet(sheets, name, _("Columns not read: {columns}.", columns=columns))
