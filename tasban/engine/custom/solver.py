"""A user's solved graph, as the solver that advice asks."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from tasban.dice import Throw
from tasban.engine.custom.graph import CHOICE, PASS, SCORE
from tasban.engine.custom.position import OwnPosition
from tasban.engine.custom.values import Values
from tasban.engine.custom.words import GAINS
from tasban.engine.position import Ending, Event, Move, Transition
from tasban.engine.solver import TIE, Branch, Fork, Solver, in_chart_order, ranked
from tasban.text import _

if TYPE_CHECKING:
    from tasban.engine.custom.game import OwnGame

_MOST_APART, _BANDS = 8, 6
"""A throw with more results than the first number shows them in so many bands, by their value."""


class OwnSolver(Solver[OwnPosition]):
    """Looks a position's value up in the solved graph, and follows best play through it."""

    def __init__(self, game: "OwnGame", values: Values) -> None:
        self._game, self._graph, self._values = game, game.graph, values
        self._exact: dict[int, Fraction] = {}
        self._reached: dict[int, Hashable] = {}
        self._branches = lru_cache(64)(self._sorted_throws)

    def value(self, position: OwnPosition, seat: int) -> float:
        value = float(self._values.of[position.node])
        return value if seat == position.seat else 1 - value

    def ranking(self, position: OwnPosition, values: Mapping[Move, float]) -> list[Move]:
        """Return the moves best first. Among equals, one that gets on with the game leads."""
        order, steps = ranked(values), self._graph.steps(position.node)
        # Only moves that tie with the best are marked. Always to take those could loop for ever.
        delays = self._values.delays_the_end[steps.start : steps.stop]
        delays_the_end = dict(zip(values, delays, strict=False))
        first = next(move for move in order if not delays_the_end[move])
        order.remove(first)
        return [first, *order]

    def best_step(self, position: OwnPosition) -> Transition:
        choices = position.choices()
        values = {move: self.value_after(step, position.seat) for move, step in choices.items()}
        return choices[self.ranking(position, values)[0]]

    # Exact values

    def fraction(self, step: Transition, seat: int, endings: object) -> Fraction | None:
        """Return a step's value as a fraction, or None if a loop lies ahead of it."""
        after = cast(OwnPosition, step.position)
        if self._values.loops[after.node]:
            return None
        value = self._exact_value(after.node)
        return value if seat == after.seat else 1 - value

    def _exact_value(self, start: int) -> Fraction:
        """Work a node's value out again in fractions, skipping moves that the floats rule out."""
        graph, exact, floats = self._graph, self._exact, self._values.of
        waiting = [start]  # A stack, since a game may be too deep for recursion.
        while waiting:
            node = waiting[-1]
            kind, later = graph.kinds[node], [graph.leads_to[step] for step in graph.steps(node)]
            if kind == CHOICE:
                least = floats[node] - 1e-9 * max(1, abs(floats[node]))
                later = [n for n in later if floats[n] >= least]
            if missing := {n for n in later if n not in exact}:
                waiting += missing
            elif waiting.pop() not in exact:
                exact[node] = self._summed(node, later)
        return exact[start]

    def _summed(self, node: int, later: Sequence[int]) -> Fraction:
        """Return a node's exact value, once those of the nodes that follow it are known."""
        kind, label, exact = self._graph.kinds[node], self._graph.labels[node], self._exact
        if kind == SCORE:
            return Fraction(label)
        if kind == CHOICE:
            return max(exact[n] for n in later)
        if kind == PASS:
            return 1 - exact[later[0]]
        ways: Counter[int] = Counter()
        for n, (_throw, count) in zip(later, label.cup.throws, strict=True):
            ways[n] += count
        return Fraction(sum(exact[n] * count for n, count in ways.items()), label.cup.total)

    # The rest of a turn

    def _standing_at(self, node: int) -> OwnPosition:
        """Return a position at a node. It can be played on, but does not know its past."""
        return self._game.start.but(node=node, seat=1)

    def node(self, position: OwnPosition) -> Hashable:
        return position.node

    def fork(self, node: int, seat: int) -> Fork:
        position, ways = self._standing_at(node), Counter[Hashable]()
        for place, (_throw, count) in enumerate(position.cup.throws):
            later = self._graph.leads_to[self._graph.starts[node] + place]
            if later not in self._reached:
                reached = self.play_on(position.taken(place), 1)
                self._reached[later] = reached if isinstance(reached, Ending) else reached.node
            ways[self._reached[later]] += count
        return [(count, later) for later, count in ways.items()]

    def branches(self, position: OwnPosition) -> Sequence[Branch]:
        return self._branches(position.node)

    def _sorted_throws(self, node: int) -> Sequence[Branch]:
        """Return a roll's throws, with one branch for each node that they can lead to."""
        position, piles = self._standing_at(node), dict[int, dict[Throw, int]]()
        cup = position.cup
        for step, (throw, ways) in zip(self._graph.steps(node), cup.throws, strict=True):
            piles.setdefault(self._graph.leads_to[step], {})[throw] = ways
        steps = {later: position.land(next(iter(pile))) for later, pile in piles.items()}
        values = {n: self.value_after(step, 1) for n, step in steps.items() if not step.ending}
        bands, ranks = self._bands(values), sorted(values.values())
        branches = []
        for later, pile in piles.items():
            after, ending = cast(OwnPosition, steps[later].position), steps[later].ending
            words = ending.event if ending else self._game.throws_in_words([*pile], after)
            if ending:
                event = ending.event
            elif later in bands:
                event = bands[later]
            else:
                name = self._game.write_throw(cup, next(iter(pile)))
                quarter = 4 * ranks.index(values[later]) // len(ranks)
                event = Event(name, words, GAINS[quarter], values[later])
            branches.append(Branch(event, words, pile, cases=cup.total))
        return in_chart_order(branches)

    def _bands(self, values: Mapping[int, float]) -> dict[int, Event]:
        """Return the band of values that each node falls in, or nothing if the nodes are few."""
        if len(values) <= _MOST_APART:
            return {}
        levels: list[list[int]] = []  # The nodes of each distinct value, lowest first.
        for node in sorted(values, key=values.__getitem__):
            if not levels or values[node] - values[levels[-1][0]] > 100 * TIE:
                levels.append([])
            levels[-1].append(node)
        count = len(levels) if len(levels) <= _MOST_APART else _BANDS
        bands, words = dict[int, Event](), self._game.words
        for n in range(count):
            band = levels[n * len(levels) // count : (n + 1) * len(levels) // count]
            low, high = values[band[0][0]], values[band[-1][0]]
            value = words.between(low, high) if len(band) > 1 else words.of_value(low)
            event = Event(
                f"worth:{n + 1}",
                _("Then worth {value}", value=value),
                GAINS[len(GAINS) * n // count],
                low,
            )
            bands |= {node: event for level in band for node in level}
        return bands
