"""A user's file as rows of cells, whether it is a workbook, CSV or typed text."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from tasban.text import InputError, _
from tasban.text.files import decode, refuse_if_over

MOST_MEGABYTES, MOST_UNPACKED_MEGABYTES, MOST_THROWS = 5, 50, 100_000
_MOST_ROWS = MOST_THROWS + 100  # With room for titles.
MOST_COLUMNS, _LONGEST_CELL = 100, 80

WORM = "worms?|[کك]ِ?رم"
_DELIMITERS = "\t;؛|,،"
_DIRECTION_MARKS = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]")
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
_LABELLED_LIST = re.compile(r"\s*(\d+[.)]\s|[^,;\t|]{0,80}:)\s*[\dwW]\s*[,،;]")
_HEADINGS = re.compile(r"(?:\b[^\W\d]+ ?\d\W+){3}")

Sheet = dict[int, list[str]]
"""The rows that are not blank, by their numbers in the file. All have as many cells."""
Rows = Iterator[tuple[int, list[str]]]


def too_many_throws() -> InputError:
    return InputError(_("The file has more than the limit of {n} throws.", n=MOST_THROWS))


def sheets(content: bytes) -> dict[str, Sheet]:
    """By name. Text has one sheet, with no name."""
    refuse_if_over(content, MOST_MEGABYTES)
    if content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise _unreadable()
    is_workbook = content.startswith(b"PK\x03\x04")
    found = _workbook(content) if is_workbook else {"": _kept(_text_rows(decode(content)))}
    return {name: sheet for name, sheet in found.items() if sheet}


def _kept(rows: Rows) -> Sheet:
    kept: Sheet = {}
    for number, row in rows:
        if any(row[MOST_COLUMNS:]):
            raise InputError(
                _("Row {row} has too many cells. Put one throw in each row.", row=number)
            )
        if any(cells := [cell.strip()[:_LONGEST_CELL] for cell in row[:MOST_COLUMNS]]):
            kept[number] = cells
        if len(kept) > _MOST_ROWS:
            raise too_many_throws()
    width = max(map(len, kept.values()), default=0)
    return {number: cells + [""] * (width - len(cells)) for number, cells in kept.items()}


def _delimiter(lines: list[str]) -> str | None:
    """What most lines use. "Ali: 5,5,6,1,2,3" is typed, for all its commas."""
    sample = [line for line in lines[:200] if not _LABELLED_LIST.match(line)]
    using = Counter(d for line in sample for d in _DELIMITERS if d in line)
    return next((d for d in _DELIMITERS if using[d] > len(lines[:200]) / 2), None)


def _text_rows(text: str) -> Rows:
    lines = _DIRECTION_MARKS.sub("", text).split("\n")
    with_digits = list(filter(re.compile(r"\d").search, lines))
    if len(with_digits) > _MOST_ROWS:
        raise too_many_throws()
    if declared := re.fullmatch(f'"?sep=([{_DELIMITERS}])"? *', lines[0], re.IGNORECASE):
        lines[0] = ""
    delimiter = declared[1] if declared else _delimiter(with_digits)
    if delimiter is None:
        typed = {n: _typed(line) for n, line in enumerate(lines, start=1) if line.strip()}
        labelled = any(label for label, *_cells in typed.values())
        yield from ((n, cells if labelled else cells[1:]) for n, cells in typed.items())
        return
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if any(len(re.findall(r"\d", cell)) > 8 for cell in cells if "\n" in cell.strip()):
                raise csv.Error  # An open quotation mark has swallowed some throws.
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            _("Row {row} cannot be read. Look for a stray quotation mark.", row=start)
        ) from error


def _typed(line: str) -> list[str]:
    """A label, such as a name or "3.", and then a cell for each word."""
    line = " ".join(line.replace('"', " ").split())
    if _HEADINGS.search(line):
        return [line]
    label = found[0] if (found := _LABEL.match(line)) else ""
    words = re.findall(r"\d+,0+\b|[^\s,،;؛|()\[\]]+", line[len(label) :])
    cells = [
        cell
        for word in (word.rstrip(":.") for word in words if word not in "-–")
        for cell in (word[::2] if re.fullmatch(r"\w([-–/]\w){2,}", word) else [word])
    ]
    in_groups = [len(cell) for cell in cells] in ([3, 3], [4, 4], [2, 2, 2])
    if in_groups and re.fullmatch(r"[\dwW]+", joined := "".join(cells)):
        cells = [joined]
    return [label, *cells]


def _unreadable() -> InputError:
    return InputError(_("This kind of file cannot be read. Save it as xlsx or CSV."))


def _workbook(content: bytes) -> dict[str, Sheet]:
    from openpyxl import load_workbook  # Slow to import.

    try:
        _check_size(content)
        with warnings.catch_warnings(action="ignore"):
            found = {}
            for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True):
                sheet.reset_dimensions()  # Some programs state them wrongly.
                rows = enumerate(islice(sheet.iter_rows(values_only=True), 2**20), start=1)
                texts = ((n, ["" if v is None else str(v) for v in row]) for n, row in rows)
                found[sheet.title] = _kept(texts)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in the library.
        raise _unreadable() from error
    return found


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_MEGABYTES * 10**6:
            limit = MOST_UNPACKED_MEGABYTES
            raise InputError(_("Unpacked, the file is larger than the limit of {n} MB.", n=limit))
        pages = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        # Counting rows in the raw XML is far quicker than parsing it.
        rows = (row for page in pages for row in page.split(b"</row>"))
        if sum(b"</v>" in row or b"</is>" in row for row in rows) > _MOST_ROWS:
            raise too_many_throws()
