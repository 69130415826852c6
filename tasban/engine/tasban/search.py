"""Tasban tables as arrays, and a turn searched over each ship's estimated chance."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tasban.engine.estimates.network import Array, Features, Network, best_of_others, load, parts
from tasban.engine.tasban import words
from tasban.engine.tasban.fleet import Fleet, Volley
from tasban.engine.tasban.notation import SWITCHES
from tasban.engine.tasban.rules import FREE_REPAIR, OWN_SHIP
from tasban.engine.tasban.ship import KINDS, TWO_HITS
from tasban.engine.tasban.throws import RUNGS, Opening, reroll_chances
from tasban.engine.tasban.win_chances import WinChances

WEIGHTS = Path(__file__).with_name("weights.npz")

MISS, BACKFIRE, DUD, MENDED_CANNON, MENDED_HULL = range(5)
"""The first endings. The damage that each rival can suffer follows."""


def network_for(sails: bool) -> Network:
    return load("tasban-sails" if sails else "tasban", WEIGHTS)


def _one_hot(counts: Array) -> Array:
    return counts > np.arange(counts.max())[:, None]


class Evaluator:
    """One set of rules. A table is a row of ships by their index in the fleet, mover first."""

    def __init__(self, table: WinChances, network: Network, *, exact_duels: bool = True) -> None:
        self.table, self.fleet, self.network = table, table.fleet, network
        self.exact_duels = exact_duels
        fleet = self.fleet
        counts = (fleet.crew, fleet.cannons, fleet.hull, fleet.sails)
        self._described = np.vstack([_one_hot(count) for count in counts]).astype(np.float32)
        self.pieces: Array = np.sum(counts, axis=0).astype(np.float32)
        self._duels = np.clip(table.start, 0.001, 0.999).astype(np.float32)
        self.strength = np.log(self._duels[:, -1] / (1 - self._duels[:, -1]))
        """The log odds of beating a whole ship."""
        self._switched = np.array([s.other in table.switched for s in SWITCHES], dtype=np.float32)
        sails = range(3 if fleet.sails.any() else 1)
        hits = [kinds for n in range(3) for kinds in combinations_with_replacement(KINDS[:-1], n)]
        self.damages: list[Volley] = [kinds + ("sail",) * n for kinds in hits for n in sails][1:]

    def features(self, ships: Array) -> Features:
        """For tables whose ships afloat come first."""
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
        own: list[ArrayLike] = [
            self._described.take(ships, axis=1),
            np.broadcast_to(np.eye(slots, dtype=np.bool_)[:, :, None], (slots, *ships.shape)),
            [self._duels[ships, rival] * (rival > 0) for rival in rivals],
            np.tanh(margins),
            np.clip(margins, -12, 12) / 6,
            [strength / 4, pieces / 10],
        ]
        switched = np.broadcast_to(self._switched[:, None], (len(SWITCHES), ships.shape[1]))
        return Features(
            np.concatenate([switched, playing[-1:]], dtype=np.float32),
            np.concatenate(own, dtype=np.float32),
            (strength - strength.max(axis=0)) / 2,
            playing,
        )

    def chances(self, ships: Array) -> Array:
        """Each ship's chance to win, the first one afloat being the mover."""
        # Many endings leave the same ships, as when a hit finds nothing more to take.
        keys = ships @ self.fleet.size ** np.arange(ships.shape[1], dtype=np.int64)
        _keys, firsts, repeats = np.unique(keys, return_index=True, return_inverse=True)
        return np.concatenate([self._chances(ships[firsts[part]]) for part in parts(len(firsts))])[
            repeats
        ]

    def _chances(self, ships: Array) -> Array:
        order = np.argsort(ships == 0, axis=1, kind="stable")
        packed = np.take_along_axis(ships, order, axis=1)
        afloat = (packed > 0).sum(axis=1)
        found = np.zeros(ships.shape, dtype=self.network.parameters[0].dtype)
        found[:, 0] = self.table.start[packed[:, 0], packed[:, 1]]
        found[:, 1] = 1 - found[:, 0]
        unknown = afloat > (2 if self.exact_duels else 1)
        if unknown.any():
            found[unknown] = self.network.chances(self.features(packed[unknown]))
        in_place = np.empty_like(found)
        np.put_along_axis(in_place, order, found, axis=1)
        return in_place

    def endings(self, ships: Array) -> Array:
        """Every table that one opening can lead to, not yet passed on: endings × tables × ships."""
        fleet, rivals = self.fleet, ships.shape[1] - 1
        after = np.repeat(ships[None], MENDED_HULL + 1 + rivals * len(self.damages), axis=0)
        after[[BACKFIRE, DUD], :, 0] = fleet.hit["crew"][ships[:, 0]]
        for ending, mended in zip((MENDED_CANNON, MENDED_HULL), fleet.mended, strict=True):
            after[ending, :, 0] = mended[ships[:, 0]]
        for target in range(1, rivals + 1):
            for damage in self.damages:
                after[self.ending(target, damage), :, target] = fleet.landed(
                    ships[:, target], damage
                )
        return after

    def ending(self, target: int, damage: Volley) -> int:
        if not damage:
            return MISS
        return (
            MENDED_HULL
            + 1
            + (target - 1) * len(self.damages)
            + self.damages.index(_in_order(damage))
        )

    def ending_chances(self, after: Array) -> Array:
        """Each ship's chance after each ending. The dice pass on after all but a dud."""
        passed = np.roll(after, -1, axis=2)
        passed[DUD] = after[DUD]
        found = self.chances(passed.reshape(-1, after.shape[2])).reshape(after.shape)
        turned_back = np.roll(found, 1, axis=2)
        turned_back[DUD] = found[DUD]
        return turned_back


