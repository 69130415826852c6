"""What one trial of an experiment is: which dice are thrown, and what can come of them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from random import Random

from tasban import dice, games
from tasban.dice import FACES, Counted, Cup, OrderedThrow
from tasban.text import Child, InputError, Number, Words, _

Pair = tuple[str, str]
"""An outcome's row and column in a two-way table."""


def _as_pairs(labels: Sequence[str]) -> list[Pair]:
    """Four labels "row, column", row by row, cut where all four agree on the rows and columns."""
    cuts = [
        [(label[: comma.start()], label[comma.end() :]) for comma in re.finditer("[,،] ", label)]
        for label in labels
    ]
    agreeing = [
        [a, b, c, d]
        for a, b, c, d in (product(*cuts) if len(cuts) == 4 else ())
        if (a[0], c[0], a[1], b[1]) == (b[0], d[0], c[1], d[1])
    ]
    return agreeing[0] if len(agreeing) == 1 else []


class Trial(ABC):
    outcomes: Sequence[Words | str | Pair]
    """The first is the one that a running frequency follows."""
    sizes: Sequence[int]
    """The numbers of dice that a pupil may choose among."""
    game = games.FIRST
    values: Sequence[int] = ()
    """What each outcome is worth, where a mean is wanted."""
    pairs: Sequence[Pair] = ()

    @abstractmethod
    def result(self, throws: Sequence[OrderedThrow]) -> int | None:
        """The outcome of the throws so far, in the order that they fell; None if more must come."""

    @abstractmethod
    def exact(self, size: int, seed: int) -> list[Fraction]: ...

    def next_cup(self, throws: Sequence[OrderedThrow], size: int) -> Cup:
        return dice.cup(size)

    def weights(self, seed: int) -> Sequence[float] | None:
        return None

    def is_begun_by(self, throws: Sequence[OrderedThrow], size: int) -> bool:
        """Whether some throws are the start of one trial, and not yet all of it."""
        return all(
            len(throw) == (cup := self.next_cup(throws[:at], size)).dice
            and set(throw) <= set(cup.faces)
            and self.result(throws[: at + 1]) is None
            for at, throw in enumerate(throws)
        )

    def written(self, throws: Sequence[OrderedThrow]) -> str:
        """As `Trials.throws` holds them."""
        return "-".join(
            "".join(map(str, throw))
            if all(face in FACES for face in throw)
            else "".join(f".{self.game.symbol(face).replace('-', '−')}" for face in throw)
            for throw in throws
        )

    def die(self, written: str, role: str) -> Child:
        face = self.game.face_of(written.replace("−", "-"))
        return self.game.die(face, role) if face else written

    def run(self, size: int, rng: Random, seed: int) -> tuple[list[OrderedThrow], int]:
        throws: list[OrderedThrow] = []
        weights = self.weights(seed)
        while not throws or (outcome := self.result(throws)) is None:
            cup = self.next_cup(throws, size)
            throws.append(tuple(rng.choices(cup.sides, weights, k=cup.dice)))
        return throws, outcome


class OneThrow(Trial):
    """One throw. Its outcome is the first whose test it passes, as thrown or with `sort` sorted."""

    def __init__(
        self,
        dice: int | Sequence[int],
        outcomes: Mapping[str | Pair, Callable[[OrderedThrow], object]],
        *,
        values: Sequence[int] = (),
        game: str = games.FIRST.name,
        sort: bool = False,
    ) -> None:
        self.sizes = [dice] if isinstance(dice, int) else list(dice)
        self.outcomes, self._tests = list(outcomes), list(outcomes.values())
        self.values, self.game, self._sort = values, games.GAMES[game], sort
        pairs = [name for name in outcomes if isinstance(name, tuple)]
        self.pairs = pairs if len(pairs) == len(outcomes) else _as_pairs([*map(str, outcomes)])
        self._exact = {size: self._count(size) for size in self.sizes}

    def _count(self, size: int) -> list[Fraction]:
        counts = dice.count_throws(self._outcome, size, sort=self._sort)
        return [Counted(counts[n], 6**size) for n in range(len(self.outcomes))]

    def result(self, throws: Sequence[OrderedThrow]) -> int:
        return self._outcome(tuple(sorted(throws[0])) if self._sort else throws[0])

    def _outcome(self, throw: OrderedThrow) -> int:
        for index, test in enumerate(self._tests):
            if test(throw):
                return index
        raise InputError(
            _("No outcome of this experiment fits the throw {throw}.", throw=str(throw))
        )

    def exact(self, size: int, seed: int) -> list[Fraction]:
        return self._exact[size]


class OneDie(Trial):
    """The face of one die. A `loaded` one shows a secret face with that chance."""

    def __init__(self, *, loaded: Fraction | None = None) -> None:
        self.sizes, self.outcomes, self.loaded = [1], [Number(face) for face in FACES], loaded

    def result(self, throws: Sequence[OrderedThrow]) -> int:
        return throws[0][0] - 1

    def exact(self, size: int, seed: int) -> list[Fraction]:
        heavy, chance = Random(seed).choice(FACES), self.loaded or Fraction(1, 6)
        return [chance if face == heavy else (1 - chance) / 5 for face in FACES]

    def weights(self, seed: int) -> Sequence[float] | None:
        return list(map(float, self.exact(1, seed))) if self.loaded else None
