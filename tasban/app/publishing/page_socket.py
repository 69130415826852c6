"""The websocket of a page, whether it leads to a room, to the markbook or to a kernel.

The checks on a request, pings, the limit on floods, sending and hanging up are all here. A
subclass says only who may connect, and where their messages go.
"""

import asyncio
import time
from collections.abc import Awaitable
from enum import IntEnum
from types import TracebackType

from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from tasban.app.publishing.rate_limit import MessageLimit
from tasban.app.publishing.services import WithServices
from tasban.app.publishing.web import check_request


class Close(IntEnum):
    """Why a socket is closed. static/room.js and static/site.js act on those from 4001 up."""

    FLOOD = 1008
    RESTART = 1012
    TRY_LATER = 1013
    TAKEN_OVER = 4001
    """Another tab has this page's place, so it must not come back by itself."""
    WHICH_PUPIL = 4002
    """The tab must go to the join page, and say which pupil it is."""
    NOT_ALLOWED = 4003
    """The page must reload, for the server to send it where it belongs."""


class PageSocket(WithServices, WebSocketHandler):
    most_unsent: float = 50
    """How many messages may wait for a browser that has stopped reading."""

    def initialize(self) -> None:
        self.last_heard = time.monotonic()
        self._limit = MessageLimit()
        self._unsent = 0

    def admit(self, *path: str) -> None:
        """Get ready for the handshake, or refuse it by raising an `HTTPError`."""

    def receive(self, message: str | bytes) -> Awaitable[None] | None:
        """Handle any message but a ping. Nothing more is read until the result has been awaited."""
        raise NotImplementedError

    def leave(self) -> None:
        """Give up what this page holds. It may be called more than once."""

    async def get(self, *path: str) -> None:
        check_request(self, self.site)
        self.admit(*path)
        await super().get(*path)

    def on_message(self, message: str | bytes) -> Awaitable[None] | None:
        """Answer a ping, and hand any other message to `receive`."""
        self.last_heard = time.monotonic()
        if message not in ("ping", b"ping"):
            return self.receive(message)
        # A page's script cannot see the protocol's own pings, so it sends these.
        if self.charge_for(message):
            self.send("pong")
        return None

    def charge_for(self, message: str | bytes) -> bool:
        """Count a message against this socket's limit. Past that, hang up and return False."""
        is_allowed = self._limit.allows(message)
        if not is_allowed:
            self.hang_up(Close.FLOOD)
        return is_allowed

    @property
    def is_backed_up(self) -> bool:
        """Whether the browser has stopped reading, so that too many messages wait for it."""
        return self._unsent > self.most_unsent

    def send(self, message: str | bytes) -> None:
        """Send text or bytes. A page that has closed, even in mid-message, is no error."""
        if self.is_backed_up:
            self.hang_up()
            return
        try:
            # Not `self.write_message`, which a kernel's socket overrides to filter what it sends.
            sending = WebSocketHandler.write_message(self, message, isinstance(message, bytes))
        except WebSocketClosedError:
            return
        self._unsent += 1
        sending.add_done_callback(self._on_sent)

    def _on_sent(self, sending: asyncio.Future[None]) -> None:
        self._unsent -= 1
        if not sending.cancelled():
            sending.exception()  # asyncio would log an error that nobody has looked at.

    def hang_up(self, code: Close = Close.TRY_LATER) -> None:
        self.leave()
        self.close(code)

    def on_close(self) -> None:
        self.leave()
        super().on_close()

    def write_error(self, status_code: int, **kwargs: object) -> None:
        """Refuse a handshake with its status alone, since no browser would show a page."""
        self.finish()

    def log_exception(
        self, typ: type[BaseException] | None, value: BaseException | None, tb: TracebackType | None
    ) -> None:
        """Log a fault, but not a request that was simply refused."""
        if not isinstance(value, HTTPError):
            super().log_exception(typ, value, tb)


def as_bytes(message: str | bytes) -> bytes:
    return message.encode() if isinstance(message, str) else message
