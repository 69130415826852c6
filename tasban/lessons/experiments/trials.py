"""What one trial of an experiment is: which dice are thrown, and what can come of them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, islice, product
from numbers import Integral
from random import Random
from typing import Any

from tasban import dice
from tasban.dice import FACES, Counted, Cup, Faces, OrderedThrow, cup_of
from tasban.engine import games
from tasban.lessons.arguments import listed
from tasban.lessons.entries import fingerprint
from tasban.lessons.experiments.equipment import WORDINGS, Piece, Pieces
from tasban.text import InputError, Listing, Number, Words, _, quoted
from tasban.ui.games.display import display_of
from tasban.ui.markup import Child
from tasban.ui.parts.dice_pad import DrawsDice

Pair = tuple[str, str]
"""An outcome's row and column in a two-way table."""
Tests = Mapping[str | Pair, Callable[[tuple[Any, ...]], object]]
MOST_PIECES = 20
"""In one trial with an author's own faces."""
_MOST_PROBES = 1500
"""How many throws are tried to tell two events apart. It covers all of up to eight dice."""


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


def _choices_of(dice: Any) -> list[Any]:
    """Return the throws that pupils choose among. Only a list of numbers gives more than one."""
    given = listed(dice)
    return given if given and all(isinstance(each, Integral) for each in given) else [dice]


class Trial(ABC):
    outcomes: Sequence[Words | str | Pair]
    """The first is the one that a running frequency follows."""
    sizes: Sequence[int]
    """The numbers of dice that a pupil may choose among."""
    game = games.first_game()
    values: Sequence[int] = ()
    """What each outcome is worth, where a mean is wanted."""
    pairs: Sequence[Pair] = ()
    wording = WORDINGS["die"]

    @property
    def drawing(self) -> DrawsDice:
        return display_of(self.game)

    def check_charts(self, charts: Sequence[str]) -> None:
        """Refuse those that could not show its results."""
        if "running" in charts and self.values and len(self.values) != len(self.outcomes):
            raise InputError(
                _("Give one value for each of the {n} outcomes.", n=len(self.outcomes))
            )

    @abstractmethod
    def result(self, throws: Sequence[OrderedThrow]) -> int | None:
        """The outcome of the throws so far, in the order that they fell; None if more must come."""

    @abstractmethod
    def exact(self, size: int, seed: int) -> list[Fraction]: ...

    def meanings(self, size: int) -> list[str]:
        """Return a text for each outcome that changes when what the outcome stands for does.

        Stored trials are matched by these texts, so they must stay the same in every release.
        """
        return [f"{float(chance):.9g}" for chance in self.exact(size, 0)]

    def results_of(self, written: Sequence[str]) -> tuple[int, ...] | None:
        """Return the outcomes of some of `Trials.throws`, or None if their dice cannot tell."""
        return None

    def next_cup(self, throws: Sequence[OrderedThrow], size: int) -> Cup:
        return dice.cup(size)

    def weights(self, seed: int) -> Sequence[float] | None:
        """Return the chance of each face, if the trial throws one die with a secret load."""
        return None

    def is_begun_by(self, throws: Sequence[OrderedThrow], size: int) -> bool:
        """Whether some throws are the start of one trial, and not yet all of it."""
        return all(
            len(throw) == (cup := self.next_cup(throws[:at], size)).dice
            and cup.can_show(throw)
            and self.result(throws[: at + 1]) is None
            for at, throw in enumerate(throws)
        )

    def written(self, throws: Sequence[OrderedThrow]) -> str:
        """As `Trials.throws` holds them."""
        return "-".join(
            "".join(map(str, throw))
            if all(face in FACES for face in throw)
            else "".join(f".{self.drawing.symbol(face).replace('-', '−')}" for face in throw)
            for throw in throws
        )

    def die(self, written: str, role: str) -> Child:
        face = self.game.face_of(written.replace("−", "-"))
        return display_of(self.game).die(face, role) if face else written

    def run(self, size: int, rng: Random, seed: int) -> tuple[list[OrderedThrow], int]:
        throws: list[OrderedThrow] = []
        weights = self.weights(seed)
        while not throws or (outcome := self.result(throws)) is None:
            cup = self.next_cup(throws, size)
            throws.append(tuple(rng.choices(FACES, weights)) if weights else cup.fall(rng))
        return throws, outcome


