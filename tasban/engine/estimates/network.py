"""The small value network that every estimate comes from, and the files of its weights."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tasban.text import InputError, _

Array = NDArray[Any]

FORMAT = 2
"""Of a game's weights file. It changes whenever the features do."""
_TABLES_AT_ONCE = 500


class Features(NamedTuple):
    """Some tables as a network sees them. Each player has a slot, the mover's being the first.

    Tables lie along the last axis, where NumPy is fastest.
    """

    common: Array
    """What belongs to no player: features × tables."""
    own: Array
    """Features × slots × tables."""
    standing: Array
    """A crude score: slots × tables. The network says how much it counts, and adds the rest."""
    playing: Array


def parts(tables: int) -> list[slice]:
    """Many tables, cut so that a layer stays in the processor's cache."""
    return [slice(at, at + _TABLES_AT_ONCE) for at in range(0, tables, _TABLES_AT_ONCE)]


def best_of_others(scores: Array) -> Array:
    """For each slot, the highest score among the other slots."""
    ahead, behind = np.full_like(scores, -np.inf), np.full_like(scores, -np.inf)
    for slot in range(1, len(scores)):
        np.maximum(ahead[slot - 1], scores[slot - 1], out=ahead[slot])
        np.maximum(behind[-slot], scores[-slot], out=behind[-slot - 1])
    return np.maximum(ahead, behind, out=ahead)


def softmax(scores: Array, playing: Array) -> Array:
    scores = np.where(playing, scores, -np.inf)
    odds: Array = np.exp(scores - scores.max(axis=0))
    odds /= odds.sum(axis=0)
    return odds


def terms(chances: Array) -> Array:
    """What a correction is a weighted sum of."""
    return np.array([np.log(chances + 1e-30), chances, chances * chances])


class Network:
    """Scores every player with the same weights; a softmax turns the scores into chances.

    A layer of rectified units reads one player and a context. The first layer's context is the
    common features, and each later one's is what the layer before made of all the players.
    """

    def __init__(self, parameters: Sequence[Array]) -> None:
        self.parameters = list(parameters)
        """Each layer's weights for the player and for the context, and its biases; the scores'
        weights; and the correction, as terms × numbers of players."""

    @cached_property
    def fast(self) -> "Network":
        """In single precision."""
        return Network([parameter.astype(np.float32) for parameter in self.parameters])

    @staticmethod
    def context(layers: Sequence[Array], at: int, features: Features) -> Array:
        return layers[at].reshape(-1, layers[at].shape[-1]) if at else features.common

    def activations(self, features: Features) -> list[Array]:
        """The players' features, each layer's output (units × slots × tables), and the chances."""
        layers = [features.own]
        for at in range(len(self.parameters) // 3):
            own, shared, biases = self.parameters[3 * at : 3 * at + 3]
            output = applied(own, layers[at])
            context = shared @ self.context(layers, at, features)
            context += biases[:, None]
            output += context[:, None]
            layers.append(np.maximum(output, 0, out=output))
        added, weight = applied(self.parameters[-2], layers[-1])
        return [*layers, softmax(added + (1 + weight) * features.standing, features.playing)]

    def corrected(self, chances: Array, playing: Array) -> Array:
        """Bent to match self-play, for a network that also learnt from other rivals."""
        if not (correction := self.parameters[-1]).any():
            return chances
        found = terms(chances)
        bend = (found * correction[:, None, playing.sum(axis=0)]).sum(axis=0)
        return softmax(found[0] + bend, playing)

    def chances(self, features: Features) -> Array:
        """Tables × slots."""
        return self.corrected(self.activations(features)[-1], features.playing).T


def flat(layer: Array) -> Array:
    return layer.reshape(len(layer), -1)


def applied(weights: Array, layer: Array) -> Array:
    """Weighted sums over a layer's first axis, for a row of weights or for many."""
    output: Array = weights @ flat(layer)
    return output.reshape(*weights.shape[:-1], *layer.shape[1:])


def save(networks: Mapping[str, Network], path: Path) -> None:
    arrays: dict[str, Any] = {
        f"{name}.{at}": parameter.astype(np.float32)
        for name, network in networks.items()
        for at, parameter in enumerate(network.parameters)
    }
    np.savez_compressed(path, format=np.int32(FORMAT), **arrays)


@cache
def load(name: str, path: Path) -> Network:
    return Network(read(name, path))


def read(name: str, path: Path) -> list[Array]:
    """The arrays that are numbered under a name."""
    try:
        # NumPy is named first, since on an exported page the file comes with it.
        with np.load(BytesIO(path.read_bytes())) as arrays:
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
    return parameters
