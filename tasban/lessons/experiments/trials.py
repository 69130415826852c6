"""What one trial of an experiment is: which dice are thrown, and what can come of them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from random import Random

from tasban import dice, games
from tasban.advice import solver_for
from tasban.dice import FACES, Counted, Cup, OrderedThrow, SortedThrow
from tasban.games.protocol import ROLL, Ending, Position
from tasban.lessons.tables import Blank, Cell, Tree, TreeNode
from tasban.text import InputError, Number, Words, _, el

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


@dataclass(eq=False)
class _Node:
    words: Words
    path: Words
    """The words of every branch that leads here."""
    throws: dict[SortedThrow, int] = field(default_factory=dict)
    dice: int = 0
    children: list["_Node"] = field(default_factory=list)
    reaches: bool = False

    def leaves(self) -> Iterator["_Node"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()

    def chance_of(self, child: "_Node") -> Counted:
        return Counted(sum(child.throws.values()), 6**self.dice)


class Rerolls(Trial):
    """Roll on from a position until its goal is reached or lost. Each path is an outcome."""

    def __init__(self, notation: str) -> None:
        position = games.position(notation)
        self.game, self._root = position.game, _Node(el("span"), el("span"))
        self._grow(self._root, position if position.dice_to_throw else position.play(ROLL))
        self._leaves = list(self._root.leaves())
        self.sizes, self.outcomes = [self._root.dice], [leaf.path for leaf in self._leaves]

    def _grow(self, node: _Node, position: Position) -> None:
        solver, node.dice = solver_for(position), position.dice_to_throw
        children: dict[str, _Node] = {}
        for branch in reversed(solver.branches(position)):
            step = position.land(branch.example)
            then = solver.play_on(step, position.seat)
            reached = isinstance(then, Ending) and bool(then.score)
            words = _("Miss") if step.ending else _("Goal reached") if reached else branch.words
            if words.text() not in children:
                path = (
                    _("{first}, then: {second}", first=node.path, second=words)
                    if node.throws
                    else words
                )
                children[words.text()] = _Node(words, path, reaches=reached)
            child = children[words.text()]
            child.throws |= branch.throws
            if not isinstance(then, Ending):
                self._grow(child, then)
        node.children = sorted(
            children.values(), key=lambda c: (not c.reaches, -c.dice, sum(c.throws.values()))
        )

    def _follow(self, throws: Sequence[OrderedThrow]) -> _Node:
        node = self._root
        for throw in throws:
            node = next(child for child in node.children if tuple(sorted(throw)) in child.throws)
        return node

    def result(self, throws: Sequence[OrderedThrow]) -> int | None:
        node = self._follow(throws)
        return None if node.children else self._leaves.index(node)

    def next_cup(self, throws: Sequence[OrderedThrow], size: int) -> Cup:
        return dice.cup(self._follow(throws).dice)

    def exact(self, size: int, seed: int) -> list[Fraction]:
        def chances(node: _Node, chance: Fraction) -> list[Fraction]:
            below = (chances(child, chance * node.chance_of(child)) for child in node.children)
            return [leaf for leaves in below for leaf in leaves] or [chance]

        return chances(self._root, Fraction(1))

    @property
    def reaching(self) -> list[bool]:
        return [leaf.reaches for leaf in self._leaves]

    def _tree(self, label: Callable[[_Node, _Node], Cell]) -> Tree:
        def below(node: _Node) -> list[TreeNode]:
            return [
                TreeNode(child.words, label(node, child), below(child)) for child in node.children
            ]

        return Tree(below(self._root))

    def tree(self, *, blanks: bool = False) -> Tree:
        """The branches' chances. With `blanks`, those that reach the goal are left to fill in."""
        return self._tree(
            lambda node, child: (
                Blank(node.chance_of(child)) if blanks and child.reaches else node.chance_of(child)
            )
        )

    def counted_tree(self, counts: Sequence[int]) -> Tree:
        """How many trials took each branch."""
        return self._tree(
            lambda _node, child: el(
                "b.tb-badge", sum(counts[self._leaves.index(leaf)] for leaf in child.leaves())
            )
        )
