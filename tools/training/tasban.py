"""Whole games of Tasban at many tables at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tasban.estimate.network import Array, Features
from tasban.estimate.ships import DUD, Sea, Search
from tools.training.learner import Played


class Turn(NamedTuple):
    """One opening and all that follows it. A dud ends it too, with the same mover."""

    searched: Array
    reached: Array
    slots: Array
    after: Array
    """With the ships afloat first, from the next mover."""


def play_turn(
    sea: Sea, ships: Array, targets: Array, rng: np.random.Generator, duelling: Array | None = None
) -> Turn:
    """Where `duelling`, the mover plays as if its one target were its only rival."""
    tables, slots = ships.shape
    endings = sea.endings(ships)
    chances = sea.ending_chances(endings).astype(np.float32)
    if duelling is not None:
        own, theirs = endings[..., 0], endings[:, np.arange(tables), targets.argmax(axis=1)]
        duel = np.where(own > 0, 1 - sea.table.start[theirs, own], 0)
        duel[DUD] = sea.table.start[own[DUD], theirs[DUD]]
        chances[:, duelling, 0] = duel[:, duelling]
    # Carry each ending's own indicator through the search, to learn how likely it is.
    which = np.eye(len(endings), dtype=np.float32)[:, None].repeat(tables, axis=1)
    opening = Search(sea, ships, np.concatenate([chances, which], axis=2)).run(targets).opening
    bounds = opening[:, slots:].cumsum(axis=1)
    drawn = (bounds > rng.random((tables, 1)) * bounds[:, -1:]).argmax(axis=1)
    rows = np.arange(tables)
    after = endings[drawn, rows]
    waits = (np.arange(slots) - (drawn != DUD)[:, None]) % slots + slots * (after == 0)
    order = waits.argsort(axis=1)
    packed = np.take_along_axis(after, order, axis=1)
    return Turn(opening[:, :slots], chances[drawn, rows], order.argsort(axis=1), packed)


def any_rival(ships: Array) -> Array:
    return (ships > 0) & (np.arange(ships.shape[1]) > 0)


def likings(waters: Sea) -> dict[str, Array]:
    """How much each rule of thumb wants to attack each shape of ship."""
    fleet = waters.fleet
    pieces, chance = (
        fleet.crew + fleet.cannons + fleet.hull + fleet.sails,
        waters.table.start[:, -1],
    )
    return {
        "fewest pieces": -pieces,
        "most pieces": pieces,
        "lowest exact chance against a whole ship": -chance,
        "highest exact chance against a whole ship": chance,
    }


def favourite(ships: Array, liked: Array, rng: np.random.Generator) -> Array:
    """The one rival that is liked most as a target; among equals, any."""
    liked = np.where(any_rival(ships), liked + 1e-9 * rng.random(ships.shape), -np.inf)
    return liked == liked.max(axis=1, keepdims=True)


class TasbanPlay:
    """Self-play under one set of rules, until the exact table can take over.

    Some turns pick their target by a rule of thumb. Pure self-play settles on private habits of
    who attacks whom, and then loses to rivals who do not share them.
    """

    SCATTERED = 0.3

    def __init__(
        self, sea: Sea, tables: int, slots: int, by_rule: Sequence[float], rng: np.random.Generator
    ) -> None:
        self.by_rule = by_rule
        """The share of turns for each of the likings."""
        self.sea, self.slots, self.rng = sea, slots, rng
        self.fewest = 3 if sea.exact_duels else 2
        self.ships = self._start(tables)

    def _start(self, count: int) -> Array:
        rng, size = self.rng, self.sea.fleet.size
        scattered = rng.random((count, 1)) < self.SCATTERED
        ships = np.where(scattered, rng.integers(1, size, (count, self.slots)), size - 1)
        return ships * (
            np.arange(self.slots) < rng.integers(self.fewest, self.slots + 1, (count, 1))
        )

    def features(self) -> Features:
        return self.sea.features(self.ships)

    def play(self) -> Played:
        features = self.features()
        ships, rng = self.ships, self.rng
        targets, rule = (
            any_rival(ships),
            np.searchsorted(np.cumsum(self.by_rule), rng.random(len(ships))),
        )
        for at, liking in enumerate(likings(self.sea).values()):
            targets[rule == at] = favourite(ships, liking[ships], rng)[rule == at]
        turn = play_turn(self.sea, ships, targets, rng)
        done = (turn.after > 0).sum(axis=1) < self.fewest
        self.ships = turn.after
        self.ships[done] = self._start(done.sum())
        return Played(features, turn.searched, turn.reached, turn.slots, ~done)
