"""A Tasban rule of thumb against best play over whole games, exactly."""

from collections.abc import Callable

import numpy as np

from tasban.engine.estimates.network import Array, Network
from tasban.engine.tasban.rules import Phase, TasbanPosition
from tasban.engine.tasban.search import DUD, Evaluator, Search
from tasban.engine.tasban.throws import RUNGS
from tasban.engine.tasban.win_chances import solved


def against_best(
    start: TasbanPosition, rolls_on: Callable[[TasbanPosition], bool | None]
) -> float | None:
    """For two ships without sails; with them the arrays would take gigabytes."""
    if start.players > 2 or start.over or start.ships[0].sails is not None:
        return None
    evaluator = Evaluator(solved(False, start.switched), Network([np.zeros(1)]))
    size = evaluator.fleet.size
    ships = np.indices((size - 1, size - 1), dtype=np.intp).reshape(2, -1).T + 1
    endings = evaluator.endings(ships)
    which = np.eye(len(endings))[:, None].repeat(len(ships), axis=1)
    results = np.concatenate([evaluator.ending_chances(endings), which], axis=2)
    aiming = start.at_opening().but(phase=Phase.FIRE_OR_ROLL)
    rolls = [rolls_on(aiming.but(alike=alike, left=left)) for alike, left in RUNGS]
    by_rule, by_best = (
        Search(evaluator, ships, results, habit).run(ships > 0).opening[:, 2:].T
        for habit in (rolls, None)
    )
    mover, rival = endings[..., 0], endings[..., 1]

    def turn(ends: Array, own: Array, other: Array) -> float:
        """Improve one player's chances as the mover, and say by how much they changed."""
        after = np.where(mover > 0, 1 - other[rival, mover], 0)
        after[DUD] = own[mover[DUD], rival[DUD]]
        better = (ends * after).sum(axis=0).reshape(size - 1, size - 1)
        change, own[1:, 1:] = np.abs(better - own[1:, 1:]).max(), better
        return float(change)

    ruled, best = evaluator.table.start.copy(), evaluator.table.start.copy()
    while turn(by_rule, ruled, best) + turn(by_best, best, ruled) > 1e-12:
        pass
    cell = evaluator.table.cell(*start.ships)
    return float(ruled[cell] + 1 - best[cell]) / 2
