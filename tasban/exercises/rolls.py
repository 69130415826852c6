"""Real dice from a file, one throw a row. docs/lessons.md says what is accepted."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from tasban.dice import FACES
from tasban.exercises.cells import MOST_THROWS, Row, sheets, too_many_throws
from tasban.text import InputError, Listing, Words, _, quoted, tidy

_MOST_DICE, _USUAL_WIDTHS, _MOST_LISTED = 8, (6, 8), 8
_WORM = re.compile("worms?|[کك]ِ?رم")
_DICE_HEADING = re.compile(
    r"(d|die|dice|face|تاس)[\W_]*(\d|[a-h]|one|two|three|four|five|six)|.*\b(die|dice)\b.*"
)
_OTHER_HEADING = re.compile(
    r"#|n|no\.?|nr\.?|.*(number|name|id|index|row|trial|round|pupil|student|player|group|team|class|grade"
    r"|age|size|date|time|total|sum|score|result|source|note|comment|table|turn|game)s?"
    r"|.*(رد[یي]ف|شماره|نام|اسم|گروه|[کك]لاس|تار[یي]خ|جمع|مجموع|نت[یي]جه|دانش|نوبت|دور).*"
)
_SUMMARY = re.compile(r"(grand|sub)?(totals?|sum|average|mean|count|جمع.*|مجموع.*|م[یي]انگ[یي]ن):?")
_NO_VALUE = ("", "-", "--", "—", "?", "n/a", "na", "nan", "null", "none", "#n/a")


@dataclass
class Rolls:
    throws: list[list[int]] = field(default_factory=list)
    notes: list[Words] = field(default_factory=list)
    """Everything in the file that was not read as dice."""

    @property
    def counts(self) -> list[int]:
        counted = Counter(face for throw in self.throws for face in throw)
        return [counted[face] for face in FACES]


@lru_cache(maxsize=4096)
def _symbols(cell: str) -> str | None:
    """A cell's digits and worms, run together; None if it is not made of those."""
    text = _WORM.sub("w", tidy(unicodedata.normalize("NFKC", cell))).strip("'\"=[]()")
    text = re.sub(r"^\+|(?<=\d)[.,/]0+$", "", text)
    if re.fullmatch(r"[\dw]([,;/.-][\dw]){2,}[,;.]?|\d{3}[,.'٬]\d{3}", text, re.ASCII):
        text = re.sub(r"\W", "", text)
    return text if re.fullmatch(r"[\dw]+", text, re.ASCII) else None


def _is_number(cell: str) -> bool:
    return _symbols(cell) is not None or bool(re.fullmatch(r"-?\d*[.,]?\d+", tidy(cell)))


def _is_dice(cell: str) -> bool:
    return bool(re.fullmatch(f"[1-6w]{{1,{_MOST_DICE}}}", _symbols(cell) or ""))


def _at(row: int, column: int, trouble: Words) -> InputError:
    return InputError(
        _("Row {row}, column {column}: {trouble}", row=row, column=column + 1, trouble=trouble)
    )


