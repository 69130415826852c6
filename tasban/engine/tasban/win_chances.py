"""The two-ship game, solved outright by value iteration. docs/developers/odds.md has the method.

Start at `WinChances`. Every value here is the mover's chance to win, so passing the dice turns a
value v into 1 - v. A ship is its index in the `Fleet`, and an array holds many tables side by side.
"""

import numpy as np

from tasban.engine.slow_work import IN_THIS_THREAD, SlowResult, Worker, one_at_a_time
from tasban.engine.tasban import words
from tasban.engine.tasban.fleet import Fleet, Indexes, Volley, split_sails
from tasban.engine.tasban.rules import DICE, FREE_REPAIR
from tasban.engine.tasban.ship import SAILS, TWO_HITS, Ship
from tasban.engine.tasban.throws import Floats, Opening, climb

_TOLERANCE = 1e-13
_MOST_SWEEPS = 300
_NUDGE = 1e-7
"""The small change in the value of a miss by which its effect, the slope, is measured."""
_SWEEPS_PER_SLOPE = 4
_NEVER, _ALWAYS = -1.0, 2.0
"""Values below and above every chance, for choices that are not open."""


class _Layer:
    """The tables with one sum of crew and sails. Play leaves a layer only for a lower one."""

    def __init__(self, table: "WinChances", mover: Indexes, rival: Indexes) -> None:
        """Work out, once, all that stays the same from one sweep to the next."""
        self.table, self.mover, self.rival = table, mover, rival
        fleet = table.fleet
        less_crew = fleet.hit["crew"][mover]
        self.backfire = self._passing(less_crew, rival)
        self.mending = np.array([self._cell(mended[mover], rival) for mended in fleet.mended])
        self.can_mend = np.any([mended[mover] for mended in fleet.mended], axis=0)
        self.free_repair = FREE_REPAIR in table.switched
        tearing = self._passing(mover, fleet.hit["sail"][rival])
        self.tear = np.where(fleet.sails[rival] > 0, tearing, _NEVER)

        self.settled = np.full((len(fleet.volleys), len(mover)), _NEVER)
        """For two to five alike, the value of the best volley that leaves this layer."""
        self.unsettled: list[tuple[list[int], Indexes, Floats]] = []
        """Each other volley's rows of `settled`, the cell that it leads to, and its cap."""
        for volley in fleet.targets_of:
            self._add_volley(volley)

        cannons = fleet.cannons[mover]
        chances = {kind: chance[cannons] for kind, chance in fleet.opening_chances.items()}
        self.dud = chances[words.DUD] * table.start[less_crew, rival]
        self.chance_of_passing = chances[words.PASSED]
        self.openings = [
            (kind.rungs, len(kind.sizes) > 1, chance)
            for kind, chance in chances.items()
            if isinstance(kind, Opening)
        ]

    def _add_volley(self, volley: Volley) -> None:
        """Enter what a volley is worth, which is `_NEVER` against a ship that it cannot hit.

        One that costs crew or sails leaves this layer, so its value is already settled.
        """
        fleet = self.table.fleet
        rows = [row for row, volleys in enumerate(fleet.volleys) if volley in volleys]
        sails, hits = split_sails(volley)
        torn = fleet.landed(self.rival, sails)
        # The rival defends if that is better for it, which caps the volley's value. A defence
        # costs a sail, so the cap comes from a layer that is already solved.
        cap = np.where(fleet.targets_of[volley][self.rival], self._defending(torn, hits), _NEVER)
        cell = self._cell(self.mover, fleet.landed(torn, hits))
        if sails or "crew" in hits:
            value = np.minimum(cap, 1 - self.table.start.take(cell))
            self.settled[rows] = np.maximum(self.settled[rows], value)
        else:
            self.unsettled.append((rows, cell, cap))

    def _cell(self, mover: Indexes, rival: Indexes) -> Indexes:
        """Return where the flattened table holds the rival's chance once the dice pass to it."""
        return rival * len(self.table.start) + mover

    def _passing(self, mover: Indexes, rival: Indexes) -> Floats:
        """Return the mover's chance if the turn ends with these ships."""
        return 1 - self.table.start[rival, mover]

    def _under_fire(self, rival: Indexes, hits: Volley) -> Floats:
        """Return the mover's chance once the rival has taken some hits, or defended them."""
        taken = self._passing(self.mover, self.table.fleet.landed(rival, hits))
        return np.minimum(taken, self._defending(rival, hits)) if hits else taken

    def _defending(self, rival: Indexes, hits: Volley) -> Floats:
        """Return the mover's chance after the rival's best defence."""
        fleet = self.table.fleet
        best = np.full(len(rival), _ALWAYS)
        blocking, torn = fleet.blocking[rival], fleet.hit["sail"][rival]
        if not blocking.any():
            return best
        for index, kind in enumerate(hits):
            others = hits[:index] + hits[index + 1 :]
            blocked = self._under_fire(torn, others)
            landed = self._under_fire(fleet.hit[kind][torn], others)
            best = np.minimum(best, blocking * blocked + (1 - blocking) * landed)
        return np.where(blocking > 0, best, _ALWAYS)

    def _stopping(self) -> tuple[Floats, Floats]:
        """Return the value of firing each of 2 to 6 alike, and that of a finished repair."""
        start = self.table.start
        firing = self.settled[[*range(len(self.settled)), -1]]  # A copy, with a row for six.
        for rows, cell, cap in self.unsettled:
            value = np.minimum(cap, 1 - start.take(cell))
            for row in rows:
                np.maximum(firing[row], value, out=firing[row])
        mending = 1 - start.take(self.mending).min(axis=0)
        if self.free_repair:
            np.maximum(firing[-2], mending, out=firing[-2])
        firing[-1] = firing[-2]  # Six alike do no more than five.
        return firing, mending

    def _opening(self, firing: Floats, mending: Floats, miss: Floats) -> Floats:
        """Return the value of the opening roll, given the values of the ways to end the turn."""
        switched = self.table.switched
        rungs = climb(firing, miss, self.backfire, switched)
        if not self.free_repair:
            repairing = climb(repair_stops(miss, mending), miss, self.backfire, switched)
            np.maximum(rungs, repairing, out=rungs, where=self.can_mend)
        value: Floats = self.dud + self.chance_of_passing * miss
        for choices, two_groups, chance in self.openings:
            best = rungs[choices[0]]
            if two_groups:
                best = np.maximum(np.maximum(best, rungs[choices[-1]]), self.tear)
            value += chance * best
        return value

    def solve(self) -> None:
        """Sweep until the layer's values stop changing, and leave them in the table."""
        start, cells = self.table.start, (self.mover, self.rival)
        # For each table of the layer, the place of the one with its two ships exchanged.
        mirrored = self._cell(self.mover, self.rival)
        swap = np.searchsorted(self._cell(self.rival, self.mover), mirrored)
        value = np.full(len(self.mover), 0.5)
        slope = np.zeros_like(value)
        for sweep in range(_MOST_SWEEPS):
            start[cells] = value
            miss = 1 - value[swap]
            firing, mending = self._stopping()
            better = self._opening(firing, mending, miss)
            change = better - value
            if np.abs(change).max() < _TOLERANCE:
                start[cells] = better
                self.table.stops[cells] = np.vstack([firing, mending]).T
                return
            if sweep % _SWEEPS_PER_SLOPE == 0:
                slope = (self._opening(firing, mending, miss + _NUDGE) - better) / _NUDGE
            # "I miss, you miss" is two linear equations, so step straight to their solution.
            value = value + (change - slope * change[swap]) / (1 - slope * slope[swap])
        raise ArithmeticError("The table of chances did not converge.")


