"""Whole games of Tasban at many tables at once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tasban.engine.estimates.network import Array, Features
from tasban.engine.tasban.search import DUD, Evaluator, Search, with_indicators
from tools.training.learner import Played, draw

ByRule = Mapping[int, Sequence[float]]
"""For each number of ships, the share of games whose rivals follow each of the likings."""


class Turn(NamedTuple):
    """One opening and all that follows it. A dud ends it too, with the same mover."""

    searched: Array
    reached: Array
    slots: Array
    after: Array
    """The next tables, with the ships afloat first, starting from the next mover."""


def play_turn(
    evaluator: Evaluator,
    ships: Array,
    targets: Array,
    rng: np.random.Generator,
    duelling: Array | None = None,
) -> Turn:
    """Play a turn at each table. Where `duelling`, the mover sees its target as its only rival."""
    tables, slots = ships.shape
    endings = evaluator.endings(ships)
    chances = evaluator.ending_chances(endings).astype(np.float32)
    if duelling is not None:
        mover, rival = endings[..., 0], endings[:, np.arange(tables), targets.argmax(axis=1)]
        duel = np.where(mover > 0, 1 - evaluator.table.start[rival, mover], 0)
        duel[DUD] = evaluator.table.start[mover[DUD], rival[DUD]]
        chances[:, duelling, 0] = duel[:, duelling]
    opening = Search(evaluator, ships, with_indicators(chances)).run(targets).opening
    drawn, rows = draw(opening[:, slots:], rng), np.arange(tables)
    after = endings[drawn, rows]
    # Seat the ships by how many turns each must wait, with the sunk ones last.
    waits = (np.arange(slots) - (drawn != DUD)[:, None]) % slots + slots * (after == 0)
    order = waits.argsort(axis=1)
    packed = np.take_along_axis(after, order, axis=1)
    return Turn(opening[:, :slots], chances[drawn, rows], order.argsort(axis=1), packed)


def any_rival(ships: Array) -> Array:
    return (ships > 0) & (np.arange(ships.shape[1]) > 0)


def likings(evaluator: Evaluator) -> dict[str, Array]:
    """Return how much each rule of thumb wants to attack each shape of ship."""
    pieces, chance = evaluator.pieces, evaluator.strength
    return {
        "fewest pieces": -pieces,
        "most pieces": pieces,
        "lowest exact chance against a whole ship": -chance,
        "highest exact chance against a whole ship": chance,
    }


def favourite(ships: Array, liked: Array, rng: np.random.Generator) -> Array:
    """Mark the one rival at each table that is liked most as a target. Ties fall at random."""
    liked = np.where(any_rival(ships), liked + 1e-9 * rng.random(ships.shape), -np.inf)
    return liked == liked.max(axis=1, keepdims=True)


class TasbanPlay:
    """Self-play under one set of rules, until the exact table can take over.

    In some games all seats but one pick their targets by a rule of thumb. Pure self-play settles on
    private habits of who attacks whom, and then loses to rivals who do not share them.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        tables: int,
        slots: int,
        rng: np.random.Generator,
        by_rule: ByRule | None = None,
        scattered: float = 0,
    ) -> None:
        """`scattered` is the share of games that start with damaged ships."""
        self.evaluator, self.slots, self.rng, self.scattered = evaluator, slots, rng, scattered
        self.likings = list(likings(evaluator).values())
        self.shares = np.zeros((slots + 1, len(self.likings)))
        for players, shares in (by_rule or {}).items():
            self.shares[players] = shares
        self.fewest = 3 if evaluator.exact_duels else 2
        self.ships, self.habits = self._start(tables)

    def _start(self, count: int) -> tuple[Array, Array]:
        """Return new tables and each seat's liking. One past the last liking is the network."""
        rng, size, places = self.rng, self.evaluator.fleet.size, np.arange(self.slots)
        scattered = rng.random((count, 1)) < self.scattered
        ships = np.where(scattered, rng.integers(1, size, (count, self.slots)), size - 1)
        players = rng.integers(self.fewest, self.slots + 1, (count, 1))
        rule = (self.shares[players].cumsum(axis=2) <= rng.random((count, 1, 1))).sum(axis=2)
        habits = np.where(places == rng.integers(players), len(self.likings), rule)
        return ships * (places < players), habits

    def features(self) -> Features:
        return self.evaluator.features(self.ships)

    def play(self) -> Played:
        features, ships, rng = self.features(), self.ships, self.rng
        targets, rule = any_rival(ships), self.habits[:, 0]
        for at, liking in enumerate(self.likings):
            targets[rule == at] = favourite(ships, liking[ships], rng)[rule == at]
        turn = play_turn(self.evaluator, ships, targets, rng)
        done = (turn.after > 0).sum(axis=1) < self.fewest
        self.ships = turn.after
        self.habits = np.take_along_axis(self.habits, turn.slots.argsort(axis=1), axis=1)
        self.ships[done], self.habits[done] = self._start(done.sum())
        return Played(features, turn.searched, turn.reached, turn.slots, ~done)
