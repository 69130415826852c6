"""Tables and trees, for a lesson to show or to have filled in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from tasban.lessons.arguments import listed
from tasban.lessons.marking.answers import Kind
from tasban.lessons.marking.questions import Wrong, wrong_answers
from tasban.text import InputError, Words, _
from tasban.ui.markup import Child, Element, el
from tasban.ui.prose import number_words
from tasban.ui.tables import heading_row, html_table, table_row


@dataclass(frozen=True, eq=False)
class Blank:
    """A number for the pupil to fill in."""

    answer: int | Fraction
    wrong: Sequence[Wrong] = ()
    kind: Kind | None = None
    """By default a count if it is an int, and otherwise a chance."""
    one_number: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "wrong", wrong_answers(self.wrong))


Cell = Blank | Words | str | int | Fraction
Show = Callable[[Cell, Words], Child]
"""Draws a cell, given a name for it."""


def plain(cell: Cell, _name: Words) -> Child:
    return number_words(cell.answer if isinstance(cell, Blank) else cell)


@dataclass(frozen=True)
class Table:
    """Rows of cells. The first row and the first column are headings."""

    rows: Sequence[Sequence[Cell]]

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", [listed(row) for row in listed(self.rows)])
        if len({len(row) for row in self.rows}) != 1 or not self.rows[0]:
            raise InputError(_("A Table is a list of rows, each with as many cells as the first."))

    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row)

    def draw(self, show: Show = plain) -> Element:
        heads = [el("span", show(cell, _("Table"))) for cell in self.rows[0]]
        body = []
        for first, *cells in self.rows[1:]:
            head = el("span", show(first, heads[0]))
            names = (el("span", head, ", ", column) for column in heads[1:])
            body.append(table_row(head, map(show, cells, names)))
        top = heading_row(head if head.text() else None for head in heads)
        return html_table("tb-ways", body, head=top)


class TreeNode(NamedTuple):
    words: Words
    chance: Cell
    children: Sequence["TreeNode"] = ()


class Tree(NamedTuple):
    children: Sequence[TreeNode]

    def cells(self) -> Iterator[Cell]:
        for node in self.children:
            yield node.chance
            yield from Tree(node.children).cells()

    def draw(self, show: Show = plain) -> Element:
        items = (
            el(
                "li",
                el("div", show(t.chance, t.words), el("span", t.words)),
                bool(t.children) and Tree(t.children).draw(show),
            )
            for t in self.children
        )
        return el("ul.tb-tree", items)
