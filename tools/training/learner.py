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
    """One column of each row, by that row's chances."""
    bounds = odds.cumsum(axis=1)
    return (bounds > rng.random((len(odds), 1)) * bounds[:, -1:]).argmax(axis=1)


class SelfPlay(Protocol):
    def play(self) -> Played: ...


def new_network(features: Features, hidden: Sequence[int], rng: np.random.Generator) -> Network:
    """At first the crude standing is nearly all that it knows."""

    def weights(units: int, inputs: int) -> Array:
        return rng.normal(0, inputs**-0.5, (units, inputs)).astype(np.float32)

    parameters, (inputs, slots, _tables), context = [], features.own.shape, len(features.common)
    for units in hidden:
        parameters += [weights(units, inputs), weights(units, context), np.zeros(units, np.float32)]
        inputs, context = units, units * slots
    correction = np.zeros((len(terms(np.ones(1))), slots + 1), np.float32)
    return Network([*parameters, 0.02 * weights(2, inputs), correction])


def gradients(network: Network, features: Features, targets: Array) -> list[Array]:
    """Of the mean cross-entropy, before the correction. The targets are slots × tables."""
    *layers, chances = network.activations(features)
    error = ((chances - targets) / targets.shape[1]).astype(chances.dtype)
    error = np.array([error, error * features.standing])
    found = [flat(error) @ flat(layers[-1]).T]
    error = applied(network.parameters[-2].T, error)
    for at in reversed(range(len(layers) - 1)):
        error *= layers[at + 1] > 0
        pooled, context = error.sum(axis=1), network.context(layers, at, features)
        found[:0] = [flat(error) @ flat(layers[at]).T, pooled @ context.T, pooled.sum(axis=1)]
        if at:
            own, shared = network.parameters[3 * at : 3 * at + 2]
            error = applied(own.T, error)
            error += (shared.T @ pooled).reshape(error.shape)
    return found


def _targets(turns: Sequence[Played], fading: float) -> Array:
    """Each search, plus a fading share of what later searches found the network to be off by."""
    targets = [turns[-1].searched]
    for turn in reversed(turns[:-1]):
        surprise = np.take_along_axis(targets[0], turn.slots, axis=1) - turn.reached
        targets.insert(0, turn.searched + fading * surprise * turn.goes_on[:, None])
    return np.concatenate(targets)


def _examples(plays: Sequence[SelfPlay], turns: int, fading: float) -> tuple[Features, Array]:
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
    """By Newton's method on the cross-entropy, for each number of players."""
    players, correction = playing.sum(axis=0), network.parameters[-1]
    for count in np.unique(players):
        said, seated, true = (part[:, players == count] for part in (chances, playing, targets))
        found = terms(said.astype(np.float64))
        for _ in range(6):
            bent = network.corrected(said, seated)
            spread = flat(found - (found * bent).sum(axis=1, keepdims=True))
            # The ridge holds the correction near zero where there are few examples.
            curvature = (spread * bent.ravel()) @ spread.T + np.eye(len(found))
            slope = spread @ (true - bent).ravel() - correction[:, count]
            correction[:, count] += np.linalg.solve(curvature, slope)


def calibrate(network: Network, play: SelfPlay, turns: int) -> None:
    """Fit the correction to how whole games end, less the luck of their dice."""
    features, targets = _examples([play], turns, fading=1)
    fit_correction(network, network.activations(features)[-1], features.playing, targets)
