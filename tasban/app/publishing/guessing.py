"""Slowing whoever guesses at codes, without locking out the class that shares their address."""

import asyncio
import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from tasban.app.publishing.rate_limit import RateLimit

T = TypeVar("T")

_FREE_TRIES, _SECONDS_A_TRY = 20, 2.0
_MOST_WAITING, _MOST_SECONDS, _MOST_REMEMBERED = 100, 20, 5000


class TooManyTriesError(Exception):
    pass


@dataclass
class _Address:
    limit: RateLimit = field(default_factory=lambda: RateLimit(_FREE_TRIES, 1 / _SECONDS_A_TRY))
    wrong: Counter[str] = field(default_factory=Counter)
    """By device."""
    line: list[tuple[int, int, str]] = field(default_factory=list)


class Guesses:
    """Past its free tries, an address has each wrong code make the next try wait.

    Right and wrong tries wait alike, so the wait tells nothing. Right ones cost no time, and the
    devices that have been wrong least go first.
    """

    def __init__(self) -> None:
        self._addresses: dict[str, _Address] = {}
        self._order = itertools.count()

    async def check(
        self, address: str, device: str, look_up: Callable[[], T | None], *, may_wait: bool = True
    ) -> T | None:
        if len(self._addresses) > _MOST_REMEMBERED:
            known = self._addresses.items()
            self._addresses = {key: own for key, own in known if own.limit.left < _FREE_TRIES}
        own = self._addresses.setdefault(address, _Address())
        if own.line or own.limit.left < 1:
            is_in_line = any(device == other for _wrong, _order, other in own.line)
            if is_in_line or len(own.line) >= _MOST_WAITING or not may_wait:
                raise TooManyTriesError
            await self._wait_in_line(own, (own.wrong[device], next(self._order), device))
        if (found := look_up()) is None:
            own.limit.spend()
            if len(own.wrong) > _MOST_REMEMBERED:
                own.wrong.clear()
            own.wrong[device] += 1
        return found

    async def _wait_in_line(self, own: _Address, place: tuple[int, int, str]) -> None:
        own.line.append(place)
        try:
            async with asyncio.timeout(_MOST_SECONDS):
                while own.limit.left < 1 or min(own.line) != place:
                    await asyncio.sleep(0.02)
        except TimeoutError:
            raise TooManyTriesError from None
        finally:
            own.line.remove(place)
