"""Chances to win, by following the likely tables over many turns.

A table is the state of a game between two turns. A `Lookahead` starts with one table, and follows
its turn: it lists the ways that the turn can end, each of which leads to another table. A table
whose turn is not followed is valued by the network. Then it repeats four steps:

1. Work out how often play reaches each table.
2. Follow the turns at the tables that are reached most, and are most in doubt.
3. Pass the chances back from later tables to earlier ones.
4. Let the play at each table improve, given those chances.

docs/developers/estimates.md has the measurements.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from tasban.engine.estimates.network import Array

_GROWTH, _FEWEST_AT_ONCE = 0.6, 24
"""Each round follows this share more tables than are followed already, and at least this many."""
_MOST_WEIGHTY = 12
"""At the end, up to this many of the most often reached turns are solved with no short cut."""
_CURIOSITY = 0.02
"""The weight of an ending that best play avoids, since its estimate may be what is wrong."""
_FEWEST, _SETTLED = 100, 0.02
"""Past this many tables, a search stops early once so little doubt is left beyond them."""
_SWEEPS, _LAST_SWEEPS, _LAST_ROUNDS = 6, 15, 3


class Endings(NamedTuple):
    """The ways in which the turns at some tables can end, a row each."""

    table: Array
    """The row of the table whose turn ends."""
    kind: Array
    """Which ending it is, as a number below `Turns.kinds`."""
    after: Array
    """The table that follows, from the next mover's side."""
    passed: Array
    """How many seats further on the next mover sits."""

    def seats_after(self, seats: int) -> Array:
        """Return where each seat is listed at the next table: seats × endings."""
        return (np.arange(seats)[:, None] - self.passed) % seats


class Turns(Protocol):
    """A game at many tables at once. A table is a row of small numbers, from the mover's side."""

    kinds: int
    """How many kinds of ending a turn has."""
    seats: int
    start: Array
    """The table to search from."""

    def endings(self, tables: Array) -> Endings:
        """Return every ending that is open at the tables, in the order of the tables."""

    def estimate(self, tables: Array) -> tuple[Array, Array]:
        """Return each seat's chance at each table, and whether that table's chances are exact."""

    def odds(
        self, tables: Array, chances: Array, weightiest: Sequence[int] = (), *, rough: bool = False
    ) -> Array:
        """Return how likely best play makes each ending, given tables × kinds × seats of chances.

        It may take a short cut, but not at the `weightiest` rows. With `rough`, a later round will
        replace these odds, and it may take any short cut at any row.
        """


def _keys(tables: Array) -> list[bytes]:
    """Return the bytes of each table, by which a dict can find it."""
    rows = np.ascontiguousarray(tables)
    keys: list[bytes] = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel().tolist()
    return keys


