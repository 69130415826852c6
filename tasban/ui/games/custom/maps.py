"""The map of a user's game whose state is one or two whole numbers."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product

from tasban.engine.custom.position import OwnPosition
from tasban.engine.custom.shapes import CHOICE
from tasban.engine.custom.words import parts
from tasban.text import Words, _
from tasban.ui.games.display import DecisionMap

_MOST_STATES = 50_000
"""Every state is looked at whenever the open map is drawn, which must stay quick."""
_MOST_IN_A_LINE, _MOST_ROWS, _MOST_COLUMNS = 60, 21, 9


def _numbers(state: object) -> tuple[int, ...] | None:
    """Return a state's parts, if they are one or two whole numbers."""
    values = tuple(value for _name, value in parts(state))
    return values if len(values) in (1, 2) and all(type(v) is int for v in values) else None


def _is_a_decision(position: OwnPosition, node: int) -> bool:
    shape = position.game.graph.shape_of(node)
    return bool(shape.kind == CHOICE and shape.size > 1)


def _around(values: Iterable[int], middle: int, most: int) -> Sequence[int]:
    """Return no more than `most` of some values, which are neighbours of `middle`."""
    in_order = sorted(set(values))
    first = min(bisect_left(in_order, middle) - most // 2, len(in_order) - most)
    return in_order[max(first, 0) :][:most]


def _cells(position: OwnPosition, here: tuple[int, ...]) -> dict[tuple[int, int], OwnPosition]:
    """Return the decisions near a position, by row and column. One field makes a single row."""
    nodes = {}
    for state, node in position.game.graph.nodes.items():
        numbers = _numbers(state)
        if numbers and len(numbers) == len(here) and _is_a_decision(position, node):
            nodes[numbers[0] if len(here) == 2 else 0, numbers[-1]] = node
    most_columns = _MOST_COLUMNS if len(here) == 2 else _MOST_IN_A_LINE
    rows = _around((row for row, _column in nodes), here[0], _MOST_ROWS)
    columns = _around((column for _row, column in nodes), here[-1], most_columns)
    standing_at = position.game.standing_at
    return {
        place: standing_at(nodes[place]).but(seat=position.seat, gained=position.gained)
        for place in product(rows, columns)
        if place in nodes
    }


def decision_map(position: OwnPosition) -> DecisionMap | None:
    """Return the map around a position, if its state is a decision that has a place on one."""
    game, here = position.game, _numbers(position.state)
    if not here or not _is_a_decision(position, position.last):
        return None
    if len(game.graph.nodes) > _MOST_STATES:
        return None
    unnamed = [_("state")] if len(here) == 1 else [_("first number"), _("second number")]
    titles: list[Words] = [
        game.words.field(name) if name else otherwise
        for (name, _n), otherwise in zip(
            parts(position.state, game.state_names), unnamed, strict=True
        )
    ]
    rows = titles[0] if len(here) == 2 else None
    cells = partial(_cells, position, here)
    return DecisionMap(_("Map: the best move"), rows, titles[-1], None, cells)
