"""Chances to win, by following the likely tables over many turns.

See docs/developers/estimates.md.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from tasban.engine.estimates.network import Array

_GROWTH, _FEWEST_AT_ONCE = 0.6, 24
_MOST_WEIGHTY = 12
_CURIOSITY = 0.02
"""The weight of an ending that best play avoids, since its estimate may be what is wrong."""
_FEWEST, _SETTLED = 100, 0.02
"""A search stops short of its limit once so little doubt is left beyond it."""
_SWEEPS, _LAST_SWEEPS, _LAST_ROUNDS = 6, 15, 3


class Endings(NamedTuple):
    """The ways in which the turns at some tables can end, a row each."""

    table: Array
    kind: Array
    after: Array
    passed: Array
    """How many seats further on the next mover sits."""

    def seats_after(self, seats: int) -> Array:
        """Where each seat is listed at the next table: seats × endings."""
        return (np.arange(seats)[:, None] - self.passed) % seats


class Turns(Protocol):
    """A game at many tables at once. A table is a row of small numbers, from the mover's side."""

    kinds: int
    """Of ending."""
    seats: int
    start: Array
    """The table to search from."""

    def endings(self, tables: Array) -> Endings: ...

    def estimate(self, tables: Array) -> tuple[Array, Array]:
        """Each seat's chance, and whether it is exact."""

    def odds(self, tables: Array, chances: Array, weightiest: Sequence[int] = ()) -> Array:
        """How likely best play makes each ending, given tables × kinds × seats of chances.

        It may take a short cut, but not at the `weightiest` rows.
        """


def _names(tables: Array) -> list[bytes]:
    rows = np.ascontiguousarray(tables)
    names: list[bytes] = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel().tolist()
    return names


class Lookahead:
    """A growing graph of tables. A table is worth its estimate until its turn is followed."""

    def __init__(self, turns: Turns) -> None:
        self.turns, self._index, start = turns, dict[bytes, int](), turns.start[None]
        self._tables, self._chances = start[:0], np.zeros((0, turns.seats))
        self._waiting = np.zeros(0, dtype=np.bool_)
        self._reach: Array = np.zeros(0)
        self._followed = none = np.zeros(0, dtype=np.intp)
        # For each ending: its table's place among the followed, its kind, and the next table.
        self._from, self._kind, self._to, self._odds = none, none, none, np.zeros(0)
        self._cells = np.zeros((turns.seats, 0), dtype=np.intp)
        """Where each seat's chance after each ending stands in `_chances`."""
        self._follow(self._find(start))

    @property
    def endings(self) -> Array:
        """Each seat's chance after each kind of ending of the first turn."""
        found: Array = self._by_kind(0, 1)[0]
        return found

    def chances(self, tables: Array) -> Array:
        """At any tables: what the search has found, or else the estimate."""
        places = np.array([self._index.get(name, -1) for name in _names(tables)], dtype=np.intp)
        found: Array = self._chances[places]
        if (unknown := places < 0).any():
            found[unknown] = self.turns.estimate(tables[unknown])[0]
        return found

    def grow(self, most: int) -> Iterator[None]:
        """Follow up to so many tables, the weightiest first. It yields between pieces of work."""
        self._choose(0, 1)
        while (spare := most - len(self._followed)) > 0 and self._waiting.any():
            self._spread()
            waiting = np.flatnonzero(self._waiting)
            reach, doubt = self._reach[waiting], 1 - (self._chances[waiting] ** 2).sum(axis=1)
            if len(self._followed) > _FEWEST and reach @ doubt < _SETTLED:
                break
            count = min(spare, max(_FEWEST_AT_ONCE, int(_GROWTH * len(self._followed))))
            order = np.argsort(-reach * np.sqrt(doubt + 0.01), kind="stable")
            first = len(self._followed)
            self._follow(waiting[order[:count]])
            self._choose(first, 1)
            yield
            self._settle(_SWEEPS)
            self._choose(0, 0.5)
            yield
        for done in range(_LAST_ROUNDS):
            self._spread()
            self._settle(_LAST_SWEEPS)
            # Among three or more, best replies can go round for ever. Their mean settles.
            share = 1 if self.turns.seats == 2 else 1 / (done + 2)
            self._choose(0, share, self._weightiest())
            yield
        self._settle(_LAST_SWEEPS)

    def _find(self, tables: Array) -> Array:
        index, known = self._index, len(self._index)
        places = np.array([index.setdefault(n, len(index)) for n in _names(tables)], dtype=np.intp)
        if len(index) > known:
            new = np.empty((len(index) - known, tables.shape[1]), dtype=tables.dtype)
            new[places[places >= known] - known] = tables[places >= known]
            chances, is_exact = self.turns.estimate(new)
            self._tables = np.concatenate([self._tables, new])
            self._chances = np.concatenate([self._chances, chances])
            self._waiting = np.concatenate([self._waiting, ~is_exact])
            self._reach = np.concatenate([self._reach, np.zeros(len(new))])
        return places

    def _follow(self, places: Array) -> None:
        first, seats = len(self._followed), self.turns.seats
        endings = self.turns.endings(self._tables[places])
        after = self._find(endings.after)
        cells = after * seats + endings.seats_after(seats)
        self._waiting[places] = False
        self._followed = np.concatenate([self._followed, places])
        self._from = np.concatenate([self._from, first + endings.table])
        self._kind = np.concatenate([self._kind, endings.kind])
        self._to = np.concatenate([self._to, after])
        self._odds = np.concatenate([self._odds, np.zeros(len(after))])
        self._cells = np.concatenate([self._cells, cells], axis=1)

    def _edges(self, first: int, last: int) -> slice:
        return slice(*np.searchsorted(self._from, [first, last]))

    def _by_kind(self, first: int, last: int) -> Array:
        own = self._edges(first, last)
        found = np.zeros((last - first, self.turns.kinds, self.turns.seats))
        found[self._from[own] - first, self._kind[own]] = self._chances.take(self._cells[:, own]).T
        return found

    def _choose(self, first: int, share: float, weightiest: Sequence[int] = ()) -> None:
        """Move the play at the followed tables, from `first` on, towards the best."""
        last = len(self._followed)
        own, places = self._edges(first, last), self._followed[first:]
        best = self.turns.odds(self._tables[places], self._by_kind(first, last), weightiest)
        wanted = best[self._from[own] - first, self._kind[own]]
        self._odds[own] += share * (wanted - self._odds[own])

    def _weightiest(self) -> list[int]:
        order = np.argsort(-self._reach[self._followed], kind="stable")
        return [*order[: min(_MOST_WEIGHTY, len(order) // 50)]]

    def _settle(self, sweeps: int) -> None:
        """Busts and misses make loops, so the chances are found by iteration."""
        starts = np.searchsorted(self._from, np.arange(len(self._followed)))
        for _sweep in range(sweeps):
            brought = self._chances.take(self._cells) * self._odds
            self._chances[self._followed] = np.add.reduceat(brought, starts, axis=1).T

    def _spread(self) -> None:
        """How often play comes to each table. Any ending of the first turn may be asked about."""
        sources, first = self._followed[self._from], self._edges(0, 1)
        counts = np.bincount(self._from)[self._from]
        flow = (1 - _CURIOSITY) * self._odds + _CURIOSITY / counts
        asked = np.bincount(self._to[first], flow[first] + 1 / counts[first], len(self._index))
        for _sweep in range(_SWEEPS):
            self._reach = asked + np.bincount(self._to, self._reach[sources] * flow, len(asked))
