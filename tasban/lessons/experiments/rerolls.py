"""An experiment that plays the rest of a turn."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any

from tasban.dice import Counted, Cup, OrderedThrow, Throw, cup
from tasban.engine import games
from tasban.engine.advice import advise, is_chance, solver_for
from tasban.engine.position import Ending, Event, Position
from tasban.lessons.experiments.trials import Trial
from tasban.lessons.tables import Blank, Cell, Tree, TreeNode
from tasban.text import Words, _
from tasban.ui.markup import el

_MOST_BRANCHES, _MOST_THROWS = 300, 12
"""Of a tree that is worth drawing."""
_NO_DICE = cup(0)


@dataclass(eq=False)
class _Node:
    words: Words
    path: Words
    """The words of every branch that leads here."""
    chance: Any = Fraction(1)
    """Of the branch that leads here."""
    throws: dict[Throw, int] = field(default_factory=dict)
    cup: Cup = _NO_DICE
    children: list["_Node"] = field(default_factory=list)
    reaches: bool = False

    def leaves(self) -> Iterator["_Node"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()


class _TooLargeError(Exception):
    pass


class Rerolls(Trial):
    """Roll on from a position until its goal is reached or lost. Each path is an outcome.

    Where a user's game has too many paths to draw, each way for the turn to end is an outcome.
    """

    def __init__(self, notation: str | Position) -> None:
        position = games.position(notation)
        if not position.dice_to_throw:
            rolling = [option for option in advise(position).options if option.move.rolls]
            if not rolling:
                raise ValueError(f"No move throws dice at {position}")
            position = rolling[0].after.position
        self.game, self._start, self._root = position.game, position, _Node(el("span"), el("span"))
        self._is_ours, self._branches = position.game.name in games.GAMES, 0
        self._by_ending: dict[Event, int] = {}
        self._onward = lru_cache(20_000)(self._after)
        try:
            self._grow(self._root, position, 1)
        except _TooLargeError:
            self._gather()
        self._leaves = list(self._root.leaves())
        self.sizes, self.outcomes = [position.cup.dice], [leaf.path for leaf in self._leaves]

    def _grow(self, node: _Node, position: Position, depth: int) -> None:
        solver, node.cup = solver_for(position), position.cup
        children: dict[str, _Node] = {}
        for branch in reversed(solver.branches(position)):
            self._branches += 1
            if not self._is_ours and (self._branches > _MOST_BRANCHES or depth > _MOST_THROWS):
                raise _TooLargeError
            step = position.land(branch.example)
            then = solver.play_on(step, position.seat)
            reached = isinstance(then, Ending) and self._reaches(then)
            words = _("Miss") if step.ending else _("Goal reached") if reached else branch.words
            key = words.text()
            if not self._is_ours:
                words = then.event if isinstance(then, Ending) else branch.words
                key = then.event.id if isinstance(then, Ending) else str(branch.example)
            if key not in children:
                path = (
                    _("{first}, then: {second}", first=node.path, second=words)
                    if node.throws
                    else words
                )
                children[key] = _Node(words, path, reaches=reached)
            child = children[key]
            child.throws |= branch.throws
            child.chance = Counted(sum(child.throws.values()), node.cup.total)
            if not isinstance(then, Ending):
                self._grow(child, then, depth + 1)
        node.children = sorted(
            children.values(), key=lambda c: (not c.reaches, -c.cup.dice, c.chance)
        )

    def _reaches(self, ending: Ending) -> bool:
        if self._is_ours or (is_chance(self._start) and self._start.players == 1):
            return bool(ending.score)
        return ending.event.tone not in ("harm", "loss")

    def _gather(self) -> None:
        option = advise(self._start).options[0]
        reaching = {end.event for end in option.worths if self._reaches(end)}
        self._root.children = [
            _Node(end.event, end.event, end.chance, reaches=end.event in reaching)
            for end in option.endings
        ]
        self._by_ending = {end.event: n for n, end in enumerate(option.endings)}

    def _after(self, position: Position, throw: Throw) -> Any:
        return solver_for(position).play_on(position.land(throw), position.seat)

    def _follow(self, throws: Sequence[OrderedThrow]) -> int | Cup:
        """The outcome, or else the dice to throw next."""
        if self._by_ending:
            here: Any = self._start
            for throw in throws:
                here = self._onward(here, here.cup.arranged(throw))
            return self._by_ending[here.event] if isinstance(here, Ending) else here.cup
        node = self._root
        for throw in throws:
            node = next(
                child for child in node.children if node.cup.arranged(throw) in child.throws
            )
        return node.cup if node.children else self._leaves.index(node)

    def result(self, throws: Sequence[OrderedThrow]) -> int | None:
        return found if isinstance(found := self._follow(throws), int) else None

    def next_cup(self, throws: Sequence[OrderedThrow], size: int) -> Cup:
        return found if isinstance(found := self._follow(throws), Cup) else _NO_DICE

    def exact(self, size: int, seed: int) -> list[Fraction]:
        def chances(node: _Node, chance: Fraction) -> list[Fraction]:
            below = (chances(child, chance * child.chance) for child in node.children)
            return [leaf for leaves in below for leaf in leaves] or [chance]

        return chances(self._root, Fraction(1))

    @property
    def reaching(self) -> list[bool]:
        return [leaf.reaches for leaf in self._leaves]

    def _tree(self, label: Callable[[_Node], Cell]) -> Tree:
        def below(node: _Node) -> list[TreeNode]:
            return [TreeNode(child.words, label(child), below(child)) for child in node.children]

        return Tree(below(self._root))

    def tree(self, *, blanks: bool = False) -> Tree:
        """The branches' chances. With `blanks`, those that reach the goal are left to fill in."""
        return self._tree(
            lambda node: Blank(node.chance) if blanks and node.reaches else node.chance
        )

    def counted_tree(self, counts: Sequence[int]) -> Tree:
        """How many trials took each branch."""
        return self._tree(
            lambda child: el(
                "b.tb-badge", sum(counts[self._leaves.index(leaf)] for leaf in child.leaves())
            )
        )