def repair_stops(miss: Floats, mending: Floats) -> Floats:
    """Return the value of stopping a declared repair with 2 to 6 alike. Giving up is a miss."""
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
        """The chance before the opening roll: the mover's ship × the rival's."""
        self.stops = np.zeros((size, size, DICE))
        """The chance on firing each of 2 to 6 alike, and last on finishing a repair."""
        self.start[1:, 0] = 1  # The rival has sunk.
        # Crew and sails never come back, so tables with fewer of them can be solved first.
        lasting = (self.fleet.crew + self.fleet.sails)[1:]
        layers = lasting[:, None] + lasting[None, :]
        for total in range(layers.min(), layers.max() + 1):
            mover, rival = np.nonzero(layers == total)
            _Layer(self, mover + 1, rival + 1).solve()

    def cell(self, mover: Ship, rival: Ship) -> tuple[int, int]:
        """Return the index of a pair of ships in `start` and in `stops`."""
        return self.fleet.index_of(mover), self.fleet.index_of(rival)


@one_at_a_time(maxsize=6)
def _solving(with_sails: bool, switched: frozenset[str]) -> SlowResult[WinChances]:
    """Return the one solve of the duels under some rules, which may not have been run yet."""
    return SlowResult(WinChances, SAILS if with_sails else 0, switched)


def solved(
    with_sails: bool, switched: frozenset[str], worker: Worker = IN_THIS_THREAD
) -> WinChances:
    """Return the chances of every duel. If they are not yet known, `worker` solves them."""
    return _solving(with_sails, switched).get(worker)
