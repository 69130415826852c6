"""An xlsx workbook's sheets, with the texts and styles that their cells refer to.

openpyxl's reader makes an object of every style and of every empty cell up to a row's last, and
cannot be stopped on the way. So we use only its knowledge of dates.
"""

import posixpath
import re

from tasban.spreadsheets import limits
from tasban.spreadsheets.worksheet import TRUE, Worksheet
from tasban.spreadsheets.zipped_xml import ZippedXml
from tasban.text import _

_LONGEST_FORMAT = 255  # This is Excel's own limit.
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_BYTES_OF_A_REFERENCE, _BYTES_OF_AN_ENTRY = 8, 200


class Workbook:
    """An xlsx file, with the shared texts and date styles that its sheets need.

    A damaged file raises nearly any kind of exception, here or while the cells are read.
    """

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
        """Note the sheets' names, which of them are hidden, and the year in which dates start."""
        paths = self._linked(main, "worksheet")
        for tag, attributes in self._files.tags(main):
            if attributes.get("date1904") in TRUE:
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
        """Read the table of shared texts, to which a sheet's cells refer by their index.

        A text is <si>, each of its runs is <t>, and <rPh> only tells how to pronounce it.
        """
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
                text = self._strings[-1] + event
                # A space at the end must stay, since another run of the text may follow.
                kept = self._memory[text]
                self._strings[-1] = f"{kept} " if kept and text[-1].isspace() else kept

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

    def _cell_text(self, value: str, kind: str, style: str) -> str:
        """Return the text that a cell's stored value stands for.

        Its `kind` is "s" for the index of a shared text, "b" for true or false, and "n" for a
        number, which its `style` may make a date.
        """
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return str(bool(int(value)))
        if kind != "n" or not _NUMBER.fullmatch(value):  # Such as "5.0E", before its end arrives.
            return value
        if int(style or 0) in self._date_styles:
            return self._date(float(value))
        return value if value.isdigit() else str(float(value)).removesuffix(".0")

    def _date(self, days: float) -> str:
        """Write out the date that a workbook stores as a number of days."""
        from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

        try:
            return str(from_excel(days, MAC_EPOCH if self._dates_start_in_1904 else WINDOWS_EPOCH))
        except (OverflowError, ValueError):
            return "#VALUE!"

    def open(self, sheet: str) -> Worksheet:
        return Worksheet(self._files, self.sheets[sheet], self._cell_text, self._memory)
