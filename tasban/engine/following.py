"""Following a turn through the rules, position by position, as a strategy plays it."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, cast

from tasban.engine.chain import Chain, Link, Measure
from tasban.engine.play.bots import Rule, Strategy, decide
from tasban.engine.position import WIN, Ending, Move, Position, Transition
from tasban.engine.solver import Solver
from tasban.text import InputError, _
from tasban.text.progress import progress_bar

MOST_POSITIONS = 500_000
_POSITIONS_WORTH_A_BAR = 30_000

Watcher = Callable[[Position, Mapping[Move, Transition], Move | None], object]
"""Is told of each decision: its position, its choices, and the strategy's move if there is one."""


class Turn:
    """Every position that a turn can reach from a start. A game for one player is one turn.

    With no strategy, every move is followed. A rival's decision within the turn is always the best.
    Points that are gained on the way are kept in the links, and not in the positions.

    Attributes:
        numbers: Each position's number, which is its node in a chain. A position is slow to hash.
    """

    def __init__(
        self,
        start: Position,
        solver: Solver[Any],
        strategy: Strategy | None,
        watcher: Watcher | None = None,
    ) -> None:
        self._solver, self._strategy, self._seat = solver, strategy, start.chooser
        self._watcher = watcher
        self._positions = [_without_gains(start)]
        self.numbers = {self._positions[0]: 0}
        self._links: list[list[Link]] = []
        self._chains: dict[Measure, Chain] = {}

    def follow(self) -> Iterator[float]:
        """Do the work, and after each position yield the share of the known ones that is done."""
        start = self._positions[0]
        if self._strategy is None and self._solver.least_positions(start) > MOST_POSITIONS:
            raise _too_many_positions()
        for position in self._positions:  # The list grows as new positions are met.
            self._links.append(self._links_of(position))
            if len(self._positions) > MOST_POSITIONS:
                raise _too_many_positions()
            yield len(self._links) / len(self._positions)

    def _number(self, position: Position) -> int:
        """Return a position's number. One that is new is given the next, and waits its turn."""
        number = self.numbers.setdefault(position, len(self._positions))
        if number == len(self._positions):
            self._positions.append(position)
        return number

    def _links_of(self, position: Position) -> list[Link]:
        ways: dict[tuple[Hashable, Any], int] = {}
        for count, step in self._steps(position):
            after = step.position
            # Details of a settled turn, such as which cannon is hit, matter only for winning.
            ending = step.ending or (None if after.goal == WIN else after.settled)
            key: tuple[Hashable, Any]
            if ending and (after.players > 1 or after.over):
                value = self._solver.value_after(step, self._seat)
                key = (Ending(ending.event, ending.score, value), 0)
            else:
                key = (self._number(_without_gains(after)), after.gained)
            ways[key] = ways.get(key, 0) + count
        return [(count, later, points) for (later, points), count in ways.items()]

    def _steps(self, position: Position) -> list[tuple[int, Transition]]:
        if position.dice_to_throw:
            # A rule of thumb treats alike the throws that a solver does, but a function may not.
            if isinstance(self._strategy, Rule):
                branches = self._solver.branches(position)
                return [(branch.ways, position.land(branch.example)) for branch in branches]
            return position.landings()
        if position.chooser != self._seat:
            return [(1, self._solver.best_step(position))]
        if self._strategy and not self._watcher:  # Then only one move need be made.
            return [(1, position.after(decide(self._strategy, position, position.moves)))]
        choices = position.choices()
        chosen = decide(self._strategy, position, tuple(choices)) if self._strategy else None
        if self._watcher and len(choices) > 1:
            self._watcher(position, choices, chosen)
        return [(1, choices[chosen])] if chosen else [(1, step) for step in choices.values()]

    def chain(self, measure: Measure) -> Chain:
        """Return the strategy's play as a chain, or raise a ValueError if it may never end."""

        def counting_rolls(number: int) -> list[Link]:
            rolls = int(self._positions[number].dice_to_throw > 0)
            return [(ways, later, rolls) for ways, later, _points in self._links[number]]

        if measure not in self._chains:
            chain = Chain(0, counting_rolls if measure == "rolls" else self._links.__getitem__)
            for number in chain.endless():
                raise InputError(
                    _(
                        "The strategy never ends the turn: from {position} it goes round for ever.",
                        position=str(self._positions[cast(int, number)]),
                    )
                )
            self._chains[measure] = chain
        return self._chains[measure]


def follow(start: Position, solver: Solver[Any], strategy: Strategy) -> Turn:
    """Return a turn that is followed to its end."""
    turn = Turn(start, solver, strategy)
    with_progress(share**4 for share in turn.follow())
    return turn


def with_progress(work: Iterator[float]) -> None:
    """Do some work that yields the share that is done, with a progress bar if it is long."""
    with progress_bar("Following the turn") as show_progress:
        for count, share in enumerate(work):
            if count > _POSITIONS_WORTH_A_BAR:
                show_progress(share)


def _too_many_positions() -> InputError:
    return InputError(
        _(
            "This turn has more than {most} positions, which is too many to follow one by one."
            " Start from a later position.",
            most=MOST_POSITIONS,
        )
    )


def _without_gains(position: Position) -> Position:
    return position.but(gained=0) if position.gained else position
