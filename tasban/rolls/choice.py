"""The candidates that a file's owner has ticked, and the changes that they have made to them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tasban.rolls.blocks import Block, Dice, Form
from tasban.rolls.candidates import (
    Candidate,
    exported_candidates,
    find_candidates,
    label_columns,
    split_by,
)
from tasban.rolls.cells import NUMERIC, kind_of
from tasban.rolls.grid import Proposal
from tasban.spreadsheets import Spreadsheet, letter, spans
from tasban.spreadsheets.limits import time_limit
from tasban.text import InputError, _


class NamedDice(NamedTuple):
    """Dice that get one verdict."""

    name: str
    """It is empty if nothing tells them apart from other dice."""
    is_virtual: bool
    dice: Dice


@dataclass
class Choice:
    """All that could be dice in one file, and which of that its owner has ticked."""

    file: Spreadsheet
    candidates: list[Candidate]
    ticked: set[int] = field(default_factory=set)
    """Indices into `candidates`."""
    is_plain: bool = False
    """Whether the file allows one reading only, so that there is nothing to ask."""
    is_our_export: bool = False

    @staticmethod
    @time_limit()
    def surveyed(file: Spreadsheet) -> "Choice":
        """Offer all that could be dice. Nothing is ticked unless the file allows one reading."""
        if exported := exported_candidates(file):
            return Choice(file, exported, {*range(len(exported))}, True, is_our_export=True)
        candidates = find_candidates(file)
        is_plain = len(candidates) == 1 and not candidates[0].is_doubtful
        return Choice(file, candidates, {0} if is_plain else set(), is_plain)

    @property
    def chosen(self) -> list[Candidate]:
        """The ticked candidates, in the order in which they are offered."""
        return [self.candidates[index] for index in sorted(self.ticked)]

    def conflicting(self, index: int) -> set[int]:
        """Return the ticked candidates that read some of this one's cells in another way."""
        block = self.candidates[index].block
        return {other for other in self.ticked if self.candidates[other].block.overlaps(block)}

    def toggle(self, index: int) -> None:
        """Tick or untick a candidate, and untick those that read its cells in another way."""
        self.ticked = (self.ticked - self.conflicting(index)) ^ {index}

    def mark(self, index: int, rows: Iterable[int], columns: Iterable[int]) -> None:
        """Change the rows and columns of a candidate, and read it again."""
        candidate = self.candidates[index]
        block = replace(candidate.block, rows=tuple(rows), columns=tuple(columns))
        if block.columns != candidate.block.columns and not block.is_tally:
            block = replace(block, form=Form.THROWS)
        self.candidates[index] = Candidate.read(self.file, Proposal(block, candidate.heading))

    def add(self, block: Block) -> None:
        """Offer and tick a block that the file's owner has marked."""
        self.candidates.append(Candidate.read(self.file, Proposal(block, "")))
        self.toggle(len(self.candidates) - 1)

    def add_column(self, sheet: str, column: int) -> None:
        """Offer and tick the numbers in one column, as throws."""
        cells = self.file.sheets[sheet].items()
        rows = tuple(row for row, texts in cells if kind_of(texts[column]) in NUMERIC)
        self.add(Block(sheet, rows, (column,)))

    def label_columns(self) -> list[int]:
        """Return the columns that could name each row's die, if exactly one block is ticked."""
        if len(self.ticked) != 1 or self.is_our_export:
            return []
        return list(label_columns(self.file, self.chosen[0].block))

    def split(self, column: int) -> None:
        """Replace the one ticked candidate with a ticked one for each value in a column."""
        (index,) = self.ticked
        parts = split_by(self.file, self.candidates[index], column)
        self.candidates[index : index + 1] = parts
        self.ticked, self.is_plain = set(range(index, index + len(parts))), False

    def dice(self, *, together: bool) -> list[NamedDice]:
        """Return the ticked dice, the real ones first. They are never pooled with virtual ones.

        Each candidate keeps a name and a verdict of its own, unless they are pooled `together`.
        Raises an InputError if one of their cells cannot be read.
        """
        for candidate in self.chosen:
            if candidate.error:
                raise InputError(self.file.on_sheet(candidate.block.sheet, candidate.error.words))
        chosen = [candidate for candidate in self.chosen if any(candidate.dice.counts)]
        if not chosen:
            raise InputError(_("The marked cells hold no dice."))
        if self.is_our_export and not together:
            return [NamedDice(each.heading, each.is_virtual, each.dice) for each in chosen]
        if not together and len(chosen) > 1:
            names = self._names(chosen)
            return [NamedDice(n, False, each.dice) for n, each in zip(names, chosen, strict=True)]
        pools: dict[bool, list[Dice]] = {}
        for candidate in chosen:
            pools.setdefault(candidate.is_virtual, []).append(candidate.dice)
        return [NamedDice("", virtual, Dice.together(pool)) for virtual, pool in pools.items()]

    def _names(self, chosen: list[Candidate]) -> list[str]:
        """Name each candidate by its heading, and by its sheet and cells if that is not enough."""
        names = [candidate.heading for candidate in chosen]
        blocks = [candidate.block for candidate in chosen]
        if len({block.sheet for block in blocks}) > 1:
            names = [": ".join(filter(None, [each.block.sheet, each.heading])) for each in chosen]
        if all(names) and len(set(names)) == len(names):
            return names
        places = (f"{spans(block.columns, letter)} {spans(block.rows)}" for block in blocks)
        return [f"{name} ({place})".strip() for name, place in zip(names, places, strict=True)]
