"""The visible cells of an xlsx workbook, as text.

openpyxl's reader makes an object of every style and of every empty cell up to a row's last, and
cannot be stopped on the way. So we use only its knowledge of dates.
"""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cache

from tasban.spreadsheets import limits
from tasban.spreadsheets.sheet import UNSAVED, Rows, letter
from tasban.spreadsheets.zipped_xml import Event, ZippedXml
from tasban.text import _

StoredCells = dict[int, tuple[dict[str, str], str]]
"""The attributes and the value of a row's cells, by column."""

_LAST_ROW, _LONGEST_FORMAT = 2**20, 255  # Both are Excel's own limits.
_BYTES_OF_A_REFERENCE, _BYTES_OF_AN_ENTRY = 8, 200
_TRUE = ("1", "true")
_HOLDS_TEXT = ("v", "t")


@cache
def _columns_by_letters() -> dict[str, int]:
    return {letter(column): column for column in range(limits.MOST_COLUMNS)}


def _extended(text: str, more: str) -> str:
    return (text + more).lstrip()[: limits.LONGEST_CELL]


class Workbook:
    """Damage raises nearly any kind of exception, here or while the cells are read."""

    def __init__(self, content: bytes, memory: limits.Memory) -> None:
        self._files, self._memory = ZippedXml(content), memory
        (main,) = self._linked("", "officeDocument").values()
        self._dates_start_in_1904 = False
        self.sheets: dict[str, str] = {}
        """The path of each visible worksheet by its name, in the workbook's order."""
        self.hidden_sheets: list[str] = []
        self._read_workbook(main)
        self._strings: list[str] = []
        for path in self._linked(main, "sharedStrings").values():
            self._read_strings(path)
        self._date_styles: set[int] = set()
        for path in self._linked(main, "styles").values():
            self._read_styles(path)

    def _linked(self, source: str, kind: str) -> dict[str, str]:
        """Return the paths of the files of one kind that a file links to, by the links' ids."""
        folder, name = posixpath.split(source)
        paths = {}
        for tag, link in self._files.tags(posixpath.join(folder, "_rels", f"{name}.rels")):
            if tag == "Relationship" and link["Type"].endswith(f"/{kind}"):
                path = posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/")
                self._memory.spend(_BYTES_OF_AN_ENTRY + len(link["Id"]) + len(path))
                paths[link["Id"]] = path
        return paths

    def _read_workbook(self, main: str) -> None:
        paths = self._linked(main, "worksheet")
        for tag, attributes in self._files.tags(main):
            if attributes.get("date1904") in _TRUE:
                self._dates_start_in_1904 = True
            link = next((value for key, value in attributes.items() if key.endswith(":id")), "")
            if tag != "sheet" or link not in paths:  # The other sheets are charts and dialogs.
                continue
            name = attributes["name"][: limits.LONGEST_CELL]
            if name in self.sheets:
                raise ValueError("Two sheets have one name.")
            if attributes.get("state", "visible") == "visible":
                self.sheets[name] = paths[link]
            else:
                self.hidden_sheets.append(name)
            if len(self.sheets) + len(self.hidden_sheets) > (most := limits.MOST_SHEETS):
                raise limits.LimitError(
                    _("The file has more than the limit of {n} sheets.", n=most)
                )

    def _read_strings(self, path: str) -> None:
        if path not in self._files:
            return
        tag, is_pronunciation = "", False
        for event in self._files.events(path):
            if not isinstance(event, str):
                tag = event[0]
                is_pronunciation = tag == "rPh" or (is_pronunciation and tag != "si")
                if tag == "si":
                    self._memory.spend(_BYTES_OF_A_REFERENCE)
                    self._strings.append("")
            elif tag == "t" and not is_pronunciation:
                text = _extended(self._strings[-1], event)
                # A space at the end must stay, since another run of the text may follow.
                self._strings[-1] = self._memory[text] + " " * text[-1:].isspace()

    def _read_styles(self, path: str) -> None:
        """Find the styles that show a number as a date, which must not be taken for dice."""
        if path not in self._files:
            return
        from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format  # Slow to import.

        is_date = {number: is_date_format(code) for number, code in BUILTIN_FORMATS.items()}
        section, style = "", 0
        for tag, attributes in self._files.tags(path):
            if tag in ("numFmts", "cellXfs", "cellStyleXfs", "dxfs"):
                section = tag
            elif (section, tag) == ("numFmts", "numFmt"):
                self._memory.spend(_BYTES_OF_AN_ENTRY)
                code = attributes.get("formatCode", "")[:_LONGEST_FORMAT]
                is_date[int(attributes["numFmtId"])] = is_date_format(code)
            elif (section, tag) == ("cellXfs", "xf"):
                if is_date.get(int(attributes.get("numFmtId", 0))):
                    self._memory.spend(_BYTES_OF_AN_ENTRY)
                    self._date_styles.add(style)
                style += 1

    def shown(self, value: str, attributes: dict[str, str]) -> str:
        """Return the text that a cell's stored value stands for."""
        kind = attributes.get("t", "n")
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return str(bool(int(value)))
        if kind != "n":
            return value
        if self._date_styles and int(attributes.get("s") or 0) in self._date_styles:
            return self._date(float(value))
        return value if value.isdigit() else str(float(value)).removesuffix(".0")

    def _date(self, days: float) -> str:
        from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

        try:
            return str(from_excel(days, MAC_EPOCH if self._dates_start_in_1904 else WINDOWS_EPOCH))
        except (OverflowError, ValueError):
            return "#VALUE!"

    def open(self, sheet: str) -> "Worksheet":
        return Worksheet(self, self._files.events(self.sheets[sheet]), self._memory)


