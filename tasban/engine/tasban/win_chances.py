"""The two-ship game, solved outright. docs/developers/odds.md explains the method."""

import numpy as np

from tasban.engine.slow_work import IN_THIS_THREAD, SlowResult, Worker, one_at_a_time
from tasban.engine.tasban import words
from tasban.engine.tasban.fleet import Fleet, Indexes, Volley
from tasban.engine.tasban.rules import DICE, FREE_REPAIR
from tasban.engine.tasban.ship import SAILS, TWO_HITS, Ship
from tasban.engine.tasban.throws import Floats, Opening, climb

_TOLERANCE = 1e-13
_MOST_SWEEPS = 300
_NUDGE = 1e-7
_SWEEPS_PER_SLOPE = 4
_NEVER, _ALWAYS = -1.0, 2.0
"""Worths below and above every chance, for choices that are not open."""


class _Layer:
    """The tables with one sum of crew and sails. Play leaves a layer only for a lower one."""

    def __init__(self, table: "WinChances", mover: Indexes, rival: Indexes) -> None:
        self.table, self.mover, self.rival = table, mover, rival
        fleet = table.fleet
        self.mirror = self._cell(mover, rival)
        self.backfire = self._passing(fleet.hit["crew"][mover], rival)
        self.mending = np.array([self._cell(mended[mover], rival) for mended in fleet.mended])
        self.can_mend = np.any([mended[mover] for mended in fleet.mended], axis=0)
        self.free_repair = FREE_REPAIR in table.switched

        # A volley that takes crew or a sail, and any defence, leads to a layer already solved.
        self.settled = np.full((len(fleet.volleys), len(mover)), _NEVER)
        self.unsettled: list[tuple[list[int], Indexes, Floats]] = []
        for volley, is_open in fleet.open.items():
            rows = [row for row, volleys in enumerate(fleet.volleys) if volley in volleys]
            torn = fleet.landed(rival, tuple(kind for kind in volley if kind == "sail"))
            hits = tuple(kind for kind in volley if kind != "sail")
            cap = np.where(is_open[rival], self._defending(torn, hits), _NEVER)
            cell = self._cell(mover, fleet.landed(torn, hits))
            if {"crew", "sail"} & set(volley):
                worth = np.minimum(cap, 1 - table.start.take(cell))
                self.settled[rows] = np.maximum(self.settled[rows], worth)
            else:
                self.unsettled.append((rows, cell, cap))

        chances = {k: c[fleet.cannons[mover]] for k, c in fleet.opening_chances.items()}
        self.dud = chances.pop(words.DUD) * table.start[fleet.hit["crew"][mover], rival]
        self.passing = chances.pop(words.PASSED)
        self.openings = [
            (k.rungs, len(k.sizes) > 1, c) for k, c in chances.items() if isinstance(k, Opening)
        ]
        tearing = self._passing(mover, fleet.hit["sail"][rival])
        self.tear = np.where(fleet.sails[rival] > 0, tearing, _NEVER)

    def _cell(self, mover: Indexes, rival: Indexes) -> Indexes:
        """Where the flat table holds the rival's chance once the dice pass to it."""
        return rival * len(self.table.start) + mover

    def _passing(self, mover: Indexes, rival: Indexes) -> Floats:
        return 1 - self.table.start[rival, mover]

    def _under_fire(self, rival: Indexes, hits: Volley) -> Floats:
        taken = self._passing(self.mover, self.table.fleet.landed(rival, hits))
        return np.minimum(taken, self._defending(rival, hits)) if hits else taken

    def _defending(self, rival: Indexes, hits: Volley) -> Floats:
        """The mover's chance after the rival's best defence."""
        fleet = self.table.fleet
        best = np.full(len(rival), _ALWAYS)
        blocking, torn = fleet.blocking[rival], fleet.hit["sail"][rival]
        for index, kind in enumerate(hits if blocking.any() else ()):
            others = hits[:index] + hits[index + 1 :]
            blocked = self._under_fire(torn, others)
            landed = self._under_fire(fleet.hit[kind][torn], others)
            best = np.minimum(best, blocking * blocked + (1 - blocking) * landed)
        return np.where(blocking > 0, best, _ALWAYS)

    def _stopping(self) -> tuple[Floats, Floats]:
        """The worth of firing 2 to 6 alike, and of a finished repair."""
        start = self.table.start
        firing = self.settled[[*range(len(self.settled)), -1]]
        for rows, cell, cap in self.unsettled:
            worth = np.minimum(cap, 1 - start.take(cell))
            for row in rows:
                np.maximum(firing[row], worth, out=firing[row])
        mending = 1 - start.take(self.mending).min(axis=0)
        if self.free_repair:
            np.maximum(firing[-2], mending, out=firing[-2])
        firing[-1] = firing[-2]
        return firing, mending

    def _opening(self, firing: Floats, mending: Floats, miss: Floats) -> Floats:
        switched = self.table.switched
        rungs = climb(firing, miss, self.backfire, switched)
        if not self.free_repair:
            repairing = climb(repair_stops(miss, mending), miss, self.backfire, switched)
            np.maximum(rungs, repairing, out=rungs, where=self.can_mend)
        worth: Floats = self.dud + self.passing * miss
        for choices, two_groups, chance in self.openings:
            best = rungs[choices[0]]
            if two_groups:
                best = np.maximum(np.maximum(best, rungs[choices[-1]]), self.tear)
            worth += chance * best
        return worth

    def solve(self) -> None:
        start, cells = self.table.start, (self.mover, self.rival)
        swap = np.searchsorted(self._cell(self.rival, self.mover), self.mirror)
        worth = np.full(len(self.mover), 0.5)
        slope = np.zeros_like(worth)
        for sweep in range(_MOST_SWEEPS):
            start[cells] = worth
            miss = 1 - worth[swap]
            firing, mending = self._stopping()
            better = self._opening(firing, mending, miss)
            change = better - worth
            if np.abs(change).max() < _TOLERANCE:
                start[cells] = better
                self.table.stops[cells] = np.vstack([firing, mending]).T
                return
            if sweep % _SWEEPS_PER_SLOPE == 0:
                slope = (self._opening(firing, mending, miss + _NUDGE) - better) / _NUDGE
            # "I miss, you miss" is two linear equations, so step straight to their solution.
            worth = worth + (change - slope * change[swap]) / (1 - slope * slope[swap])
        raise ArithmeticError("The table of chances did not converge.")


