"""Tasban tables as arrays, and a turn searched over each ship's estimated chance.

A table is a row of ships by their index in the `Fleet`, the mover's first; 0 is a sunk ship. The
`Evaluator` lists the ways in which a turn can end, and estimates each ship's chance after them.
`Search` works back from those endings to the opening roll.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tasban.engine.estimates.network import (
    Array,
    Features,
    Network,
    batches,
    best_of_others,
    load,
    slot_indicators,
)
from tasban.engine.tasban import words
from tasban.engine.tasban.fleet import Fleet, Volley, split_sails
from tasban.engine.tasban.notation import SWITCHES
from tasban.engine.tasban.rules import FREE_REPAIR, OWN_SHIP
from tasban.engine.tasban.ship import KINDS, TWO_HITS
from tasban.engine.tasban.throws import FAILURES, RUNGS, Opening, reroll_chances
from tasban.engine.tasban.win_chances import WinChances

WEIGHTS = Path(__file__).with_name("weights.npz")

MISS, BACKFIRE, DUD, MENDED_CANNON, MENDED_HULL = range(5)
FIRST_DAMAGE = MENDED_HULL + 1
"""A turn's endings are numbered: the five above, then each damage that each rival can suffer."""


def network_for(sails: bool) -> Network:
    return load("tasban-sails" if sails else "tasban", WEIGHTS)


def with_indicators(chances: Array) -> Array:
    """Return endings × tables × ships of chances, with one more column for each ending.

    That column is 1 at its own ending and 0 elsewhere. A `Search` averages it like any other, and
    so turns it into the chance of that ending.
    """
    endings, tables, _ships = chances.shape
    indicators = np.eye(endings, dtype=chances.dtype)[:, None].repeat(tables, axis=1)
    return np.concatenate([chances, indicators], axis=2)


def _unary(counts: Array) -> Array:
    """Return rows that say whether each count is at least 1, at least 2, and so on."""
    return counts > np.arange(counts.max())[:, None]


