"""Taking connections: on a port that is really ours, and no more than the system can hold."""

import asyncio
import contextlib
import errno
import socket
import time
from collections.abc import Callable
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPConnection, HTTPMessageDelegate, HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.iostream import IOStream
from tornado.netutil import bind_sockets
from tornado.routing import Router
from tornado.web import Application

from tasban.app.publishing import system
from tasban.text import InputError, _

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
DEFAULT_PORT = 8866
_PORTS_TO_TRY = 20
_OWN_FILES = 40
"""Open files that are set aside for pipes, notebooks and scripts."""
HEADROOM = 32
"""Connections that no pupil's page may hold, so that pages load and the teacher gets in."""
_IDLE_SECONDS, _IDLE_SECONDS_WHEN_FULL = 10, 0.5


def _is_answered(port: int) -> bool:
    """Return whether anything listens on a port.

    Windows and macOS let two servers share a port if only one of them is on loopback.
    """
    with contextlib.suppress(OSError):
        socket.create_connection((LOOPBACK, port), 0.25).close()
        return True
    return False


def bind(address: str, port: int | None) -> list[socket.socket]:
    """Listen on a port, or with None on the first free one from `DEFAULT_PORT` up."""
    ports = range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TO_TRY) if port is None else [port]
    for tried in ports:
        if tried and address in (LOOPBACK, EVERYWHERE) and _is_answered(tried):
            continue
        try:
            return bind_sockets(tried, address, backlog=1024)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                reason = str(error.strerror)
                raise InputError(
                    _("Cannot listen on {address}: {reason}.", address=address, reason=reason)
                ) from error
    raise InputError(
        _(
            "Port {port} is in use or not allowed. Close the other program, or pick another "
            "with --port.",
            port=str(tried),
        )
    )


async def _until_readable(listening: socket.socket) -> None:
    loop, is_readable = IOLoop.current(), asyncio.Event()
    loop.add_handler(listening, lambda _socket, _events: is_readable.set(), IOLoop.READ)
    try:
        await is_readable.wait()
    finally:
        loop.remove_handler(listening)


class Listener(Router):
    """Accepts connections for an application, up to the system's limit on open files.

    At the limit, idle connections are closed, and new ones wait in the system's queue. `kernels`
    counts the running kernels, whose sockets share that limit.
    """

    def __init__(self, application: Application, kernels: Callable[[], int]) -> None:
        self._application, self._kernels = application, kernels
        self._http = HTTPServer(
            self, max_body_size=100_000, idle_connection_timeout=_IDLE_SECONDS, body_timeout=20
        )
        self._most = system.most_sockets() - _OWN_FILES
        self._streams: set[IOStream] = set()
        self._idle_since: dict[IOStream, float] = {}
        self._accepting: dict[socket.socket, asyncio.Task[None]] = {}

    @property
    def places(self) -> int:
        """How many connections can be open beside the kernels."""
        return self._most - system.SOCKETS_A_KERNEL * self._kernels()

    @property
    def spare(self) -> int:
        """How many more connections can be opened now."""
        self._streams = {stream for stream in self._streams if not stream.closed()}
        self._idle_since = {s: at for s, at in self._idle_since.items() if s in self._streams}
        return self.places - len(self._streams)

    def start_request(self, server_conn: Any, request_conn: HTTPConnection) -> HTTPMessageDelegate:
        """Note that a connection is idle. Tornado calls this as it begins to wait for a request."""
        self._idle_since[server_conn.stream] = time.monotonic()
        return super().start_request(server_conn, request_conn)

    def find_handler(self, request: HTTPServerRequest, **more: Any) -> HTTPMessageDelegate | None:
        """Note that a connection is no longer idle, and hand its request to the application."""
        self._idle_since.pop(getattr(request.connection, "stream", None), None)  # type: ignore[arg-type]
        return self._application.find_handler(request, **more)

    def close_idle(self) -> None:
        """Close the connections that only wait for a next request, to make room for others."""
        for stream, since in list(self._idle_since.items()):
            if time.monotonic() - since > _IDLE_SECONDS_WHEN_FULL:
                stream.close()

    async def _accept(self, listening: socket.socket) -> None:
        """Accept connections on one socket for ever, pausing while there is no room for more."""
        while True:
            if self.spare < HEADROOM:
                self.close_idle()
                if self.spare <= 0:
                    await asyncio.sleep(0.05)
                    continue
            try:
                self._take(listening)
            except BlockingIOError:
                await _until_readable(listening)
            except OSError:  # Out of files after all, or the visitor has gone again.
                self.close_idle()
                await asyncio.sleep(0.05)

    def _take(self, listening: socket.socket) -> None:
        """Accept one connection. Nothing is awaited here, so `close` cannot lose it half taken."""
        connection, address = listening.accept()
        self._streams.add(stream := IOStream(connection))
        self._http.handle_stream(stream, address)

    def open(self, sockets: list[socket.socket]) -> None:
        """Start to accept connections on some bound sockets."""
        self._accepting = {each: asyncio.create_task(self._accept(each)) for each in sockets}

    async def close(self) -> None:
        """Take no more connections. Those that are open, or wait to be accepted, are served."""
        for listening, task in self._accepting.items():
            task.cancel()
            await asyncio.wait([task])
            with contextlib.suppress(OSError):  # That is raised once none is waiting.
                while self.spare > 0:
                    self._take(listening)
            listening.close()
        self._accepting = {}
