"""Values for Tasban: the solved table for `goal=win`, and the rerolls alone for `goal=alike`."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from tasban.dice import sort_throws
from tasban.engine.position import Event
from tasban.engine.solver import Branch, Solver, final_value, in_chart_order
from tasban.engine.tasban import words
from tasban.engine.tasban.rules import DICE, OWN_SHIP, Phase, TasbanPosition
from tasban.engine.tasban.ship import Ship
from tasban.engine.tasban.throws import RUNG, climb, openings, rerolls
from tasban.engine.tasban.win_chances import repair_stops, solved
from tasban.text import Listing, n_


@cache
def _opening_branches(cannons: tuple[int, ...], switched: frozenset[str]) -> Sequence[Branch]:
    """Return the opening rolls in named piles, by their groups and their number of sixes."""
    branches = []
    for kind, pile in openings(cannons, switched).items():
        if isinstance(kind, Event):
            branches.append(Branch(kind, kind, pile))
        else:
            groups = Listing(map(words.holding, reversed(kind.sizes)))
            label = n_("{groups}, {n} six", "{groups}, {n} sixes", kind.sixes, groups=groups)
            branches.append(Branch(words.holding(kind.sizes[-1]), label, pile))
    return in_chart_order(branches)


@cache
def _reroll_branches(
    face: int, alike: int, left: int, switched: frozenset[str]
) -> Sequence[Branch]:
    """Return the throws of the dice left in named piles: a miss, a backfire or a larger group."""
    branches = []
    for kind, pile in rerolls(face, left, switched).items():
        if isinstance(kind, Event):
            branches.append(Branch(kind, kind, pile))
        else:
            joining, still_left = kind
            event = words.holding(alike + joining)
            branches.append(Branch(event, words.with_dice_left(event, still_left), pile, face))
    return in_chart_order(sorted(branches, key=lambda branch: branch.example.count(6)))


@cache
def _defence_branches(ship: Ship) -> Sequence[Branch]:
    """Return the faces of a ship's defence die in two piles: those that block, and the others."""
    piles = sort_throws(1, lambda throw: words.BLOCKED if ship.blocks(*throw) else words.LANDED)
    return in_chart_order(Branch(event, event, pile) for event, pile in piles.items())


class TasbanSolver(Solver[TasbanPosition]):
    """What Tasban's solvers share: how the throws of each phase are grouped."""

    def branches(self, position: TasbanPosition) -> Sequence[Branch]:
        if position.phase is Phase.OPENING:
            return _opening_branches(position.ships[0].cannons, position.switched)
        if position.phase is Phase.DEFENCE:
            return _defence_branches(position.ships[position.target])
        return _reroll_branches(position.face, position.alike, position.left, position.switched)


@cache
def _alike_rungs(wanted: int, switched: frozenset[str]) -> list[float]:
    """Return each rung's chance of ending the turn with at least the wanted number alike."""
    stop = np.array([[alike >= wanted] for alike in range(2, DICE + 1)], dtype=np.float64)
    return [float(value) for value in climb(stop, np.zeros(1), np.zeros(1), switched)[:, 0]]


class AlikeSolver(TasbanSolver):
    """The chance of ending this turn with as many alike as `goal=alike` asks for."""

    def value(self, position: TasbanPosition, seat: int) -> float:
        """Return the chance to reach the goal from a position, with best play."""
        if ending := position.settled:
            return float(ending.score)
        if position.phase in (Phase.SKULL, Phase.FIRE_OR_ROLL):
            rungs = _alike_rungs(position.goal.number or 0, position.switched)
            return rungs[RUNG[position.alike, position.left]]
        if position.phase is Phase.OPENING:
            return _alike_opening(position)
        return self.look_ahead(position, seat)


@lru_cache(maxsize=256)
def _alike_opening(position: TasbanPosition) -> float:
    """Return the chance before the opening roll. It is cached, since it looks at every opening."""
    return AlikeSolver().look_ahead(position, position.seat)


@lru_cache(maxsize=4096)
def _duel_rungs(mover: Ship, rival: Ship, repairing: bool, switched: frozenset[str]) -> list[float]:
    """Return the mover's chance to win from each rung of an attack, or of a declared repair."""
    table = solved(mover.sails is not None, switched)
    stops = table.stops[table.cell(mover, rival)][:, None]
    miss = 1 - table.start[table.cell(rival, mover)][None]
    backfire = 1 - table.start[table.cell(rival, mover.without("crew"))][None]
    stop = repair_stops(miss, stops[-1]) if repairing else stops[:-1]
    return [float(value) for value in climb(stop, miss, backfire, switched)[:, 0]]


class DuelSolver(TasbanSolver):
    """The chance to win once no more than two ships are afloat."""

    def __init__(self) -> None:
        # Two hits on a ship with sails reach the same defences by many routes.
        self._looked_at: dict[TasbanPosition, float] = {}

    def value(self, position: TasbanPosition, seat: int) -> float:
        """Return a seat's chance to win, from the solved table where that has the position."""
        if position.over:
            return final_value(position, seat)
        if not position.ships[position.index_of(seat)].afloat:
            return 0.0
        mover, rival = position.ships[0], position.ships[position.rivals[0]]
        if position.phase is Phase.OPENING:
            table = solved(mover.sails is not None, position.switched)
            chance = float(table.start[table.cell(mover, rival)])
        elif position.phase is Phase.HIT and not position.may_mend:
            table = solved(mover.sails is not None, position.switched)
            chance = float(table.stops[table.cell(mover, rival)][position.alike - 2])
        elif position.phase is Phase.FIRE_OR_ROLL:
            rungs = _duel_rungs(mover, rival, position.target == OWN_SHIP, position.switched)
            chance = rungs[RUNG[position.alike, position.left]]
        elif position in self._looked_at:
            chance = self._looked_at[position]
        else:
            chance = self._looked_at[position] = self.look_ahead(position, position.seat)
        return chance if seat == position.seat else 1 - chance
