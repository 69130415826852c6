"""The plain ways to solve each game. They share no search with the solvers, so they check them."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

from tasban import Pass, Roll, Score
from tasban.dice import throws

CREW, CANNON, HULL, SAIL = range(4)


def heckmeck_by_recursion(table, number=float):
    """A turn's worth by memoised recursion, in floats or in Fractions."""

    @cache
    def stopping(total):
        steps = table.claims(total).values() or [table.bust(total)]
        return max(step.ending.score for step in steps)

    @cache
    def rolling(faces, left, total):
        weighted = 0
        for throw, ways in throws(left):
            keeps = [
                value(
                    faces | {face},
                    left - throw.count(face),
                    total + min(face, 5) * throw.count(face),
                )
                for face in set(throw) - faces
            ]
            stale = total if 6 in faces and "bust=keep" in table.switched else 0
            weighted += ways * max(keeps, default=stopping(stale))
        return number(weighted) / 6**left

    @cache
    def value(faces, left, total):
        stop = stopping(total if 6 in faces else 0)
        return max(stop, rolling(faces, left, total)) if left and len(faces) < 6 else stop

    return rolling(frozenset(), 8, 0)


def _lose(table, axis):
    """The table's values with one piece fewer along an axis."""
    return table.take(np.maximum(np.arange(table.shape[axis]) - 1, 0), axis=axis)


def _gain(table, axis):
    size = table.shape[axis]
    return table.take(np.minimum(np.arange(size) + 1, size - 1), axis=axis)


@cache
def _openings(cannons):
    """Return the chance of each opening, by the sizes of its groups and its number of sixes."""
    chances = Counter()
    for throw, ways in throws(6):
        sizes = sorted(n for face in range(1, cannons + 1) if (n := throw.count(face)) > 1)
        chances[tuple(sizes), throw.count(6)] += ways / 6**6
    return chances


@cache
def _rerolls(dice):
    """Return the chance of each reroll, by how many dice join the group and how many are sixes."""
    chances = Counter()
    for throw, ways in throws(dice):
        chances[throw.count(1), throw.count(6)] += ways / 6**dice
    return chances


def _under_fire(passed, hits, sails):
    """The mover's chance once the rival has taken or defended some hits."""
    value = passed
    for kind in hits:
        value = _lose(value, 4 + kind)
    for at, kind in enumerate(hits if sails.any() else ()):
        blocked = _lose(_under_fire(passed, hits[:at] + hits[at + 1 :], sails), 4 + SAIL)
        defended = sails / 6 * blocked + (1 - sails / 6) * _lose(blocked, 4 + kind)
        value = np.where(sails > 0, np.minimum(value, defended), value)
    return value


def _rungs(stop, miss, backfire):
    """Return the mover's chance with each number of dice held and left."""
    value = {}
    for left, alike in product(range(5), range(2, 7)):
        if alike + left > 6:
            continue
        rolling = 0
        for (hits, sixes), chance in _rerolls(left).items() if left else ():
            if hits:
                rolling = rolling + chance * value[alike + hits, left - hits - sixes]
            else:
                rolling = rolling + chance * (backfire if left == sixes == 1 else miss)
        value[alike, left] = np.maximum(stop[min(alike, 5)], rolling)
    return value


def _sweep(win):
    """Return a better table. Its axes are the mover's four kinds of piece, then the rival's."""
    have = np.indices(win.shape, sparse=True)
    passed = 1 - win.transpose(4, 5, 6, 7, 0, 1, 2, 3)
    fire = {2 + kind: _under_fire(passed, (kind,), have[7]) for kind in (CREW, CANNON, HULL)}
    fire[5] = 0
    for pair in combinations_with_replacement(range(4), 2):
        value = _under_fire(passed, tuple(kind for kind in pair if kind != SAIL), have[7])
        for _ in range(pair.count(SAIL)):
            value = _lose(value, 4 + SAIL)
        legal = (have[4 + pair[0]] >= pair.count(pair[0])) & (have[4 + pair[1]] >= 1)
        fire[5] = np.maximum(fire[5], value * legal)
    mend = np.maximum(_gain(passed, CANNON), _gain(passed, HULL))
    attack = _rungs(fire, passed, _lose(passed, CREW))
    repair = _rungs({2: passed, 3: passed, 4: passed, 5: mend}, passed, _lose(passed, CREW))
    damaged = (have[CANNON] < 5) | (have[HULL] < 2)
    holding = {rung: np.maximum(attack[rung], repair[rung] * damaged) for rung in attack}
    tear = _lose(passed, 4 + SAIL) * (have[7] > 0)
    dud = _lose(win, CREW)
    better = np.zeros_like(win)
    for cannons in range(1, 6):
        for (sizes, sixes), chance in _openings(cannons).items():
            options = [holding[n, 6 - n - sixes] for n in sizes]
            if len(sizes) > 1:
                options.append(tear)
            better[:, cannons] += chance * np.max([o[:, cannons] for o in options or [dud]], axis=0)
    afloat = [have[at] * have[at + 1] * have[at + 2] > 0 for at in (0, 4)]
    return np.where(afloat[1], better, 1) * afloat[0]


def tasban_by_iteration(most_sails):
    """The mover's chance by (crew, cannons, hull, sails) of each ship, under the default rules."""
    win = np.zeros((9, 6, 3, most_sails + 1) * 2)
    while np.abs((better := _sweep(win)) - win).max() > 1e-10:
        win = better
    return better


def game_by_iteration(rules, start):
    """A user's game as a plain graph, iterated whole in NumPy until nothing moves by 1e-12."""
    states, numbers = [start], {start: 0}
    firsts, fixed, moves, targets, weights = [], [], [], [], []

    def follow(outcome, chance):
        if isinstance(outcome, Roll):
            throws = list(product(outcome.faces, repeat=outcome.n))
            for throw in throws:
                follow(outcome.then(throw), chance / len(throws))
        elif isinstance(outcome, Score):
            fixed[-1] += chance * outcome.value
        else:
            if isinstance(outcome, Pass):
                fixed[-1] += chance
                outcome, chance = outcome.state, -chance
            if outcome not in numbers:
                numbers[outcome] = len(states)
                states.append(outcome)
            moves.append(len(fixed) - 1)
            targets.append(numbers[outcome])
            weights.append(chance)

    for state in states:
        firsts.append(len(fixed))
        given = rules(state)
        for outcome in given.values() if isinstance(given, dict) else [given]:
            fixed.append(0.0)
            follow(outcome, 1.0)
    firsts, fixed, moves, targets, weights = map(np.array, (firsts, fixed, moves, targets, weights))
    values, before = np.zeros(len(states)), 1
    while np.abs(values - before).max() > 1e-12:
        move_values = fixed + np.bincount(moves, weights * values[targets], len(fixed))
        values, before = np.maximum.reduceat(move_values, firsts), values
    return values[0]
