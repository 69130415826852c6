"""How each network is trained."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tasban.engine.estimates.network import Network
from tasban.engine.tasban.notation import SWITCHES
from tasban.engine.tasban.rules import MOST_SHIPS
from tasban.engine.tasban.search import Evaluator
from tasban.engine.tasban.win_chances import solved
from tools.training.heckmeck import HeckmeckPlay
from tools.training.learner import TURNS_A_ROUND, calibrate, new_network, train
from tools.training.tasban import ByRule, TasbanPlay

Rng = np.random.Generator
TASBAN_HIDDEN = (48, 24, 24)


def heckmeck(players: Sequence[int], hidden: Sequence[int], rounds: int, rng: Rng) -> Network:
    play = HeckmeckPlay(players, rng)
    play.network = new_network(play.features(), hidden, rng)
    train(play.network, [play], rounds, rng)
    return play.network


class _ByTurns:
    """Plays one round under each of several sets of rules in turn."""

    def __init__(self, plays: Sequence[TasbanPlay]) -> None:
        self.plays, self.turns = plays, 0

    def play(self):
        self.turns += 1
        return self.plays[(self.turns - 1) // TURNS_A_ROUND % len(self.plays)].play()


def tasban(sails: bool, slots: int, by_rule: ByRule, rounds: int, rng: Rng) -> Network:
    """Train a network for Tasban. With two slots it learns the solved game, to test the method."""
    network = Network([])

    def evaluator(*switched: str) -> Evaluator:
        return Evaluator(solved(sails, frozenset(switched)), network, exact_duels=slots > 2)

    usual = TasbanPlay(evaluator(), 320, slots, rng, by_rule, scattered=0.2)
    others = [
        TasbanPlay(evaluator(s.other), 128, slots, rng, by_rule, scattered=0.2) for s in SWITCHES
    ]
    network.parameters = new_network(usual.features(), TASBAN_HIDDEN, rng).parameters
    train(network, [usual, _ByTurns(others)] if slots > 2 else [usual], rounds, rng)
    if not by_rule:
        return network
    # Calibrate twice, because the first correction changes the play a little.
    for tables in (128, 384):
        calibrate(network, TasbanPlay(evaluator(), tables, slots, rng), turns=min(2 * rounds, 400))
    return network


class Recipe(NamedTuple):
    train: Callable[[int, Rng], Network]
    rounds: int
    stream: int
    """Its own stream of random numbers, so that changing it leaves the other networks alone."""


RECIPES = {
    "heckmeck-4": Recipe(partial(heckmeck, [3, 4, 4, 4], (80, 40, 32)), 2300, 1),
    "heckmeck-2": Recipe(partial(heckmeck, [2], (128, 64, 32)), 1300, 0),
    "heckmeck-7": Recipe(partial(heckmeck, [5, 6, 7], (48, 24, 24)), 800, 3),
    "tasban-sails": Recipe(
        partial(tasban, True, MOST_SHIPS, {3: (0.003, 0.4, 0, 0.1), 4: (0, 0.35, 0, 0.1)}), 300, 2
    ),
    "tasban": Recipe(
        partial(tasban, False, MOST_SHIPS, {3: (0.06, 0.55, 0, 0.1), 4: (0.005, 0.7, 0, 0.1)}),
        500,
        4,
    ),
}
"""The longest recipes come first, so that two cores finish together."""
