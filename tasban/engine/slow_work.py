"""Slow work, for a host that has many visitors: done once, and where the host wants it done."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from threading import Lock, RLock
from typing import Any, Generic, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

Worker = Callable[..., Any]
"""Calls a function with some arguments, and returns its result.

A host's worker may do that in another process, so the function must change nothing.
"""
IN_THIS_THREAD: Worker = operator.call
_lent_worker = ContextVar[Worker]("lent_worker", default=IN_THIS_THREAD)


@contextmanager
def lending(worker: Worker) -> Iterator[None]:
    """Lend a worker to the code in a `with` block that cannot be handed one, such as a cell."""
    token = _lent_worker.set(worker)
    try:
        yield
    finally:
        _lent_worker.reset(token)


class SlowResult(Generic[T]):
    """The result of one call. The first thread to ask has it worked out, and the others wait."""

    def __init__(self, work: Callable[..., T], *arguments: object) -> None:
        self._work, self._arguments = work, arguments
        self._result: T | None = None
        self._lock = Lock()

    def get(self, worker: Worker = IN_THIS_THREAD) -> T:
        """Return the result. If it is not known yet, `worker` makes the call."""
        if self._result is None:
            if worker is IN_THIS_THREAD:
                worker = _lent_worker.get()
            with self._lock:
                if self._result is None:
                    self._result = worker(self._work, *self._arguments)
        return self._result


def one_at_a_time(maxsize: int) -> Callable[[F], F]:
    """Cache a function's results, and let only one thread at a time work out a new one.

    A plain `lru_cache` would let each thread that comes too early do the work again.
    """

    def decorate(work: F) -> F:
        lock, once = RLock(), lru_cache(maxsize)(work)

        @lru_cache(maxsize)  # What is known already waits for nobody.
        @wraps(work)
        def cached(*arguments: Any) -> Any:
            with lock:
                return once(*arguments)

        return cast(F, cached)

    return decorate
