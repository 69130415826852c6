"""The rows of CSV and TSV text."""

import csv
import re
from collections.abc import Iterable, Iterator

from tasban.spreadsheets.limits import in_time
from tasban.spreadsheets.sheet import Rows, too_many_cells
from tasban.text import InputError, _

_LONGEST_LINE = 500_000
"""Nothing can interrupt a regular expression, so ours take linear time, on this much at most."""
_DIRECTION_MARKS = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def lines_of(text: str) -> Iterator[str]:
    """Yield a text's lines without direction marks. A list of a million lines would be large."""
    lines = re.finditer("^.*", _DIRECTION_MARKS.sub("", text), re.MULTILINE)
    for number, line in enumerate(in_time(lines), start=1):
        if len(line[0]) > _LONGEST_LINE:
            raise too_many_cells(number)
        yield line[0]


def _has_swallowed_rows(cell: str) -> bool:
    """Return whether a cell of several lines holds more numbers than a heading or remark would."""
    return "\n" in cell.strip() and len(re.findall(r"\d", cell)) > 8


def delimited_rows(lines: Iterable[str], delimiter: str) -> Rows:
    """Yield each row with the number of its first line. An unclosed quotation is an InputError."""
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start and any(map(_has_swallowed_rows, cells)):
                raise csv.Error
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            _("Row {row} cannot be read. Look for a stray quotation mark.", row=start)
        ) from error
