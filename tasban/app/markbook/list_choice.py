"""Which cells of a class list are pupils. What its contents leave in doubt, the teacher says.

No heading is understood: "Name" could be a pupil, and "Father's name" is not the pupil's.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tasban.app.markbook.list_file import MOST_ROWS, name_in
from tasban.app.markbook.names import Roster, key
from tasban.lessons.hand_in import LONGEST_NAME, clean_name
from tasban.spreadsheets import Spreadsheet

_MOST_USUAL_WORDS = 3


class Spot(NamedTuple):
    """Where a name stands. It has no column if it is made of all the ticked cells of its row."""

    row: int
    column: int | None = None


@dataclass(frozen=True)
class Entry:
    """A name in the ticked columns."""

    spot: Spot
    name: str
    times: int = 1
    """How often the list has it."""
    namesake: str = ""
    """The id of a pupil of the class who has this name, in either order."""
    is_in_class: bool = False
    """Whether that pupil's name is written just so."""
    is_ticked: bool = False

    @property
    def can_be_added(self) -> bool:
        return not self.is_in_class and len(self.name) <= LONGEST_NAME


def _looks_unlike(first: str, others: Sequence[str]) -> bool:
    """Return whether a list's first line has another shape than the rest, as a title may."""

    def shape(line: str) -> tuple[bool, ...]:
        words = line.split()
        has_signs = any(letter.isdigit() or letter == ":" for letter in line)
        return len(words) == 1, len(words) > _MOST_USUAL_WORDS, words[-1].islower(), has_signs

    return shape(first) not in map(shape, others)


class ListChoice:
    """The teacher's ticks on one sheet of a file."""

    def __init__(self, file: Spreadsheet, sheet_name: str) -> None:
        self.sheet = sheet = file.sheets[sheet_name]
        self._words = {row: list(map(name_in, cells)) for row, cells in sheet.items()}
        width = max(map(len, sheet.values()))
        lettered = [c for c in range(width) if any(row[c] for row in self._words.values())]
        self.likely = [c for c in lettered if self._is_mostly_words(c)] or lettered
        """The columns that hold mostly words."""
        self.candidates = [*self.likely, *(c for c in lettered if c not in self.likely)]
        """Every column that has a letter in it."""
        is_beyond_doubt = len(self.likely) == 1 and len(file.sheets) == 1
        self.columns = [*self.likely] if is_beyond_doubt else []
        """The ticked columns, in the order in which they were ticked."""
        self.is_a_pupil_a_cell = False
        self._ticks: dict[Spot, bool] = {}
        starts_with_a_pupil = len(sheet) == 1 or (not sheet_name and self._is_plain())
        self._first_row = min(sheet) if starts_with_a_pupil else math.inf
        self._headings: set[int] = set()
        """The rows that the teacher saw above the first pupil, and passed over."""

    def _is_mostly_words(self, column: int) -> bool:
        """Return whether most of a column's filled cells have letters, as names do and marks do
        not.
        """
        filled = [row for row, cells in self.sheet.items() if cells[column]]
        return 2 * sum(bool(self._words[row][column]) for row in filled) > len(filled)

    def _is_plain(self) -> bool:
        """Return whether a text has one name on each line, and nothing like a heading."""
        if len(self.candidates) > 1:
            return False
        first, *others = filter(None, (row[self.candidates[0]] for row in self._words.values()))
        return not others or not _looks_unlike(first, others)

    def toggle_column(self, column: int) -> None:
        if column in self.columns:
            self.columns.remove(column)
        else:
            self.columns.append(column)

    def toggle_a_pupil_a_cell(self) -> None:
        """Switch between cells that are parts of a name, and cells that are whole names."""
        self.is_a_pupil_a_cell = not self.is_a_pupil_a_cell
        self.columns = self.columns or [*self.likely]

    def _named_rows_above_first(self) -> set[int]:
        """Return the rows above the first pupil's that have words in the ticked columns."""
        return {spot.row for spot in self._names() if spot.row < self._first_row}

    @property
    def asks_for_first_pupil(self) -> bool:
        """Whether the teacher must still tap the first pupil.

        That is asked again if another column brings up a new name above the first pupil's.
        """
        return not self._named_rows_above_first() <= self._headings

    def start_at(self, first: Entry) -> None:
        """Take an entry as the first pupil, and the rows above it as headings."""
        self._first_row = first.spot.row
        self._headings = self._named_rows_above_first()

    def toggle_entry(self, entry: Entry) -> None:
        self._ticks[entry.spot] = not entry.is_ticked

    def _names(self) -> dict[Spot, str]:
        """Return the names in the ticked columns: one for each cell, or one for each row."""
        rows = self._words.items()
        if self.is_a_pupil_a_cell:
            names = {Spot(row, c): cells[c] for c in self.columns for row, cells in rows}
        else:
            names = {Spot(row): " ".join(cells[c] for c in self.columns) for row, cells in rows}
        return {spot: " ".join(name.split()) for spot, name in names.items() if name.strip()}

    @property
    def has_too_many(self) -> bool:
        return len(self._names()) > MOST_ROWS

    def blank_rows(self) -> list[int]:
        """Return the rows that hold something, but no name in the ticked columns."""
        named = {spot.row for spot in self._names()}
        return [row for row in self.sheet if row not in named]

    def entries(self, listed: Roster) -> list[Entry]:
        """Return each name once. `listed` has the pupils who are in the class already."""
        entries: dict[str, Entry] = {}
        for spot, name in self._names().items():
            if earlier := entries.get(key(name)):
                entries[key(name)] = replace(earlier, times=earlier.times + 1)
            else:
                # A name that is too long is shown whole, and not cut to fit.
                is_too_long = len(name) > LONGEST_NAME
                entries[key(name)] = Entry(spot, name if is_too_long else clean_name(name))
        # Beside "James Thomas" himself, a list's "Thomas James" is somebody else.
        names = [entry.name for entry in entries.values()]
        accounted_for = {listed.owner(name) for name in names if listed.has_as_written(name)}
        return [self._compared(entry, listed, accounted_for) for entry in entries.values()]

    def _compared(self, entry: Entry, listed: Roster, accounted_for: set[str]) -> Entry:
        """Return an entry that says whether the class has its name already, and if it is ticked.

        The pupils in `accounted_for` are elsewhere in this list, and so are nobody's namesake.
        """
        namesake = min(listed.candidates(entry.name) - accounted_for, default="")
        entry = replace(entry, namesake=namesake, is_in_class=listed.has_as_written(entry.name))
        seems_new = not namesake and entry.spot.row not in self._headings
        is_ticked = entry.can_be_added and self._ticks.get(entry.spot, seems_new)
        return replace(entry, is_ticked=is_ticked)
