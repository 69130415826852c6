"""The exact chance that a Tasban rule of thumb wins a whole game against best play."""

from collections.abc import Callable

import numpy as np

from tasban.engine.estimates.network import Array, Network
from tasban.engine.tasban.rules import Phase, TasbanPosition
from tasban.engine.tasban.search import DUD, Evaluator, Search, with_indicators
from tasban.engine.tasban.throws import RUNGS
from tasban.engine.tasban.win_chances import solved


def against_best(
    start: TasbanPosition, rolls_on: Callable[[TasbanPosition], bool | None]
) -> float | None:
    """Return the rule's chance to win, as the mean of moving first and moving second.

    `rolls_on` is the rule: it says whether to roll again. Its player makes every other choice as
    best play does. The result is None unless there are two ships without sails, since with sails
    the arrays would take gigabytes.
    """
    if start.players > 2 or start.over or start.ships[0].sails is not None:
        return None
    unused_network = Network([np.zeros(1)])  # Two ships' chances come from the solved table.
    evaluator = Evaluator(solved(False, start.switched), unused_network)
    afloat = evaluator.fleet.size - 1
    every_pair = np.indices((afloat, afloat), dtype=np.intp).reshape(2, -1).T + 1
    endings = evaluator.endings(every_pair)
    mover, rival = endings[..., 0], endings[..., 1]
    results = with_indicators(evaluator.ending_chances(endings))

    def ending_odds(habit: list[bool | None] | None) -> Array:
        """Return how likely each ending of a turn is: endings × pairs of ships."""
        turn = Search(evaluator, every_pair, results, habit).run(every_pair > 0)
        return turn.opening[:, 2:].T

    def sweep(odds: Array, chances: Array, rivals_chances: Array) -> float:
        """Update one player's chances as the mover, and return the largest change."""
        after = np.where(mover > 0, 1 - rivals_chances[rival, mover], 0)
        after[DUD] = chances[mover[DUD], rival[DUD]]  # The same player moves again.
        updated = (odds * after).sum(axis=0).reshape(afloat, afloat)
        change = np.abs(updated - chances[1:, 1:]).max()
        chances[1:, 1:] = updated
        return float(change)

    aiming = start.at_opening().but(phase=Phase.FIRE_OR_ROLL)
    by_rule = ending_odds([rolls_on(aiming.but(alike=alike, left=left)) for alike, left in RUNGS])
    by_best = ending_odds(None)
    ruled, best = evaluator.table.start.copy(), evaluator.table.start.copy()
    change = 1.0
    while change > 1e-12:
        change = sweep(by_rule, ruled, best) + sweep(by_best, best, ruled)
    cell = evaluator.table.cell(*start.ships)
    return float(ruled[cell] + 1 - best[cell]) / 2
