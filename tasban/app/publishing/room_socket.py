"""The plain websocket between a page of a class and the room's process."""

import json
import time
from dataclasses import replace
from typing import Any

from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from tasban.app.classroom.live import ROOM_CLOSED
from tasban.app.classroom.state import Pupil
from tasban.app.publishing import left_open
from tasban.app.publishing.class_site import NOT_ALLOWED, ClassSite, tab_name
from tasban.app.publishing.kernel_filter import MOST_TEXT_BYTES
from tasban.app.publishing.listener import HEADROOM, Listener
from tasban.app.publishing.rate_limit import MessageLimit
from tasban.app.publishing.room.messages import TEACHERS_PAGES, Leave, Sit, TabRequest
from tasban.app.publishing.room.views import is_held_in_room
from tasban.app.publishing.web import FULL, TAKEN_OVER, check_request, language_of
from tasban.text import InputError, Words
from tasban.ui.markup import el

_TRY_LATER, _FLOOD = 1013, 1008
_WHICH_PUPIL = 4002
"""The close code that sends a tab to the join page, to say which pupil it is."""
_TABS_A_PUPIL, _TABS_OF_THE_TEACHER = 3, 12
_MOST_UNSENT = 50
"""Messages that wait for a browser which has stopped reading."""


class RoomSocket(WebSocketHandler):
    """The cookies settle who may sit here. A tab can only pick among its browser's pupils."""

    site: ClassSite
    sit: Sit
    ping_interval = 30  # The system alone would take hours to notice a phone that has left.

    def initialize(self) -> None:
        self.heard, self._limit = time.monotonic(), MessageLimit()
        self._is_asking, self._unsent = False, 0

    def get_compression_options(self) -> dict[str, Any]:
        """A frame is much like the last, and shrinks to a small part of itself."""
        return {"compression_level": 1, "mem_level": 4}

    async def get(self, page: str) -> None:
        self.site = site = self.settings["site"]
        check_request(self, site)
        self._is_in_class = isinstance(site, ClassSite)
        self.sit = Sit(
            next(site.numbers) if self._is_in_class else 0, page, language_of(self), None
        )
        await super().get(page)

    def _is_allowed(self) -> bool:
        is_teacher = self.site.is_teacher(self)
        if self.sit.page in TEACHERS_PAGES or not (self.sit.pupil or is_teacher):
            return is_teacher
        notebook = self.site.shelf.find(self.sit.page, self.sit.lang)
        return bool(notebook and is_held_in_room(notebook))

    def _make_room(self, pupil: Pupil | None) -> bool:
        tabs, listener = self.site.tabs.values(), self.settings["listener"]
        assert isinstance(listener, Listener)
        own = [tab for tab in tabs if (tab.sit.pupil and tab.sit.pupil.id) == (pupil and pupil.id)]
        if len(own) >= (_TABS_A_PUPIL if pupil else _TABS_OF_THE_TEACHER):
            spared = TEACHERS_PAGES
            min(own, key=lambda tab: (tab.sit.page in spared, tab.heard)).hang_up(TAKEN_OVER)
        return not pupil or len(tabs) < listener.places - HEADROOM

    def _say_that_no_class_runs(self) -> None:
        """The desk reloads, which leads to the home page. Other pages stay, and try again."""
        if self.sit.page == "teacher":
            self.hang_up(NOT_ALLOWED)
        else:
            self.hang_up(reason=left_open.WAIT if self.site.left_open else ROOM_CLOSED)

    async def open(self, page: str) -> None:
        self.set_nodelay(True)
        if not self._is_in_class:
            self._say_that_no_class_runs()
            return
        try:
            await self.site.running()
        except InputError as error:
            folder = self.site.is_teacher(self) and el("bdi", f" ({self.site.data})")
            self.hang_up(reason=el("span", error.words, folder))
            return
        candidates = [] if page in TEACHERS_PAGES else self.site.pupils_at(self, page)
        if candidates:
            self.sit = replace(self.sit, pupil=self.site.pupil_of_tab(self, page))
        # A refusal comes after the handshake, since a browser cannot tell why one failed.
        if candidates and not self.sit.pupil:
            self.hang_up(_WHICH_PUPIL)
        elif not self._is_allowed():
            self.hang_up(NOT_ALLOWED)
        elif not self._make_room(self.sit.pupil):
            self.hang_up(reason=FULL)
        elif self.ws_connection:
            self.site.tabs[self.sit.seat] = self
            self.site.process.send(self.sit)
            if self.sit.pupil and not self.get_query_argument("pupil", ""):
                # So that a new tab stays this pupil when another joins in the same browser.
                self.say(json.dumps({"pupil": tab_name(self.sit.pupil)}))

    def on_message(self, message: str | bytes) -> None:
        sent, self.heard = (
            message.encode() if isinstance(message, str) else message,
            time.monotonic(),
        )
        if not self._limit.allows(sent):
            self.hang_up(_FLOOD)
        elif sent == b"ping":
            self.say("pong")
        elif self._is_asking or len(sent.partition(b"\n")[0]) > MOST_TEXT_BYTES:
            self.hang_up(_FLOOD)  # Our script sends one request at a time.
        elif self._is_in_class and self.sit.seat in self.site.tabs:
            self._is_asking = True
            self.site.process.send(TabRequest(self.sit.seat, sent))

    def say(self, text: str, *, is_reply: bool = False) -> None:
        def sent(done: Any) -> None:
            self._unsent -= 1
            _ = (
                done.cancelled() or done.exception()
            )  # A page that closes in mid-message is no error.

        self._is_asking &= not is_reply
        if self._unsent > _MOST_UNSENT:
            self.hang_up()
            return
        try:
            self.write_message(text).add_done_callback(sent)
        except WebSocketClosedError:
            return
        self._unsent += 1

    def hang_up(self, code: int = _TRY_LATER, reason: Words | None = None) -> None:
        self.on_close()
        if reason and self._unsent <= _MOST_UNSENT:
            self.say(json.dumps({"trouble": reason.text(self.sit.lang)}))
        self.close(code)

    def on_close(self) -> None:
        if self._is_in_class and self.sit.seat in self.site.tabs:
            del self.site.tabs[self.sit.seat]
            self.site.process.send(Leave(self.sit.seat))

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.finish()

    def log_exception(self, typ: Any, value: BaseException | None, tb: Any) -> None:
        if not isinstance(value, HTTPError):
            super().log_exception(typ, value, tb)
