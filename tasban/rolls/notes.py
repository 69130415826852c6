"""What was read of a file of rolls, and what was not, in words."""

from collections.abc import Iterator, Sequence

from tasban.rolls.blocks import Block
from tasban.rolls.candidates import Candidate
from tasban.spreadsheets import Spreadsheet, letter, spans
from tasban.spreadsheets.limits import in_time
from tasban.text import Words, _, n_


def place(file: Spreadsheet, block: Block) -> Words:
    """Say where a block is, as in "throws in columns B-G of rows 2-9"."""
    columns, rows = spans(block.columns, letter), spans(block.rows)
    words = _(
        "{what} in {columns} of {rows}",
        what=_("a tally") if block.is_tally else _("throws"),
        columns=n_("column {names}", "columns {names}", len(block.columns), names=columns),
        rows=n_("row {names}", "rows {names}", len(block.rows), names=rows),
    )
    return file.on_sheet(block.sheet, words)


def contents(candidate: Candidate) -> Words:
    """Return how often a candidate has each face, or else what is wrong with it."""
    if candidate.error:
        return candidate.error.words
    one, two, three, four, five, six = candidate.dice.counts
    return _(
        "Counts of 1 to 6: {one}; {two}; {three}; {four}; {five}; {six}",
        one=one,
        two=two,
        three=three,
        four=four,
        five=five,
        six=six,
    )


def not_read(file: Spreadsheet, blocks: Sequence[Block]) -> Iterator[Words]:
    """Yield a sentence for each part of a file that lies outside the blocks that were read."""
    yield from file.notes
    for name, sheet in file.sheets.items():
        rows = {row for block in blocks if block.sheet == name for row in block.rows}
        columns = {column for block in blocks if block.sheet == name for column in block.columns}
        if other_rows := spans(sheet.keys() - rows):
            yield file.on_sheet(name, _("Rows not read: {rows}.", rows=other_rows))
        columns_left = {*range(len(next(iter(sheet.values()))))} - columns
        filled = [c for c in in_time(columns_left) if any(sheet[row][c] for row in rows)]
        if other_columns := spans(filled, letter):
            yield file.on_sheet(name, _("Columns not read: {columns}.", columns=other_columns))
