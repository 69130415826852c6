"""The working behind a value: a throw's tree, the grid of two dice, and a map of the decision."""

from collections.abc import Callable, Sequence
from typing import Any

from tasban.advice import advise, solver_for, value_words
from tasban.dice import FACES
from tasban.games.drawing import TapTo, tone_style
from tasban.games.game import DecisionMap, Game
from tasban.games.protocol import ROLL, Event, Position, Tone
from tasban.games.solver import Branch
from tasban.text import Child, Element, Number, Ratio, Words, _, el
from tasban.views.verdict import about_equal

_MOST_DICE_TO_UNFOLD = 3
_MOST_TERMS = 12


def chip(tone: Tone, mark: Child = "\u00a0") -> Element:
    return el("span.tb-chip", mark, style=tone_style(tone))


def _branch(position: Position, branch: Branch, seat: int, depth: int) -> Element:
    solver, step = solver_for(position), position.land(branch.example)
    value = value_words(solver.worth_after(step, seat), position, exact=solver.exact)
    then, later = None, None
    if not step.ending:
        best = advise(step.position).options[0]
        after = best.after.position
        then = None if best.move.id == branch.event.id else _("then: {move}", move=best.move)
        if best.move == ROLL and depth and after.dice_to_throw <= _MOST_DICE_TO_UNFOLD:
            later = _tree(after, seat, depth - 1)
    line = el(
        "div",
        Ratio(branch.ways, 6**position.dice_to_throw),
        chip(branch.event.tone),
        el("b", branch.words),
        then and el("small", then),
        el("span", _("worth {value}", value=value)),
    )
    return el("li", line, later)


def _tree(position: Position, seat: int, depth: int) -> Element:
    branches = solver_for(position).branches(position)
    return el("ul.tb-tree", (_branch(position, branch, seat, depth) for branch in branches))


def _sum(position: Position, seat: int) -> Child:
    solver = solver_for(position)
    branches, total = solver.branches(position), 6**position.dice_to_throw
    if len(branches) > _MOST_TERMS:
        return None
    places = 4 if solver.exact else 2
    worths = [Number(solver.worth_after(position.land(b.example), seat), places) for b in branches]
    terms: list[Child] = [
        [
            " + " if n else None,
            Ratio(b.ways, total),
            " × ",
            ["(", worth, ")"] if worth.value < 0 else worth,
        ]
        for n, (b, worth) in enumerate(zip(branches, worths, strict=True))
    ]
    result = Number(solver.worth(position, seat), places)
    rounded = result.rounded or any(worth.rounded for worth in worths)
    return el("p.tb-formula", terms, " ≈ " if rounded else " = ", el("b", result))


def grid(game: Game[Any], cell: Callable[[int, int], Child]) -> Element:
    """The 36 throws of two dice: a row for the white die, and a column for the yellow one."""
    head = el("tr", el("td"), (el("th", game.die(face, "held"), scope="col") for face in FACES))
    rows = (
        el("tr", el("th", game.die(a), scope="row"), (el("td", cell(a, b)) for b in FACES))
        for a in FACES
    )
    return el("table.tb-grid", el("tbody", head, rows), dir="ltr")


def _outcome_grid(position: Position, branches: Sequence[Branch]) -> Child:
    events = {throw: branch.event for branch in branches for throw in branch.throws}
    marks: dict[Event, str] = dict(
        zip(dict.fromkeys(b.event for b in branches), "✕●▲■◆★✚", strict=False)
    )

    def cell(a: int, b: int) -> Element:
        event = events[min(a, b), max(a, b)]
        return el("div", marks[event], style=tone_style(event.tone), role="img", aria_label=event)

    key = (el("span", chip(event.tone, mark), " ", event) for event, mark in marks.items())
    heading = el("h3", _("All 36 equally likely throws of the two dice"))
    return el("div.tb-column", heading, grid(position.game, cell), el("div.tb-row", key))


def working(position: Position, seat: int) -> Element:
    """How the worth of a throw comes from its branches."""
    dice = position.dice_to_throw
    tree = el(
        "div.tb-column",
        el("p", _("Multiply each branch's chance by what it is worth, and add them up.")),
        _tree(position, seat, depth=2 if dice <= _MOST_DICE_TO_UNFOLD + 1 else 0),
        _sum(position, seat),
    )
    branches = solver_for(position).branches(position)
    return el("div.tb-split", tree, dice == 2 and _outcome_grid(position, branches))


def _map_cell(cell: Position, here: Position, tap: TapTo) -> Element:
    advice = advise(cell)
    best, *others = advice.options
    tone: Tone = "gain2" if best.move == ROLL else "loss"
    words: Words = (
        _("Roll") if best.move == ROLL else _("Stop") if best.move.id == "stop" else best.move
    )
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


def decision_map(plan: DecisionMap, here: Position, tap: TapTo) -> Child:
    rows = sorted({row for row, _column in plan.cells})
    columns = sorted({column for _row, column in plan.cells})

    def cell(row: int, column: int) -> Element:
        found = plan.cells.get((row, column))
        return el("td", _map_cell(found, here, tap) if found else None)

    table = el(
        "table.tb-grid.tb-map",
        el(
            "tbody",
            el("tr", el("th", plan.rows, rowspan=2), el("th", plan.columns, colspan=len(columns))),
            el("tr", (el("th", column, scope="col") for column in columns)),
            (el("tr", el("th", row, scope="row"), [cell(row, c) for c in columns]) for row in rows),
        ),
    )
    hint = el("p", _("The best move at this table. Tap a square to go there."))
    return [hint, el("div.tb-scroll", table)]
