"""Conditional probability as area: a condition fades the rest, and becomes the new whole."""

from collections.abc import Iterator, Sequence
from math import ceil, sqrt
from typing import NamedTuple

from tasban.dice import Counted
from tasban.engine.position import Tone
from tasban.lessons.arguments import listed
from tasban.lessons.pictures.picture import (
    Controls,
    Picture,
    PictureParts,
    probability_equation,
)
from tasban.text import InputError, Words, _
from tasban.ui.charts.canvas import WIDTH, Point, block, canvas, dots, label
from tasban.ui.games.drawing import INK
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts.grids import chip
from tasban.ui.tables import heading_row, html_table, table_row

Cell = tuple[int, int]
_CELLS: tuple[Cell, ...] = ((0, 0), (0, 1), (1, 0), (1, 1))
_TONES: dict[Cell, Tone] = {(0, 0): "gain4", (0, 1): "gain1", (1, 0): "loss", (1, 1): "none"}
_CONDITIONS: tuple[tuple[Cell, ...], ...] = (
    _CELLS,
    *(((row, 0), (row, 1)) for row in (0, 1)),
    *(((0, column), (1, column)) for column in (0, 1)),
)
"""The cells of everything, of each row, and of each column. `given` is an index into this."""
_FIRST_ROW, _FIRST_COLUMN = 1, 3
_TOP, _HEIGHT, _GAP, _BAR_TOP, _BAR_HEIGHT = 20, 124, 2, 172, 26
_MOST_DOTS, _FADED = 1000, 0.14


class _Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def _spread(count: int, box: _Box) -> Iterator[Point]:
    """Yield `count` points that fill a box evenly, row by row."""
    across = min(count, max(1, round(sqrt(count * box.width / box.height))))
    down = ceil(count / across)
    for n in range(count):
        row, place = divmod(n, across)
        yield box.x + box.width * (place + 0.5) / across, box.y + box.height * (row + 0.5) / down