def repair_stops(miss: Floats, mending: Floats) -> Floats:
    """The worth of stopping a declared repair with 2 to 6 alike: giving up is as good as a miss."""
    done = np.maximum(miss, mending)
    return np.array([done if alike >= TWO_HITS else miss for alike in range(2, DICE + 1)])


class WinChances:
    """The mover's chance to win, for every pair of ships."""

    def __init__(self, most_sails: int, switched: frozenset[str]) -> None:
        # Once glibc has freed one large block it keeps smaller ones for reuse, instead of asking
        # the system for fresh pages at every sweep. That halves the time of a first solve.
        np.empty(2_000_000)
        self.switched = switched
        self.fleet = Fleet(most_sails, switched)
        size = self.fleet.size
        self.start = np.zeros((size, size))
        """Before the opening roll."""
        self.stops = np.zeros((size, size, DICE))
        """On stopping an attack with 2 to 6 alike, and last on finishing a repair."""
        self.start[1:, 0] = 1
        lasting = (self.fleet.crew + self.fleet.sails)[1:]
        layers = lasting[:, None] + lasting[None, :]
        for total in range(layers.min(), layers.max() + 1):
            mover, rival = np.nonzero(layers == total)
            _Layer(self, mover + 1, rival + 1).solve()

    def cell(self, mover: Ship, rival: Ship) -> tuple[int, int]:
        return self.fleet.index_of(mover), self.fleet.index_of(rival)


@one_at_a_time(maxsize=6)
def _solving(with_sails: bool, switched: frozenset[str]) -> SlowResult[WinChances]:
    return SlowResult(WinChances, SAILS if with_sails else 0, switched)


def solved(
    with_sails: bool, switched: frozenset[str], worker: Worker = IN_THIS_THREAD
) -> WinChances:
    """Return the chances of every duel. If they are not yet known, `worker` solves them."""
    return _solving(with_sails, switched).get(worker)
