"""A game as a graph: its rules are followed everywhere once, and every place gets a number.

A node is a state, or a `Roll`, `Score` or `Pass` that stands between states. A step leads from one
node to another, by a move or a throw. Games can have a million states, so the graph is kept in flat
arrays, and not as an object for each node.
"""

import reprlib
from array import array
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from numbers import Rational, Real
from types import FunctionType
from typing import Any, cast

from tasban.dice import SORT_ADVICE
from tasban.engine.custom.faces import NO_DICE, Faces, dice_key
from tasban.engine.custom.rules import Pass, Roll, Rules, Score

SCORE, CHOICE, ROLL, PASS = range(4)
"""The kinds of node."""
MOST_STATES, MOST_DEPTH, STEPS_A_STATE = 1_000_000, 20_000, 20
_NOT_STATES = {Score, Pass, Roll}
_FOLLOWED = Roll(0, tuple)
"""It takes the place of a roll whose throws have been followed."""
_short = reprlib.Repr()
_short.maxother = _short.maxstring = 120
_short.maxtuple = 20


class GameError(ValueError):
    """A fault in a game's rules, with the state and the moves that led there."""


class Graph:
    """Node 0 is the start. Node n's steps, its moves or throws, are starts[n] to starts[n + 1]."""

    def __init__(self, name: str) -> None:
        self.name, self.faces = name, Faces()
        self.nodes: dict[Hashable, int] = {}
        """Each state's node."""
        self.contents: list[Any] = []
        """Each node's state, or the Score, Pass or Roll that stands between two states."""
        self.kinds = bytearray()
        self.labels: list[Any] = []
        """Each node's score, its moves' names, or its `Throws`."""
        self.starts, self.came_by = array("i"), array("i")
        """Each node's first step, and the step by which the node was first reached."""
        self.leads_to, self.weights = array("i"), array("d")
        """Each step's node, and how much of that node's value it brings."""
        self._scores: dict[Hashable, int] = {}
        self._passes: dict[Hashable, int] = {}
        self._rolls: dict[Hashable, int] = {}
        self.menus: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        """Every list of moves, once."""

    def walk(self, rules: Rules, start: Any, most: int, tell: Callable[[float], object]) -> None:
        """Follow the rules from the start to every state, of which there may be at most `most`.

        The walk is breadth first, so each node is first met by the shortest way. Now and then it
        calls `tell` with the share of the known nodes that are done. Any fault in the rules is
        raised as a `GameError`.
        """
        try:
            self._number(start)
        except TypeError:
            raise GameError(f"{self.name}: {_unhashable(start)}.") from None
        depth, level_end, most_steps = 0, 0, STEPS_A_STATE * max(most, MOST_STATES)
        for node, here in enumerate(self.contents):  # The list grows as new nodes are met.
            steps = len(self.leads_to)
            self.starts.append(steps)
            if node == level_end:
                depth, level_end = depth + 1, len(self.contents)
                self._refuse_if_endless(node, depth)
            if len(self.nodes) > most:
                raise self.fault(node, _too_large(f"{most:,} states"))
            if steps > most_steps:
                raise self.fault(node, _too_large(f"{most_steps:,} moves and throws"))
            if not node % 4096:
                tell(node / len(self.contents))
            try:
                if type(here) in _NOT_STATES:
                    self._expand_between(node, here)
                else:
                    self._expand_state(rules(here))
            except GameError as error:
                raise self.fault(node, str(error)) from None
            except Exception as error:
                raise self.fault(node, f"the rules raised {error!r}") from error
        self.starts.append(len(self.leads_to))
        self._rolls.clear()

    def _number(self, outcome: Any, is_move: bool = False) -> int:
        """Return the node of a state, `Score`, `Pass` or `Roll`, and add it if it is new."""
        kind = type(outcome)
        if kind is Score:
            known, key = self._scores, outcome.value
        elif kind is Pass:
            known, key = self._passes, outcome.state
        elif kind is Roll:
            is_cheap = is_move and outcome.n == 1  # To follow it costs less than to look it up.
            known, key = ({}, None) if is_cheap else (self._rolls, _roll_key(outcome))
        elif outcome is None and self.contents:
            raise GameError("this leads to nothing; is a `return` missing?")
        else:
            known, key = self.nodes, outcome
        if (node := known.get(key)) is None:
            node = known[key] = len(self.contents)
            self.contents.append(outcome)
            self.came_by.append(len(self.leads_to))
        return node

    def _add(self, kind: int, label: Any, outcomes: Iterable[Any], weights: list[float]) -> None:
        """Give the next node its kind, its label, and a step to each outcome."""
        self.kinds.append(kind)
        self.labels.append(label)
        self.weights.fromlist(weights)
        # This loop runs for every step of the game, so its look-ups are made beforehand.
        known, append, is_move = self.nodes.get, self.leads_to.append, kind == CHOICE
        for outcome in outcomes:
            try:
                node = None if type(outcome) in _NOT_STATES else known(outcome)
                append(node or self._number(outcome, is_move))
            except TypeError:
                raise GameError(_unhashable(outcome)) from None

    def _expand_state(self, given: Any) -> None:
        """Add the steps of a state, from what the rules gave for it."""
        if isinstance(given, dict) and given:
            menu = tuple(given)
            names = self.menus.get(menu)
            if names is None:
                names = self.menus[menu] = _checked_names(menu)
            self._add(CHOICE, names, given.values(), [1.0] * len(names))
        elif type(given) is Roll:
            self._add_roll(given)
        elif type(given) in _NOT_STATES:
            self._add(ROLL, NO_DICE, [given], [1.0])  # A Score or a Pass follows for certain.
        else:
            raise GameError(
                f"the rules gave {_short.repr(given)}, where a dict of moves, a Roll or a Score"
                " is needed"
            )

    def _expand_between(self, node: int, here: Roll | Score | Pass) -> None:
        """Add the steps of a node that stands between states."""
        if isinstance(here, Roll):
            self.contents[node] = _FOLLOWED  # What its `then` holds can now be freed.
            self._add_roll(here)
        elif isinstance(here, Score):
            self._add(SCORE, _exact(here.value), [], [])
        else:
            self._add(PASS, None, [here.state], [-1.0])

    def _add_roll(self, roll: Roll) -> None:
        try:
            throws = self.faces.throws(roll)
        except (TypeError, ValueError) as error:
            raise GameError(f"this Roll cannot be thrown. {str(error).rstrip('.')}") from None
        self._add(ROLL, throws, map(roll.then, throws.shown), throws.chances)

    def _refuse_if_endless(self, node: int, depth: int) -> None:
        if depth > MOST_DEPTH or (depth % 1000 == 0 and _is_bloated(self.contents[node:][:100])):
            raise self.fault(
                node,
                f"the game seems to have no end: {depth:,} steps in, it still meets new states",
            )

    # Looking back

    def has_state(self, node: int) -> bool:
        return type(self.contents[node]) not in _NOT_STATES

    def owner(self, step: int) -> int:
        """Return the node that a step leaves."""
        return bisect_right(self.starts, step) - 1

    def steps(self, node: int) -> range:
        return range(self.starts[node], self.starts[node + 1])

    def path(self, node: int) -> list[int]:
        """Return the steps of a shortest way from the start to a node."""
        steps = []
        while node:
            steps.append(self.came_by[node])
            node = self.owner(steps[-1])
        return steps[::-1]

    def _describe(self, step: int) -> str:
        """Return a step's move or throw for a message, or "" if the step is neither."""
        node = self.owner(step)
        label, place = self.labels[node], step - self.starts[node]
        if self.kinds[node] == CHOICE:
            return _short.repr(label[place])
        has_dice = self.kinds[node] == ROLL and label.cup.dice
        return f"throw {_short.repr(label.shown[place])}" if has_dice else ""

    def fault(self, node: int, trouble: str) -> GameError:
        """Return an error that gives the trouble at a node, its state, and the way there."""
        steps = self.path(node)
        on_the_way = [0, *(self.leads_to[step] for step in steps)]
        states = [self.contents[n] for n in on_the_way if self.has_state(n)] or self.contents[:1]
        if len(self.weights) > len(self.leads_to):  # It was one of this node's steps that failed.
            steps.append(len(self.leads_to))
        moves = [*filter(None, map(self._describe, steps))]
        if len(moves) > 20:
            moves = [*moves[:8], f"… {len(moves) - 16:,} more …", *moves[-8:]]
        return GameError(
            f"{self.name}: {trouble}.\nState: {_short.repr(states[-1])}"
            f"\nMoves from the start: {', '.join(moves) or 'none'}"
        )


