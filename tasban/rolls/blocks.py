"""The dice in a block of cells. Nothing is chosen here: the block says which cells count."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from operator import add, itemgetter

from tasban.dice import FACES
from tasban.rolls.cells import MOST_COUNTED, count_in, dice_in, face_named
from tasban.spreadsheets import UNSAVED, Sheet, letter
from tasban.spreadsheets.limits import LimitError, in_time
from tasban.text import InputError, Words, _, quoted

MOST_DICE = 2_500_000
GAME_SIZES = (6, 8)
"""How many dice a throw has in our two games."""
NO_COUNTS = (0,) * len(FACES)


class Form(Enum):
    """The way in which a block's cells stand for dice."""

    THROWS = "a throw in each row"
    THROWS_WITHOUT_HEADINGS = "the same, where nothing but its length shows that a row lacks a die"
    TALLY_DOWN = "faces in the first of the columns, and their counts in the others"
    TALLY_ACROSS = "faces in the first of the rows, and their counts in the others"


@dataclass(frozen=True)
class Block:
    """Some rows and columns of a named sheet, and how to read the cells where they cross."""

    sheet: str
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    form: Form = Form.THROWS

    @property
    def is_tally(self) -> bool:
        return self.form in (Form.TALLY_DOWN, Form.TALLY_ACROSS)

    def overlaps(self, other: "Block") -> bool:
        """Return whether two blocks would read some cell in different ways."""
        are_both_throws = not self.is_tally and not other.is_tally
        if self.sheet != other.sheet or self.form is other.form or are_both_throws:
            return False
        share_a_column = not set(self.columns).isdisjoint(other.columns)
        return share_a_column and not set(self.rows).isdisjoint(other.rows)


@dataclass(frozen=True)
class Dice:
    """The results of real dice: throws in their order, counts from a tally, or both."""

    throws: Sequence[str] = ()
    """Each throw's faces as digits, in the file's order."""
    tallied: tuple[int, ...] = NO_COUNTS
    """How often each face came up besides, in no known order."""

    @cached_property
    def in_order(self) -> str:
        """The faces of all the throws, as one string of digits."""
        return "".join(self.throws)

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """How often each face came up, in the throws and the tally together."""
        thrown = (self.in_order.count(str(face)) for face in FACES)
        return tuple(map(add, thrown, self.tallied))

    @staticmethod
    def together(parts: Sequence["Dice"]) -> "Dice":
        """Pool several sets of results into one."""
        if len(parts) == 1:
            return parts[0]
        tallied = map(sum, zip(NO_COUNTS, *(part.tallied for part in parts), strict=True))
        return Dice([throw for part in parts for throw in part.throws], tuple(tallied))


class CellError(InputError):
    """A cell cannot be read. The message names its row and column."""

    def __init__(self, sheet: Sheet, row: int, column: int, trouble: Words) -> None:
        if sheet[row][column] == UNSAVED:
            trouble = _("this formula has no saved value.")
        column_name = letter(column)
        super().__init__(
            _("Row {row}, column {at}: {trouble}", row=row, at=column_name, trouble=trouble)
        )
        self.row, self.column = row, column


def not_a_die(sheet: Sheet, row: int, column: int) -> CellError:
    """Return the error for a cell that should hold a die and does not."""
    cell = quoted(sheet[row][column])
    trouble = _("{cell} is not a die. Use 1 to 6, or W for a worm.", cell=cell)
    return CellError(sheet, row, column, trouble)


def read_block(sheet: Sheet, block: Block) -> Dice:
    """Return a block's dice. A CellError names the first cell that is not what its form needs."""
    if not (block.rows and block.columns):
        return Dice()
    return Dice(tallied=_tally(sheet, block)) if block.is_tally else Dice(_throws(sheet, block))


