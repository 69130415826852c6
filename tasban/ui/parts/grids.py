"""The grid of two dice, and the map of a decision."""

from collections.abc import Callable
from typing import Any

from tasban.dice import FACES
from tasban.engine.advice import about_equal
from tasban.engine.game import Game
from tasban.engine.position import ROLL, Position, Tone
from tasban.text import Words, _
from tasban.ui.games.display import DecisionMap, display_of
from tasban.ui.games.drawing import TapTo, tone_style
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Screen
from tasban.ui.tables import heading_row, html_table, table_row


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


def _map_cell(screen: Screen, cell: Position, here: Position, tap: TapTo) -> Element:
    """Draw one square of the map: a button that names the best move at `cell`, and goes there."""
    advice = screen.advise(cell)
    best, *others = advice.options
    tone: Tone = "gain2" if best.move == ROLL else "loss"
    words: Words = best.move
    if best.move == ROLL:
        words = _("Roll")
    elif best.move.id == "stop":
        words = _("Stop")
    if others and about_equal(advice, others[0]):
        tone, words = "none", _("Either")
    return el(
        "button",
        words,
        type="button",
        style=tone_style(tone),
        aria_current=cell == here,
        **tap(cell),
    )


def decision_map(screen: Screen, plan: DecisionMap, here: Position, tap: TapTo) -> Child:
    """Draw the best move at each position of a map. A tap on a square goes there."""
    rows = sorted({row for row, _column in plan.cells})
    columns = sorted({column for _row, column in plan.cells})

    def cell(row: int, column: int) -> Element:
        position = plan.cells.get((row, column))
        return el("td", _map_cell(screen, position, here, tap) if position else None)

    titles = [el("th", plan.rows, rowspan=2), el("th", plan.columns, colspan=len(columns))]
    body = (table_row(row, [cell(row, column) for column in columns]) for row in rows)
    table = html_table("tb-grid tb-map", body, head=[heading_row(titles), heading_row(columns)])
    hint = el("p", _("The best move at this table. Tap a square to go there."))
    dice = (display_of(here.game).die(face, "held") for face in plan.assumes.faces)
    assumes = el("div.tb-row", el("span", plan.assumes.label), el("div.tb-dice", dice))
    return [assumes, hint, el("div.tb-scroll", table)]
