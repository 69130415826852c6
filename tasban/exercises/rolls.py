"""Real dice from a file, one throw a row. docs/lessons.md says what is accepted."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from tasban.dice import FACES
from tasban.exercises.spreadsheet import MOST_THROWS, WORM, Row, sheets, too_many_throws
from tasban.text import InputError, Listing, Words, _, quoted, tidy

_USUAL_WIDTHS, _MOST_LISTED, _LONGEST_CELL = (6, 8), 8, 80
_DICE = re.compile("[1-6w]{1,8}")
_ONE_DIE = re.compile(r"(d|die|dice|face|تاس) (no )?(\d+|[a-h]|one|two|three|four|five|six)")
_NOT_DICE = re.compile(
    r"\b(no|nr|number|(first|last|sur|user)?name|id|index|row|pupil|student|player|group|team"
    r"|class|grade|age|size|date|time|total|sum|count|source|note|comment|table|lesson|page"
    r"|ردیف|شماره|نام|اسم|گروه|کلاس|تاریخ|جمع|مجموع|تعداد|دانش|درس)s?(?!\S)|^[#n]$"
)
_DICE_IF_ALONE = re.compile(
    "(throw|roll|result|score|trial|round|turn|game)s?|پرتاب|نتیجه|نوبت|دور"
)
_SUMMARY = re.compile("(grand |sub ?)?(totals?|sum|average|mean|count)|(جمع|مجموع|میانگین)( کل)?")
_DATE_OR_TIME = re.compile(
    r"(?<!\d)((\d\d?[-/.]){0,2}(19|20|13|14)\d\d([-/.]\d\d?){0,2}|\d\d?([-/.:]\d\d){1,2})(?!\d)"
)
_EXPORTED = {"trial", "source", "size", "result"}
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


def _symbols(cell: str) -> str:
    """A cell's digits and worms, run together; empty if it is not made of those."""
    if len(cell) > _LONGEST_CELL:
        return ""
    return cell if cell.isascii() and cell.isdigit() else _spelled(cell)


@lru_cache(maxsize=4096)
def _spelled(cell: str) -> str:
    words = [tidy(word) for word in unicodedata.normalize("NFKC", cell).split()]
    text = re.sub(WORM, "w", " ".join(words)).strip("'\"=[]() ")
    if re.fullmatch(r"\d([.,]\d+)?e\+?0?\d", text, re.ASCII):
        text = str(float(text.replace(",", ".")))
    text = re.sub(r"^\+|(?<=\d)[.,/]0+$", "", text)
    listed = r"[\dw]( ?[,;/.-] ?[\dw]){2,}[,;.]?|\d{3}[,.'٬]\d{3}|\d\d([,.'٬]\d{3}){2}"
    # "556 123" is a throw, but "12 556123" is a number and a throw.
    if len(set(map(len, text.split()))) == 1:
        text = text.replace(" ", "")
    if re.fullmatch(listed, text, re.ASCII):
        text = re.sub(r"\W", "", text)
    return text if re.fullmatch(r"[\dw]+", text, re.ASCII) else ""


def _is_number(cell: str) -> bool:
    return bool(_symbols(cell) or re.fullmatch(r"-?\d+([.,٫]\d+)?", cell[:_LONGEST_CELL]))


def _is_dice(cell: str) -> bool:
    return bool(_DICE.fullmatch(_symbols(cell)))


