"""Heckmeck turns at many tables at once: solved, and then played with dice."""

from functools import cache
from math import factorial

import numpy as np

from tasban.dice import FACES
from tasban.estimate.network import Array
from tasban.games.heckmeck.pieces import DICE
from tasban.games.heckmeck.turn import links

_TABLES_AT_ONCE = 64
"""Few enough for the widest layer to stay in the processor's cache."""


@cache
def _keeping() -> Array:
    """The state after keeping so many of a face: states × faces × counts."""
    graph = links()
    after = np.full((graph.absent, len(FACES), DICE + 1), graph.absent, dtype=np.intp)
    for index, state in enumerate(graph.states):
        for face in state.free:
            for count in range(1, state.left + 1):
                after[index, face - 1, count] = graph.index[state.keeping(face, count)]
    return after


class _Group:
    """The states with the same number of free faces and of dice, which share their throws.

    A throw's best keep is built up face by face, so throws share the work on their first faces.
    """

    def __init__(self, states: list[int]) -> None:
        graph = links()
        self.states = np.array(states, dtype=np.intp)
        dice, free = graph.states[states[0]].left, len(graph.states[states[0]].free)
        after = [_keeping()[s, np.array(graph.states[s].free) - 1, : dice + 1] for s in states]
        self.options = np.stack(after, axis=-1)
        self.stages = []
        used, orders = np.arange(dice + 1), 1 / np.array([factorial(n) for n in range(dice + 1)])
        for face in range(1, free):
            fitting = [int((used <= dice - count).sum()) for count in range(dice + 1)]
            orders = np.concatenate(
                [orders[:n] / factorial(count) for count, n in enumerate(fitting)]
            )
            used = np.concatenate([used[:n] + count for count, n in enumerate(fitting)])
            by_dice = np.argsort(used, kind="stable") if face < free - 1 else slice(None)
            used, orders = used[by_dice], orders[by_dice]
            self.stages.append((fitting, by_dice))
        stale = [(len(FACES) - free) ** (dice - n) / factorial(dice - n) for n in used.tolist()]
        self.chances = (orders * stale * factorial(dice) / 6**dice * (used > 0)).astype(np.float32)

    def expected_best(self, worth: Array) -> Array:
        options = worth[self.options].reshape(*self.options.shape[:2], -1)
        best = options[0]
        for option, (fitting, by_dice) in zip(options[1:], self.stages, strict=True):
            wider, at = np.empty((sum(fitting), best.shape[1]), dtype=np.float32), 0
            for count, n in enumerate(fitting):
                np.maximum(best[:n], option[count], out=wider[at : at + n])
                at += n
            best = wider[by_dice]
        return (self.chances @ best).reshape(len(self.states), -1)


@cache
def _groups() -> list[_Group]:
    grouped: dict[tuple[int, int], list[int]] = {}
    for index, state in enumerate(links().states):
        if state.left and state.free:
            grouped.setdefault((len(state.free), state.left), []).append(index)
    return [_Group(states) for _key, states in sorted(grouped.items())]


def _solve(stopping: Array, stale_counts: Array) -> tuple[Array, Array]:
    graph = links()
    stop = stopping.T[graph.counted]
    worth = np.vstack([stop, np.full_like(stop[:1], -100)])
    stale, rolls = graph.stale.astype(np.float32)[:, None], np.zeros(stop.shape, dtype=np.bool_)
    for group in _groups():
        stopped = stop[group.states]
        failed = np.where(stale_counts, stopped, stop[0])
        rolling = group.expected_best(worth) + stale[group.states] * failed
        rolls[group.states] = rolling >= stopped - 1e-7
        worth[group.states] = np.maximum(rolling, stopped)
    worth[0] = rolling[0]  # The first roll is no choice.
    return worth.T, rolls.T


def play(stopping: Array, stale_counts: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each table's worth before its turn, and the total that the turn counted (0 for a bust)."""
    graph, tables = links(), len(stopping)
    parts = [slice(at, at + _TABLES_AT_ONCE) for at in range(0, tables, _TABLES_AT_ONCE)]
    solved = [_solve(stopping[part], stale_counts[part]) for part in parts]
    worth, rolls = (np.concatenate([each[n].T for each in solved], axis=1).T for n in (0, 1))
    state, left = np.zeros(tables, dtype=np.intp), np.full(tables, DICE)
    rolling = np.arange(tables)
    while len(rolling):
        counts = rng.multinomial(left[rolling], [1 / 6] * 6)
        options = _keeping()[state[rolling, None], np.arange(len(FACES)), counts]
        face = worth[rolling[:, None], options].argmax(axis=1)[:, None]
        kept = np.take_along_axis(options, face, axis=1)[:, 0]
        stale = kept == graph.absent
        state[rolling] = np.where(stale, state[rolling] * stale_counts[rolling], kept)
        left[rolling] -= np.take_along_axis(counts, face, axis=1)[:, 0]
        rolling = rolling[~stale]
        rolling = rolling[rolls[rolling, state[rolling]]]
    return worth[:, 0], graph.counted[state]
