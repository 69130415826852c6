"""Fit a network to its own search, by TD(λ) and Adam. It is the same for both games."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from tasban.estimate.network import Array, Features, Network

LAMBDA = 0.7
TURNS_A_ROUND = 12
BATCH = 512
EPOCHS = 2
FIRST_RATE, LAST_RATE = 2e-3, 2e-5


class Played(NamedTuple):
    """One turn at every table. Chances are by slot, in the order before the turn."""

    features: Features
    searched: Array
    """What the search expected."""
    reached: Array
    """What the network says of the table that the dice led to."""
    slots: Array
    """Each slot's place at the next turn."""
    goes_on: Array
    """False where a new game begins."""


class SelfPlay(Protocol):
    def play(self) -> Played: ...


def new_network(
    inputs: int, hidden: Sequence[int], slots: int, rng: np.random.Generator
) -> Network:
    parameters = []
    for fan_in, fan_out in pairwise([inputs, *hidden, slots + 1]):
        weights = rng.normal(0, (2 / fan_in) ** 0.5, (fan_in, fan_out))
        parameters += [weights.astype(np.float32), np.zeros(fan_out, dtype=np.float32)]
    parameters[-2] *= 0.02
    parameters[-1][-1] = 1  # At first the crude standing is all that it knows.
    return Network(parameters)


def gradients(network: Network, features: Features, targets: Array) -> list[Array]:
    """Of the mean cross-entropy."""
    layers = network.activations(features.inputs)
    error = (network.softmax(layers[-1], features) - targets) / len(targets)
    by_standing = (error * features.standing).sum(axis=1, keepdims=True)
    error = np.hstack([error, by_standing]).astype(layers[-1].dtype)
    found: list[Array] = []
    for at in reversed(range(len(layers) - 1)):
        found = [layers[at].T @ error, error.sum(axis=0), *found]
        if at:
            error = (error @ network.parameters[2 * at].T) * (layers[at] > 0)
    return found


class Adam:
    def __init__(self, network: Network) -> None:
        self.network, self.steps = network, 0
        self.means = [np.zeros_like(p) for p in network.parameters]
        self.squares = [np.zeros_like(p) for p in network.parameters]

    def step(self, slopes: Sequence[Array], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for parameter, slope, mean, square in zip(
            self.network.parameters, slopes, self.means, self.squares, strict=True
        ):
            # The tiny additions keep a dead unit's moments from decaying to slow subnormal floats.
            mean += 0.1 * (slope - mean) + 1e-20
            square += 0.001 * (slope * slope - square) + 1e-25
            parameter -= rate * mean / (np.sqrt(square) + 1e-8)


def _targets(turns: Sequence[Played]) -> Array:
    """Each search, plus a fading share of what later searches found the network to be off by."""
    targets = [turns[-1].searched]
    for turn in reversed(turns[:-1]):
        surprise = np.take_along_axis(targets[0], turn.slots, axis=1) - turn.reached
        targets.insert(0, turn.searched + LAMBDA * surprise * turn.goes_on[:, None])
    return np.concatenate(targets)


def train(
    network: Network,
    plays: Sequence[SelfPlay],
    rounds: int,
    rng: np.random.Generator,
    report: Callable[[int], None] = lambda _round: None,
) -> None:
    adam = Adam(network)
    for done in range(rounds):
        rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 - done / rounds) ** 2
        runs = [[play.play() for _ in range(TURNS_A_ROUND)] for play in plays]
        seen = [turn.features for run in runs for turn in run]
        features = Features(*map(np.concatenate, zip(*seen, strict=True)))
        targets = np.concatenate([_targets(run) for run in runs])
        for _ in range(EPOCHS):
            for rows in np.array_split(
                rng.permutation(len(targets)), max(1, len(targets) // BATCH)
            ):
                batch = Features(*(part[rows] for part in features))
                adam.step(gradients(network, batch, targets[rows]), rate)
        report(done)
