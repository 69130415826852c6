"""The small value network that every estimate comes from, and the file of its weights."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tasban.text import InputError, _

Array = NDArray[Any]

WEIGHTS = Path(__file__).with_name("weights.npz")
FORMAT = 1
"""Of the weights file. It changes whenever the features do."""


class Features(NamedTuple):
    """Some tables as a network sees them: a row a table, and a slot a player, mover first."""

    inputs: Array
    standing: Array
    """A crude score for each slot. The network says how much it counts, and adds the rest."""
    playing: Array


class Network:
    """Layers of rectified units that end in a softmax over the players."""

    def __init__(self, parameters: Sequence[Array]) -> None:
        self.parameters = list(parameters)
        """Weights and biases by turns."""

    def activations(self, inputs: Array) -> list[Array]:
        """The inputs, and then each layer's output."""
        layers = [inputs]
        for at in range(0, len(self.parameters), 2):
            output = layers[-1] @ self.parameters[at]
            output += self.parameters[at + 1]
            layers.append(
                output if at + 2 == len(self.parameters) else np.maximum(output, 0, out=output)
            )
        return layers

    @staticmethod
    def softmax(output: Array, features: Features) -> Array:
        logits = np.where(
            features.playing, output[:, :-1] + output[:, -1:] * features.standing, -np.inf
        )
        odds: Array = np.exp(logits - logits.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def chances(self, features: Features) -> Array:
        return self.softmax(self.activations(features.inputs)[-1], features)


def save(networks: Mapping[str, Network], path: Path) -> None:
    arrays: dict[str, Any] = {
        f"{name}.{at}": parameter.astype(np.float32)
        for name, network in networks.items()
        for at, parameter in enumerate(network.parameters)
    }
    np.savez_compressed(path, format=np.int32(FORMAT), **arrays)


@cache
def load(name: str, path: Path) -> Network:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            count = sum(key.startswith(f"{name}.") for key in arrays)
            parameters = [arrays[f"{name}.{at}"].astype(np.float64) for at in range(count)]
            if (
                arrays["format"] != FORMAT
                or not count
                or not all(np.isfinite(p).all() for p in parameters)
            ):
                raise ValueError(name)
    except (
        OSError,
        ValueError,
        KeyError,
        EOFError,
        TypeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(
            _(
                "The chance to win cannot be estimated: the weights file {name} is missing or "
                "damaged. Install Tasban again. The other goals still work.",
                name=path.name,
            )
        ) from error
    return Network(parameters)


def shipped(name: str) -> Network:
    return load(name, WEIGHTS)
