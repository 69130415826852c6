"""Start the server: listen, say where, and keep the kernels tended until told to stop."""

import asyncio
import contextlib
import logging
import re
import signal
import sys
import threading
import webbrowser
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tasban.app.publishing import (
    assets,
    backup,
    console,
    editing,
    exporting,
    front,
    joining,
    kernel_filter,
    listener,
    markbook,
    pages,
    printing,
    system,
    teacher,
    voila,
)
from tasban.app.publishing.access import SharedSite
from tasban.app.publishing.class_site import ClassSite
from tasban.app.publishing.data_folder import announce_address, holding
from tasban.app.publishing.first_screen import FirstScreens
from tasban.app.publishing.lab_process import LabProcess
from tasban.app.publishing.pool import Pool
from tasban.app.publishing.room_socket import RoomSocket
from tasban.app.publishing.secret import redirect_file
from tasban.app.publishing.services import Services, TasbanApplication
from tasban.app.publishing.site import Options, Site
from tasban.app.publishing.voila import Publisher
from tasban.app.publishing.web import NotFound, QuietHandler
from tasban.app.publishing.worker import Worker
from tasban.text import InputError
from tasban.ui.assets import plotly_script

log = logging.getLogger("tasban")

_TEND_SECONDS = 0.4
_WORKERS_JOBS = ("tasban.app.website.catalogue", "tasban.app.publishing.markbook_tabs")
_SITES: dict[str, type[Site]] = {"alone": Site, "share": SharedSite, "class": ClassSite}


def _open_browser(redirect: Path, url: str) -> None:
    """Open the `redirect` file in a browser without waiting for it, or else print `url`."""

    def try_to_open() -> None:
        with contextlib.suppress(webbrowser.Error):
            if webbrowser.open(redirect.as_uri()):
                return
        print(f"No browser could be opened. Open one yourself, and go to {url}", flush=True)

    threading.Thread(target=try_to_open, daemon=True).start()


def _routes(publisher: Publisher) -> list[tuple[Any, ...]]:
    """Return each path of the server, below its prefix, with its handler."""
    return [
        ("", front.FrontHandler),
        (r"join(?:/([^/]*))?", joining.JoinHandler),
        ("teacher", teacher.SignInHandler),
        ("class", teacher.StartClassHandler),
        ("class/close", teacher.CloseRoomHandler),
        ("check", teacher.CheckHandler),
        ("markbook", markbook.MarkbookHandler),
        ("api/markbook", markbook.MarkbookSocket),
        ("backup", backup.BackupPage),
        ("backup/file", backup.DownloadHandler),
        ("api/backup/(check|restore)", backup.UploadHandler),
        (r"page/(.+)", pages.PageHandler),
        (r"sheet/(.+)/(plan|worksheet|key)", printing.SheetHandler),
        (r"homework/(.+)", printing.HomeworkHandler),
        (r"edit/(.+)", editing.EditHandler),
        (r"api/edit/(.+)", editing.LabHandler),
        ("export", exporting.ExportHandler),
        ("api/export", exporting.PrepareHandler),
        (r"api/export/([\w.-]+)", exporting.PartHandler),
        (r"api/first/(.+)", pages.FirstScreenHandler),
        (r"api/claim/(.+)", pages.ClaimHandler),
        (r"api/room/(.+)", RoomSocket),
        ("api/ping", QuietHandler),
        *voila.routes(publisher),
    ]


def _application(
    options: Options, publisher: Publisher, more_routes: list[tuple[Any, ...]]
) -> TasbanApplication:
    """Return the Tornado application. `more_routes` come before ours, and so override them."""
    base = re.escape(options.base)
    routes = [(base + path, *rest) for path, *rest in [*more_routes, *_routes(publisher)]]
    settings: dict[str, Any] = publisher.settings | {
        "default_handler_class": NotFound,
        "compress_response": True,
        "log_function": lambda _handler: None,
        "websocket_max_message_size": kernel_filter.MOST_BYTES,
        "ws_ping_interval": 15_000,
        "ws_ping_timeout": 60_000,
    }
    return TasbanApplication(list(routes), **settings)


def _address(options: Options) -> str:
    """Return the address to listen on: loopback, unless the server is shared or one is given."""
    return options.listen or (listener.LOOPBACK if options.mode == "alone" else listener.EVERYWHERE)


def _local_url(site: Site) -> str:
    """Return the address at which a browser on this computer opens the server."""
    options = site.options
    host = "127.0.0.1" if options.listen in (None, "0.0.0.0") else options.listen
    return f"http://{host}:{site.port}{options.base}"


def _teachers_link(site: Site) -> str:
    """Return the address that signs a browser in as the teacher."""
    return f"{_local_url(site)}teacher#{quote(site.secret)}"