class OneThrow(Trial):
    """One throw, whose outcome is the first one whose test it passes.

    Args:
        dice: How many dice there are; or several such numbers, for pupils to choose among; or a
            list of dice, each with its own faces.
        outcomes: Each outcome's name, with a function that says whether a throw has it.
        values: What each outcome is worth, where a mean is wanted.
        game: The game whose dice are drawn.
        sort: Whether the tests get the dice lowest first. That is far faster, but their order is
            lost. More than eight ordinary dice need it.
        faces: The faces of every die. They may repeat, and a mapping gives each face's count
            or weight.
        replace: If False, the faces are counters in a bag, which are drawn and not put back.
        piece: What has the faces, if they do not tell: "die", "coin", "spinner" or "counter".

    >>> tests = {"Heads and six": lambda both: both == ("H", 6), "Other": lambda both: True}
    >>> OneThrow(["HT", range(1, 7)], tests).exact(size=2, seed=0)
    [Counted(1, 12), Counted(11, 12)]
    """

    def __init__(
        self,
        dice: int | Sequence[int] | Sequence[Faces],
        outcomes: Tests,
        *,
        values: int | Sequence[int] = (),
        game: str = games.FIRST_NAME,
        sort: bool = False,
        faces: Faces = FACES,
        replace: bool = True,
        piece: Piece | None = None,
    ) -> None:
        if not isinstance(outcomes, Mapping):
            raise InputError(_("The outcomes are a dict of names, each with a function."))
        self.outcomes, self._tests = list(outcomes), list(outcomes.values())
        self.values, self.game, self._sort = listed(values), games.GAMES[game], sort
        pairs = [name for name in outcomes if isinstance(name, tuple)]
        self.pairs = pairs if len(pairs) == len(outcomes) else _as_pairs([*map(str, outcomes)])

        cups = [cup_of(each, faces, sort=sort, replace=replace) for each in _choices_of(dice)]
        self.sizes = [cup.dice for cup in cups]
        self._own: Pieces | None = None
        if not all(cup.is_ordinary and cup.dice for cup in cups) or piece not in (None, "die"):
            if len(cups) != 1 or not 1 <= cups[0].dice <= MOST_PIECES:
                raise InputError(
                    _("Throw or draw one number of these, from 1 to {most}.", most=MOST_PIECES)
                )
            self._own = Pieces(cups[0], piece or (None if replace else "counter"))
            self.wording = self._own.wording
        self._exact = {cup.dice: self._count(cup) for cup in cups}
        self._meanings: dict[int, list[str]] = {}

    def _count(self, cup: Cup) -> list[Fraction]:
        counts = cup.count(self._first_test_passed)
        return [Counted(counts[n], cup.total) for n in range(len(self.outcomes))]

    def result(self, throws: Sequence[OrderedThrow]) -> int:
        cup = self.next_cup((), len(throws[0]))
        return self._outcome(cup.arranged(throws[0]) if self._sort else throws[0])

    def _outcome(self, throw: OrderedThrow) -> int:
        return self._first_test_passed(self._own.shown(throw) if self._own else throw)

    def _first_test_passed(self, shown: tuple[Any, ...]) -> int:
        for index, test in enumerate(self._tests):
            if test(shown):
                return index
        raise InputError(
            _("No outcome of this experiment fits the throw {throw}.", throw=str(shown))
        )

    def exact(self, size: int, seed: int) -> list[Fraction]:
        return self._exact[size]

    def meanings(self, size: int) -> list[str]:
        """Two events may have one chance, so ordinary dice also say which throws they hold."""
        if self._own:  # Its faces may be words, which the lesson's other edition translates.
            return super().meanings(size)
        if size not in self._meanings:
            held: list[list[object]] = [[chance] for chance in super().meanings(size)]
            for throw in islice(combinations_with_replacement(FACES, size), _MOST_PROBES):
                held[self._outcome(throw)].append(throw)
            self._meanings[size] = [fingerprint(*throws) for throws in held]
        return self._meanings[size]

    def results_of(self, written: Sequence[str]) -> tuple[int, ...] | None:
        if self._own or not all(throw.isdecimal() for throw in written):
            return None
        return tuple(self.result([tuple(map(int, throw))]) for throw in written)

    def next_cup(self, throws: Sequence[OrderedThrow], size: int) -> Cup:
        return self._own.cup if self._own else dice.cup(size)

    @property
    def drawing(self) -> DrawsDice:
        return self._own or display_of(self.game)

    def die(self, written: str, role: str) -> Child:
        return self._own.named(written, role) if self._own else super().die(written, role)

    def check_charts(self, charts: Sequence[str]) -> None:
        super().check_charts(charts)
        if not self._own:
            return
        fitting = ["counts", "running", "tens", "runs", "many", *["two-way"] * bool(self.pairs)]
        cup = self._own.cup
        has_every_pair = cup.dice == 2 and all(map(cup.can_show, product(FACES, repeat=2)))
        if self._own.has_pips and has_every_pair:
            fitting.append("grid")
        if unfit := [chart for chart in charts if chart not in fitting]:
            raise InputError(
                _(
                    "The chart {chart} cannot show this experiment. Use {others}.",
                    chart=quoted(unfit[0]),
                    others=Listing(fitting, either=True),
                )
            )


class Draws(OneThrow):
    """So many counters from a bag, none put back. The tests see them as drawn, or sorted."""

    def __init__(
        self,
        draws: int,
        outcomes: Tests,
        *,
        bag: Faces,
        values: int | Sequence[int] = (),
        sort: bool = False,
    ) -> None:
        super().__init__(draws, outcomes, values=values, sort=sort, faces=bag, replace=False)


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
