"""Everything in a file that could be dice, less what arithmetic explains."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from tasban.dice import FACES
from tasban.rolls import arithmetic
from tasban.rolls.blocks import MOST_DICE, Block, CellError, Dice, Form, read_block, too_many_dice
from tasban.rolls.cells import NUMERIC, kind_of
from tasban.rolls.grid import Grid, Proposal
from tasban.rolls.no_dice import why_no_dice
from tasban.rolls.our_export import exported_dice, is_our_export
from tasban.rolls.tallies import Tally, find_tallies
from tasban.rolls.throws import find_throws
from tasban.spreadsheets import Spreadsheet
from tasban.spreadsheets.limits import LimitError, in_time
from tasban.text import InputError, _, normalise

MOST_CANDIDATES = 200
MOST_VERDICTS = 12
_DICE_NOTATION = re.compile("d(4|6|8|10|12|20)")


@dataclass(frozen=True)
class Candidate:
    """A block of cells that could be dice, with what was read from it."""

    block: Block
    heading: str
    dice: Dice
    error: CellError | None = None
    """The error of the first cell that cannot be read. If there is one, `dice` is empty."""
    is_doubtful: bool = False
    """Whether the file's owner must be asked, even if this is the only candidate."""
    is_virtual: bool = False
    """Whether the dice were simulated, which only our own export can say."""

    @staticmethod
    def read(file: Spreadsheet, proposal: Proposal) -> "Candidate":
        """Read a proposed block. A bad cell is kept as the candidate's error, and not raised."""
        block, heading, is_doubtful = proposal
        try:
            dice = read_block(file.sheets[block.sheet], block)
        except CellError as error:
            # The error's frames would keep all that was read.
            return Candidate(block, heading, Dice(), error.with_traceback(None), is_doubtful)
        return Candidate(block, heading, dice, is_doubtful=is_doubtful)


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
    return [part for candidate in candidates for part in _different_dice(file, candidate)]


def _read_all(file: Spreadsheet, proposals: Sequence[Proposal]) -> list[Candidate]:
    """Read the proposed blocks within the limits of a file, and drop those that are empty."""
    if len(proposals) > MOST_CANDIDATES:
        raise LimitError(_("The file holds too many tables. Copy only the dice into a new file."))
    candidates, dice_so_far = [], 0
    for proposal in proposals:
        candidates.append(Candidate.read(file, proposal))
        dice_so_far += len(candidates[-1].dice.in_order)
        if dice_so_far > MOST_DICE:
            raise too_many_dice()
    return [each for each in candidates if each.error or any(each.dice.counts)]


def _throws_and_tallies(file: Spreadsheet, grids: list[Grid]) -> list[Candidate]:
    """Return the candidates that are throws, and then those that are tallies.

    Throws are first looked for outside the tallies, to rule out the tallies that only count those.
    The cells of a tally that is left may be throws instead, so the search is then made again.
    """

    def throws_outside(tallies: list[Tally]) -> list[Candidate]:
        proposals: list[Proposal] = []
        for grid in grids:
            areas = [tally.area for tally in tallies if tally.area.sheet == grid.name]
            proposals += find_throws(grid.without(areas))
        return _read_all(file, proposals)

    tallies = [tally for grid in grids for tally in find_tallies(grid)]
    throws = throws_outside(tallies)
    tallied = _read_all(file, [proposal for tally in tallies for proposal in tally.proposals])
    tallied = _without_totals(tallied, throws)
    blocks_left = {candidate.block for candidate in tallied}

    def is_ambiguous(tally: Tally) -> bool:
        is_left = any(proposal.block in blocks_left for proposal in tally.proposals)
        return is_left and tally.could_be_throws

    if any(map(is_ambiguous, tallies)):
        throws = throws_outside([tally for tally in tallies if not is_ambiguous(tally)])
    return throws + tallied


def _without_totals(tallies: list[Candidate], throws: list[Candidate]) -> list[Candidate]:
    """Leave out a tally that only counts up the throws, or adds up two or more other tallies."""
    thrown = [candidate.dice for candidate in throws]
    counts_of_throws = {
        dice.counts for dice in [*thrown, Dice.together(thrown)] if any(dice.counts)
    }
    tallies = [tally for tally in tallies if tally.dice.counts not in counts_of_throws]
    index_of_total = arithmetic.sum_of_the_others([tally.dice.counts for tally in tallies])
    return [tally for index, tally in enumerate(tallies) if index != index_of_total or tally.error]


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
    proposals = [Proposal(replace(block, rows=tuple(rows[label])), label) for label in rows]
    return _read_all(file, proposals)


def _follows_from_the_dice(file: Spreadsheet, block: Block, column: int) -> bool:
    """Return whether equal throws always have one label, as they do under "Sum" or "Six?"."""
    rows = [file.sheets[block.sheet][row] for row in block.rows]
    throws = list(map(itemgetter(*block.columns), rows))
    labelled = set(zip(throws, map(itemgetter(column), rows), strict=True))
    different_throws = len(set(throws))
    if block.is_tally or len(labelled) != different_throws:
        return False
    # Where no throw repeats, any labels pass that test. Only numbers may then be worked out.
    has_repeats = different_throws < len(throws)
    return has_repeats or all(kind_of(label) in NUMERIC for _throw, label in labelled)


def _different_dice(file: Spreadsheet, candidate: Candidate) -> list[Candidate]:
    """Split a candidate by a column of labels, if its rows are not all of one kind of die."""
    for column in label_columns(file, candidate.block):
        if _follows_from_the_dice(file, candidate.block, column):
            continue
        parts = split_by(file, candidate, column)
        if any(_DICE_NOTATION.fullmatch(normalise(part.heading)) for part in parts):
            return parts
        counts = [part.dice.counts for part in parts]
        if not candidate.error and arithmetic.come_from_different_dice(counts):
            return parts
    return [candidate]
