"""A user's solved graph, as the solver that advice asks."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast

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
"""More results of a throw than that are told by their worth, in so many bands."""


class OwnSolver(Solver[OwnPosition]):
    def __init__(self, game: "OwnGame", values: Values) -> None:
        self._game, self._graph, self._values = game, game.graph, values
        self._exact: dict[int, Fraction] = {}
        self._reached: dict[int, Hashable] = {}
        self._branches = lru_cache(64)(self._sorted_throws)

    def worth(self, position: OwnPosition, seat: int) -> float:
        value = float(self._values.of[position.node])
        return value if seat == position.seat else 1 - value

    def ranking(self, position: OwnPosition, values: Mapping[Move, float]) -> list[Move]:
        """Among equal moves, the first is one that gets on with the game."""
        order, steps = ranked(values), self._graph.steps(position.node)
        delays_the_end = dict(
            zip(values, self._values.delays_the_end[steps.start : steps.stop], strict=False)
        )
        order.insert(
            0, order.pop(next(n for n, move in enumerate(order) if not delays_the_end[move]))
        )
        return order

    def best_step(self, position: OwnPosition) -> Transition:
        choices = position.choices()
        values = {move: self.worth_after(step, position.seat) for move, step in choices.items()}
        return choices[self.ranking(position, values)[0]]

    # Exact values

    def fraction(self, step: Transition, seat: int, endings: object) -> Fraction | None:
        after: Any = step.position
        if self._values.loops[after.node]:
            return None
        value = self._exact_value(after.node)
        return value if seat == after.seat else 1 - value

    def _exact_value(self, start: int) -> Fraction:
        """The same sums again in fractions, for the moves that the floats cannot rule out."""
        graph, exact, floats, waiting = self._graph, self._exact, self._values.of, [start]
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
        kind, label, exact = self._graph.kinds[node], self._graph.labels[node], self._exact
        if kind == SCORE:
            return Fraction(label)
        if kind in (CHOICE, PASS):
            return max(exact[n] for n in later) if kind == CHOICE else 1 - exact[later[0]]
        ways: Counter[int] = Counter()
        for n, (_throw, count) in zip(later, label.cup.throws, strict=True):
            ways[n] += count
        return Fraction(sum(exact[n] * count for n, count in ways.items()), label.cup.total)

    # The rest of a turn

    def _standing_at(self, node: int) -> OwnPosition:
        """Only its future is right: it does not know how it was reached."""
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
        position, piles = self._standing_at(node), dict[int, dict[Throw, int]]()
        cup = position.cup
        for step, (throw, ways) in zip(self._graph.steps(node), cup.throws, strict=True):
            piles.setdefault(self._graph.leads_to[step], {})[throw] = ways
        steps = {later: position.land(next(iter(pile))) for later, pile in piles.items()}
        worths = {n: self.worth_after(step, 1) for n, step in steps.items() if not step.ending}
        bands, ranks, branches = self._bands(worths), sorted(worths.values()), []
        for later, pile in piles.items():
            after, ending = cast(OwnPosition, steps[later].position), steps[later].ending
            words = ending.event if ending else self._game.throws_in_words([*pile], after)
            name = self._game.write_throw(cup, next(iter(pile)))
            event = ending.event if ending else bands.get(later)
            event = event or Event(
                name, words, GAINS[4 * ranks.index(worths[later]) // len(ranks)], worths[later]
            )
            branches.append(Branch(event, words, pile, cases=cup.total))
        return in_chart_order(branches)

    def _bands(self, worths: Mapping[int, float]) -> dict[int, Event]:
        if len(worths) <= _MOST_APART:
            return {}
        levels: list[list[int]] = []
        for node in sorted(worths, key=worths.__getitem__):
            if not levels or worths[node] - worths[levels[-1][0]] > 100 * TIE:
                levels.append([])
            levels[-1].append(node)
        count = len(levels) if len(levels) <= _MOST_APART else _BANDS
        bands, words = dict[int, Event](), self._game.words
        for n in range(count):
            own = levels[n * len(levels) // count : (n + 1) * len(levels) // count]
            low, high = worths[own[0][0]], worths[own[-1][0]]
            told = words.between(low, high) if len(own) > 1 else words.worth(low)
            event = Event(
                f"worth:{n + 1}",
                _("Then worth {value}", value=told),
                GAINS[len(GAINS) * n // count],
                low,
            )
            bands |= {node: event for level in own for node in level}
        return bands
