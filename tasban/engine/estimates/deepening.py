"""One table's solver at two depths, and a way for a page not to wait for the deeper."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

from tasban.engine.estimates.lookahead import Lookahead, Turns
from tasban.engine.estimates.network import Array
from tasban.engine.solver import Solver

S = TypeVar("S", bound=Solver[Any])

_put_off: ContextVar[dict["Deepening[Any]", None] | None] = ContextVar("put_off", default=None)


class Stage(NamedTuple):
    """How a part of a game is searched. docs/developers/estimates.md has the measurements."""

    tables: int
    """How many tables' turns are followed. 1 is the present turn alone."""
    margin: float
    """About the largest error in the difference between two moves: see `Game.margin`."""


@contextmanager
def without_waiting() -> Iterator[dict["Deepening[Any]", None]]:
    """Within it, a quick solver stands in for any search that is not done. It lists those."""
    token = _put_off.set(searches := dict[Deepening[Any], None]())
    try:
        yield searches
    finally:
        _put_off.reset(token)


class Deepening(Generic[S]):
    def __init__(
        self, turns: Callable[[], Turns], stage: Stage, solve: Callable[[Array], S]
    ) -> None:
        """`solve` takes each seat's chance after each ending of the turn."""
        self.turns, self.stage, self.solve = turns, stage, solve
        self._deep: S | None = None
        self._growing: Iterator[None] | None = None
        self._lock = Lock()

    @cached_property
    def quick(self) -> S:
        return self.solve(Lookahead(self.turns()).endings)

    @property
    def is_done(self) -> bool:
        return self._deep is not None or self.stage.tables == 1

    @property
    def solver(self) -> S:
        if self.stage.tables == 1:
            return self.quick
        if self._deep is None and (put_off := _put_off.get()) is not None:
            quick = self.quick  # If that fails, so would the search.
            put_off[self] = None
            return quick
        while self._deep is None:
            self._go_on()
        return self._deep

    def work(self) -> Iterator[None]:
        """Search a piece at a time, from wherever anybody left off."""
        while not self.is_done:
            self._go_on()
            yield

    def _go_on(self) -> None:
        with self._lock:
            if self._deep is None:
                # A search that is interrupted starts again.
                growing, self._growing = self._growing or self._grow(), None
                next(growing, None)
                self._growing = growing

    def _grow(self) -> Iterator[None]:
        search = Lookahead(self.turns())
        yield from search.grow(self.stage.tables)
        self._deep = self.solve(search.endings)
