"""Slow work, for a host that has many visitors: done once, and if it can be, somewhere else."""

import operator
from collections.abc import Callable
from functools import lru_cache, wraps
from threading import RLock
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

Worker = Callable[..., Any]
"""Calls a function with some arguments."""
_worker: Worker = operator.call


def use_worker(worker: Worker) -> None:
    global _worker
    _worker = worker


def in_worker(work: Callable[..., T], *arguments: object) -> T:
    """It may run in another process, so it must change nothing, and only give its result."""
    return cast(T, _worker(work, *arguments))


def one_at_a_time(maxsize: int) -> Callable[[F], F]:
    """Like `lru_cache`, which would let each thread that comes too early do the work again."""

    def decorate(work: F) -> F:
        lock, once = RLock(), lru_cache(maxsize)(work)

        @lru_cache(maxsize)  # What is known already waits for nobody.
        @wraps(work)
        def cached(*arguments: Any) -> Any:
            with lock:
                return once(*arguments)

        return cast(F, cached)

    return decorate