@cache
def _in_order(damage: Volley) -> Volley:
    return tuple(sorted(damage, key=KINDS.index))


def _better(a: Array, b: Array, seat: int = 0, b_is_open: Array | bool = True) -> Array:
    """Whichever of two results a seat prefers, table by table."""
    return np.where(((b[..., seat] > a[..., seat]) & b_is_open)[..., None], b, a)


class Searched(NamedTuple):
    opening: Array
    """Before the opening roll: tables × columns."""
    rungs: dict[int, Array]
    """By target: rungs × tables × columns."""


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
        self.never = np.full_like(results[MISS], -1)

    def _under_fire(self, target: int, lost: Volley, hits: Volley) -> Array:
        best: Array = self.results[self.evaluator.ending(target, lost + hits)]
        blocking = self.fleet.blocking[self.fleet.landed(self.ships[:, target], lost)]
        if hits and blocking.any():
            blocking = blocking.astype(best.dtype)[:, None]
            for kind in dict.fromkeys(hits):
                others = hits[1:] if kind == hits[0] else hits[:1]
                blocked = self._under_fire(target, (*lost, "sail"), others)
                landed = self._under_fire(target, (*lost, "sail", kind), others)
                best = _better(
                    best, landed + blocking * (blocked - landed), target, blocking[:, 0] > 0
                )
        return best

    def _firing(self, target: int) -> list[Array]:
        """The result of firing two, three, four and five alike."""
        fired = {
            volley: self._under_fire(
                target,
                tuple(kind for kind in volley if kind == "sail"),
                tuple(kind for kind in volley if kind != "sail"),
            )
            for volley in self.fleet.open
        }
        stops = []
        for volleys in self.fleet.volleys:
            best = self.never
            for volley in sorted(volleys):
                best = _better(
                    best, fired[volley], 0, self.fleet.open[volley][self.ships[:, target]]
                )
            stops.append(best)
        return stops

    def _climb(self, stops: list[Array], habit: Sequence[bool | None] | None = None) -> Array:
        chances = reroll_chances(self.evaluator.table.switched).astype(self.results.dtype)
        worth = np.empty((2 + len(RUNGS), *self.never.shape), dtype=self.results.dtype)
        worth[:2] = self.results[[MISS, BACKFIRE]]
        for rung, (alike, left) in enumerate(RUNGS):
            stop = stops[min(alike, TWO_HITS) - 2]
            if left:
                rolling = np.tensordot(chances[rung, : 2 + rung], worth[: 2 + rung], 1)
                followed = rolling if habit and habit[rung] else stop
                stop = _better(stop, rolling)
                if habit:
                    stop[:, self.ships.shape[1] :] = followed[:, self.ships.shape[1] :]
            worth[2 + rung] = stop
        return worth[2:]

    def run(self, targets: Array) -> Searched:
        """`targets` says, by table and ship, where the skull may go."""
        fleet, results, mover = self.fleet, self.results, self.ships[:, 0]
        mending, tearing = self.never, self.never
        for ending, mended in zip((MENDED_CANNON, MENDED_HULL), fleet.mended, strict=True):
            mending = _better(mending, results[ending], 0, mended[mover] > 0)
        free = FREE_REPAIR in self.evaluator.table.switched
        rungs, best = {}, np.broadcast_to(self.never, (len(RUNGS), *self.never.shape))
        for target in range(1, self.ships.shape[1]):
            if not targets[:, target].any():
                continue
            *small, large = self._firing(target)
            rungs[target] = self._climb([*small, _better(large, mending, 0, free)], self.habit)
            best = _better(best, rungs[target], 0, targets[:, target])
            if (can_tear := targets[:, target] & (fleet.sails[self.ships[:, target]] > 0)).any():
                tearing = _better(
                    tearing, results[self.evaluator.ending(target, ("sail",))], 0, can_tear
                )
        if not free:
            giving_up = [results[MISS]] * (TWO_HITS - 2)
            rungs[OWN_SHIP] = self._climb([*giving_up, _better(results[MISS], mending)])
            best = _better(best, rungs[OWN_SHIP], 0, mending[:, 0] >= 0)
        return Searched(self._opening(best, tearing), rungs)

    def _opening(self, rungs: Array, tearing: Array) -> Array:
        total: Array = np.zeros_like(self.never)
        for kind, chances in self.fleet.opening_chances.items():
            if isinstance(kind, Opening):
                result = rungs[kind.rungs[0]]
                if len(kind.sizes) > 1:
                    result = _better(_better(result, rungs[kind.rungs[-1]]), tearing)
            else:
                result = self.results[DUD if kind == words.DUD else MISS]
            total += (
                chances.astype(total.dtype)[self.fleet.cannons[self.ships[:, 0]], None] * result
            )
        return total
