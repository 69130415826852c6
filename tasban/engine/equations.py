"""The linear equations of play that can loop: each value is a constant plus a mean of others.

They are solved by taking out one unknown at a time, always the one with the fewest links. A walk
along a line of 100,000 places stays quick that way, and the same steps work for fractions. What is
left when links grow many goes to NumPy.
"""

from collections.abc import Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import Any, NamedTuple

import numpy as np

from tasban.text import InputError, _

# How long one may wait for fractions, in microseconds on a modest laptop.
NO_WAIT, QUICK, PATIENT = 0, 30_000, 5_000_000

_MOST_DENSE = 2500
"""NumPy solves up to so many equations as a full matrix. More are iterated."""
_CHEAP = 100
"""While taking an unknown out costs no more multiplications than this, NumPy is not faster."""
_MOST_ITERATIONS_WORK = 1e9


class TooLargeError(InputError):
    def __init__(self) -> None:
        super().__init__(_("This turn is too long to work out."))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()


class Row(NamedTuple):
    """One unknown's equation. It has `ways[j] / total` of the value of unknown `j`."""

    ways: dict[int, int]
    total: int


class _Removed(NamedTuple):
    """An unknown that was taken out, with the links that it had by then."""

    unknown: int
    leaving: Any
    """The chance that a step from it goes anywhere but back to itself."""
    onward: dict[int, Any]
    inward: dict[int, Any]


class Equations:
    """Some rows, ready to be solved for any constants. It may raise a `TooLargeError`."""

    def __init__(self, rows: Sequence[Row], *, wait: float | None = None) -> None:
        """Work in floats; or, if one may `wait` so long for them, in fractions."""
        self.is_exact = wait is not None
        divide: Any = Fraction if self.is_exact else int.__truediv__
        self._onward = [
            {later: divide(ways, row.total) for later, ways in row.ways.items()} for row in rows
        ]
        # To keep the rest of each row apart saves subtracting from 1, which would lose rare ends.
        self._leak = [divide(row.total - sum(row.ways.values()), row.total) for row in rows]
        self._inward: list[set[int]] = [set() for _row in rows]
        for index, onward in enumerate(self._onward):
            onward.pop(index, None)
            for later in onward:
                self._inward[later].add(index)
        self._removed: list[_Removed] = []
        self._rest = self._remove_while_cheap(wait)

    @classmethod
    def exact_if_quick(cls, rows: Sequence[Row], wait: float) -> "Equations":
        """Return equations in fractions if that takes no longer than `wait`, and else in floats."""
        if 30 * len(rows) < wait:
            try:
                return cls(rows, wait=wait)
            except TooLargeError:
                pass
        return cls(rows)

    def _cost(self, index: int) -> int:
        return len(self._inward[index]) * len(self._onward[index])

    def _remove_while_cheap(self, wait: float | None) -> list[int]:
        """Take unknowns out, and return those that are left. With fractions, none may be."""
        left = set(range(len(self._onward)))
        heap = [(self._cost(index), index) for index in left]
        heapify(heap)
        while left:
            listed_cost, index = heappop(heap)
            if index not in left:
                continue
            cost = self._cost(index)
            if cost > listed_cost:
                heappush(heap, (cost, index))
                continue
            if wait is None and cost > (_CHEAP if len(left) <= _MOST_DENSE else 10 * _CHEAP):
                break
            left.remove(index)
            removed = self._remove(index)
            for neighbour in [*removed.onward, *removed.inward]:
                heappush(heap, (self._cost(neighbour), neighbour))
            if wait is not None:
                wait -= _microseconds(removed, cost)
                if wait < 0:
                    raise TooLargeError
        return sorted(left)

    def _remove(self, index: int) -> _Removed:
        """Join each link into an unknown to each link out of it."""
        onward, leak = self._onward[index], self._leak[index]
        leaving = leak + sum(onward.values())
        if not leaving:
            raise TooLargeError
        inward = {earlier: self._onward[earlier].pop(index) for earlier in self._inward[index]}
        for earlier, chance in inward.items():
            share, row = chance / leaving, self._onward[earlier]
            self._leak[earlier] += share * leak
            for later, next_chance in onward.items():
                if later != earlier:
                    row[later] = row.get(later, 0) + share * next_chance
                    self._inward[later].add(earlier)
        for later in onward:
            self._inward[later].discard(index)
        self._removed.append(_Removed(index, leaving, onward, inward))
        return self._removed[-1]

    def values(self, constants: Sequence[Any]) -> list[Any]:
        """Return each unknown's value: its constant, plus the mean of the values that follow."""
        return self._solve(list(constants), backwards=False)

    def visits(self, arriving: Sequence[Any]) -> list[Any]:
        """Return how often play is at each unknown on average, if so much arrives from outside."""
        return self._solve(list(arriving), backwards=True)

    def _solve(self, answers: list[Any], *, backwards: bool) -> list[Any]:
        """Pass the constants on as the unknowns were taken out, and then put each back."""
        for index, leaving, onward, inward in self._removed:
            if answers[index]:
                share = answers[index] / leaving
                for other, chance in (onward if backwards else inward).items():
                    answers[other] += chance * share
        if self._rest:
            solved = self._solve_rest(np.array([answers[i] for i in self._rest], float), backwards)
            for index, answer in zip(self._rest, solved.tolist(), strict=True):
                answers[index] = answer
        for index, leaving, onward, inward in reversed(self._removed):
            links = (inward if backwards else onward).items()
            answers[index] = (answers[index] + sum([c * answers[i] for i, c in links])) / leaving
        return answers

    def _solve_rest(self, constants: np.ndarray, backwards: bool) -> np.ndarray:
        size, place_of = len(self._rest), {index: place for place, index in enumerate(self._rest)}
        links = [
            (place, place_of[later], chance)
            for place, index in enumerate(self._rest)
            for later, chance in self._onward[index].items()
        ]
        rows, columns, chances = map(np.array, zip(*links, strict=True))
        leaving = np.bincount(rows, chances, size) + [self._leak[index] for index in self._rest]
        if backwards:
            rows, columns = columns, rows
        if size <= _MOST_DENSE:
            matrix = np.diag(leaving)
            matrix[rows, columns] = -chances
            return np.asarray(np.linalg.solve(matrix, constants))
        answers = change = constants / leaving
        for _round in range(int(_MOST_ITERATIONS_WORK / len(links))):
            change = np.bincount(rows, chances * change[columns], size) / leaving
            answers = answers + change
            if np.abs(change).sum() <= 1e-16 * np.abs(answers).max():
                return np.asarray(answers)
        raise TooLargeError


def _microseconds(removed: _Removed, multiplications: int) -> float:
    """Estimate the time for taking an unknown out and putting it back, from its fractions' size.

    It is not measured, so that a game's answers are exact or not on every machine alike.
    """
    longest = max(chance.denominator for chance in [removed.leaving, *removed.onward.values()])
    bits: int = longest.bit_length()
    operations = multiplications + 3 * (len(removed.onward) + len(removed.inward)) + 3
    return operations * (4 + bits / 40 + (bits / 250) ** 2)
