"""The cells of a class list, which may be a workbook, CSV, or lines that somebody pasted."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from tasban.app.markbook.names import MOST_PUPILS, key
from tasban.lessons.hand_in import LONGEST_NAME
from tasban.spreadsheets import Rows, Sheet, Spreadsheet, delimited_rows, lines_of, read_spreadsheet
from tasban.text import InputError, Words, _
from tasban.text.messages import Lines

# A list has titles and headings beside its pupils, and some pupils may be left out.
MOST_ROWS, _MOST_COLUMNS, _MOST_CELLS = 500, 500, 50_000
_MOST_LINES = 20 * MOST_ROWS
"""The most lines in a text, with the blank ones."""
_DELIMITERS = "\t;؛|,،"
TOO_LARGE = _(
    "That is too large for a class list. A class holds {n} pupils at most.", n=MOST_PUPILS
)
_NO_NAME = _("There is no name in that. Put one on each line.")

_NUMBERING = re.compile(r"^(?:\(?\d+\s*[-–.):]\s*|\d+\s+|[-–•*]\s+)")
_ADDRESS = re.compile(r"<[^<>]*@[^<>]*>|\S+@\S+")


def name_in(cell: str) -> str:
    """Return a cell without its numbering and any e-mail address, or "" if no letter is left."""
    # The end of a long cell has been cut off, perhaps in the middle of its address.
    is_cut_in_address = len(cell) > LONGEST_NAME and ">" not in cell
    words = cell.partition(" <")[0] if is_cut_in_address else cell
    name = " ".join(_NUMBERING.sub("", _ADDRESS.sub("", words)).split())
    return name.strip(" -–,،") if any(map(str.isalpha, key(name))) else ""


def read_list(content: bytes) -> Spreadsheet:
    """Return the sheets that could hold a class list. Raises an InputError if there is none."""
    file = read_spreadsheet(content, _rows)
    troubles = {name: why for name, sheet in file.sheets.items() if (why := _trouble(sheet))}
    notes = [*file.notes, *(file.on_sheet(name, why) for name, why in troubles.items())]
    sheets = {name: sheet for name, sheet in file.sheets.items() if name not in troubles}
    if not sheets:
        # A hidden sheet or an unsaved formula may be why there is no name.
        raise InputError(Lines(notes if troubles else [*notes, _NO_NAME]))
    return Spreadsheet(sheets, notes)


def _trouble(sheet: Sheet) -> Words | None:
    """Return why a sheet cannot be a class list, or None if it can."""
    rows, columns = len(sheet), max(map(len, sheet.values()))
    if rows > MOST_ROWS or columns > _MOST_COLUMNS or rows * columns > _MOST_CELLS:
        return TOO_LARGE
    has_a_name = any(name_in(cell) for cells in sheet.values() for cell in cells)
    return None if has_a_name else _NO_NAME


def _rows(text: str) -> Rows:
    """Split a text into numbered rows of cells, by the delimiter that it declares or uses."""
    remaining = lines_of(text)
    lines = list(islice(remaining, _MOST_LINES))
    if any(line.strip(f"{_DELIMITERS} ") for line in remaining):
        raise InputError(TOO_LARGE)
    if declared := re.fullmatch(f'"?sep=([{_DELIMITERS}])"? *', lines[0], re.IGNORECASE):
        lines[0] = ""
    delimiter = declared[1] if declared else _delimiter(lines)
    by_line = [(number, _cells(line, delimiter)) for number, line in enumerate(lines, start=1)]
    # A quoted cell may run over several lines, but a stray quotation mark must swallow no pupil.
    widths = {len(cells) for _number, cells in by_line if any(cells)}
    is_a_row_a_line = len(widths) == 1 and widths != {1}
    return by_line if is_a_row_a_line else _well_quoted_rows(lines, delimiter) or by_line


def _delimiter(lines: Sequence[str]) -> str:
    """Return the first delimiter that most lines have, or else the one that is on most lines.

    Commas come last, since "Ahmadi, Sara" may be one cell among tabs or semicolons.
    """
    unquoted = [re.sub('"[^"]*"', "", line) for line in lines if line.strip()]
    lines_using = Counter(d for line in unquoted for d in _DELIMITERS if d in line)
    usual = (d for d in _DELIMITERS if lines_using[d] > len(unquoted) / 2)
    return next(usual, max(_DELIMITERS, key=lines_using.__getitem__))


def _cells(line: str, delimiter: str) -> list[str]:
    """Split one line into its cells. If a quotation mark has no partner, all are ignored."""
    has_a_stray_mark = line.count('"') % 2 == 1
    rows = delimited_rows([line.replace('"', "") if has_a_stray_mark else line], delimiter)
    return [cell for _number, cells in rows for cell in cells]


def _well_quoted_rows(lines: Sequence[str], delimiter: str) -> Rows | None:
    """Return the rows as a spreadsheet program numbers them, or None if a quotation is broken."""
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return list(enumerate(reader, start=1))
    except csv.Error:
        return None