def tally_in(sheet: Sheet, block: Block) -> Block:
    """Return some cells as a tally, whose faces are along the top, the right or else the left."""
    rows, columns = block.rows, block.columns

    def are_the_faces(cells: list[str]) -> bool:
        return sorted(map(face_named, cells)) == [*FACES]

    if are_the_faces([sheet[rows[0]][column] for column in columns]):
        return replace(block, form=Form.TALLY_ACROSS)
    left, right = ([sheet[row][column] for row in rows] for column in (columns[0], columns[-1]))
    if are_the_faces(right) and not are_the_faces(left):
        columns = columns[::-1]
    return replace(block, columns=columns, form=Form.TALLY_DOWN)


def read_count(sheet: Sheet, row: int, column: int) -> int:
    """Return the count in a tally's cell, or raise a CellError if it holds none."""
    count = count_in(cell := sheet[row][column])
    if count is None:
        trouble = _("{cell} is not a count from 0 to {most}.", cell=quoted(cell), most=MOST_COUNTED)
        raise CellError(sheet, row, column, trouble)
    return count


def _tally_lines(block: Block) -> Iterator[list[tuple[int, int]]]:
    """Yield the row and column of each face, followed by those of its counts."""
    if block.form is Form.TALLY_DOWN:
        return ([(row, column) for column in block.columns] for row in block.rows)
    return ([(row, column) for row in block.rows] for column in block.columns)


def _tally(sheet: Sheet, block: Block) -> tuple[int, ...]:
    """Return how often each face came up, by a block that is a tally."""
    counts: Counter[int] = Counter()
    for (row, column), *count_cells in in_time(_tally_lines(block)):
        if not (face := face_named(sheet[row][column])):
            trouble = _("{cell} is not a face from 1 to 6.", cell=quoted(sheet[row][column]))
            raise CellError(sheet, row, column, trouble)
        counts[face] += sum(read_count(sheet, *place) for place in count_cells)
    return tuple(counts[face] for face in FACES)


def _throws(sheet: Sheet, block: Block) -> list[str]:
    """Return each row's faces as a string of digits, or raise a CellError at the first typo."""
    # A column at a time, since a file has few different cells, and each is then read once.
    rows = [sheet[row] for row in block.rows]
    columns, typos, dice_so_far = [], [], 0
    for column in in_time(block.columns):
        cells = list(map(itemgetter(column), rows))
        faces = {cell: dice_in(cell) for cell in set(cells)}
        if len(block.columns) > 1:  # Beside other dice, 33 is a typo, and not two threes.
            faces = {cell: "" if len(dice) == 2 else dice for cell, dice in faces.items()}
        if unreadable := {cell for cell in faces if cell and not faces[cell]}:
            row = next(
                row for row, cell in zip(block.rows, cells, strict=True) if cell in unreadable
            )
            typos.append((row, column))
        columns.append(list(map(faces.__getitem__, cells)))
        dice_so_far += sum(map(len, columns[-1]))
        if dice_so_far > MOST_DICE:
            raise too_many_dice()
    if typos:
        raise not_a_die(sheet, *min(typos))
    throws = list(map("".join, zip(*columns, strict=True)))
    if block.form is Form.THROWS_WITHOUT_HEADINGS:
        _check_sizes(sheet, block, throws)
    return list(filter(None, throws))


def too_many_dice() -> LimitError:
    return LimitError(_("The file has more than the limit of {n} dice.", n=MOST_DICE))


def _check_sizes(sheet: Sheet, block: Block, throws: list[str]) -> None:
    """Raise a CellError for a throw of an odd size, if most have the size of one of our games."""
    sizes = Counter(map(len, filter(None, throws)))
    usual = max(sizes, key=lambda size: (sizes[size], size in GAME_SIZES), default=0)
    if usual in GAME_SIZES and len(sizes) > 1:
        for row, throw in zip(block.rows, throws, strict=True):
            if len(throw) not in (0, usual):
                trouble = _("this throw has {n} dice, and not {usual}.", n=len(throw), usual=usual)
                raise CellError(sheet, row, block.columns[0], trouble)