class _Sheet:
    """Finds which rows are throws and which columns are dice, by what most rows look like."""

    def __init__(self, rows: list[Row]) -> None:
        width = max(len(cells) for _number, cells in rows)
        self.rows = [(number, cells + [""] * (width - len(cells))) for number, cells in rows]
        sizes = [sum(len(_symbols(cell) or "") for cell in cells) for _number, cells in self.rows]
        self.usual = Counter(size for size in reversed(sizes) if size).most_common(1)[0][0]
        first = next(at for at, (_n, cells) in enumerate(self.rows) if self._starts_data(cells))
        self.titles, self.data = self.rows[:first], self.rows[first:]
        named = max(
            (cells for _n, cells in reversed(self.titles)),
            key=lambda c: sum(map(bool, c)),
            default=[""] * width,
        )
        several = sum(map(bool, named)) > 1 or width == 1
        self.headings = [tidy(cell) if several else "" for cell in named]
        self.skipped_rows = [number for number, _cells in self.titles]
        self.skipped_columns: list[int] = []

    def _starts_data(self, cells: list[str]) -> bool:
        symbols = [_symbols(cell) or "" for cell in cells]
        labels = [tidy(cell) for cell in cells if cell and not _is_number(cell)]
        numbered = "".join(symbols) in ("123456", "12345678") and len(cells) > 2
        if numbered and labels and all(map(_OTHER_HEADING.fullmatch, labels)):
            return False
        dice = sum(len(s) for s in symbols if len(s) == 1 or len(s) > 4 or _is_dice(s))
        return dice > min(self.usual, 6) / 2 or (any(symbols) and not labels and dice > 0)

    def _is_note(self, cells: list[str]) -> bool:
        """A row of totals, a repeated heading, or words alone."""
        summary = any(_SUMMARY.fullmatch(tidy(cell)) for cell in cells[:2] if not _is_dice(cell))
        return (
            summary
            or not any(map(_is_number, cells))
            or any(cells == c for _n, c in self.titles[-2:])
        )

    def _dice_columns(self, rows: list[Row]) -> list[int]:
        found = []
        for column, heading in enumerate(self.headings):
            cells = [cells[column] for _number, cells in rows if cells[column]]
            counts = Counter(cells)
            numbers = sum(n for cell, n in counts.items() if _is_number(cell))
            is_counter = len(cells) > 6 and [_symbols(c) for c in cells] == [
                str(n + 1) for n in range(len(cells))
            ]
            if _DICE_HEADING.fullmatch(heading) and numbers:
                found.append(column)
            elif numbers * 2 < len(cells) or is_counter or _OTHER_HEADING.fullmatch(heading):
                self.skipped_columns += [column] * bool(cells)
            elif cells:
                found.append(column)
        return found

    def _check_columns(self, rows: list[Row], columns: list[int]) -> None:
        """Refuse a column that is only perhaps dice."""
        cells = rows[0][1]
        doubtful = [c for c in columns if not _DICE_HEADING.fullmatch(self.headings[c])]
        lengths = [len(_symbols(cells[column]) or "") for column in columns]
        counting = [
            c
            for c in doubtful
            if len(rows) > 3 and all(_symbols(r[1][c]) == str(n + 1) for n, r in enumerate(rows))
        ]
        mixed = len(columns) > 1 and max(lengths) > 4
        odd = len(columns) > 6 and (
            len(columns) not in _USUAL_WIDTHS or len(columns) - len(doubtful) == 6
        )
        if doubtful and (counting or mixed or odd):
            short = [c for c in doubtful if len(_symbols(cells[c]) or "") <= 4]
            sparse = [c for c in doubtful if not cells[c]]
            trouble = _(
                'this may or may not be a die. Give the column a heading: "die 1" if it is, and '
                '"number" if not.'
            )
            column = (counting or sparse or short or doubtful)[0]
            raise _at(next(n for n, row in rows if row[column]), column, trouble)

    def throws(self) -> list[list[int]]:
        rows = []
        for number, cells in self.data:
            if self._is_note(cells):
                self.skipped_rows.append(number)
            else:
                rows.append((number, cells))
        columns = self._dice_columns(rows)
        if not columns:
            return []
        self._check_columns(rows, columns)
        self._check_skipped(rows, columns)
        thrown = [(n, cells) for n, cells in rows if any(cells[column] for column in columns)]
        self.skipped_rows += [
            n for n, cells in rows if not any(cells[column] for column in columns)
        ]
        throws = [_throw(number, cells, columns) for number, cells in thrown]
        usual = Counter(map(len, throws)).most_common(1)[0][0]
        for (number, _cells), throw in zip(thrown, throws, strict=True):
            if len(throw) != usual:
                trouble = _(
                    "this throw has {found} dice, but most have {usual}.",
                    found=len(throw),
                    usual=usual,
                )
                raise _at(number, columns[0], trouble)
        return throws

    def _check_skipped(self, rows: list[Row], columns: list[int]) -> None:
        """Words between dice columns are a mistyped die, not a column of names."""
        for column in self.skipped_columns:
            if columns[0] < column < columns[-1] and not self.headings[column]:
                _throw(*next(row for row in rows if row[1][column]), [column])


def _throw(number: int, cells: list[str], columns: list[int]) -> list[int]:
    faces: list[int] = []
    for column in columns:
        cell = cells[column]
        symbols = _symbols(cell) or ""
        if not _is_dice(cell) or (len(columns) > 1 and len(symbols) > 1):
            if tidy(cell) in _NO_VALUE:
                raise _at(number, column, _("a die is missing."))
            raise _at(
                number,
                column,
                _("{cell} is not a die. Use 1 to 6, or W for a worm.", cell=quoted(cell)),
            )
        faces += map(int, symbols.replace("w", "6"))
    return faces


def _some(numbers: list[int]) -> Words:
    if len(numbers) <= _MOST_LISTED:
        return Listing(numbers)
    return Listing([*numbers[:_MOST_LISTED], _("{n} more", n=len(numbers) - _MOST_LISTED)])


def _read_sheet(rows: list[Row], rolls: Rolls) -> bool:
    """Add a sheet's throws, and say whether it had any."""
    try:
        sheet = _Sheet(rows)
    except (ValueError, IndexError, StopIteration):  # Nothing in it looks like dice.
        return False
    throws = sheet.throws()
    rolls.throws += throws
    if throws and sheet.skipped_rows:
        rolls.notes.append(
            _("Rows not read as throws: {rows}.", rows=_some(sorted(sheet.skipped_rows)))
        )
    if throws and sheet.skipped_columns:
        columns = _some([column + 1 for column in sheet.skipped_columns])
        rolls.notes.append(_("Columns not read as dice: {columns}.", columns=columns))
    return bool(throws)


def read_rolls(content: bytes) -> Rolls:
    rolls, found = Rolls(), {name: rows for name, rows in sheets(content).items() if rows}
    for name, rows in found.items():
        try:
            if not _read_sheet(rows, rolls):
                rolls.notes.append(_("The sheet {name} has no throws.", name=quoted(name)))
        except InputError as error:
            if len(found) == 1:
                raise
            raise InputError(
                _("Sheet {name}: {trouble}", name=quoted(name), trouble=error.words)
            ) from None
    if len(rolls.throws) > MOST_THROWS:
        raise too_many_throws()
    if not rolls.throws:
        raise InputError(
            _(
                "No throws were found. Put one in each row, as six cells or as {example}.",
                example="556123",
            )
        )
    return rolls
