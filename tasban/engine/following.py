"""Following a turn through the rules, position by position, as a strategy plays it."""

from collections.abc import Hashable, Iterator
from typing import Any

from tasban.engine.chain import Chain, Link, Measure
from tasban.engine.play.bots import Rule, Strategy, decide
from tasban.engine.position import WIN, Move, Position, Transition
from tasban.engine.solver import Solver
from tasban.text import InputError, _
from tasban.text.progress import progress_bar

MOST_POSITIONS = 500_000
_POSITIONS_WORTH_A_BAR = 30_000


class Turn:
    """Every position that a turn can reach from a start. A game for one player is one turn.

    With no strategy, every move is followed. A rival's decision within the turn is always the best.
    Points that are gained on the way are kept in the links, and not in the positions.

    Attributes:
        decisions: The positions where the player has a choice, with the strategy's move there.
    """

    def __init__(self, start: Position, solver: Solver[Any], strategy: Strategy | None) -> None:
        self._solver, self._strategy, self._seat = solver, strategy, start.chooser
        self._start = _without_gains(start)
        self.decisions: dict[Position, Move | None] = {}
        self._links: dict[Position, list[Link]] = {}

    def follow(self) -> Iterator[float]:
        """Do the work, and after each position yield the share of the known ones that is done."""
        if self._strategy is None and self._solver.least_positions(self._start) > MOST_POSITIONS:
            raise _too_many_positions()
        queue, met = [self._start], {self._start}
        for position in queue:  # The queue grows as new positions are met.
            links = self._links[position] = self._links_of(position)
            for _ways, later, _points in links:
                if isinstance(later, Position) and later not in met:
                    met.add(later)
                    queue.append(later)
            if len(queue) > MOST_POSITIONS:
                raise _too_many_positions()
            yield len(self._links) / len(queue)

    def _links_of(self, position: Position) -> list[Link]:
        ways: dict[tuple[Hashable, Any], int] = {}
        for count, step in self._steps(position):
            after = step.position
            # Details of a settled turn, such as which cannon is hit, matter only for winning.
            ending = step.ending or (None if after.goal == WIN else after.settled)
            key: tuple[Hashable, Any]
            if ending and (after.players > 1 or after.over):
                key = (ending._replace(value=self._solver.value_after(step, self._seat)), 0)
            else:
                key = (_without_gains(after), after.gained)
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
        if self._strategy is None:
            choices = position.choices()
            if len(choices) > 1:
                self.decisions[position] = None
            return [(1, step) for step in choices.values()]
        moves = position.moves
        chosen = decide(self._strategy, position, moves)
        if len(moves) > 1:
            self.decisions[position] = chosen
        return [(1, position.after(chosen))]

    def chain(self, measure: Measure) -> Chain:
        """Return the strategy's play as a chain, or raise a ValueError if it may never end."""

        def counting_rolls(position: Position) -> list[Link]:
            rolls = int(position.dice_to_throw > 0)
            return [(ways, later, rolls) for ways, later, _points in self._links[position]]

        chain = Chain(
            self._start, counting_rolls if measure == "rolls" else self._links.__getitem__
        )
        for position in chain.endless():
            raise InputError(
                _(
                    "The strategy never ends the turn: from {position} it goes round for ever.",
                    position=str(position),
                )
            )
        return chain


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
