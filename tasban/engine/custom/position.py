"""A position of a user's game: a node of its graph, and whose turn it is."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Self, cast

from tasban.dice import Cup, Throw
from tasban.engine.custom.faces import NO_DICE
from tasban.engine.custom.graph import CHOICE, PASS, ROLL, SCORE
from tasban.engine.position import Move, Position, Transition
from tasban.text import InputError, _, quoted

if TYPE_CHECKING:
    from tasban.engine.custom.game import OwnGame


@dataclass(frozen=True, repr=False, kw_only=True)
class OwnPosition(Position):
    """A position of a game made by `dice_game`. Its `play` and `throws` use the game's own faces.

    Example:
        >>> from tasban import Roll, Score, dice_game
        >>> def heads(count):
        ...     more = min(count + 1, 9)
        ...     return Roll(1, lambda coin: more if coin == ("H",) else Score(count), faces="HT")
        >>> start = dice_game("Heads in a row", heads, start=0)
        >>> start.play("H").state, start.at(2)
        (1, tasban.position('game=heads-in-a-row&play=h.h'))
    """

    own: "OwnGame"
    node: int = 0
    last: int = 0
    """The last node on the way here that has a state."""
    since: tuple[int, ...] = field(default=(), compare=False)
    """The steps of the graph that lead from that node to this one."""
    kept: Throw = field(default=(), compare=False)
    """The dice that a move has kept back from this throw."""

    if TYPE_CHECKING:

        def but(self, **changes: object) -> Self: ...

    @property
    def game(self) -> "OwnGame":
        return self.own

    @property
    def state(self) -> Any:
        """The state as the rules know it. Between two states, this is the earlier one."""
        return self.own.graph.contents[self.last]

    def at(self, state: Any) -> "OwnPosition":
        """Return the position of a state, or raise a ValueError if no play can reach it."""
        graph = self.own.graph
        if state not in graph.nodes:
            raise InputError(_("No play leads to the state {state}.", state=quoted(state)))
        there = self.own.start.but(node=graph.nodes[state], seat=1).arrived().position
        return cast(OwnPosition, there)

    @property
    def players(self) -> int:
        return 2 if self.own.has_rival else 1

    @property
    def final_score(self) -> int | Fraction:
        graph = self.own.graph
        score: int | Fraction = graph.labels[self.node] if graph.kinds[self.node] == SCORE else 0
        return score

    @property
    def winners(self) -> tuple[int, ...] | None:
        if self.own.graph.kinds[self.node] != SCORE:
            return None
        has_winner = self.own.has_rival and self.final_score in (0, 1)
        return (self.seat_of(1 - int(self.final_score)),) if has_winner else ()

    @property
    def cup(self) -> Cup:
        graph = self.own.graph
        cup: Cup = graph.labels[self.node].cup if graph.kinds[self.node] == ROLL else NO_DICE.cup
        return cup

    @property
    def dice_to_throw(self) -> int:
        return self.cup.dice

    @property
    def throws(self) -> tuple[tuple[Any, int], ...]:
        if not self.dice_to_throw:
            return ()
        shown = self.own.graph.labels[self.node].shown
        return tuple(zip(shown, (ways for _throw, ways in self.cup.throws), strict=True))

    @property
    def names(self) -> tuple[Any, ...]:
        """The names of the legal moves, as the rules give them."""
        graph = self.own.graph
        return graph.labels[self.node] if graph.kinds[self.node] == CHOICE else ()

    def choices(self) -> dict[Move, Transition]:
        choices, rolling = {}, self.own.rolling(self.names)
        for place, move in enumerate(self.own.moves(self.names)):
            step = self.taken(place, move)
            rolls = not step.ending and bool(step.position.dice_to_throw)
            choices[rolling[place] if rolls else move] = step
        return choices

    def land(self, throw: Throw) -> Transition:
        return self.taken(self.cup.places[throw])

    def taken(self, place: int, move: Move | None = None) -> Transition:
        """Return where this node's move or throw at a place in its list leads."""
        graph = self.own.graph
        step = graph.starts[self.node] + place
        kept = move.keeps if move and move.keeps else ()
        there = self.but(node=graph.leads_to[step], since=(*self.since, step), kept=kept)
        return there.arrived(move)

    def arrived(self, by: Move | None = None) -> Transition:
        """Go on to where a player or the dice decide, or to the end."""
        graph, node, last, since = self.own.graph, self.node, self.last, self.since
        seat, passed = self.seat, False
        while True:
            if graph.has_state(node):
                last, since = node, ()
            kind = graph.kinds[node]
            if kind == PASS:
                seat, passed = 3 - seat, True  # Seats 1 and 2 swap.
            elif kind != ROLL or graph.labels[node].cup.dice:
                break
            # A pass, and a roll of no dice, have only one step.
            step = graph.starts[node]
            node, since = graph.leads_to[step], (*since, step)
        kept = self.kept if kind == ROLL and not passed else ()
        there = self.but(node=node, last=last, since=since, seat=seat, kept=kept)
        if kind == SCORE:
            score = there.final_score if seat == self.seat else 1 - there.final_score
            return Transition(there, self.own.words.scored(score))
        return Transition(there, self.own.words.passed(by) if passed else None)

    def understood(self, action: Any) -> Any:
        if self.dice_to_throw:
            is_throw = isinstance(action, Iterable)
            return self.own.graph.faces.numbered(action) if is_throw else action
        if isinstance(action, tuple | list):
            if (name := tuple(action)) in self.names:
                return self.own.moves(self.names)[self.names.index(name)]
            dice = tuple(sorted(self.own.graph.faces.numbered(name)))
            return self.own.keeps(self).get(dice, name)
        return action

    def __deepcopy__(self, _memo: object) -> "OwnPosition":
        return self  # It never changes, and its graph is large.
