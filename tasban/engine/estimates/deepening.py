"""One table's estimate at two depths: a quick one, and a search that can be done in pieces."""

from collections.abc import Callable, Iterator
from functools import cached_property
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

from tasban.engine.estimates.lookahead import Lookahead, Turns
from tasban.engine.estimates.network import Array
from tasban.engine.solver import Solver

S = TypeVar("S", bound=Solver[Any])


class Stage(NamedTuple):
    """How a part of a game is searched. docs/developers/estimates.md has the measurements."""

    tables: int
    """How many tables' turns are followed. 1 is the present turn alone."""
    margin: float
    """About the largest error in the difference between two moves: see `Game.margin`."""


class Deepening(Generic[S]):
    """The search of one table. Several threads may share it, and each goes on with its work."""

    def __init__(
        self, turns: Callable[[], Turns], stage: Stage, solve: Callable[[Array], S]
    ) -> None:
        """Prepare a search, without starting it.

        `turns` makes the game's array form. `solve` makes a solver, given each seat's chance after
        each ending of the turn.
        """
        self.turns, self.stage, self.solve = turns, stage, solve
        self._deep: S | None = None
        self._growing: Iterator[None] | None = None
        self._lock = Lock()

    @cached_property
    def quick(self) -> S:
        """The solver that looks no further than the end of this turn."""
        return self.solve(Lookahead(self.turns()).endings)

    @property
    def is_done(self) -> bool:
        return self._deep is not None or self.stage.tables == 1

    @property
    def solver(self) -> S:
        """The deepest solver. Asking for it finishes the search."""
        while not self.is_done:
            self._do_a_piece()
        return self._deep or self.quick

    def work(self) -> Iterator[None]:
        """Search a piece at a time, from wherever anybody left off."""
        while not self.is_done:
            self._do_a_piece()
            yield

    def _do_a_piece(self) -> None:
        """Take the search one piece further, unless another thread has just finished it."""
        with self._lock:
            if self._deep is None:
                growing = self._growing or self._grow()
                self._growing = None  # If this piece is interrupted, the search starts again.
                next(growing, None)
                self._growing = growing

    def _grow(self) -> Iterator[None]:
        """Run the whole search, yielding between its pieces, and keep the solver that results."""
        search = Lookahead(self.turns())
        yield from search.grow(self.stage.tables)
        self._deep = self.solve(search.endings)
