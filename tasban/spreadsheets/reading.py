"""A file's visible sheets, whether it is a workbook or text."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tasban.spreadsheets import limits
from tasban.spreadsheets.sheet import UNSAVED, Rows, Sheet, lay_out, letter, spans
from tasban.text import InputError, Listing, Words, _, quoted
from tasban.text.files import decode, refuse_if_over

_START_OF_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_START_OF_PDF = b"%PDF"
_START_OF_ZIP = b"PK\x03\x04"


@dataclass
class Spreadsheet:
    """What was read of one file."""

    sheets: dict[str, Sheet] = field(default_factory=dict)
    """The visible sheets that are not blank, by name. Text has one sheet, whose name is empty."""
    notes: list[Words] = field(default_factory=list)
    """What the file holds beyond those cells, in sentences to show to its owner."""

    def on_sheet(self, name: str, words: Words) -> Words:
        """Put a sheet's name before some words about it, if the file has several sheets."""
        named = _("Sheet {name}: {trouble}", name=quoted(name), trouble=words)
        return named if self.sheets.keys() - {name} else words


@limits.time_limit()
def read_spreadsheet(content: bytes, split_text: Callable[[str], Rows]) -> Spreadsheet:
    """Read an xlsx workbook, or else text, which `split_text` divides into rows and cells.

    Raises an InputError for a file of another kind, and for one that is past the limits.
    """
    refuse_if_over(content, limits.MOST_MEGABYTES)
    if content.startswith((_START_OF_OLD_EXCEL, _START_OF_PDF)):
        raise _unreadable()
    if not content.startswith(_START_OF_ZIP):
        sheet = lay_out(split_text(decode(content)), limits.Memory())
        return Spreadsheet({"": sheet} if sheet else {})
    try:
        return _read_workbook(content)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere.
        raise _unreadable() from error


def _unreadable() -> InputError:
    return InputError(_("This kind of file cannot be read. Save it as xlsx or CSV."))


def _read_workbook(content: bytes) -> Spreadsheet:
    """Read the visible sheets of an xlsx file, with a note on all that is hidden or unsaved."""
    from tasban.spreadsheets.xlsx import Workbook  # An export fetches its libraries late.

    memory = limits.Memory()
    workbook, file = Workbook(content, memory), Spreadsheet()
    notes: list[tuple[str, Words]] = []
    for name in workbook.sheets:
        worksheet = workbook.open(name)
        if sheet := lay_out(worksheet.rows(), memory):
            file.sheets[name] = sheet
        if rows := spans(worksheet.hidden_rows):
            notes.append((name, _("Hidden rows are left out: {rows}.", rows=rows)))
        if columns := spans(worksheet.hidden_columns, letter):
            notes.append((name, _("Hidden columns are left out: {columns}.", columns=columns)))
        if memory.get(UNSAVED) and any(UNSAVED in cells for cells in sheet.values()):
            notes.append((name, _unsaved_formulas(sheet)))
    file.notes = [file.on_sheet(name, note) for name, note in notes]
    if workbook.hidden_sheets:
        names = Listing(map(quoted, workbook.hidden_sheets))
        file.notes.append(_("Hidden sheets are left out: {names}.", names=names))
    return file


def _unsaved_formulas(sheet: Sheet) -> Words:
    """Say which of a sheet's cells hold a formula whose value was not saved."""
    rows = [number for number, cells in sheet.items() if UNSAVED in cells]
    columns = {c for row in rows for c, cell in enumerate(sheet[row]) if cell == UNSAVED}
    return _(
        "Formulas in columns {columns} of rows {rows} have no saved value. "
        "Open the file in a spreadsheet program, and save it again.",
        columns=spans(columns, letter),
        rows=spans(rows),
    )
