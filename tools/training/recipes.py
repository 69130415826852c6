"""How each network is trained."""

from collections.abc import Callable, Sequence
from functools import partial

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


def tasban(sails: bool, slots: int, rounds: int, rng: Rng) -> Network:
    """With two slots it learns the game that the exact table solves, as a check on the method."""
    network = Network([])

    def play(*switched: str) -> TasbanPlay:
        sea = Sea(solved(sails, frozenset(switched)), network, exact_duels=slots > 2)
        return TasbanPlay(sea, 128, slots, rng)

    usual = play()
    others = [_ByTurns([play(switch.other) for switch in SWITCHES])] if slots > 2 else []
    network.parameters = new_network(
        usual.features().inputs.shape[1], (96, 48), slots, rng
    ).parameters
    train(network, [usual, *others], rounds, rng)
    return network


RECIPES: dict[str, tuple[Callable[[int, Rng], Network], int]] = {
    "heckmeck-2": (partial(heckmeck, [2], (192, 64)), 1800),
    "heckmeck-4": (partial(heckmeck, [3, 4, 4, 4], (192, 64)), 2000),
    "tasban-sails": (partial(tasban, True, MOST_SHIPS), 650),
    "heckmeck-7": (partial(heckmeck, [5, 6, 7], (128, 64)), 850),
    "tasban": (partial(tasban, False, MOST_SHIPS), 1900),
}
"""Each network's recipe and rounds, the longest first."""
