"""Text as people's programs save it, and as spreadsheets can safely open it."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from tasban.text.messages import InputError, _

Rows = Iterable[Sequence[object]]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKELIHOOD = {"utf_8": 2, "utf_16": 2, "utf_32": 2, "cp1252": 1, "cp1256": 1}
_LIKELIHOOD |= {"utf_16_le": 0, "utf_16_be": 0}
"""Hardly anything is valid UTF-8 by chance, and nearly anything is UTF-16 without its mark."""


def refuse_if_over(content: bytes, megabytes: int) -> None:
    """Raise an `InputError` if a file is larger than so many megabytes."""
    if len(content) > megabytes * 1_000_000:
        raise InputError(_("The file is larger than the limit of {n} MB.", n=megabytes))


def decode(content: bytes) -> str:
    """Read Unicode, Western or Persian Windows text, with "\\n" for every kind of line end."""
    from charset_normalizer import from_bytes  # An export fetches it late.

    # The library ranks by how much like prose the text is, and a table of names and digits is
    # not. So it may reject nothing, and its ranking only settles ties.
    matches = from_bytes(content, cp_isolation=list(_LIKELIHOOD), threshold=100)
    texts = [match for match in matches if "\x00" not in str(match).rstrip("\x00")]
    if not texts:
        raise InputError(_("This is not a text file."))
    best = max(texts, key=lambda match: _LIKELIHOOD.get(match.encoding, 0))
    text = str(best).replace("\ufeff", "").rstrip("\x1a\x00")
    return re.sub("\r\n|[\r\v\x85\u2028\u2029]", "\n", text)


def _inert(cell: object) -> object:
    """Keep a spreadsheet from running a user's text as a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{cell}" if risky else cell


def as_csv(rows: Rows) -> str:
    """Return CSV with a byte order mark, without which Excel would not read it as UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_inert, row) for row in rows)
    return "\ufeff" + out.getvalue()


def as_xlsx(rows: Rows) -> bytes:
    """Return an xlsx file with one sheet."""
    return as_workbook({"Tasban": rows})


def _plain_text(text: str) -> str:
    """Return a cell's text in a form that XlsxWriter writes safely.

    Characters that XML forbids become spaces. XlsxWriter 3.2 takes a text from <r> to </r> for its
    own markup, so such a text gets a space after it.
    """
    return _NOT_IN_XML.sub(" ", text) + (" " if text.endswith("</r>") else "")


def as_workbook(sheets: Mapping[str, Rows], *, width: int = 0, rtl: bool = False) -> bytes:
    """Return an xlsx file. It is made in memory, so a crash leaves no name in a temporary file.

    Every string is a text cell, so that 1/6 stays no date and =1/6 no formula.
    """
    from xlsxwriter import Workbook  # Slow to import.

    out = io.BytesIO()
    book = Workbook(out, {"in_memory": True})
    as_text = book.add_format({"num_format": "@"})
    for name, rows in sheets.items():
        sheet = book.add_worksheet(name)
        if rtl:
            sheet.right_to_left()
        if width:
            sheet.set_column(0, sheet.xls_colmax - 1, width)
            sheet.freeze_panes(1, 1)
        for row, cells in enumerate(rows):
            for column, value in enumerate(cells):
                if not isinstance(value, str):
                    sheet.write(row, column, value)
                elif value:
                    sheet.write_string(row, column, _plain_text(value), as_text)
    book.close()
    return out.getvalue()