class Lookahead:
    """A growing graph, whose nodes are tables and whose edges are the endings of their turns.

    A table's place is its row in `_tables`, `_chances`, `_waiting` and `_reach`.
    """

    def __init__(self, turns: Turns) -> None:
        self.turns = turns
        start, no_indexes = turns.start[None], np.zeros(0, dtype=np.intp)
        self._place_of: dict[bytes, int] = {}
        self._tables = start[:0]
        self._chances = np.zeros((0, turns.seats))
        self._waiting = np.zeros(0, dtype=np.bool_)
        """Whether a table's chances are still only the network's estimate."""
        self._reach: Array = np.zeros(0)
        """How often play comes to a table."""
        self._followed = no_indexes
        """The places of the tables whose turns are followed, the starting one first."""
        # For each edge: its table's index in `_followed`, its kind, the place of the next table,
        # and how likely the turn is to end that way.
        self._from = self._kind = self._to = no_indexes
        self._odds = np.zeros(0)
        self._cells = np.zeros((turns.seats, 0), dtype=np.intp)
        """Where each seat's chance after each edge stands in the flattened `_chances`."""
        self._follow(self._add_tables(start))

    @property
    def endings(self) -> Array:
        """Each seat's chance after each kind of ending of the first turn."""
        chances: Array = self._chances_by_kind(0, 1)[0]
        return chances

    def chances(self, tables: Array) -> Array:
        """Return the chances at any tables: the search's if it has met them, else the estimate."""
        places = np.array([self._place_of.get(key, -1) for key in _keys(tables)], dtype=np.intp)
        chances: Array = self._chances[places]
        unknown = places < 0
        if unknown.any():
            chances[unknown] = self.turns.estimate(tables[unknown])[0]
        return chances

    def grow(self, most: int) -> Iterator[None]:
        """Follow up to so many tables, the weightiest first. It yields between pieces of work."""
        self._improve_play()
        while len(self._followed) < most and self._waiting.any():
            followed = len(self._followed)
            self._update_reach()
            waiting = np.flatnonzero(self._waiting)
            reach = self._reach[waiting]
            doubt = 1 - (self._chances[waiting] ** 2).sum(axis=1)  # It is 0 if one seat is sure.
            if followed > _FEWEST and reach @ doubt < _SETTLED:
                break
            count = min(most - followed, max(_FEWEST_AT_ONCE, int(_GROWTH * followed)))
            order = np.argsort(-reach * np.sqrt(doubt + 0.01), kind="stable")
            self._follow(waiting[order[:count]])
            self._improve_play(first=followed)
            yield
            self._update_chances(_SWEEPS)
            self._improve_play(share=0.5)
            yield
        for rounds_done in range(_LAST_ROUNDS):
            self._update_reach()
            self._update_chances(_LAST_SWEEPS)
            # Among three or more, best replies can go round for ever. Their mean settles.
            share = 1 if self.turns.seats == 2 else 1 / (rounds_done + 2)
            is_last = rounds_done == _LAST_ROUNDS - 1
            self._improve_play(share=share, weightiest=self._weightiest(), is_last=is_last)
            yield
        self._update_chances(_LAST_SWEEPS)

    def _add_tables(self, tables: Array) -> Array:
        """Return the place of each table. Those that are new are added, with their estimates."""
        index, known = self._place_of, len(self._place_of)
        # A table that is new takes the next free place.
        places = np.array([index.setdefault(k, len(index)) for k in _keys(tables)], dtype=np.intp)
        if len(index) > known:
            is_new = places >= known
            new = np.empty((len(index) - known, tables.shape[1]), dtype=tables.dtype)
            new[places[is_new] - known] = tables[is_new]
            chances, is_exact = self.turns.estimate(new)
            self._tables = np.concatenate([self._tables, new])
            self._chances = np.concatenate([self._chances, chances])
            self._waiting = np.concatenate([self._waiting, ~is_exact])
            self._reach = np.concatenate([self._reach, np.zeros(len(new))])
        return places

    def _follow(self, places: Array) -> None:
        """Add an edge for each ending of the turns at some tables."""
        first, seats = len(self._followed), self.turns.seats
        endings = self.turns.endings(self._tables[places])
        after = self._add_tables(endings.after)
        cells = after * seats + endings.seats_after(seats)
        self._waiting[places] = False
        self._followed = np.concatenate([self._followed, places])
        self._from = np.concatenate([self._from, first + endings.table])
        self._kind = np.concatenate([self._kind, endings.kind])
        self._to = np.concatenate([self._to, after])
        self._odds = np.concatenate([self._odds, np.zeros(len(after))])
        self._cells = np.concatenate([self._cells, cells], axis=1)

    def _edges(self, first: int, last: int) -> slice:
        """Return the edges that leave the tables `_followed[first:last]`."""
        return slice(*np.searchsorted(self._from, [first, last]))

    def _chances_by_kind(self, first: int, last: int) -> Array:
        """Return the chances after the endings of those tables: tables × kinds × seats."""
        edges = self._edges(first, last)
        chances = np.zeros((last - first, self.turns.kinds, self.turns.seats))
        rows, kinds = self._from[edges] - first, self._kind[edges]
        chances[rows, kinds] = self._chances.take(self._cells[:, edges]).T
        return chances

    def _improve_play(
        self,
        *,
        first: int = 0,
        share: float = 1,
        weightiest: Sequence[int] = (),
        is_last: bool = False,
    ) -> None:
        """Move the odds at the tables `_followed[first:]` a share of the way to best play's."""
        last = len(self._followed)
        edges, tables = self._edges(first, last), self._tables[self._followed[first:]]
        chances = self._chances_by_kind(first, last)
        # Between two, the last round replaces all earlier play. Among more, some of that stays.
        rough = self.turns.seats == 2 and not is_last
        best_odds = self.turns.odds(tables, chances, weightiest, rough=rough)
        wanted = best_odds[self._from[edges] - first, self._kind[edges]]
        self._odds[edges] += share * (wanted - self._odds[edges])

    def _weightiest(self) -> list[int]:
        """Return the indexes in `_followed` of the few tables that play reaches most often."""
        order = np.argsort(-self._reach[self._followed], kind="stable")
        return [*order[: min(_MOST_WEIGHTY, len(order) // 50)]]

    def _update_chances(self, sweeps: int) -> None:
        """Make each followed table's chances the mean of those after its turn.

        Busts and misses make loops, so one sweep is not enough.
        """
        first_edges = np.searchsorted(self._from, np.arange(len(self._followed)))
        for _sweep in range(sweeps):
            weighted = self._chances.take(self._cells) * self._odds
            self._chances[self._followed] = np.add.reduceat(weighted, first_edges, axis=1).T

    def _update_reach(self) -> None:
        """Work out how often play comes to each table."""
        sources, tables = self._followed[self._from], len(self._tables)
        siblings = np.bincount(self._from)[self._from]
        flow = (1 - _CURIOSITY) * self._odds + _CURIOSITY / siblings
        # Any ending of the first turn may be asked about, so each has a share however unlikely.
        first = self._edges(0, 1)
        asked = np.bincount(self._to[first], flow[first] + 1 / siblings[first], tables)
        for _sweep in range(_SWEEPS):
            self._reach = asked + np.bincount(self._to, self._reach[sources] * flow, tables)