def _roll_key(roll: Roll) -> Hashable:
    """Return a key that is equal for rolls that must lead to the same places.

    Those have the same dice, and a `then` with the same code that holds the same values. They are
    followed only once. A roll that cannot be compared gets a key of its own.
    """
    then: Any = roll.then
    try:
        if type(then) is FunctionType:
            held = [cell.cell_contents for cell in then.__closure__ or ()]
            then = (then.__code__, then.__defaults__, *held, *(then.__kwdefaults__ or {}).items())
        key = (then, dice_key(roll))
        hash(key)
    except (TypeError, ValueError):
        return object()
    return key


def _checked_names(names: tuple[Any, ...]) -> tuple[Any, ...]:
    for name in names:
        if not isinstance(name, tuple) and not (isinstance(name, str) and name.strip()):
            raise GameError(f"a move's name is a string or a tuple of faces, not {name!r}")
    return names


def _exact(score: Any) -> int | Fraction:
    """Return a score as an exact number. A float counts as the decimal that it prints as."""
    score = score.item() if hasattr(score, "item") else score  # NumPy's truth values are no Real.
    if not isinstance(score, Real) or not -1e100 < cast(float, score) < 1e100:
        raise GameError(f"a Score is a number, not {_short.repr(score)}")
    exact = Fraction(score if isinstance(score, Rational) else str(score))
    return int(exact) if exact.denominator == 1 else exact


def _is_bloated(states: list[Any]) -> bool:
    """Return whether some state has grown huge, as one does that gains an item at every step."""
    try:
        return any(len(repr(state)) > 1500 for state in states)
    except (RecursionError, ValueError):
        return True


def _unhashable(outcome: Any) -> str:
    """Return the message for an outcome that a dict cannot hold."""
    if isinstance(outcome, Score):
        return f"a Score is a number, not {_short.repr(outcome.value)}"
    state = outcome.state if isinstance(outcome, Pass) else outcome
    return (
        f"{_short.repr(state)} cannot be a state, as it is not hashable;"
        " use a tuple for a list, and a frozenset for a set"
    )


def _too_large(limit: str) -> str:
    return (
        f"the game has more than {limit}, or has no end. Keep less in a state, or raise"
        f" most_states. Where a Roll's order does not matter, {SORT_ADVICE}"
    )
