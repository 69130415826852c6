"""Following a user's rules everywhere once, to make the game's graph.

Each new state, roll, choice or result gets the next number. To write a node down is to note its
shape, and to put its outcomes on a list. A few dozen nodes at a time, those outcomes are turned
into numbers, which meets the next nodes. This runs for every step of a game, and so is kept lean.

Say that the start, node 0, gives `{"stop": Score(2), "go": "on"}`. Its shape is noted, and both
outcomes go on the list. The score becomes node 1, and is written down at once, with no outcome of
its own. The state "on" becomes node 2, and waits for the next level. So far:

    order     0                       1
    shapes    Menu("stop", "go")      Result(2)
    leads_to  1, 2
"""

from array import array
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from types import NoneType
from typing import Any

import numpy as np

from tasban.engine.custom import faults
from tasban.engine.custom.faces import Faces, function_key
from tasban.engine.custom.graph import NO_STATE, Graph
from tasban.engine.custom.limits import Limits
from tasban.engine.custom.rules import Gain, GameError, Pass, Roll, RollAndKeep, Rules, Score
from tasban.engine.custom.shapes import GAIN, PASS, SCORE, Menu, Result, Shape, Throws, menu_of

_STATES_A_BATCH = 64
_MANY_THROWS = 100
"""In a roll with so many throws, those that lead to the same place are given one step."""

Handlers = dict[type, Callable[[Any], int]]
"""For each kind of outcome that is no state, the function that gives its node."""


