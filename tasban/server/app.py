"""Start the server: listen, say where, and keep the kernels tended until told to stop."""

import asyncio
import contextlib
import errno
import logging
import re
import signal
import socket
import sys
import threading
import webbrowser
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application

from tasban.server import assets, joining, kernel_filter, pages, printing, voila
from tasban.server.access import SharedSite, site_for
from tasban.server.pool import Pool
from tasban.server.site import DEFAULT_PORT, Options, Site
from tasban.server.voila import Publisher
from tasban.server.web import NotFound, QuietHandler
from tasban.text import InputError, _
from tasban.views.assets import plotly_script

log = logging.getLogger("tasban")

_TEND_SECONDS = 0.4
_PORTS_TO_TRY = 20


def _listen(options: Options) -> list[socket.socket]:
    address = options.listen or ("127.0.0.1" if options.mode == "alone" else "0.0.0.0")
    chosen = options.port is not None
    for port in (
        [options.port or 0] if chosen else range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TO_TRY)
    ):
        try:
            return bind_sockets(port, address, backlog=512)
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
            port=str(port),
        )
    )


def _open_browser(url: str) -> None:
    def try_to_open() -> None:
        with contextlib.suppress(webbrowser.Error):
            if webbrowser.open(url):
                return
        print(f"No browser could be opened. Open one yourself, and go to {url}", flush=True)

    threading.Thread(target=try_to_open, daemon=True).start()


def _application(site: Site, publisher: Publisher, more: list[tuple[Any, ...]]) -> Application:
    routes: list[tuple[Any, ...]] = [
        *more,
        ("", joining.FrontHandler),
        (r"join(?:/([^/]*))?", joining.JoinHandler),
        ("teacher", joining.SignInHandler),
        ("check", joining.CheckHandler),
        (r"page/([^/]+)", pages.PageHandler),
        (r"sheet/([^/]+)/(plan|worksheet|key)", printing.SheetHandler),
        (r"homework/([^/]+)", printing.HomeworkHandler),
        (r"api/claim/([^/]+)", pages.ClaimHandler),
        ("api/ping", QuietHandler),
        *voila.routes(publisher),
    ]
    base = re.escape(site.options.base)
    settings: dict[str, Any] = publisher.settings | {
        "site": site,
        "publisher": publisher,
        "default_handler_class": NotFound,
        "compress_response": True,
        "log_function": lambda _handler: None,
        "websocket_max_message_size": kernel_filter.MOST_BYTES,
        "ws_ping_interval": 15_000,
        "ws_ping_timeout": 60_000,
    }
    return Application([(base + path, *rest) for path, *rest in routes], **settings)


def _announce(site: Site) -> str:
    """Say where the server is, and return the address to open."""
    options = site.options
    host = "127.0.0.1" if options.listen in (None, "0.0.0.0") else options.listen
    url = f"http://{host}:{site.port}{options.base}"
    lines = [f"Tasban is running at {url}"]
    if isinstance(site, SharedSite) and not options.hub:
        url += f"teacher#{site.secret}"
        reach = "" if options.public_url else " (this address works on this network only)"
        lines += [
            f"Others open {site.urls[0]}{reach}",
            f"The teacher opens {url}",
            f"The teacher's secret is {site.secret}. Keep this window off the projector.",
        ]
    print(*lines, "Keep this window open. Press Ctrl+C to stop.", sep="\n", flush=True)
    return url


async def _serve(options: Options) -> None:
    routes = []
    if options.hub:
        from tasban.server import hub  # Only a Hub's machine has its package.

        options, routes = hub.under_hub(options), hub.ROUTES
    site = site_for(options)
    sockets = _listen(options)
    site.port = sockets[0].getsockname()[1]
    publisher = Publisher(site)
    site.pool = Pool(publisher, options.limits)
    server = HTTPServer(_application(site, publisher, routes), max_body_size=100_000)
    server.add_sockets(sockets)
    assets.compressed(plotly_script())

    stopping = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_frame: loop.call_soon_threadsafe(stopping.set))
    url = _announce(site)
    if options.browser:
        _open_browser(url)
    try:
        while not stopping.is_set():
            try:
                await site.tend()
            except InputError as error:  # A notebook or the store is unreadable for now.
                log.debug("%s", error)
            await asyncio.sleep(_TEND_SECONDS)
    finally:
        server.stop()
        await publisher.close()


def serve(options: Options) -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    # Tornado mistakes Jupyter's ping settings for its own, and warns at every visit.
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    if sys.platform == "win32":  # ZeroMQ needs a selector loop.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(_serve(options))
    else:
        asyncio.run(_serve(options))
