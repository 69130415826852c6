"""The small value network that every estimate comes from, and the files of its weights."""

import sys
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
"""The version of the files of weights. It changes whenever the features do."""
_TABLES_AT_ONCE = 500


class Features(NamedTuple):
    """Some tables as a network sees them. Each player has a slot, the mover's being the first.

    Tables lie along the last axis, where NumPy is fastest.
    """

    common: Array
    """What belongs to no player: features × tables."""
    per_player: Array
    """What describes each player: features × slots × tables."""
    standing: Array
    """A crude score: slots × tables. The network says how much it counts, and adds the rest."""
    playing: Array
    """Whether a slot holds a player who can still win: slots × tables."""


def batches(tables: int, size: int = _TABLES_AT_ONCE) -> list[slice]:
    """Cut many tables into batches that are small enough to stay in the processor's cache."""
    return [slice(start, start + size) for start in range(0, tables, size)]


def slot_indicators(slots: int, tables: int) -> Array:
    """Return the features that tell each player which slot it has: slots × slots × tables."""
    return np.broadcast_to(np.eye(slots, dtype=np.bool_)[:, :, None], (slots, slots, tables))


def best_of_others(scores: Array) -> Array:
    """Return, for each slot, the highest score among the other slots."""
    ahead, behind = np.full_like(scores, -np.inf), np.full_like(scores, -np.inf)
    for slot in range(1, len(scores)):
        np.maximum(ahead[slot - 1], scores[slot - 1], out=ahead[slot])
        np.maximum(behind[-slot], scores[-slot], out=behind[-slot - 1])
    return np.maximum(ahead, behind, out=ahead)


def softmax(scores: Array, playing: Array) -> Array:
    """Turn the scores of those playing into chances that add up to 1 at each table."""
    scores = np.where(playing, scores, -np.inf)
    odds: Array = np.exp(scores - scores.max(axis=0))
    odds /= odds.sum(axis=0)
    return odds


def terms(chances: Array) -> Array:
    """Return the three functions of the chances of which a correction is a weighted sum."""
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
        """The same network in single precision."""
        return Network([parameter.astype(np.float32) for parameter in self.parameters])

    @staticmethod
    def context(layers: Sequence[Array], depth: int, features: Features) -> Array:
        """Return what the layer at some depth sees of the whole table: inputs × tables."""
        if depth == 0:
            return features.common
        return layers[depth].reshape(-1, layers[depth].shape[-1])

    def activations(self, features: Features) -> list[Array]:
        """Return the players' features, each layer's output, and the uncorrected chances.

        A layer's output is units × slots × tables.
        """
        layers = [features.per_player]
        for depth in range(len(self.parameters) // 3):
            player_weights, context_weights, biases = self.parameters[3 * depth : 3 * depth + 3]
            output = applied(player_weights, layers[depth])
            context = applied(context_weights, self.context(layers, depth, features))
            context += biases[:, None]
            output += context[:, None]
            layers.append(np.maximum(output, 0, out=output))
        added, weight = applied(self.parameters[-2], layers[-1])
        scores = added + (1 + weight) * features.standing
        return [*layers, softmax(scores, features.playing)]

    def corrected(self, chances: Array, playing: Array) -> Array:
        """Bend the chances to match self-play, if the network also learnt from other rivals."""
        correction = self.parameters[-1]
        if not correction.any():
            return chances
        basis, players = terms(chances), playing.sum(axis=0)
        bend = (basis * correction[:, None, players]).sum(axis=0)
        log_chances = basis[0]
        return softmax(log_chances + bend, playing)

    def chances(self, features: Features) -> Array:
        """Return each player's chance to win: tables × slots."""
        return self.corrected(self.activations(features)[-1], features.playing).T


def flat(layer: Array) -> Array:
    """Return a layer with one row for each unit, and all its slots and tables along that row."""
    return layer.reshape(len(layer), -1)


def applied(weights: Array, layer: Array) -> Array:
    """Return weighted sums over a layer's first axis, for a row of weights or for many."""
    columns = flat(layer)
    if sys.platform == "emscripten":  # With no BLAS, a sum is fast only if its terms lie together.
        columns = np.asfortranarray(columns)
    output: Array = weights @ columns
    return output.reshape(*weights.shape[:-1], *layer.shape[1:])


def save(networks: Mapping[str, Network], path: Path) -> None:
    """Write some networks to one file in single precision, in the form that `read` takes."""
    arrays: dict[str, Any] = {
        f"{name}.{at}": parameter.astype(np.float32)
        for name, network in networks.items()
        for at, parameter in enumerate(network.parameters)
    }
    np.savez_compressed(path, format=np.int32(FORMAT), **arrays)


@cache
def load(name: str, path: Path) -> Network:
    """Return the network of a name from a file of weights, which is read only once."""
    return Network(read(name, path))


def read(name: str, path: Path) -> list[Array]:
    """Return the arrays NAME.0, NAME.1 and so on from a file, or raise an `InputError`."""
    try:
        # NumPy is named first, since on an exported page the file comes with it.
        with np.load(BytesIO(path.read_bytes())) as arrays:
            count = sum(key.startswith(f"{name}.") for key in arrays)
            parameters = [arrays[f"{name}.{at}"].astype(np.float64) for at in range(count)]
            are_finite = all(np.isfinite(parameter).all() for parameter in parameters)
            if arrays["format"] != FORMAT or not parameters or not are_finite:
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
