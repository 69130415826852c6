"""A cache for slow work that many threads may ask for at once."""

from collections.abc import Callable
from functools import lru_cache, wraps
from threading import RLock
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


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
