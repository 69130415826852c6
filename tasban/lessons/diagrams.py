"""Tables, trees and a balance, for a lesson to show or to have filled in."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from tasban.exercises.answers import Kind
from tasban.exercises.questions import Wrong
from tasban.games.drawing import PALETTE, numeral
from tasban.text import Child, Element, Number, Raw, Words, _, el
from tasban.text.prose import number_words


@dataclass(frozen=True, eq=False)
class Blank:
    """A number for the pupil to fill in."""

    answer: int | Fraction
    wrong: Sequence[Wrong] = ()
    kind: Kind | None = None
    """By default a count if it is an int, and otherwise a chance."""


Cell = Blank | Words | str | int | Fraction
Show = Callable[[Cell, Words], Child]
"""Draws a cell, given a name for it."""


def plain(cell: Cell, _name: Words) -> Child:
    return number_words(cell.answer if isinstance(cell, Blank) else cell)


class Table(NamedTuple):
    """Rows of cells. The first row and the first column are headings."""

    rows: Sequence[Sequence[Cell]]

    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row)

    def draw(self, show: Show = plain) -> Element:
        heads = [el("span", show(cell, _("Table"))) for cell in self.rows[0]]
        body = []
        for first, *cells in self.rows[1:]:
            head = el("span", show(first, heads[0]))
            names = (el("span", head, ", ", column) for column in heads[1:])
            body.append(
                el(
                    "tr",
                    el("th", head, scope="row"),
                    (el("td", show(c, n)) for c, n in zip(cells, names, strict=True)),
                )
            )
        top = el("tr", (el("th", head, scope="col") if head.text() else el("td") for head in heads))
        return el("table.tb-ways", el("tbody", top, body))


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


def balance(weights: Mapping[int, int], *, pivot: bool = True) -> Element:
    """A beam with one block for each equally likely case, at its value. It rests on the mean."""
    low, high = min(0, *weights) - 0.6, max(weights) + 0.6
    top = 14 + 22 * max(weights.values())

    def x(value: float) -> float:
        return round(320 * (value - low) / (high - low), 1)

    mean = sum(value * n for value, n in weights.items()) / sum(weights.values())
    blocks = "".join(
        f'<rect x="{x(value) - 15}" y="{top - 22 * (n + 1)}" width="30" height="20" rx="4"'
        f' fill="{PALETTE["gain2" if value > 0 else "harm"]}"/>'
        for value, count in weights.items()
        for n in range(count)
    )
    beam = f'<rect y="{top}" width="320" height="22" rx="5" fill="#e0ad6e"/>'
    marks = [
        numeral(value, x(value), top + 17, 16)
        for value in range(round(low + 0.6), max(weights) + 1)
    ]
    stand = pivot and [
        Raw(f'<path d="M{x(mean)} {top + 22}l14 24h-28z" fill="currentColor"/>'),
        el(
            "text",
            Number(mean, marked=True),
            x=x(mean),
            y=top + 63,
            text_anchor="middle",
            fill="currentColor",
            font_size=16,
        ),
    ]
    return el(
        "svg.tb-balance",
        Raw(blocks + beam),
        marks,
        stand,
        viewBox=f"0 0 320 {top + (70 if pivot else 26)}",
        direction="ltr",
        role="img",
        aria_label=_("A balance, with one block for each equally likely case"),
    )
