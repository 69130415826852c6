"""The websocket between a page of a class and the room's process."""

import json

from tasban.app.classroom.live import ROOM_CLOSED
from tasban.app.classroom.state import Pupil
from tasban.app.publishing import left_open
from tasban.app.publishing.class_site import ClassSite, tab_name
from tasban.app.publishing.kernel_filter import MOST_TEXT_BYTES
from tasban.app.publishing.listener import HEADROOM
from tasban.app.publishing.page_socket import Close, PageSocket, as_bytes
from tasban.app.publishing.room.messages import TEACHERS_PAGES, Leave, Sit, TabRequest
from tasban.app.publishing.room.views import is_held_in_room
from tasban.app.publishing.web import FULL, language_of
from tasban.text import InputError, Words
from tasban.ui.markup import el

_TABS_A_PUPIL, _TABS_OF_THE_TEACHER = 3, 12


def _pupil_id(pupil: Pupil | None) -> int | None:
    return pupil.id if pupil else None


class RoomSocket(PageSocket):
    """The cookies settle who may sit here. A tab can only pick among its browser's pupils."""

    ping_interval = 30  # The system alone would take hours to notice a phone that has left.
    sit: Sit
    _seated_in: ClassSite | None = None
    _awaits_reply = False

    def get_compression_options(self) -> dict[str, int]:
        """Ask for compression: a frame is much like the last, and shrinks to a small part."""
        return {"compression_level": 1, "mem_level": 4}

    async def open(self, page: str) -> None:
        """Seat the page, or refuse it. A browser would not be told why a handshake had failed."""
        self.set_nodelay(True)
        site = self.site
        if not isinstance(site, ClassSite):
            self._say_that_no_class_runs(page)
            return
        try:
            await site.running()
        except InputError as error:
            folder = site.is_teacher(self) and el("bdi", f" ({site.data})")
            self.refuse(el("span", error.words, folder))
            return
        has_pupils = page not in TEACHERS_PAGES and bool(site.pupils_at(self, page))
        pupil = site.pupil_of_tab(self, page) if has_pupils else None
        if has_pupils and pupil is None:
            self.hang_up(Close.WHICH_PUPIL)
        elif not self._is_allowed(page, pupil):
            self.hang_up(Close.NOT_ALLOWED)
        elif not self._find_a_place(site, pupil):
            self.refuse(FULL)
        elif self.ws_connection:
            self._sit_down(site, page, pupil)

    def _say_that_no_class_runs(self, page: str) -> None:
        if page == "teacher":  # The desk reloads, which leads to the home page.
            self.hang_up(Close.NOT_ALLOWED)
        else:
            self.refuse(left_open.WAIT if self.site.left_open else ROOM_CLOSED)

    def _is_allowed(self, page: str, pupil: Pupil | None) -> bool:
        """Return whether a pupil, or with None the teacher, may have the room draw a page."""
        if pupil is None and not self.site.is_teacher(self):
            return False
        if page in TEACHERS_PAGES:
            return pupil is None
        notebook = self.site.shelf.find(page, language_of(self))
        return notebook is not None and is_held_in_room(notebook)

    def _find_a_place(self, site: ClassSite, pupil: Pupil | None) -> bool:
        """Close a tab of somebody who has too many, and return whether there is space."""
        tabs = [tab for tab in site.tabs.values() if _pupil_id(tab.sit.pupil) == _pupil_id(pupil)]
        if len(tabs) >= (_TABS_A_PUPIL if pupil else _TABS_OF_THE_TEACHER):
            # The desk and the wall go last.
            quietest = min(tabs, key=lambda tab: (tab.sit.page in TEACHERS_PAGES, tab.last_heard))
            quietest.hang_up(Close.TAKEN_OVER)
        return pupil is None or len(site.tabs) < self.services.listener.places - HEADROOM

    def _sit_down(self, site: ClassSite, page: str, pupil: Pupil | None) -> None:
        """Give this tab a seat's number, and tell the room's process that it is there."""
        self.sit = Sit(next(site.numbers), page, language_of(self), pupil)
        self._seated_in = site
        site.tabs[self.sit.seat] = self
        site.process.send(self.sit)
        if pupil and not self.get_query_argument("pupil", ""):
            # So that a new tab stays this pupil when another joins in the same browser.
            self.send(json.dumps({"pupil": tab_name(pupil)}))

    def receive(self, message: str | bytes) -> None:
        """Pass a tab's request on to the room's process, unless the tab breaks the limits."""
        request = as_bytes(message)
        if not self.charge_for(request):
            return
        text, _break, _upload = request.partition(b"\n")
        if self._awaits_reply or len(text) > MOST_TEXT_BYTES:
            self.hang_up(Close.FLOOD)  # Our script sends one request at a time.
        elif site := self._seated_in:
            self._awaits_reply = True
            site.process.send(TabRequest(self.sit.seat, request))

    def say(self, text: str, *, is_reply: bool = False) -> None:
        """Send the room's JSON to the tab. After a reply, the tab may ask again."""
        if is_reply:
            self._awaits_reply = False
        self.send(text)

    def refuse(self, reason: Words | None) -> None:
        """Hang up. The page shows the reason, if there is one, and tries again."""
        if reason and not self.is_backed_up:
            self.send(json.dumps({"trouble": reason.text(language_of(self))}))
        self.hang_up()

    def leave(self) -> None:
        """Give up this tab's seat, here and in the room's process."""
        if site := self._seated_in:
            self._seated_in = None
            del site.tabs[self.sit.seat]
            site.process.send(Leave(self.sit.seat))