class Area(Picture):
    """A two-way table of counts, drawn as areas. Choosing a condition fades the rest.

    Args:
        rows: The names of the two rows, whose areas stand side by side.
        columns: The names of the two columns, which cut each row's area in two.
        counts: For each row, its two whole counts.

    Raises:
        InputError: If the table is not 2 × 2, a count is not a whole number from 0 up, or a row
            or column has no cases.

    Examples:
        >>> picture = Area(["Ill", "Well"], ["Positive", "Negative"], [[9, 1], [18, 72]])
    """

    def __init__(
        self, rows: Sequence[str], columns: Sequence[str], counts: Sequence[Sequence[int]]
    ) -> None:
        rows, columns = listed(rows), listed(columns)
        counts = [listed(row) for row in listed(counts)]
        if [len(rows), len(columns), *map(len, counts)] != [2] * 4:
            raise InputError(_("An Area needs two rows, two columns, and two counts in each row."))
        self._names = [*rows, *columns]
        self._counts = {(row, column): counts[row][column] for row, column in _CELLS}
        if not all(isinstance(n, int) and n >= 0 for n in self._counts.values()):
            raise InputError(_("Counts are whole numbers, from 0 up."))
        if not all(map(self._size, _CONDITIONS)):
            raise InputError(_("Each row and each column of an Area needs at least one case."))

    def _size(self, cells: Sequence[Cell]) -> int:
        """Return the number of cases in some cells."""
        return sum(self._counts[cell] for cell in cells)

    def _box(self, cell: Cell) -> _Box:
        """Return a cell's rectangle. Its width is its row's share, and its height its own."""
        row, column = cell
        row_total = self._size(_CONDITIONS[_FIRST_ROW + row])
        width = (WIDTH - _GAP) * row_total / self._size(_CELLS)
        height = (_HEIGHT - _GAP) * self._counts[cell] / row_total
        return _Box(row * (WIDTH - width), _TOP + column * (_HEIGHT - height), width, height)

    def _regions(self, controls: Controls, given: int) -> Iterator[Child]:
        """Draw each cell's rectangle with a dot for each case, faded if outside the condition."""
        total = self._size(_CELLS)
        for cell in _CELLS:
            box, count, (row, column) = self._box(cell), self._counts[cell], cell
            opacity = 1 if cell in _CONDITIONS[given] else _FADED
            # A region is in two conditions, and taps on it take turns between them.
            its_row, its_column = _FIRST_ROW + row, _FIRST_COLUMN + column
            tap = controls.tap("given", its_column if given == its_row else its_row)
            yield block(*box, _TONES[cell], opacity, **tap)
            if count and total <= _MOST_DOTS:
                size = min(11, 0.42 * sqrt(WIDTH * _HEIGHT / total))
                yield dots(_spread(count, box), size, INK if any(cell) else "#fff", opacity * 0.8)

    def _bar(self, cells: Sequence[Cell]) -> Iterator[Child]:
        """Draw the condition's regions as one full-width bar, and the others invisibly."""
        x = 0.0
        for cell in _CELLS:
            width = WIDTH * self._counts[cell] / self._size(cells)
            if cell in cells:
                yield block(x, _BAR_TOP, width, _BAR_HEIGHT, _TONES[cell])
                x += width
            else:
                yield block(*self._box(cell), _TONES[cell], 0)

    def _table(self, controls: Controls, names: Sequence[Words], given: int) -> Element:
        """Draw the two-way table, whose headings are buttons that choose the condition."""

        def button(words: Words, condition: int) -> Child:
            return controls.button(words, "given", condition, aria_pressed=condition == given)

        def count(cells: Sequence[Cell]) -> Element:
            look = "tb-whole" if given and cells == _CONDITIONS[given] else None
            if not set(cells) <= set(_CONDITIONS[given]):
                look = "tb-left-out"
            swatch: Child = len(cells) == 1 and [chip(_TONES[cells[0]]), " "]
            return el("td", swatch, controls.with_numbers and self._size(cells), class_=look)

        corner = el("td", button(_("All"), 0) if controls.screen else None)
        columns = [button(names[2 + column], _FIRST_COLUMN + column) for column in (0, 1)]
        head = heading_row([corner, *columns, _("Total")])
        rows = []
        for row in (0, 1):
            cells = [count([(row, 0)]), count([(row, 1)]), count(_CONDITIONS[_FIRST_ROW + row])]
            rows.append(table_row(button(names[row], _FIRST_ROW + row), cells))
        rows.append(table_row(_("Total"), map(count, (*_CONDITIONS[_FIRST_COLUMN:], _CELLS))))
        return html_table("tb-ways tb-two-way", rows, head=head)

    def _reading(self, names: Sequence[Words], given: int) -> Child:
        """Write the chances of the first row and column, or of one of them given the condition."""
        first_row, first_column = names[0], names[2]
        cells = _CONDITIONS[given]
        total = self._size(cells)
        if not given:
            return [
                probability_equation(event, Counted(self._size(_CONDITIONS[index]), total))
                for event, index in ((first_row, _FIRST_ROW), (first_column, _FIRST_COLUMN))
            ]
        event = first_column if given < _FIRST_COLUMN else first_row
        condition, ways = names[given - 1], self._counts[cells[0]]
        sentence = _(
            "“{condition}” leaves {total}. Among them, {ways} are “{event}”.",
            condition=condition,
            total=total,
            ways=ways,
            event=event,
        )
        return [probability_equation(event, Counted(ways, total), condition), el("p", sentence)]

    def draw(self, controls: Controls) -> PictureParts:
        """Draw the areas and their table. On a screen, a bar shows the condition as the whole."""
        names = [*map(controls.to_words, self._names)]
        given, is_live = controls.setting("given", len(_CONDITIONS)), bool(controls.screen)
        whole = (
            _("The new whole: “{condition}”", condition=names[given - 1])
            if given
            else _("The whole: every case")
        )
        labels = [
            label(names[0], 0, 9, "start"),
            label(names[1], WIDTH, 9, "end"),
            is_live and label(whole, 0, _BAR_TOP - 12, "start", look="tb-strong"),
        ]
        figure = canvas(
            _BAR_TOP + _BAR_HEIGHT if is_live else _TOP + _HEIGHT,
            _("An area diagram of the table"),
            [
                el("g", self._regions(controls, given)),
                is_live and el("g.tb-inert", self._bar(_CONDITIONS[given])),
            ],
            labels,
        )
        return PictureParts(
            figure, self._table(controls, names, given), self._reading(names, given)
        )
