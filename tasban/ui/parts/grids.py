"""The grid of two dice, and the map of a decision."""

from collections.abc import Callable, Iterable, Mapping
from itertools import cycle
from typing import Any

from tasban.dice import FACES
from tasban.engine.advice import about_equal, is_chance
from tasban.engine.game import Game
from tasban.engine.games import GAMES
from tasban.engine.policy import Rater
from tasban.engine.position import ROLL, Move, Position, Tone
from tasban.text import Number, Percent, Words, _
from tasban.ui.games.display import DecisionMap, display_of
from tasban.ui.games.drawing import TapTo, tone_style
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Screen
from tasban.ui.tables import heading_row, html_table, table_row

Place = tuple[int, int]
"""A square's row and column."""

_TONES: tuple[Tone, ...] = ("loss", "special", "gain1", "harm", "gain4", "gain3")
_SQUARES_A_PIECE = 5
_LEAD = "color:inherit;font-weight:400"


def chip(tone: Tone, mark: Child = "\u00a0") -> Element:
    """Draw a small patch of a tone's colour, perhaps with a mark on it."""
    return el("span.tb-chip", mark, style=tone_style(tone))


def grid(game: Game[Any], cell: Callable[[int, int], Child]) -> Element:
    """Draw the 36 throws of two dice, with rows for the white die and columns for the yellow."""
    display = display_of(game)
    head = heading_row([None, *(display.die(face, "held") for face in FACES)])
    rows = (
        table_row(display.die(white), (cell(white, yellow) for yellow in FACES)) for white in FACES
    )
    return html_table("tb-grid", rows, head=head, dir="ltr")


def _best_move(screen: Screen, cell: Position) -> tuple[Move | None, float]:
    """Return the best move, or None if the best two are about equal; and by how much it leads."""
    advice = screen.advise(cell)
    best, *others = advice.options
    if not others:
        return best.move, 0
    row = Rater(best.solver, advice.player, in_fractions=False).row(cell)
    if about_equal(advice, others[0]):
        return None, row["margin"]
    return next(move for move in cell.moves if move.id == row["move"]), row["margin"]


def _tones(moves: Iterable[Move | None]) -> dict[Move | None, Tone]:
    """Give each move a colour. To roll is blue on every map."""
    others = sorted({move for move in moves if move and move != ROLL}, key=lambda move: move.id)
    return {None: "none", ROLL: "gain2", **dict(zip(others, cycle(_TONES)))}


def _short_name(move: Move, cell: Position) -> Words:
    """Return a move's name for a square. An author's own words are kept as they are."""
    short = {"roll": _("Roll"), "stop": _("Stop")} if cell.game.name in GAMES else {}
    return short.get(move.id, move)


def _lead(margin: float, cell: Position) -> Words:
    """Write by how much a move leads, in few enough letters for a square."""
    return Percent(margin, marked=False) if is_chance(cell) else Number(margin)


def _squares(
    screen: Screen, cells: Mapping[Place, Position], here: Position, tap: TapTo
) -> dict[Place, Element]:
    """Draw each square of a map: a button that names the best move there, and goes there."""
    best = {place: _best_move(screen, cell) for place, cell in cells.items()}
    tones = _tones(move for move, _margin in best.values())
    squares = {}
    for place, (move, margin) in best.items():
        cell = cells[place]
        words = _("Either") if move is None else _short_name(move, cell)
        lead = move and margin > 0 and el("small", _lead(margin, cell), style=_LEAD)
        squares[place] = el(
            "button",
            el("span", words),
            lead,
            type="button",
            style=tone_style(tones[move]),
            aria_current=cell == here,
            **tap(cell),
        )
    return squares


def _line(title: Words, squares: Mapping[Place, Element]) -> Child:
    """Draw a map of one field as short tables, which wrap as the words of a text do."""
    places = sorted(squares)
    pieces = (places[at : at + _SQUARES_A_PIECE] for at in range(0, len(places), _SQUARES_A_PIECE))
    tables = (
        html_table(
            "tb-grid tb-map",
            el("tr", (el("td", squares[place]) for place in piece)),
            head=heading_row(column for _row, column in piece),
        )
        for piece in pieces
    )
    return [el("b", title), el("div", tables, style="display:flex;flex-wrap:wrap;gap:.4em 0")]


def _table(plan: DecisionMap, squares: Mapping[Place, Element]) -> Element:
    rows = sorted({row for row, _column in squares})
    columns = sorted({column for _row, column in squares})
    titles = [el("th", plan.rows, rowspan=2), el("th", plan.columns, colspan=len(columns))]
    body = (table_row(row, [squares.get((row, column)) for column in columns]) for row in rows)
    table = html_table("tb-grid tb-map", body, head=[heading_row(titles), heading_row(columns)])
    return el("div.tb-scroll", table)


def decision_map(screen: Screen, plan: DecisionMap, here: Position, tap: TapTo) -> Child:
    """Draw the best move at each position of a map. A tap on a square goes there."""
    squares = _squares(screen, plan.cells(), here, tap)
    hint = _("The best move near here, and by how much it leads. Tap a square to go there.")
    assumes = None
    if plan.assumes:
        dice = display_of(here.game).dice_in(plan.assumes)
        assumes = el("div.tb-row", el("span", plan.assumes.label), el("div.tb-dice", dice))
    drawn = _table(plan, squares) if plan.rows else _line(plan.columns, squares)
    return [assumes, el("p", hint), drawn]
