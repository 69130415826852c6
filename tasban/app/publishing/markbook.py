"""The markbook's page and its websocket, for the teacher alone. It needs no class and no kernel."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from tasban.app.markbook.books import Books
from tasban.app.markbook.dropped import MOST_MEGABYTES
from tasban.app.publishing import assets
from tasban.app.publishing.class_site import NOT_ALLOWED
from tasban.app.publishing.markbook_tabs import MarkbookTab
from tasban.app.publishing.pages import PageHandler
from tasban.app.publishing.web import check_request, language_of
from tasban.notebooks import Shelf
from tasban.text import _
from tasban.ui.session import log


class MarkbookHost:
    """All tabs take turns on one thread, so marking holds up no phone."""

    def __init__(self, data: Path, own: Path | None) -> None:
        self.books, self.shelf = Books(data / "markbook"), Shelf(own)
        self.thread = ThreadPoolExecutor(1, "markbook")


class MarkbookHandler(PageHandler):
    async def get(self, name: str = "markbook") -> None:
        if self.site.is_teacher(self):
            self._frame(name, _("Markbook"), None)
        else:
            self.redirect(self.link("teacher"))

    def _socket(self, name: str) -> str:
        return self.link("api/markbook")

    def _script(self) -> str:
        return assets.url(self.base, "site/markbook.js")


class MarkbookSocket(WebSocketHandler):
    _tab: MarkbookTab | None = None

    @property
    def _is_teacher(self) -> bool:
        return bool(self.settings["site"].is_teacher(self))

    @property
    def max_message_size(self) -> int:
        """With room to spare, so that it is the view that refuses too much, and says why."""
        return 3 * MOST_MEGABYTES * 10**6 if self._is_teacher else 0

    def prepare(self) -> None:
        check_request(self, self.settings["site"])

    def open(self, *_path: str, **_named: str) -> None:
        self._asking: asyncio.Task[None] | None = None
        if not self._is_teacher:
            self.close(NOT_ALLOWED)

    def _reply(self, sent: bytes) -> str:
        host: MarkbookHost = self.settings["markbook"]
        if self._tab is None:
            worker = self.settings["site"].worker
            self._tab = MarkbookTab(worker, host.books.folder, host.shelf, language_of(self))
        return self._tab.reply(sent)

    def on_close(self) -> None:
        self.settings["markbook"].thread.submit(self._close_tab)

    def _close_tab(self) -> None:
        if self._tab:
            self._tab.close()

    async def _answer(self, sent: bytes) -> None:
        loop, host = asyncio.get_running_loop(), self.settings["markbook"]
        try:
            await self.write_message(await loop.run_in_executor(host.thread, self._reply, sent))
        except WebSocketClosedError:
            return
        except Exception as error:
            if not isinstance(error, ValueError | RecursionError):  # Those are bad requests.
                log.exception("A page failed")
            self.close()

    def on_message(self, message: str | bytes) -> None:
        sent = message.encode() if isinstance(message, str) else message
        if not self._is_teacher:
            self.close(NOT_ALLOWED)
        elif sent == b"ping":
            self.write_message("pong")
        else:  # Not awaited, so that pings are answered while a long batch is marked.
            self._asking = asyncio.create_task(self._answer(sent))

    def log_exception(self, typ: Any, value: BaseException | None, tb: Any) -> None:
        if not isinstance(value, HTTPError):
            super().log_exception(typ, value, tb)