def _words(cell: str) -> str:
    """A heading in a plain form: "Die_1" is "die 1", and "studentId" is "student id"."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", cell[:_LONGEST_CELL])
    words = re.findall(r"[^\W\d_]+|\d+|^#$", spaced.replace("ي", "ی").replace("ك", "ک"))
    return " ".join(map(tidy, words))


def _dice_in(cells: list[str]) -> int:
    """How many dice a row seems to hold, mistyped ones included."""
    most = sum(len(_symbols(cell)) == 1 for cell in cells)
    for cell in cells:
        if _is_dice(cell):
            most = max(most, len(_symbols(cell)))
        elif len(cell) > 3:
            text = tidy(cell[:_LONGEST_CELL])
            digits = sum(map(str.isdigit, _DATE_OR_TIME.sub("", text)))
            if digits > 3 and digits * 3 > len(text) and not re.search(r"(\d[a-z]+){3}", text):
                most = max(most, digits)
    return most


def _counts_up(cells: list[str]) -> bool:
    if not (first := _symbols(cells[0])).isdigit():
        return False
    plausible = len(cells) > (3 if int(first) < 2 else 6)
    return plausible and all(_symbols(c) == str(n) for n, c in enumerate(cells, int(first)))


def _at(row: Row, column: int, trouble: Words) -> InputError:
    where = {"row": row.number, "column": max(1, column + row.first_column)}
    return InputError(_("Row {row}, column {column}: {trouble}", **where, trouble=trouble))


class _Sheet:
    """Finds which rows are throws and which columns are dice, by what most rows look like."""

    def __init__(self, rows: list[Row]) -> None:
        self.width = max(len(row.cells) for row in rows)
        for row in rows:
            row.cells.extend([""] * (self.width - len(row.cells)))
        sizes = sorted(filter(None, (_dice_in(row.cells) for row in rows[:500])))
        self.usual = min(sizes[len(sizes) * 3 // 4], 6) if sizes else 6
        self.header, first = self._find_header(rows)
        self.headings = [_words(cell) for cell in self.header]
        self.sure = [c for c, heading in enumerate(self.headings) if _ONE_DIE.fullmatch(heading)]
        self.skipped_rows = [row.number for row in rows[:first]]
        self.skipped_columns: list[int] = []
        self.rows: list[Row] = []
        for row in rows[first:]:
            if self._is_note(row.cells):
                self.skipped_rows.append(row.number)
            else:
                self.rows.append(row)

    def _is_throw(self, cells: list[str]) -> bool:
        """Whether a row is meant as a throw, even a bad one."""
        filled = [cell for cell in cells if cell]
        if all(map(_is_number, filled)):
            return not (len(filled) == 1 and re.fullmatch(r"(20\d|140)\d", _symbols(filled[0])))
        return _dice_in(filled) > self.usual / 2

    def _find_header(self, rows: list[Row]) -> tuple[list[str], int]:
        """The headings, blank if there are none, and how many rows stand before the throws."""
        blank = [""] * self.width
        for at, row in enumerate(rows):
            words = [_words(cell) for cell in row.cells]
            if _is_numbered(words, rows[at + 1].cells if at + 1 < len(rows) else blank):
                return [f"die {w}" if w.isdigit() else w for w in words], at + 1
            if self._is_throw(row.cells):
                break
            if sum(bool(_ONE_DIE.fullmatch(w)) for w in words) > 1 or set(words) > _EXPORTED:
                return row.cells, at + 1
        else:
            return blank, len(rows)
        # A title has fewer cells than a header, which may leave one column unnamed.
        least = max(2, sum(map(bool, row.cells)) - 1)
        near = [n for n in range(at - 1, max(-1, at - 6), -1) if _is_words(rows[n].cells, least)]
        known = [n for n in near if any(map(_is_heading, rows[n].cells))]
        if known and all(_fits(between, row) for between in rows[known[0] + 1 : at]):
            return rows[known[0]].cells, known[0] + 1
        while at and _is_bad_throw(rows[at - 1], row):
            at -= 1
        return (rows[at - 1].cells if at - 1 in near else blank), at

    def _is_note(self, cells: list[str]) -> bool:
        """A row of totals, a repeated header, or a remark such as "Group 2"."""
        label = next(filter(None, cells))
        if _symbols(label):
            return False
        if cells == self.header or _SUMMARY.fullmatch(_words(label)):
            return True
        headed = any(self.header)
        if any(map(_symbols, cells)):
            lone = sum(map(bool, cells)) < 5 and not headed
            return lone and bool(_NOT_DICE.fullmatch(_words(label))) and not self._is_throw(cells)
        if self._is_throw(cells):
            return False
        # One word where a throw belongs, as in "Sara,lost", is a bad throw.
        words = [cell for cell in cells if cell and (headed or not _DATE_OR_TIME.match(cell))]
        return len(self.sure) > 1 or (len(words) < 2 and tidy(label[:9]) not in _NO_VALUE)

    def _column(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows if row.cells[column]]

    def _dice_columns(self) -> list[int]:
        sure, found, spare = self.sure, list[int](), list[int]()
        for column, heading in enumerate(self.headings):
            cells = self._column(column)
            if column in sure or not cells or _NOT_DICE.search(heading):
                continue
            fits = _is_dice if sure else _is_number
            fitting = sum(n for cell, n in Counter(cells).items() if fits(cell))
            if fitting * 2 < len(cells) or (_counts_up(cells) and not all(map(_is_dice, cells))):
                continue
            numbering = _DICE_IF_ALONE.fullmatch(heading) and _dice_in(cells[:1]) < 5
            (spare if numbering else found).append(column)
        if not (columns := sorted(sure + found) or spare):
            # A lone mistyped throw still gets its row and column.
            first = self.rows[0].cells if self.rows else []
            garbled = (c for c, cell in enumerate(first) if _dice_in([cell]) > 4)
            return [c for c in garbled if not _NOT_DICE.search(self.headings[c])][:1]
        self._check_columns(columns, [column for column in columns if column not in sure])
        if len(columns) in (4, 5) and not sure:
            columns += [c for c in (columns[0] - 1, columns[-1] + 1) if self._is_slip(c)]
        if columns == sure and all(self.headings[c][-1].isdigit() for c in sure):
            return sorted(sure, key=lambda c: int(self.headings[c].split()[-1]))
        if not sure and len(columns) not in _USUAL_WIDTHS:
            # Words or a gap among the dice are a mistyped die, not a column of names.
            columns += [c for c in range(min(columns), max(columns)) if not self.headings[c]]
        return sorted(set(columns))

    def _is_slip(self, column: int) -> bool:
        """Whether a column beside too few dice holds a stray letter."""
        cells = self._column(column) if 0 <= column < self.width else []
        return bool(cells) and not self.headings[column] and all(len(c) < 2 for c in cells)

    def _check_columns(self, columns: list[int], doubtful: list[int]) -> None:
        """Refuse a column that is only perhaps dice."""
        if not doubtful:
            return
        cells = {column: self._column(column) for column in doubtful}
        sparse = [c for c in doubtful if len(cells[c]) * 2 < len(self.rows)]
        counting = [c for c in doubtful if _counts_up(cells[c])]
        if counting != columns[:1]:  # Dice too may count up, but row numbers come first.
            counting = []
        first = {c: cell for c in columns if (cell := self.rows[0].cells[c])}
        beside_a_throw = len(first) in (2, 3) and any(len(_symbols(c)) > 4 for c in first.values())
        mixed = sorted(doubtful, key=lambda c: len(first.get(c, ""))) if beside_a_throw else []
        extra = len(columns) > 6 and (len(columns) != 8 or len(doubtful) == 2)
        if counting or mixed or extra:
            long = [c for c in doubtful if len(_symbols(cells[c][0])) != 1]
            column = (counting or mixed or sparse or long or doubtful)[0]
            trouble = _(
                'this may or may not be a die. Give the column a heading: "die 1" if it is, and '
                '"number" if not.'
            )
            raise _at(next(row for row in self.rows if row.cells[column]), column, trouble)

    def throws(self) -> list[list[int]]:
        if not (columns := self._dice_columns()):
            return []
        for column in sorted(set(range(self.width)) - set(columns)):
            if row := next((row for row in self.rows if row.cells[column]), None):
                self.skipped_columns.append(column + row.first_column)
        thrown = []
        for row in self.rows:
            if throw := _throw(row, columns):
                thrown.append((row, throw))
            elif not any(self.header) and self._is_throw(row.cells):
                raise _at(row, columns[0], _("a die is missing."))
            else:
                self.skipped_rows.append(row.number)
        if thrown and not set(self.headings) > _EXPORTED:  # Our own trials differ in size.
            self._check_sizes(thrown, columns)
        return [throw for _row, throw in thrown]

    def _check_sizes(self, thrown: list[tuple[Row, list[int]]], columns: list[int]) -> None:
        sizes = Counter(len(throw) for _row, throw in thrown)
        usual = max(sizes, key=lambda size: (sizes[size], size in _USUAL_WIDTHS))
        headed = len(columns) > 1 and set(columns) == set(self.sure)
        if headed and usual not in _USUAL_WIDTHS:
            usual = len(columns)
        elif usual in (5, 7) or (usual < 5 and sizes[usual] == 1):  # Likelier a slip than a game.
            usual = 6
        for row, throw in thrown:
            if (found := len(throw)) == usual:
                continue
            if 1 < found < min(usual, len(columns)) and row.cells[columns[1]]:
                raise _at(row, columns[found], _("a die is missing."))
            trouble = _(
                "this throw has {found} dice, but most have {usual}.", found=found, usual=usual
            )
            raise _at(row, columns[0], trouble)


def _is_numbered(words: list[str], below: list[str]) -> bool:
    """Whether a row is a header such as "name,1,2,3,4,5,6", and not that throw."""
    if " ".join(filter(str.isdigit, words)) not in ("1 2 3 4 5 6", "1 2 3 4 5 6 7 8"):
        return False
    labels = [word for word in words if word and not word.isdigit()]
    if not labels:
        return not words[0] and bool(below[0])
    return all(_NOT_DICE.fullmatch(w) or _DICE_IF_ALONE.fullmatch(w) for w in labels)


def _is_heading(cell: str) -> bool:
    words = _words(cell)
    return bool(_NOT_DICE.search(words) or _DICE_IF_ALONE.fullmatch(words)) or words == "dice"


def _is_words(cells: list[str], least: int) -> bool:
    return sum(map(bool, cells)) >= least and not any(map(_is_number, cells))


def _fits(row: Row, throw: Row) -> bool:
    """Whether a row starts where a throw does, and keeps to its columns."""
    inside = all(theirs or not cell for cell, theirs in zip(row.cells, throw.cells, strict=True))
    return inside and bool(row.cells[0]) == bool(throw.cells[0])


def _is_bad_throw(row: Row, throw: Row) -> bool:
    """Whether a row just above a throw is one too, as "Ali: 556" is and "Week 3" is not."""
    if not _fits(row, throw) or any(map(_is_heading, row.cells)):
        return False
    dice = [cell for cell, theirs in zip(row.cells, throw.cells, strict=True) if _symbols(theirs)]
    if len(dice) == 1 and dice[0] and tidy(dice[0][:9]) in _NO_VALUE:
        return True
    numbers = [cell for cell in dice if _is_number(cell) and not _DATE_OR_TIME.fullmatch(cell)]
    return len("".join(numbers)) > 2 or len(numbers) > 1 or (bool(numbers) and ":" in row.cells[0])


def _throw(row: Row, columns: list[int]) -> list[int]:
    """One die in each cell, or all in one. Blank cells at the end make it shorter."""
    cells = [row.cells[column] for column in columns]
    while cells and not cells[-1]:
        cells.pop()
    faces = ""
    for column, cell in zip(columns, cells, strict=False):
        symbols = _symbols(cell)
        if not _DICE.fullmatch(symbols) or (len(cells) > 1 and len(symbols) > 1):
            if tidy(cell) in _NO_VALUE:
                raise _at(row, column, _("a die is missing."))
            trouble = _("{cell} is not a die. Use 1 to 6, or W for a worm.", cell=quoted(cell))
            raise _at(row, column, trouble)
        faces += symbols
    return [*map(int, faces.replace("w", "6"))]


def _some(numbers: list[int]) -> Words:
    if len(numbers) <= _MOST_LISTED:
        return Listing(numbers)
    return Listing([*numbers[:_MOST_LISTED], _("{n} more", n=len(numbers) - _MOST_LISTED)])


def _read_sheet(rows: list[Row]) -> Rolls:
    sheet = _Sheet(rows)
    rolls = Rolls(sheet.throws())
    if skipped := sorted(sheet.skipped_rows):
        rolls.notes.append(_("Rows not read as throws: {rows}.", rows=_some(skipped)))
    if skipped := sheet.skipped_columns:
        rolls.notes.append(_("Columns not read as dice: {columns}.", columns=_some(skipped)))
    return rolls


def read_rolls(content: bytes) -> Rolls:
    rolls, found = Rolls(), {name: rows for name, rows in sheets(content).items() if rows}

    def placed(name: str, words: Words) -> Words:
        several = len(found) > 1
        return _("Sheet {name}: {trouble}", name=quoted(name), trouble=words) if several else words

    for name, rows in found.items():
        try:
            read = _read_sheet(rows)
        except InputError as error:
            raise InputError(placed(name, error.words)) from None
        rolls.throws += read.throws
        if read.throws:
            rolls.notes += [placed(name, note) for note in read.notes]
        else:
            rolls.notes.append(_("The sheet {name} has no throws.", name=quoted(name)))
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