class Evaluator:
    """Each ship's chance to win at any table, under one set of rules.

    Two ships' chances come from the solved `table`, and the others from the network. Without
    `exact_duels` the network estimates those too, so that it can be checked against the table.
    """

    def __init__(self, table: WinChances, network: Network, *, exact_duels: bool = True) -> None:
        self.table, self.fleet, self.network = table, table.fleet, network
        self.exact_duels = exact_duels
        fleet = self.fleet
        counts = (fleet.crew, fleet.cannons, fleet.hull, fleet.sails)
        self._described = np.vstack([_unary(count) for count in counts]).astype(np.float32)
        self.pieces: Array = np.sum(counts, axis=0).astype(np.float32)
        self._duels = np.clip(table.start, 0.001, 0.999).astype(np.float32)
        self.strength = np.log(self._duels[:, -1] / (1 - self._duels[:, -1]))
        """Each ship's log odds of beating a whole ship."""
        self._switched = np.array([s.other in table.switched for s in SWITCHES], dtype=np.float32)
        sails = range(3 if fleet.sails.any() else 1)
        hits = [kinds for n in range(3) for kinds in combinations_with_replacement(KINDS[:-1], n)]
        self.damages: list[Volley] = [kinds + ("sail",) * n for kinds in hits for n in sails][1:]
        """Every loss that one turn can cause a rival, counting the sails spent on defences."""

    def features(self, ships: Array) -> Features:
        """Return the network's inputs. In each table, the ships afloat must come first."""
        ships = np.ascontiguousarray(ships.T)
        playing, slots = ships > 0, len(ships)
        strength, pieces = self.strength[ships], self.pieces[ships]
        # Who attacks whom turns on which ship is the strongest, and which the weakest.
        margins = [
            sign * size - best_of_others(np.where(playing, sign * size, np.float32(-99)))
            for size in (8 * strength, pieces)
            for sign in (1, -1)
        ]
        rivals = [np.roll(ships, -later, axis=0) for later in range(1, slots)]
        per_player: list[ArrayLike] = [
            self._described.take(ships, axis=1),
            slot_indicators(*ships.shape),
            [self._duels[ships, rival] * (rival > 0) for rival in rivals],
            np.tanh(margins),
            np.clip(margins, -12, 12) / 6,
            [strength / 4, pieces / 10],
        ]
        switched = np.broadcast_to(self._switched[:, None], (len(SWITCHES), ships.shape[1]))
        return Features(
            np.concatenate([switched, playing[-1:]], dtype=np.float32),
            np.concatenate(per_player, dtype=np.float32),
            (strength - strength.max(axis=0)) / 2,
            playing,
        )

    def chances(self, ships: Array) -> Array:
        """Return each ship's chance to win at each table. The first ship afloat is the mover."""
        # Many endings leave the same ships, as when a hit finds nothing more to take.
        keys = ships @ self.fleet.size ** np.arange(ships.shape[1], dtype=np.int64)
        _keys, firsts, repeats = np.unique(keys, return_index=True, return_inverse=True)
        distinct = [self._chances(ships[firsts[batch]]) for batch in batches(len(firsts))]
        return np.concatenate(distinct)[repeats]

    def _chances(self, ships: Array) -> Array:
        """Return each ship's chance at distinct tables: solved for two afloat, else estimated."""
        # Move the sunk ships to the end, as the network expects, and put them back afterwards.
        order = np.argsort(ships == 0, axis=1, kind="stable")
        packed = np.take_along_axis(ships, order, axis=1)
        afloat = (packed > 0).sum(axis=1)
        chances = np.zeros(ships.shape, dtype=self.network.parameters[0].dtype)
        chances[:, 0] = self.table.start[packed[:, 0], packed[:, 1]]
        chances[:, 1] = 1 - chances[:, 0]
        unsolved = afloat > (2 if self.exact_duels else 1)
        if unsolved.any():
            chances[unsolved] = self.network.chances(self.features(packed[unsolved]))
        in_place = np.empty_like(chances)
        np.put_along_axis(in_place, order, chances, axis=1)
        return in_place

    def endings(self, ships: Array) -> Array:
        """Return the ships after each ending, before the dice pass: endings × tables × ships."""
        fleet, rivals = self.fleet, ships.shape[1] - 1
        after = np.repeat(ships[None], FIRST_DAMAGE + rivals * len(self.damages), axis=0)
        after[[BACKFIRE, DUD], :, 0] = fleet.hit["crew"][ships[:, 0]]
        for ending, mended in zip((MENDED_CANNON, MENDED_HULL), fleet.mended, strict=True):
            after[ending, :, 0] = mended[ships[:, 0]]
        for target in range(1, rivals + 1):
            for damage in self.damages:
                damaged = fleet.landed(ships[:, target], damage)
                after[self.ending(target, damage), :, target] = damaged
        return after

    def ending(self, target: int, damage: Volley) -> int:
        """Return the number of the ending in which a target has lost these pieces."""
        if not damage:
            return MISS
        first_for_target = FIRST_DAMAGE + (target - 1) * len(self.damages)
        return first_for_target + self.damages.index(_in_order(damage))

    def ending_chances(self, after: Array) -> Array:
        """Return each ship's chance after each of `endings`. The dice pass after all but a dud."""
        passed = np.roll(after, -1, axis=2)
        passed[DUD] = after[DUD]
        chances = self.chances(passed.reshape(-1, after.shape[2])).reshape(after.shape)
        turned_back = np.roll(chances, 1, axis=2)
        turned_back[DUD] = chances[DUD]
        return turned_back


@cache
def _in_order(damage: Volley) -> Volley:
    return tuple(sorted(damage, key=KINDS.index))


def _better(a: Array, b: Array, seat: int = 0, b_is_open: Array | bool = True) -> Array:
    """Return the result that a seat prefers at each table. It may take `b` only where open."""
    return np.where(((b[..., seat] > a[..., seat]) & b_is_open)[..., None], b, a)


class Searched(NamedTuple):
    """What best play leads to on average, in each column of a search's results."""

    opening: Array
    """The results before the opening roll: tables × columns."""
    rungs: dict[int, Array]
    """For each target, the results with a group held: rungs × tables × columns."""


