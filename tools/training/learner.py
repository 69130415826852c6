"""Fit a network to its own search, by TD(λ). It is the same for both games."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from tasban.engine.estimates.network import Array, Features, Network, applied, flat, terms
from tools.training.optimiser import Optimiser

LAMBDA = 0.7
TURNS_A_ROUND = 12
BATCH = 512
FIRST_RATE, LAST_RATE = 6e-3, 2e-5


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


def draw(odds: Array, rng: np.random.Generator) -> Array:
    """Draw one column of each row, by that row's chances."""
    bounds = odds.cumsum(axis=1)
    return (bounds > rng.random((len(odds), 1)) * bounds[:, -1:]).argmax(axis=1)


class SelfPlay(Protocol):
    def play(self) -> Played: ...


def new_network(features: Features, hidden: Sequence[int], rng: np.random.Generator) -> Network:
    """Return a network with random weights, whose scores are nearly just the crude standing."""

    def weights(units: int, inputs: int) -> Array:
        return rng.normal(0, inputs**-0.5, (units, inputs)).astype(np.float32)

    inputs, slots, _tables = features.per_player.shape
    context = len(features.common)
    parameters = []
    for units in hidden:
        parameters += [weights(units, inputs), weights(units, context), np.zeros(units, np.float32)]
        inputs, context = units, units * slots
    correction = np.zeros((len(terms(np.ones(1))), slots + 1), np.float32)
    return Network([*parameters, 0.02 * weights(2, inputs), correction])


def gradients(network: Network, features: Features, targets: Array) -> list[Array]:
    """Return the gradient of the mean cross-entropy, by backpropagation.

    There is one array for each parameter but the correction. The targets are slots × tables.
    """
    *layers, chances = network.activations(features)
    error = ((chances - targets) / targets.shape[1]).astype(chances.dtype)
    error = np.array([error, error * features.standing])
    slopes = [flat(error) @ flat(layers[-1]).T]
    error = applied(network.parameters[-2].T, error)
    for depth in reversed(range(len(layers) - 1)):
        error *= layers[depth + 1] > 0
        pooled, context = error.sum(axis=1), network.context(layers, depth, features)
        for_player = flat(error) @ flat(layers[depth]).T
        slopes = [for_player, pooled @ context.T, pooled.sum(axis=1), *slopes]
        if depth:
            player_weights, context_weights = network.parameters[3 * depth : 3 * depth + 2]
            error = applied(player_weights.T, error)
            error += (context_weights.T @ pooled).reshape(error.shape)
    return slopes


def _targets(turns: Sequence[Played], fading: float) -> Array:
    """Return each turn's searched chances, plus a fading share of the later turns' errors."""
    targets = [turns[-1].searched]
    for turn in reversed(turns[:-1]):
        surprise = np.take_along_axis(targets[0], turn.slots, axis=1) - turn.reached
        targets.insert(0, turn.searched + fading * surprise * turn.goes_on[:, None])
    return np.concatenate(targets)


def _examples(plays: Sequence[SelfPlay], turns: int, fading: float) -> tuple[Features, Array]:
    """Play so many turns of each game, and return the tables met with the chances to learn."""
    runs = [[play.play() for _ in range(turns)] for play in plays]
    seen = [turn.features for run in runs for turn in run]
    features = Features(*(np.concatenate(part, axis=-1) for part in zip(*seen, strict=True)))
    return features, np.concatenate([_targets(run, fading) for run in runs]).T


def train(
    network: Network, plays: Sequence[SelfPlay], rounds: int, rng: np.random.Generator
) -> None:
    optimiser = Optimiser(network.parameters[:-1])
    for done in range(rounds):
        rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 - done / rounds) ** 2
        features, targets = _examples(plays, TURNS_A_ROUND, LAMBDA)
        count = targets.shape[1]
        for rows in np.array_split(rng.permutation(count), max(1, count // BATCH)):
            batch = Features(*(part.take(rows, axis=-1) for part in features))
            optimiser.step(gradients(network, batch, targets[:, rows]), rate)


def fit_correction(network: Network, chances: Array, playing: Array, targets: Array) -> None:
    """Fit the correction for each number of players, by Newton's method on the cross-entropy."""
    players, correction = playing.sum(axis=0), network.parameters[-1]
    for count in np.unique(players):
        said, seated, true = (part[:, players == count] for part in (chances, playing, targets))
        basis = terms(said.astype(np.float64))
        for _ in range(6):
            bent = network.corrected(said, seated)
            spread = flat(basis - (basis * bent).sum(axis=1, keepdims=True))
            # The ridge holds the correction near zero where there are few examples.
            curvature = (spread * bent.ravel()) @ spread.T + np.eye(len(basis))
            slope = spread @ (true - bent).ravel() - correction[:, count]
            correction[:, count] += np.linalg.solve(curvature, slope)


def calibrate(network: Network, play: SelfPlay, turns: int) -> None:
    """Fit the correction to how whole games end, less the luck of their dice."""
    features, targets = _examples([play], turns, fading=1)
    fit_correction(network, network.activations(features)[-1], features.playing, targets)
