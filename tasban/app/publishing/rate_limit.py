"""Slowing down floods and guesses."""

import asyncio
import time


class RateLimit:
    """A token bucket: a burst is fine, a flood is not."""

    def __init__(self, burst: float, per_second: float) -> None:
        self.burst, self.per_second = burst, per_second
        self._left, self._at = burst, time.monotonic()

    @property
    def left(self) -> float:
        """The tokens in the bucket now, with those that time has added."""
        now = time.monotonic()
        self._left = min(self.burst, self._left + (now - self._at) * self.per_second)
        self._at = now
        return self._left

    def spend(self, cost: float = 1) -> bool:
        """Take some tokens if there are enough, and return whether there were."""
        if self.left < cost:
            return False
        self._left -= cost
        return True


class MessageLimit(RateLimit):
    """The limit of one websocket, at which a long message counts as several."""

    def __init__(self) -> None:
        super().__init__(burst=300, per_second=40)

    def allows(self, message: str | bytes) -> bool:
        """Pay for a message if there are tokens enough, and return whether there were."""
        return self.spend(_cost(message))

    async def wait_for(self, message: str | bytes) -> None:
        """Wait until there are tokens enough for a message, and pay for it."""
        while not self.allows(message):
            await asyncio.sleep((_cost(message) - self.left) / self.per_second)


def _cost(message: str | bytes) -> float:
    """Return the tokens that a message takes: one, and more if it is long."""
    return 1 + len(message) / 50_000
