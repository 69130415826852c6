"""How each network is trained."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tasban.estimate.network import Network
from tasban.estimate.ships import Sea
from tasban.games.tasban.notation import SWITCHES
from tasban.games.tasban.rules import MOST_SHIPS
from tasban.games.tasban.table import solved
from tools.training.heckmeck import HeckmeckPlay
from tools.training.learner import TURNS_A_ROUND, new_network, train
from tools.training.tasban import TasbanPlay

Rng = np.random.Generator


def heckmeck(players: Sequence[int], hidden: Sequence[int], rounds: int, rng: Rng) -> Network:
    play = HeckmeckPlay(players, rng)
    play.network = new_network(play.features().inputs.shape[1], hidden, play.slots, rng)
    train(play.network, [play], rounds, rng)
    return play.network


class _ByTurns:
    """Plays one round under each of several sets of rules in turn."""

    def __init__(self, plays: Sequence[TasbanPlay]) -> None:
        self.plays, self.turns = plays, 0

    def play(self):
        self.turns += 1
        return self.plays[(self.turns - 1) // TURNS_A_ROUND % len(self.plays)].play()


def tasban(sails: bool, slots: int, by_rule: Sequence[float], rounds: int, rng: Rng) -> Network:
    """With two slots it learns the game that the exact table solves, as a check on the method."""
    network = Network([])

    def play(*switched: str) -> TasbanPlay:
        sea = Sea(solved(sails, frozenset(switched)), network, exact_duels=slots > 2)
        return TasbanPlay(sea, 128, slots, by_rule, rng)

    usual = play()
    others = [_ByTurns([play(switch.other) for switch in SWITCHES])] if slots > 2 else []
    network.parameters = new_network(
        usual.features().inputs.shape[1], (96, 48), slots, rng
    ).parameters
    train(network, [usual, *others], rounds, rng)
    return network


class Recipe(NamedTuple):
    train: Callable[[int, Rng], Network]
    rounds: int
    stream: int
    """Of random numbers, so that changing one recipe leaves the other networks as they are."""


RECIPES = {
    "heckmeck-4": Recipe(partial(heckmeck, [3, 4, 4, 4], (192, 64)), 2000, 1),
    "heckmeck-2": Recipe(partial(heckmeck, [2], (192, 64)), 1800, 0),
    "heckmeck-7": Recipe(partial(heckmeck, [5, 6, 7], (128, 64)), 850, 3),
    "tasban-sails": Recipe(partial(tasban, True, MOST_SHIPS, (0.0, 0.3, 0.0, 0.2)), 500, 2),
    "tasban": Recipe(partial(tasban, False, MOST_SHIPS, (0.04, 0.3, 0.02, 0.2)), 700, 4),
}
"""The longest first, so that two cores finish together."""
