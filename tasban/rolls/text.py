"""The cells of a file of rolls, which may be a workbook, CSV, or lines that somebody typed."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice

from tasban.rolls.cells import WORM
from tasban.spreadsheets import Rows, Spreadsheet, delimited_rows, lines_of, read_spreadsheet

_DELIMITERS = "\t;؛|,،"
_LINES_SAMPLED = 200
_LABEL = re.compile(
    rf"""
    (?:[^:=]{{0,80}}[:=](?!\d\d\b)(?=.*\d))?                # "Group 2:", but not a time.
    \s*(?:\d{{1,6}}(?:[.)](?=\s|\d{{6}})|-(?=\s)))?         # "3."
    (?:\s*+(?!(?:w+|{WORM})\b)[^\d\s]++(?!\S))*+            # Words, other than worms.
    (?:(?<=[^\W\d])\s\d{{1,3}}(?=\s[\dw]{{6,8}}$))?         # "3" in "Throw 3 556123".
    (?:\s*+(?!w+\d)[^\d\s]{{2,}}?(?=\d{{6}}))?              # "Ali-" in "Ali-556123".
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LABELLED_LIST = re.compile(r"\s*+(\d++[.)]\s|[^,;\t|]{0,80}:)\s*+[\dwW]\s*[,،;]")
_NUMBERED_HEADINGS = re.compile(r"(?:\b[^\W\d]+ ?\d\W+){3}")


def read_file(content: bytes) -> Spreadsheet:
    """Return the sheets of an uploaded workbook or text file, or raise an InputError."""
    return read_spreadsheet(content, _rows)


def _rows(text: str) -> Rows:
    """Split text into rows of cells: at its delimiter if it has one, and otherwise by words.

    A first line such as "sep=;" declares the delimiter, as it does for Excel.
    """
    lines = lines_of(text)
    first = next(lines)
    declared = re.fullmatch(f'"?sep=([{_DELIMITERS}])"? *', first, re.IGNORECASE)
    lines = chain(["" if declared else first], lines)
    delimiter = declared[1] if declared else _delimiter(text)
    if delimiter:
        return delimited_rows(lines, delimiter)
    labels = (_label_and_cells(line)[0] for line in lines_of(text) if line)
    return _typed_rows(lines, has_labels=any(labels))


def _delimiter(text: str) -> str | None:
    """Return the delimiter that most lines with digits use, or None if they were typed freely.

    "Ali: 5,5,6,1,2,3" is typed freely, for all its commas.
    """
    lines = list(islice(filter(re.compile(r"\d").search, lines_of(text)), _LINES_SAMPLED))
    # Strokes in a row are a tally's marks.
    sample = [re.sub(r"[,;\t] *\|+", ",", line) for line in lines if not _LABELLED_LIST.match(line)]
    lines_using = Counter(sign for line in sample for sign in _DELIMITERS if sign in line)
    return next((sign for sign in _DELIMITERS if lines_using[sign] > len(lines) / 2), None)


def _typed_rows(lines: Iterable[str], *, has_labels: bool) -> Rows:
    """Yield freely typed lines as rows. If any line has a label, labels get the first column."""
    for number, line in enumerate(lines, start=1):
        if line:
            cells = _label_and_cells(line)
            yield number, cells if has_labels else cells[1:]


def _label_and_cells(line: str) -> list[str]:
    """Return a line's label, such as a name or "3.", and then a cell for each word."""
    if line.isdecimal():
        return ["", line]
    line = " ".join(line.replace('"', " ").split())
    if _NUMBERED_HEADINGS.search(line):
        return [line]
    label = match[0] if (match := _LABEL.match(line)) else ""
    cells: list[str] = []
    for word in re.findall(r"\d+,0+\b|[^\s,،;؛|()\[\]]+", line[len(label) :]):
        if re.fullmatch(r"\w(?:[-–/]\w){2,}+[:.]*", word):  # Such as 5-5-6.
            cells += word.rstrip(":.")[::2]
        elif word not in "-–":
            cells.append(word.rstrip(":."))
    is_in_groups = [len(cell) for cell in cells] in ([3, 3], [4, 4], [2, 2, 2])
    if is_in_groups and re.fullmatch(r"[\dwW]+", "".join(cells)):  # Such as 556 123.
        cells = ["".join(cells)]
    return [label, *cells]
