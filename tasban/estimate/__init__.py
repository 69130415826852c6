"""The chance to win where no exact table exists. docs/estimates.md says how good it is."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from tasban.estimate.solvers import HeckmeckEstimate, TasbanEstimate
from tasban.games.protocol import Position
from tasban.games.solver import Solver

_ESTIMATES: dict[str, Callable[[Any], Solver[Any]]] = {
    "heckmeck": HeckmeckEstimate,
    "tasban": TasbanEstimate,
}


@lru_cache(maxsize=128)
def estimate_for(table: Position) -> Solver[Any]:
    """A solver for the turn that starts at a table."""
    return _ESTIMATES[table.game_name](table)
