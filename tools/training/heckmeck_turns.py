"""Heckmeck turns at many tables at once, in C. Tests hold it to the real solver."""

import ctypes
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from tasban.engine.estimates.network import Array
from tasban.engine.heckmeck.turn import links

LANES = 32
"""Tables solved side by side, by vector instructions. More would overflow the cache."""
_FLAGS = ["-O2", "-march=native"]


def compiler() -> str | None:
    """Return the compiler's path. It must be GCC or Clang: the C file uses their vector types."""
    return shutil.which(os.environ.get("CC", "cc"))


@cache
def _library() -> ctypes.CDLL:
    if not (program := compiler()):
        raise RuntimeError("Training Heckmeck needs a C compiler: install gcc or clang.")
    source = Path(__file__).with_suffix(".c")
    sizes = [f"-DLANES={LANES}", f"-DSTATES={links().absent}"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        built = f"{folder}/turns.so"
        subprocess.run(
            [program, *_FLAGS, *sizes, "-shared", "-fPIC", source, "-o", built], check=True
        )
        return ctypes.CDLL(built)


@cache
def _graph() -> tuple[Array, ...]:
    """Return the arrays of the C file's Graph, in its order."""
    graph = links()
    throws = np.zeros(graph.absent, dtype=np.intp)
    for layer in graph.layers:
        throws[layer.states] = np.diff([*layer.starts, len(layer.chances)])
    chances = np.concatenate([layer.chances for layer in graph.layers])
    keeps = [row[row != graph.absent] for layer in graph.layers for row in layer.options.T]
    counts = np.array([len(row) for row in keeps])
    # Throws with as many keeps lie together, so that the processor foresees each loop's end.
    order = np.lexsort([counts, np.repeat(np.arange(graph.absent), throws)])
    return (
        np.cumsum([0, *throws]).astype(np.int32),
        np.cumsum([0, *counts[order]]).astype(np.int32),
        np.concatenate([keeps[throw] for throw in order]).astype(np.int32),
        graph.counted.astype(np.int32),
        chances[order].astype(np.float32),
        graph.stale.astype(np.float32),
    )


def total_odds(stopping: Array, stale_counts: Array) -> Array:
    """Return how likely best play is to stop on each total (0 is a bust), given their values."""
    odds = np.empty(stopping.shape, dtype=np.float32)
    graph = np.array([part.ctypes.data for part in _graph()], dtype=np.uintp)
    for at in range(0, len(stopping), LANES):
        rows = np.minimum(np.arange(at, at + LANES), len(stopping) - 1)
        values = np.ascontiguousarray(stopping[rows].T, dtype=np.float32)
        counts, totals = stale_counts[rows].astype(np.float32), np.zeros_like(values)
        _library().total_odds(graph.ctypes, values.ctypes, counts.ctypes, totals.ctypes)
        odds[rows] = totals.T
    return odds
