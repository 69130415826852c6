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
    """A code was not checked, because too many wrong ones have come from its address."""


@dataclass
class _Address:
    """The wrong codes that have lately come from one IP address, and the tries that wait there."""

    limit: RateLimit = field(default_factory=lambda: RateLimit(_FREE_TRIES, 1 / _SECONDS_A_TRY))
    wrong: Counter[str] = field(default_factory=Counter)
    """How many wrong codes each device has sent."""
    line: list[tuple[int, int, str]] = field(default_factory=list)
    """Each waiting try, as its device's wrong codes, its order of arrival and its device."""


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
        """Wait for a device's turn, and return what `look_up` gives. None is a wrong guess.

        It raises `TooManyTriesError` if the line is full, or the wait too long or not allowed.
        """
        if len(self._addresses) > _MOST_REMEMBERED:
            self._forget_quiet_addresses()
        record = self._addresses.setdefault(address, _Address())
        if record.line or record.limit.left < 1:
            is_in_line = any(device == other for _wrong, _order, other in record.line)
            if is_in_line or len(record.line) >= _MOST_WAITING or not may_wait:
                raise TooManyTriesError
            await self._wait_in_line(record, (record.wrong[device], next(self._order), device))
        if (result := look_up()) is None:
            record.limit.spend()
            if len(record.wrong) > _MOST_REMEMBERED:
                record.wrong.clear()
            record.wrong[device] += 1
        return result

    def _forget_quiet_addresses(self) -> None:
        """Drop the records of addresses that have all their free tries again."""
        self._addresses = {
            address: record
            for address, record in self._addresses.items()
            if record.limit.left < _FREE_TRIES
        }

    async def _wait_in_line(self, record: _Address, place: tuple[int, int, str]) -> None:
        """Wait until a try is first in its address's line and the address has earned one more."""
        record.line.append(place)
        try:
            async with asyncio.timeout(_MOST_SECONDS):
                while record.limit.left < 1 or min(record.line) != place:
                    await asyncio.sleep(0.02)
        except TimeoutError:
            raise TooManyTriesError from None
        finally:
            record.line.remove(place)
