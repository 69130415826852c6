"""The visible cells of one sheet of an xlsx workbook, as text."""

from collections.abc import Callable
from functools import cache, lru_cache

from tasban.spreadsheets import limits
from tasban.spreadsheets.sheet import UNSAVED, Rows, letter
from tasban.spreadsheets.zipped_xml import ZippedXml

TRUE = ("1", "true")
_LAST_ROW = 2**20  # This is Excel's own limit.
_BYTES_OF_A_ROW_NUMBER = 40


@cache
def _columns_by_letters() -> dict[str, int]:
    """Return each column's index by its name: "A" is 0, and "AA" is 26."""
    return {letter(column): column for column in range(limits.MOST_COLUMNS)}


class Worksheet:
    """One pass over a sheet. What it left out is known once `rows` has been read to its end.

    A row is <row>, a cell is <c>, and in that a formula is <f> and a value is <v> or <t>.
    """

    def __init__(
        self,
        files: ZippedXml,
        path: str,
        cell_text: Callable[[str, str, str], str],
        memory: limits.Memory,
    ) -> None:
        """Prepare to read the sheet at `path`, without parsing any of it yet.

        `cell_text` turns a cell's stored value, type and style into text.
        """
        self._files, self._path, self._memory = files, path, memory
        self._cell_text = lru_cache(maxsize=4096)(cell_text)
        self.hidden_rows: list[int] = []
        self.hidden_columns: set[int] = set()
        """Both hold only those that have something in them."""
        self._is_hidden = bytearray(limits.MOST_COLUMNS)
        self._columns = _columns_by_letters()
        # Where the parser is:
        self._rows: list[tuple[dict[str, str], dict[int, str]]] = []
        """The attributes of each row that has not been yielded, and its texts by column."""
        self._texts: dict[int, str] = {}
        self._cell: dict[str, str] = {}
        self._tag, self._value, self._column = "", "", -1

    def rows(self) -> Rows:
        """Yield the visible rows. A formula counts by its saved value."""
        number = 0
        # This yields None after each piece of the file, and meanwhile fills `_rows`.
        pauses = self._files.parse(self._path, self._on_start, self._on_text)
        is_parsing = True
        while is_parsing:
            is_parsing = next(pauses, False) is None
            # While the parser goes on, the last row may not be whole.
            complete_rows = len(self._rows) - 1 if is_parsing else len(self._rows)
            for attributes, texts in self._rows[:complete_rows]:
                # A row that does not give its place follows the one before it.
                number = int(float(attributes.get("r") or number + 1))
                if not 1 <= number <= _LAST_ROW:
                    raise ValueError("There is no such row.")
                if texts and attributes.get("hidden") in TRUE:
                    self._memory.spend(_BYTES_OF_A_ROW_NUMBER)
                    self.hidden_rows.append(number)
                elif texts:
                    yield number, [texts.get(column, "") for column in range(max(texts) + 1)]
            del self._rows[:complete_rows]

    def _on_start(self, tag: str, attributes: dict[str, str]) -> None:
        """Keep track of the present row and cell, as the parser meets the start of an element.

        The commonest tags are tested first, since a sheet may have millions of them.
        """
        previous, self._tag = self._tag, tag
        if tag == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            self._column = self._columns[letters] if letters else self._column + 1
            self._cell, self._value = attributes, ""
        elif tag == "v":
            return
        elif tag == "row":
            self._texts, self._column = {}, -1
            self._rows.append((attributes, self._texts))
        elif ":" in tag:  # Some programs put a namespace's prefix on every tag.
            self._tag = previous
            self._on_start(tag.partition(":")[2], attributes)
        elif previous == "rPh":  # This text only tells how to pronounce the cell.
            self._tag = ""
        elif (previous, tag) == ("c", "f") and self._cell.get("t") != "str":
            self._put(UNSAVED)  # A value may yet follow. The type "str" would be an empty text.
        elif tag == "col" and attributes.get("hidden") in TRUE:
            last = min(int(attributes["max"]), limits.MOST_COLUMNS)
            hidden = range(max(int(attributes["min"]) - 1, 0), last)
            self._is_hidden[hidden.start : hidden.stop] = b"\1" * len(hidden)

    def _on_text(self, text: str) -> None:
        """Add text that the parser has met to the present cell, if it is part of a value."""
        if self._tag == "v" or self._tag == "t":
            # A long text, or one in several fonts, comes in parts.
            value = self._value = (self._value + text).lstrip()[: limits.LONGEST_CELL]
            if value:
                self._put(self._cell_text(value, self._cell.get("t", "n"), self._cell.get("s", "")))

    def _put(self, text: str) -> None:
        """Set the present cell's text, or only note its column if that is hidden."""
        if self._is_hidden[self._column]:
            self.hidden_columns.add(self._column)
        else:
            self._texts[self._column] = text