class Worksheet:
    """One pass over a sheet. What it left out is known once `rows` has been read to its end."""

    def __init__(self, workbook: Workbook, events: Iterable[Event], memory: limits.Memory) -> None:
        self._workbook, self._events, self._memory = workbook, events, memory
        self._columns_to_hide = bytearray(limits.MOST_COLUMNS)
        self.hidden_rows: list[int] = []
        self.hidden_columns: set[int] = set()
        """Both hold only those that have something in them."""
        self.has_unsaved_formulas = False

    def rows(self) -> Rows:
        """Yield the visible rows. A formula counts by its saved value."""
        number = 0
        for attributes, cells in self._stored_rows():
            # A row that does not give its place follows the one before it.
            number = int(float(attributes.get("r") or number + 1))
            if not 1 <= number <= _LAST_ROW:
                raise ValueError("There is no such row.")
            if attributes.get("hidden") not in _TRUE:
                yield number, self._visible(cells)
            elif cells:
                self._memory.spend(_BYTES_OF_AN_ENTRY)
                self.hidden_rows.append(number)

    def _visible(self, cells: StoredCells) -> list[str]:
        row = [""] * (max(cells, default=-1) + 1)
        for column, (attributes, value) in cells.items():
            if self._columns_to_hide[column]:
                self.hidden_columns.add(column)
            elif value:
                row[column] = self._workbook.shown(value, attributes)
            elif attributes.get("t") != "str":  # Such a formula came to an empty text.
                row[column], self.has_unsaved_formulas = UNSAVED, True
        return row

    def _hide(self, attributes: dict[str, str]) -> None:
        first, last = int(attributes["min"]), min(int(attributes["max"]), limits.MOST_COLUMNS)
        if attributes.get("hidden") in _TRUE and 1 <= first <= last:
            self._columns_to_hide[first - 1 : last] = b"\1" * (last - first + 1)

    def _stored_rows(
        self,
    ) -> Iterator[tuple[dict[str, str], StoredCells]]:
        """Yield each row's attributes, with its cells.

        A formula that has no value is there with an empty one. Other empty cells are left out.
        """
        columns = _columns_by_letters()
        row: dict[str, str] | None = None
        cells: StoredCells = {}
        cell: dict[str, str] = {}
        tag, value, column = "", "", -1
        for event in self._events:
            if isinstance(event, str):
                if tag in _HOLDS_TEXT and (value := _extended(value, event)):
                    cells[column] = cell, value
                continue
            previous, (tag, attributes) = tag, event
            if tag == "c":
                letters = attributes.get("r", "").rstrip("0123456789")
                cell, value, column = attributes, "", columns[letters] if letters else column + 1
            elif tag == "row":
                if row is not None:
                    yield row, cells
                row, cells, column = attributes, {}, -1
            elif previous == "rPh":  # This text only tells how to pronounce the cell.
                tag = ""
            elif (previous, tag) == ("c", "f"):
                cells[column] = cell, ""
            elif tag == "col":
                self._hide(attributes)
        if row is not None:
            yield row, cells
