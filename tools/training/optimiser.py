"""Gradient steps: Muon for the layers' matrices, and Adam for the rest."""

from collections.abc import Sequence

import numpy as np

from tasban.engine.estimates.network import Array

MATRIX_RATE, DECAY = 0.6, 0.03
"""The matrices' step size and weight decay, as multiples of the learning rate."""


def _orthogonalised(matrix: Array) -> Array:
    """Return the matrix with its singular values all brought near 1, by Newton–Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix


class Optimiser:
    def __init__(self, parameters: Sequence[Array]) -> None:
        self.parameters, self.steps = parameters, 0
        self.means = [np.zeros_like(p) for p in parameters]
        self.squares = [np.zeros_like(p) for p in parameters]

    def step(self, slopes: Sequence[Array], rate: float) -> None:
        self.steps += 1
        unbiased = (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for parameter, slope, mean, square in zip(
            self.parameters, slopes, self.means, self.squares, strict=True
        ):
            # The tiny additions keep a dead unit's moments from decaying to slow subnormal floats.
            mean += 0.1 * (slope - mean) + 1e-20
            if parameter.ndim == 2 and parameter is not self.parameters[-1]:
                size = MATRIX_RATE * max(parameter.shape) ** 0.5
                parameter *= 1 - rate * DECAY
                parameter -= rate * size * _orthogonalised(0.9 * mean + 0.1 * slope)
            else:
                square += 0.001 * (slope * slope - square) + 1e-25
                parameter -= rate * unbiased * mean / (np.sqrt(square) + 1e-8)