class Search:
    """A turn at many tables at once, with each ship playing for its own chance.

    `results` is endings × tables × columns. Its first columns are the ships' chances, which
    steer the play; any others are carried along. With a `habit`, which says for each rung whether
    an attack rolls on, the carried columns follow that instead.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        ships: Array,
        results: Array,
        habit: Sequence[bool | None] | None = None,
    ) -> None:
        self.habit = habit
        self.evaluator, self.ships, self.results = evaluator, ships, results
        self.fleet: Fleet = evaluator.fleet
        self.never: Array = np.full_like(results[MISS], -1)
        """A result worse than any other, for a choice that is not open."""

    def run(self, targets: Array) -> Searched:
        """Search the turn. `targets` says, by table and ship, where the skull may go."""
        results, mending = self.results, self._mending()
        is_repair_free = FREE_REPAIR in self.evaluator.table.switched
        rungs = {}
        best = np.broadcast_to(self.never, (len(RUNGS), *self.never.shape))
        tearing = self.never
        for target in range(1, self.ships.shape[1]):
            is_target = targets[:, target]
            if not is_target.any():
                continue
            stops = self._firing(target)
            if is_repair_free:
                stops[-1] = _better(stops[-1], mending)
            rungs[target] = self._climb(stops, self.habit)
            best = _better(best, rungs[target], b_is_open=is_target)
            can_tear = is_target & (self.fleet.sails[self.ships[:, target]] > 0)
            if can_tear.any():
                torn = results[self.evaluator.ending(target, ("sail",))]
                tearing = _better(tearing, torn, b_is_open=can_tear)
        if not is_repair_free:
            giving_up = [results[MISS]] * (TWO_HITS - 2)
            rungs[OWN_SHIP] = self._climb([*giving_up, _better(results[MISS], mending)])
            best = _better(best, rungs[OWN_SHIP], b_is_open=mending[:, 0] >= 0)
        return Searched(self._opening(best, tearing), rungs)

    def _mending(self) -> Array:
        """Return the result of the mover's best repair."""
        best, mover = self.never, self.ships[:, 0]
        for ending, mended in zip((MENDED_CANNON, MENDED_HULL), self.fleet.mended, strict=True):
            best = _better(best, self.results[ending], b_is_open=mended[mover] > 0)
        return best

    def _firing(self, target: int) -> list[Array]:
        """Return the results of the best volley with two, three, four and five alike."""
        fleet = self.fleet
        fired = {
            volley: self._under_fire(target, *split_sails(volley)) for volley in fleet.targets_of
        }
        stops = []
        for volleys in fleet.volleys:
            best = self.never
            for volley in sorted(volleys):
                is_open = fleet.targets_of[volley][self.ships[:, target]]
                best = _better(best, fired[volley], b_is_open=is_open)
            stops.append(best)
        return stops

    def _under_fire(self, target: int, lost: Volley, hits: Volley) -> Array:
        """Return the result when a target that has `lost` some pieces defends `hits` at best."""
        best: Array = self.results[self.evaluator.ending(target, lost + hits)]
        blocking = self.fleet.blocking[self.fleet.landed(self.ships[:, target], lost)]
        if hits and blocking.any():
            blocking = blocking.astype(best.dtype)[:, None]
            for kind in dict.fromkeys(hits):
                others = hits[1:] if kind == hits[0] else hits[:1]
                blocked = self._under_fire(target, (*lost, "sail"), others)
                landed = self._under_fire(target, (*lost, "sail", kind), others)
                defended = landed + blocking * (blocked - landed)
                best = _better(best, defended, seat=target, b_is_open=blocking[:, 0] > 0)
        return best

    def _climb(self, stops: list[Array], habit: Sequence[bool | None] | None = None) -> Array:
        """Return the result from each rung, given those of stopping with two to five alike."""
        chances = reroll_chances(self.evaluator.table.switched).astype(self.results.dtype)
        carried = slice(self.ships.shape[1], None)
        value: Array = np.empty(
            (FAILURES + len(RUNGS), *self.never.shape), dtype=self.results.dtype
        )
        flat = value.reshape(len(value), -1)  # The same memory. `tensordot` would be slower.
        value[:FAILURES] = self.results[[MISS, BACKFIRE]]
        for rung, (alike, left) in enumerate(RUNGS):
            row = FAILURES + rung
            best = stopping = stops[min(alike, TWO_HITS) - 2]
            if left:
                rolling = np.dot(chances[rung, None, :row], flat[:row]).reshape(stopping.shape)
                best = _better(stopping, rolling)
                if habit:
                    best[:, carried] = (rolling if habit[rung] else stopping)[:, carried]
            value[row] = best
        return value[FAILURES:]

    def _opening(self, rungs: Array, tearing: Array) -> Array:
        """Return the mean result of the opening roll, with the best use made of each."""
        total: Array = np.zeros_like(self.never)
        cannons = self.fleet.cannons[self.ships[:, 0]]
        for kind, chances in self.fleet.opening_chances.items():
            if isinstance(kind, Opening):
                result = rungs[kind.rungs[0]]
                if len(kind.sizes) > 1:
                    result = _better(_better(result, rungs[kind.rungs[-1]]), tearing)
            else:
                result = self.results[DUD if kind == words.DUD else MISS]
            total += chances.astype(total.dtype)[cannons, None] * result
        return total
