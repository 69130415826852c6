"""Everything in a file that could be dice, less what arithmetic explains."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from tasban.dice import FACES
from tasban.rolls import arithmetic
from tasban.rolls.blocks import MOST_DICE, Block, CellError, Dice, Form, read_block, too_many_dice
from tasban.rolls.cells import NUMERIC, kind_of
from tasban.rolls.grid import Find, Grid
from tasban.rolls.no_dice import why_no_dice
from tasban.rolls.our_export import exported_dice, is_our_export
from tasban.rolls.tallies import find_tallies
from tasban.rolls.throws import find_throws
from tasban.spreadsheets import Spreadsheet
from tasban.spreadsheets.limits import LimitError, in_time
from tasban.text import InputError, _, normalise

MOST_CANDIDATES = 200
MOST_VERDICTS = 12
_DICE_NOTATION = re.compile("d(4|6|8|10|12|20)")


@dataclass(frozen=True)
class Candidate:
    block: Block
    heading: str
    dice: Dice
    slip: CellError | None = None
    """The first cell that cannot be read. If there is one, `dice` is empty."""
    is_doubtful: bool = False
    is_virtual: bool = False
    """Only our own export says so."""

    @staticmethod
    def read(file: Spreadsheet, find: Find) -> "Candidate":
        try:
            dice, slip = read_block(file.sheets[find.block.sheet], find.block), None
        except CellError as error:
            # The error's frames would keep all that was read.
            dice, slip = Dice(), error.with_traceback(None)
        return Candidate(find.block, find.heading, dice, slip, find.is_doubtful)


def exported_candidates(file: Spreadsheet) -> list[Candidate]:
    """Return each die of a file that is our own export, and nothing for any other file."""
    if not all(map(is_our_export, file.sheets.values())):
        return []
    return [
        Candidate(block, heading, dice, is_virtual=is_virtual)
        for name, sheet in file.sheets.items()
        for block, heading, is_virtual, dice in exported_dice(name, sheet)
        if any(dice.counts)
    ]


def find_candidates(file: Spreadsheet) -> list[Candidate]:
    """Return the throws and then the tallies that a file could hold, or raise an InputError."""
    grids = [Grid.of(name, sheet) for name, sheet in file.sheets.items()]
    if not (candidates := _throws_and_tallies(file, grids)):
        raise InputError(why_no_dice(file, grids))
    return [part for whole in candidates for part in _different_dice(file, whole)]


def _read_all(file: Spreadsheet, finds: Sequence[Find]) -> list[Candidate]:
    if len(finds) > MOST_CANDIDATES:
        raise LimitError(_("The file holds too many tables. Copy only the dice into a new file."))
    candidates, size = [], 0
    for find in finds:
        candidates.append(Candidate.read(file, find))
        size += len(candidates[-1].dice.in_order)
        if size > MOST_DICE:
            raise too_many_dice()
    return [each for each in candidates if each.slip or any(each.dice.counts)]


def _throws_and_tallies(file: Spreadsheet, grids: list[Grid]) -> list[Candidate]:
    """Look for throws outside the tallies first, to rule out the tallies that only count those.

    The cells of a tally that is left may be throws instead, so the search is then made again.
    """
    tallies = [tally for grid in grids for tally in find_tallies(grid)]

    def throws_outside(areas: list[Block]) -> list[Candidate]:
        masked = (grid.without([a for a in areas if a.sheet == grid.name]) for grid in grids)
        return _read_all(file, [find for grid in masked for find in find_throws(grid)])

    throws = throws_outside([tally.area for tally in tallies])
    counted = _read_all(file, [find for tally in tallies for find in tally.finds])
    counted = _without_totals(counted, throws)
    kept = {candidate.block for candidate in counted}
    in_doubt = [t for t in tallies if t.could_be_throws and any(f.block in kept for f in t.finds)]
    if in_doubt:
        throws = throws_outside([tally.area for tally in tallies if tally not in in_doubt])
    return throws + counted


def _without_totals(tallies: list[Candidate], throws: list[Candidate]) -> list[Candidate]:
    """Leave out a tally that only counts up the throws, or adds up two or more other tallies."""
    thrown = [candidate.dice for candidate in throws]
    known = {dice.counts for dice in [*thrown, Dice.together(thrown)] if any(dice.counts)}
    tallies = [tally for tally in tallies if tally.dice.counts not in known]
    total = arithmetic.sum_of_the_others([tally.dice.counts for tally in tallies])
    return [tally for index, tally in enumerate(tallies) if index != total or tally.slip]


def label_columns(file: Spreadsheet, block: Block) -> Iterator[int]:
    """Yield the columns that could say which die a row is: they have a few values, repeated."""
    # Two dice need two throws each, or more rows of a tally than one die's six.
    fewest_rows = len(FACES) + 1 if block.is_tally else 4
    if block.form is Form.TALLY_ACROSS or len(block.rows) < fewest_rows:
        return
    rows = [file.sheets[block.sheet][row] for row in block.rows]
    for column in in_time(range(len(rows[0]))):
        if column not in block.columns:
            labels = set(map(itemgetter(column), rows))
            if "" not in labels and 2 <= len(labels) <= min(MOST_VERDICTS, len(block.rows) // 2):
                yield column


def split_by(file: Spreadsheet, candidate: Candidate, column: int) -> list[Candidate]:
    """Return a candidate for each value that the rows of some throws have in another column."""
    block, sheet = candidate.block, file.sheets[candidate.block.sheet]
    rows: dict[str, list[int]] = {}
    for row in in_time(block.rows):
        rows.setdefault(sheet[row][column], []).append(row)
    finds = [Find(replace(block, rows=tuple(rows[label])), label) for label in rows]
    return _read_all(file, finds)


def _follows_from_the_dice(file: Spreadsheet, block: Block, column: int) -> bool:
    """Return whether equal throws always have one label, as they do under "Sum" or "Six?"."""
    rows = [file.sheets[block.sheet][row] for row in block.rows]
    throws = list(map(itemgetter(*block.columns), rows))
    labelled = set(zip(throws, map(itemgetter(column), rows), strict=True))
    are_numbers = all(kind_of(label) in NUMERIC for _throw, label in labelled)
    has_repeats = len(set(throws)) < len(throws)
    return len(labelled) == len(set(throws)) and (are_numbers or has_repeats) and not block.is_tally


def _different_dice(file: Spreadsheet, candidate: Candidate) -> list[Candidate]:
    """Split a candidate by a column of labels, if its rows are not all of one kind of die."""
    for column in label_columns(file, candidate.block):
        if _follows_from_the_dice(file, candidate.block, column):
            continue
        parts = split_by(file, candidate, column)
        if any(_DICE_NOTATION.fullmatch(normalise(part.heading)) for part in parts):
            return parts
        counts = [part.dice.counts for part in parts]
        if not candidate.slip and arithmetic.come_from_different_dice(counts):
            return parts
    return [candidate]
