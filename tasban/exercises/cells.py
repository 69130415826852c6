"""A user's file as rows of cells, whether it is a workbook, CSV or typed text."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator

from tasban.text import InputError, _
from tasban.text.files import decode, refuse_if_over

MOST_MEGABYTES, MOST_UNPACKED_MEGABYTES, MOST_THROWS = 5, 50, 100_000
_ROOM_FOR_TITLES, _MOST_COLUMNS = 100, 100

Row = tuple[int, list[str]]
"""Its number in the file, from 1, and its cells."""

_DELIMITERS = "\t;؛|,،"
_TYPED = re.compile(
    r"\s*(\d+[.):]\s+|.*[^\W\dwW][\s:=.)-]*(?:\d+\s*:\s*)?|.*\w[wW]\b[\s:=.)-]+(?=\d))?(.*)"
)


def too_many_throws() -> InputError:
    return InputError(_("The file has more than the limit of {n} throws.", n=MOST_THROWS))


def sheets(content: bytes) -> dict[str, list[Row]]:
    """The rows that are not blank, by sheet. Text has one sheet, with no name."""
    refuse_if_over(content, MOST_MEGABYTES)
    if content.startswith(b"PK\x03\x04"):
        return _workbook(content)
    if content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise InputError(_("This kind of file cannot be read. Save it as xlsx or CSV."))
    return {"": _kept(_text_rows(decode(content)))}


def _kept(rows: Iterator[Row]) -> list[Row]:
    kept: list[Row] = []
    for number, cells in rows:
        cells = [cell.strip() for cell in cells]
        if any(cells[_MOST_COLUMNS:]):
            raise InputError(
                _("Row {row} has too many cells. Put one throw in each row.", row=number)
            )
        if any(cells):
            kept.append((number, cells[:_MOST_COLUMNS]))
        if len(kept) > MOST_THROWS + _ROOM_FOR_TITLES:
            raise too_many_throws()
    return kept


def _text_rows(text: str) -> Iterator[Row]:
    lines = text.split("\n")
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0].strip(" "), re.IGNORECASE):
        lines[0] = ""
    sample = [line for line in lines[:2000] if re.search(r"\d", line)][:200]
    using = Counter(d for line in sample for d in _DELIMITERS if d in line.strip())
    delimiter = (
        declared[1]
        if declared
        else next((d for d in _DELIMITERS if using[d] > len(sample) / 2), None)
    )
    if delimiter is None:
        yield from enumerate(map(_typed_cells, lines), start=1)
        return
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=False
    )
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start and any(
                len(re.findall(r"\d", cell)) > 8 for cell in cells if "\n" in cell
            ):
                raise csv.Error  # An open quotation mark has swallowed some throws.
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            _("Row {row} cannot be read. Look for a stray quotation mark.", row=start)
        ) from error


def _typed_cells(line: str) -> list[str]:
    """A label, such as a name or "3.", and then the dice."""
    found = _TYPED.match(line[:500].replace('"', " "))
    label, dice = (found[1] or "", found[2]) if found else ("", line)
    return [f"{label}:" if label else "", dice]


def _workbook(content: bytes) -> dict[str, list[Row]]:
    from openpyxl import load_workbook  # Slow to import.

    try:
        _check_size(content)
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            found = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
                values = enumerate(sheet.iter_rows(values_only=True), start=1)
                found[sheet.title] = _kept(
                    (n, ["" if v is None else str(v) for v in row]) for n, row in values
                )
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in the library.
        raise InputError(_("This kind of file cannot be read. Save it as xlsx or CSV.")) from error
    return found


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if (
            sum(member.file_size for member in archive.infolist())
            > MOST_UNPACKED_MEGABYTES * 1_000_000
        ):
            raise InputError(
                _(
                    "Unpacked, the file is larger than the limit of {n} MB.",
                    n=MOST_UNPACKED_MEGABYTES,
                )
            )
        pages = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        if (
            sum(len(re.findall(rb"</(?:v|is)></c></row>", page)) for page in pages)
            > MOST_THROWS + _ROOM_FOR_TITLES
        ):
            raise too_many_throws()
