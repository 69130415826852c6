"""The markbook's page and its websocket, for the teacher alone. It needs no class and no kernel."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from tasban.app.markbook.books import Books
from tasban.app.markbook.dropped import MOST_MEGABYTES
from tasban.app.publishing.markbook_tabs import MarkbookTab
from tasban.app.publishing.page_socket import Close, PageSocket, as_bytes
from tasban.app.publishing.shell import ViewLink, show_shell
from tasban.app.publishing.web import Handler, language_of
from tasban.notebooks import Shelf
from tasban.text import _
from tasban.ui.session import log

T = TypeVar("T")


class MarkbookHost:
    """All tabs take turns on one thread, so marking holds up no phone."""

    def __init__(self, data: Path, own: Path | None) -> None:
        self.books, self.shelf = Books(data / "markbook"), Shelf(own)
        self._thread = ThreadPoolExecutor(1, "markbook")

    async def in_turn(self, work: Callable[[], T]) -> T:
        """Do some work on the markbook's thread. The markbook stands still meanwhile."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def later(self, work: Callable[[], object]) -> None:
        """Queue some work for the markbook's thread, without waiting for it."""
        self._thread.submit(work)


class MarkbookHandler(Handler):
    def get(self) -> None:
        if self.site.is_teacher(self):
            link = ViewLink(self.link("api/markbook"), "site/markbook.js")
            show_shell(self, "markbook", _("Markbook"), view=link)
        else:
            self.redirect(self.link("teacher"))


class MarkbookSocket(PageSocket):
    """Carries one markbook tab's requests to the worker, for as long as it is the teacher's."""

    _tab: MarkbookTab | None = None
    _answering: asyncio.Task[None] | None = None
    """Kept because the event loop holds a task only weakly."""

    @property
    def max_message_size(self) -> int:
        """Leave room to spare, so that it is the view that refuses too much, and says why."""
        return 3 * MOST_MEGABYTES * 10**6 if self.site.is_teacher(self) else 0

    def open(self, *_path: str, **_named: str) -> None:
        if not self.site.is_teacher(self):
            self.hang_up(Close.NOT_ALLOWED)

    def receive(self, message: str | bytes) -> None:
        if self.site.is_teacher(self):
            # Not awaited, so that pings are answered while a long batch is marked.
            self._answering = asyncio.create_task(self._answer(as_bytes(message)))
        else:
            self.hang_up(Close.NOT_ALLOWED)

    async def _answer(self, message: bytes) -> None:
        """Send the reply to a request, or hang up so that the page links up anew."""
        try:
            self.send(await self.services.markbook.in_turn(partial(self._reply, message)))
        except Exception as error:
            if not isinstance(error, ValueError | RecursionError):  # Those are bad requests.
                log.exception("A page failed")
            self.hang_up()

    def _reply(self, message: bytes) -> str:
        """Return the reply to a request. The first one opens this tab's view."""
        if self._tab is None:
            host, lang = self.services.markbook, language_of(self)
            self._tab = MarkbookTab(self.site.worker, host.books.folder, host.shelf, lang)
        return self._tab.reply(message)

    def leave(self) -> None:
        self.services.markbook.later(self._close_tab)

    def _close_tab(self) -> None:
        if self._tab:
            self._tab.close()
            self._tab = None
