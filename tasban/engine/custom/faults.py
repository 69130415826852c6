"""Faults in a user's rules, told with the state and the moves that led there."""

import reprlib
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, cast

from tasban.dice import meant_by
from tasban.engine.custom.graph import Graph
from tasban.engine.custom.rules import Gain, GameError, Pass, Roll, RollAndKeep, Score
from tasban.engine.custom.shapes import Exact, Menu, Shape, Throws

_short = reprlib.Repr()
_short.maxother = _short.maxstring = 120
_short.maxtuple = 20
short = _short.repr


def fault(graph: Graph, node: int, trouble: str, step: int | None = None) -> GameError:
    """Return an error with the trouble at a node or its step, the state, and the way there."""
    way = graph.way_to(node)
    spots = [*(spot for spot, _place in way), node]
    states = [graph.contents[cast(int, spot)] for spot in spots if graph.has_state(spot)]
    if step is not None:
        way += graph.way_along(node, step)[:1]
    played = [_describe(graph.shape_at(spot), place) for spot, place in way]
    moves = [move for move in played if move]
    if len(moves) > 20:
        moves = [*moves[:8], f"… {len(moves) - 16:,} more …", *moves[-8:]]
    return GameError(
        f"{graph.name}: {trouble}{'' if trouble.endswith('?') else '.'}\nState: {short(states[-1])}"
        f"\nMoves from the start: {', '.join(moves) or 'none'}"
    )


def _describe(shape: Shape, place: int) -> str:
    """Return a move or a throw for a message, or "" if the shape has neither."""
    if isinstance(shape, Menu):
        return short(shape.names[place])
    has_dice = isinstance(shape, Throws) and shape.cup.dice
    return f"throw {short(cast(Throws, shape).shown[place])}" if has_dice else ""


def checked_moves(names: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return the names of a choice's moves, or raise a `GameError` if one is not allowed."""
    if not names:
        raise GameError("the rules gave {}, with no move in it; where none is left, give a Score")
    for name in names:
        if not isinstance(name, tuple) and not (isinstance(name, str) and name.strip()):
            raise GameError(f"a move's name is a string or a tuple of faces, not {name!r}")
    return names


def checked_name(name: object) -> str | None:
    """Return the `name=` of a result, or raise a `GameError` if it is no text."""
    if name is None or (isinstance(name, str) and name.strip()):
        return name
    raise GameError(f"name= is a text, which words= can translate, and not {short(name)}")


def exact_points(points: Any, *, is_a_score: bool) -> Exact:
    """Return points as an exact number. A float counts as the fraction that it plainly means."""
    if type(points) is int and abs(points) < 1e100:
        return points
    points = points.item() if hasattr(points, "item") else points  # NumPy's True is no Real.
    if not isinstance(points, Real) or not -1e100 < cast(float, points) < 1e100:
        what = "a Score" if is_a_score else "a Gain's first argument"
        raise GameError(f"{what} is a number, not {short(points)}")
    exact = Fraction(points) if isinstance(points, Rational) else meant_by(float(points))
    return int(exact) if exact.denominator == 1 else exact


def not_hashable(outcome: Any) -> GameError:
    """Return the error for an outcome that a dict cannot hold, by finding the part at fault."""
    try:
        if isinstance(outcome, Score | Gain | Pass):
            checked_name(outcome.name)
        if isinstance(outcome, Score):
            exact_points(outcome.value, is_a_score=True)
        if isinstance(outcome, Gain):
            exact_points(outcome.points, is_a_score=False)
            return not_hashable(outcome.then)
    except GameError as error:
        return error
    state = outcome.state if isinstance(outcome, Pass) else outcome
    if isinstance(state, Score | Gain | Pass | Roll | RollAndKeep | dict) and state is not outcome:
        return GameError(f"a Pass takes the state in which the rival starts, not {short(state)}")
    return GameError(
        f"{short(state)} cannot be a state, as it is not hashable;"
        " use a tuple for a list, and a frozenset for a set"
    )