class Walk:
    """One walk through a game's rules, breadth first."""

    def __init__(self, name: str, rules: Rules, most_states: int) -> None:
        self._name, self._rules, self._limits = name, rules, Limits(most_states)
        self._faces = Faces()
        self._contents: list[Any] = []
        self._states: dict[Hashable, int] = {}
        # What is written down: the nodes, their shapes, and the nodes that their steps lead to.
        self._order: list[int] = []
        self._shapes: list[Shape] = []
        self._leads_to = array("I")
        self._all_order = array("I")
        """`_order` is moved here after each batch. A list is faster, but an array is smaller."""
        # What is still to do.
        self._outcomes: list[Any] = []
        self._waiting_rolls: dict[int, Roll | RollAndKeep] = {}
        # Whatever is met twice is written down once.
        self._menus: dict[tuple[Any, ...], Menu] = {}
        self._results: dict[Hashable, Result] = {}
        self._scores: dict[Hashable, int] = {}
        self._passes: dict[Hashable, int] = {}
        self._gains: defaultdict[Hashable, dict[int, int]] = defaultdict(dict)
        self._rolls: dict[Hashable, int] = {}
        self._merged: dict[tuple[Throws, bytes], Throws] = {}
        self._after_a_throw: Handlers = {
            Score: self._score,
            Gain: self._gain,
            Pass: self._pass,
            Roll: self._roll,
            RollAndKeep: self._roll,
            NoneType: self._nothing,
            type: self._class,
            **dict.fromkeys([dict, OrderedDict, defaultdict], self._choice),
        }
        self._after_a_move: Handlers = {**self._after_a_throw, Roll: self._roll_of_a_move}

    def run(self, start: Any, tell: Callable[[float, int], object]) -> Graph:
        """Return the graph of all that play can reach, or raise a `GameError` at a fault.

        Now and then it calls `tell` with the share of the known states that is done, and the
        number of steps and throws so far.
        """
        try:
            self._states[start] = self._add(start)
        except TypeError:
            raise GameError(f"{self._name}: {faults.not_hashable(start)}.") from None
        contents, limits = self._contents, self._limits
        done = 0
        while done < len(contents) or self._waiting_rolls:
            level = [n for n in range(done, len(contents)) if contents[n] is not NO_STATE]
            done = len(contents)
            limits.go_deeper(map(contents.__getitem__, level))
            for first in range(0, len(level) or 1, _STATES_A_BATCH):
                batch = level[first : first + _STATES_A_BATCH]
                if trouble := limits.trouble(len(self._states), len(self._leads_to)):
                    raise self._fault([*batch, *self._waiting_rolls, 0][0], GameError(trouble))
                self._expand_states(batch)
                limits.states_done += len(batch)
                self._throw_waiting_rolls()
                tell(limits.states_done / len(self._states), len(self._leads_to) + limits.throws)
        return self._graph()

    def _graph(self) -> Graph:
        self._all_order.fromlist(self._order)
        order = np.frombuffer(self._all_order, np.int32)
        leads_to = np.frombuffer(self._leads_to, np.int32)
        # The first two are large, and the handlers hold this object in a circle.
        for table in (self._gains, self._rolls, self._after_a_throw, self._after_a_move):
            table.clear()
        return Graph(
            self._name, self._faces, self._states, self._contents, order, self._shapes, leads_to
        )

    def _fault(self, node: int | None, error: Exception, step: int | None = None) -> GameError:
        """Return the fault for an error at a node, or with None at the next step to be numbered."""
        trouble = str(error) if isinstance(error, GameError) else f"the rules raised {error!r}"
        graph = self._graph()
        if node is None:
            node = int(graph.owners(np.array([len(graph.leads_to)]))[0])
            step = len(graph.leads_to) - int(graph.starts[node])
        fault = faults.fault(graph, node, trouble, step)
        fault.__cause__ = None if isinstance(error, GameError) else error
        return fault

    # Calling the rules

    def _expand_states(self, nodes: list[int]) -> None:
        rules, contents, menus, outcomes = self._rules, self._contents, self._menus, self._outcomes
        for node in nodes:
            try:
                given = rules(contents[node])
                if isinstance(given, dict):
                    self._shapes.append(menus.get(tuple(given)) or self._new_menu(given))
                    self._order.append(node)
                    outcomes += given.values()
                else:
                    self._expand_without_a_choice(node, given)
            except Exception as error:
                self._number_the_outcomes(self._after_a_move)
                raise self._fault(node, error)  # noqa: B904 - The fault has its cause already.
        self._number_the_outcomes(self._after_a_move)

    def _expand_without_a_choice(self, node: int, given: Any) -> None:
        if isinstance(given, Score | Gain | Pass):
            self._write_result(node, given)
        elif isinstance(given, Roll | RollAndKeep):
            self._waiting_rolls[node] = given
        else:
            raise GameError(
                f"the rules gave {faults.short(given)}, where a dict of moves, a Roll or a Score"
                " is needed"
            )

    def _throw_waiting_rolls(self) -> None:
        rolls, self._waiting_rolls = self._waiting_rolls, {}
        shape_of, outcomes = self._faces.shape_of, self._outcomes
        for node, roll in rolls.items():
            try:
                shape = shape_of(roll)
            except Exception as error:
                self._number_the_outcomes(self._after_a_throw)
                raise self._fault(node, error)  # noqa: B904
            if is_large := shape.size >= _MANY_THROWS:
                self._number_the_outcomes(self._after_a_throw)
                self._limits.throws += shape.size
                if trouble := self._limits.trouble(len(self._states), len(self._leads_to)):
                    raise self._fault(node, GameError(trouble))
            self._order.append(node)
            self._shapes.append(shape)
            first = len(outcomes)
            try:
                outcomes += map(roll.then, shape.arguments)
                if len(outcomes) < first + shape.size:
                    raise StopIteration  # `then` raised it, and `map` took that for its own end.
            except Exception as error:  # The throws before the one at fault are on the list.
                raise self._fault(node, error, len(outcomes) - first)  # noqa: B904
            if is_large:
                self._number_a_large_roll(shape)
        self._number_the_outcomes(self._after_a_throw)

    def _number_a_large_roll(self, shape: Shape) -> None:
        """Number one roll's outcomes. Give it one step for each node, if that saves much."""
        place, first = len(self._shapes) - 1, len(self._leads_to)
        self._number_the_outcomes(self._after_a_throw)
        later = self._leads_to[first : first + shape.size].tolist()
        distinct = list(dict.fromkeys(later))
        if not isinstance(shape, Throws) or 2 * len(distinct) > len(later):
            return
        step_to = {node: step for step, node in enumerate(distinct)}
        new_steps = array("I", map(step_to.__getitem__, later))
        key = (shape, new_steps.tobytes())
        if key not in self._merged:
            step_of = array("I", map(new_steps.__getitem__, shape.step_of))
            self._merged[key] = shape.grouped(step_of, range(len(distinct)))
        self._shapes[place] = self._merged[key]
        self._leads_to[first : first + shape.size] = array("I", distinct)

    # Finding the node of each outcome, which is added if it is new

    def _number_the_outcomes(self, handlers: Handlers) -> None:
        states, contents, later = self._states, self._contents, []
        outcome = None
        try:
            for outcome in self._outcomes:  # A new choice or result puts its own on the list.
                if type(outcome) in handlers:
                    node = handlers[type(outcome)](outcome)
                elif (node := states.get(outcome)) is None:  # type: ignore[assignment]
                    node = states[outcome] = len(contents)
                    contents.append(outcome)
                later.append(node)
        except Exception as error:
            self._leads_to.fromlist(later)
            is_unhashable = isinstance(error, TypeError) and not isinstance(outcome, Roll)
            raise self._fault(None, faults.not_hashable(outcome) if is_unhashable else error)  # noqa: B904
        self._leads_to.fromlist(later)
        self._all_order.fromlist(self._order)
        self._order.clear()
        self._outcomes.clear()

    def _add(self, contents: Any = NO_STATE) -> int:
        self._contents.append(contents)
        return len(self._contents) - 1

    def _nothing(self, _outcome: None) -> int:
        raise GameError("this leads to nothing; is a `return` missing?")

    def _class(self, outcome: type) -> int:
        if outcome in (Score, Gain, Pass, Roll, RollAndKeep):
            raise GameError(f"this leads to {outcome.__name__} itself; write {outcome.__name__}(…)")
        if outcome not in self._states:
            self._states[outcome] = self._add(outcome)
        return self._states[outcome]

    def _new_menu(self, moves: dict[Any, Any]) -> Menu:
        menu = self._menus[tuple(moves)] = menu_of(faults.checked_moves(tuple(moves)))
        return menu

    def _choice(self, moves: dict[Any, Any]) -> int:
        if len(self._outcomes) > self._limits.most_steps:
            raise GameError("these moves lead on and on; does a dict of moves hold itself?")
        self._shapes.append(self._menus.get(tuple(moves)) or self._new_menu(moves))
        self._order.append(node := self._add())
        self._outcomes += moves.values()
        return node

    def _write_result(self, node: int, result: Score | Gain | Pass) -> int:
        """Write down a score, a gain or a pass, and return its node."""
        if isinstance(result, Score):
            kind, points, onward = SCORE, result.value, []
        elif isinstance(result, Gain):
            kind, points, onward = GAIN, result.points, [result.then]
        else:
            kind, points, onward = PASS, 0, [result.state]
        key = (kind, points, faults.checked_name(result.name))
        if not isinstance(points, Hashable) or key not in self._results:
            exact = faults.exact_points(points, is_a_score=kind == SCORE)
            self._results[key] = Result(kind, len(onward), exact, result.name)
        self._order.append(node)
        self._shapes.append(self._results[key])
        self._outcomes += onward
        return node

    def _score(self, score: Score) -> int:
        key = score.value if score.name is None else (Score, score.value, score.name)
        node = self._scores.get(key)
        if node is None:
            node = self._scores[key] = self._write_result(self._add(), score)
        return node

    def _pass(self, passed: Pass) -> int:
        key = passed.state if passed.name is None else (Pass, passed.state, passed.name)
        node = self._passes.get(key)
        if node is None:
            node = self._passes[key] = self._write_result(self._add(), passed)
        return node

    def _gain(self, gain: Gain) -> int:
        """Gains of the same points on the way to the same state share a node."""
        if type(gain.then) in self._after_a_throw:
            return self._write_result(self._add(), gain)
        later = self._states.get(gain.then)
        if later is None:
            later = self._states[gain.then] = self._add(gain.then)
        nodes = self._gains[gain.points if gain.name is None else (Gain, gain.points, gain.name)]
        node = nodes.get(later)
        if node is None:
            node = nodes[later] = self._write_result(self._add(), gain)
        return node

    def _roll(self, roll: Roll | RollAndKeep) -> int:
        """Rolls of the same dice with the same `then` share a node, and so a roll can loop."""
        key = (self._faces.shape_of(roll), function_key(roll.then))
        node = self._rolls.get(key)
        if node is None:
            node = self._rolls[key] = self._add()
            self._waiting_rolls[node] = roll
        return node

    def _roll_of_a_move(self, roll: Roll) -> int:
        """To follow one die costs less than to look it up. Any loop here goes through a state."""
        if roll.n != 1:
            return self._roll(roll)
        node = len(self._contents)
        self._contents.append(NO_STATE)
        self._waiting_rolls[node] = roll
        return node