def _announce(site: Site) -> None:
    """Say where the server is, and how the teacher gets in."""
    options = site.options
    announce_address(options.data_folder, options.public_url or _local_url(site))
    lines = [f"Tasban is running at {_local_url(site)}"]
    if not options.hub:
        if isinstance(site, SharedSite):
            reach = "" if options.public_url else " (this address works on this network only)"
            lines.append(f"Others open {site.urls[0]}{reach}")
        lines += [
            f"The teacher opens {_teachers_link(site)}",
            f"The teacher's secret is {site.secret}. Keep this window off the projector.",
            'In another browser, press "For the teacher" on the home page, and type it.',
        ]
    lines.append("Keep this window open. Press Ctrl+C to stop.")
    print("\n".join(lines), flush=True)


def _stop_on_signals() -> asyncio.Event:
    """Return an event that is set by Ctrl+C, by a closed terminal and by a request to end."""
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for name in {"SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"} & set(dir(signal)):
        number = getattr(signal, name)
        is_ignored = signal.getsignal(number) == signal.SIG_IGN  # As it is under nohup.
        if not is_ignored or name == "SIGTERM":
            signal.signal(number, lambda *_frame: loop.call_soon_threadsafe(stopping.set))
    return stopping


class _Server:
    """The parts of one server, wired together. Its port is bound at once."""

    def __init__(self, options: Options, more_routes: list[tuple[Any, ...]]) -> None:
        site = _SITES[options.mode](options)
        self._sockets = listener.bind(_address(options), options.port)
        site.port = self._sockets[0].getsockname()[1]
        site.worker = Worker(preload=_WORKERS_JOBS)
        self.publisher = Publisher(site)
        site.pool = pool = Pool(self.publisher, options.limits, self._has_space_for_a_kernel)
        application = _application(options, self.publisher, more_routes)
        self.listener = listener.Listener(application, lambda: len(pool.kernels))
        self._services = application.services = Services(
            site=site,
            publisher=self.publisher,
            first_screens=FirstScreens(site.worker),
            listener=self.listener,
            markbook=markbook.MarkbookHost(options.data_folder, options.folder),
            lab=LabProcess(site.shelf.own) if site.shelf.own else None,
            start_class=self._start_class,
        )

    @property
    def site(self) -> Site:
        return self._services.site

    def _has_space_for_a_kernel(self) -> bool:
        """Return whether enough files are free. ZeroMQ can abort the process if they run out."""
        needed = system.SOCKETS_A_KERNEL + listener.HEADROOM
        if self.listener.spare < needed:
            self.listener.close_idle()
        return self.listener.spare >= needed

    async def _start_class(self) -> None:
        """Turn the running server into a class's, which listens to the whole network."""
        async with self._services.changing:
            if isinstance(before := self.site, ClassSite):
                return
            site = ClassSite(replace(before.options, mode="class"))
            site.port, site.pool, site.worker = before.port, before.pool, before.worker
            sockets = None
            if _address(site.options) != _address(before.options):
                await self.listener.close()
                try:
                    sockets = listener.bind(_address(site.options), site.port)
                except InputError:
                    self.listener.open(listener.bind(_address(before.options), site.port))
                    raise
            # Before anybody else can connect. The kernels so far would show lessons' answers.
            self._services.site = self.publisher.site = site
            for kernel in list(site.pool.kernels):
                site.pool.drop(kernel)
            if sockets:
                self.listener.open(sockets)
            await site.start()
            _announce(site)

    async def run(self) -> None:
        """Serve visitors and tend the kernels until a signal comes, and then close everything."""
        stopping = _stop_on_signals()
        with contextlib.suppress(OSError):  # The first job tries again, and its page says why.
            self.site.worker.start()
        assets.compressed(plotly_script())
        temporary_files = contextlib.ExitStack()
        try:
            await self.site.start()
            self.listener.open(self._sockets)
            _announce(self.site)
            if self.site.options.browser:
                link = _teachers_link(self.site)
                redirect = temporary_files.enter_context(redirect_file(self.site.data, link))
                _open_browser(redirect, link)
            while not stopping.is_set():
                try:
                    await self.site.tend()
                except (InputError, OSError) as error:  # A notebook is unreadable for now.
                    log.debug("%s", error)
                for kernel in self.site.pool.kernels:
                    if kernel.id:  # No sooner, since at the start the home page needs the worker.
                        self._services.first_screens.warm(kernel.notebook)
                await asyncio.sleep(_TEND_SECONDS)
        finally:
            temporary_files.close()
            await self.listener.close()
            await self.site.stop()
            await self.publisher.close()
            await asyncio.to_thread(self.site.worker.close)
            await asyncio.to_thread(self._services.first_screens.close)
            if self._services.lab:
                await self._services.lab.stop()


async def _serve(options: Options) -> None:
    """Run a server while it holds the lock on its data folder."""
    routes = []
    if options.hub:
        from tasban.app.publishing import hub  # Only a Hub's machine has its package.

        options, routes = hub.under_hub(options), hub.ROUTES
    with holding(options.data_folder):
        await _Server(options, routes).run()


@console.never_blocking()
def serve(options: Options) -> None:
    """Run a server until it is told to stop."""
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    # Tornado mistakes Jupyter's ping settings for its own, and warns at every visit.
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    system.switch_threads_quickly()
    if sys.platform == "win32":  # ZeroMQ needs a selector loop.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(_serve(options))
    else:
        asyncio.run(_serve(options))
