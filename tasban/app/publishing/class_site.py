"""A server during a class: who is in the room, and the tabs that are linked to its process."""

import asyncio
import itertools
import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Protocol

from tornado.web import RequestHandler

from tasban.app.classroom.state import Pupil, RoomState
from tasban.app.publishing.access import SharedSite
from tasban.app.publishing.guessing import Guesses
from tasban.app.publishing.page_socket import Close
from tasban.app.publishing.pool import Kernel
from tasban.app.publishing.room.messages import (
    FromRoom,
    Join,
    Joined,
    NeedsKernel,
    Refuse,
    Roster,
    Say,
    Settings,
    Sit,
)
from tasban.app.publishing.room.process import RoomProcess
from tasban.app.publishing.room.views import is_held_in_room
from tasban.app.publishing.site import MOST_IN_COOKIE, PUPILS_COOKIE, Options
from tasban.engine.games import GAMES
from tasban.kernel import IN_CLASS
from tasban.notebooks import Notebook
from tasban.text import InputError, Words, _

TEACHER = "teacher"
_SPARE_KERNELS = 4
_TRY_AGAIN = _("That did not get through. Try again.")


def tab_name(pupil: Pupil) -> str:
    """Return the name by which a tab says which pupil it is. Without the cookie it opens nothing.

    A pupil's number would not do, since the next room gives it to somebody else.
    """
    return sha256(f"tab:{pupil.token}".encode()).hexdigest()[:16]


class Tab(Protocol):
    """A browser's tab that has a seat in the room's process."""

    sit: Sit
    last_heard: float

    def say(self, text: str, *, is_reply: bool = False) -> None: ...
    def refuse(self, reason: Words | None) -> None: ...
    def hang_up(self, code: Close) -> None: ...


class ClassSite(SharedSite):
    """Pages go only to the teacher and the open room's pupils. It never opens the store."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.process = RoomProcess(self._hear, self._on_death)
        self.guesses = Guesses()
        self.tabs: dict[int, Tab] = {}
        self.numbers = itertools.count(1)
        self.room: RoomState | None = None
        self._by_token: dict[str, Pupil] = {}
        self.by_ticket: dict[str, Pupil] = {}
        """The pupil that each join form has made, in case that form is sent again."""
        self._joining: dict[int, asyncio.Future[Pupil | Words]] = {}
        self._with_kernels: set[Notebook] = set()

    async def start(self) -> None:
        """Start the room's process, and wait until it runs or is known not to."""
        options = self.options
        address = self.port, options.listen, options.public_url
        self.process.start(Settings(self.data, self.shelf.own, *address))
        await self.process.settled.wait()

    async def stop(self) -> None:
        await self.process.stop()
        self._on_death()  # After a restore, pages link up with the next process.

    @property
    def class_in_progress(self) -> RoomState | None:
        return self.room

    # The room's process

    def _hear(self, message: FromRoom) -> None:
        """Act on a message from the room's process, or pass it to the tab that it is for."""
        match message:
            case Roster(room, pupils):
                self._take_roster(room, pupils)
            case Joined(number, result) if number in self._joining:
                self._joining.pop(number).set_result(result)
            case Say(seat, text, is_reply) if seat in self.tabs:
                self.tabs[seat].say(text, is_reply=is_reply)
            case Refuse(seat, reason) if seat in self.tabs:
                self.tabs[seat].refuse(reason)
            case NeedsKernel(seat) if seat in self.tabs:
                tab = self.tabs[seat]
                if notebook := self.shelf.find(tab.sit.page, tab.sit.lang):
                    self._with_kernels.add(notebook)
                    tab.say(json.dumps({"kernel": True}))

    def _take_roster(self, room: RoomState | None, pupils: Sequence[Pupil]) -> None:
        """Take over the open room and its pupils, and hang up on tabs that it no longer allows."""
        has_changed = room != self.room
        self.room = room
        self._by_token = {pupil.token: pupil for pupil in pupils if pupil.token}
        # A closed room's pupils stay, and are told. They leave when another opens.
        if room and has_changed:
            for tab in list(self.tabs.values()):
                if tab.sit.pupil and not self.may_see(tab.sit.pupil, tab.sit.page):
                    tab.hang_up(Close.NOT_ALLOWED)

    def _on_death(self) -> None:
        """Tell every tab and every waiting join that the room's process has ended."""
        for tab in list(self.tabs.values()):
            tab.refuse(self.process.trouble)
        while self._joining:
            self._joining.popitem()[1].set_result(_TRY_AGAIN)

    async def running(self) -> None:
        """Wait until the room's process has started. Raise an `InputError` if it cannot."""
        await self.process.settled.wait()
        if self.process.trouble:
            raise InputError(self.process.trouble)

    async def join(self, room: RoomState, ticket: str, device: str) -> Pupil:
        """Add a pupil to a room. Raise an `InputError` with the reason if it refuses them."""
        await self.running()
        number = next(self.numbers)
        self._joining[number] = joined = asyncio.Future[Pupil | Words]()
        self.process.send(Join(number, room.id, ticket, device))
        if isinstance(result := await joined, Words):
            raise InputError(result)
        if ticket:
            self.by_ticket[ticket] = result
        return result

    # Pupils

    def with_code(self, code: str) -> Pupil | None:
        """Return the pupil whose own code this is, by which they come back in another browser."""
        return next((pupil for pupil in self._by_token.values() if pupil.code == code), None)

    def in_room(self, handler: RequestHandler) -> list[Pupil]:
        """Return the open room's pupils who have joined from this browser."""
        return [self._by_token[token] for token in self.tokens(handler) if token in self._by_token]

    def remember_pupil(self, handler: RequestHandler, pupil: Pupil) -> None:
        """Put a pupil's token first in the browser's cookie, which may hold several pupils."""
        tokens = dict.fromkeys(filter(None, [pupil.token, *self.tokens(handler)]))
        self.remember(handler, PUPILS_COOKIE, ".".join([*tokens][:MOST_IN_COOKIE]))

    def may_see(self, pupil: Pupil, page: str) -> bool:
        """Return whether a page is the open room's lesson, or an explorer that the room allows."""
        room = self.room
        if not room or pupil.room != room.id:
            return False
        return page == room.lesson or (room.explorers and page.removesuffix("-rules") in GAMES)

    def pupils_at(self, handler: RequestHandler, page: str) -> list[Pupil]:
        """Return the pupils of this browser who may see a page."""
        return [pupil for pupil in self.in_room(handler) if self.may_see(pupil, page)]

    def pupil_of_tab(self, handler: RequestHandler, page: str) -> Pupil | None:
        """Return the pupil whom a tab names, or for a new tab the browser's only one.

        Where it could be somebody else, the answer is None: work must not go to the wrong pupil.
        """
        candidates = self.pupils_at(handler, page)
        if name := handler.get_query_argument("pupil", ""):
            candidates = [pupil for pupil in candidates if tab_name(pupil) == name]
        return candidates[0] if len(candidates) == 1 else None

    def may_read(self, handler: RequestHandler, notebook: Notebook) -> bool:
        return self.is_teacher(handler) or bool(self.pupils_at(handler, notebook.name))

    def may_print(self, handler: RequestHandler, *, answers: bool) -> bool:
        return self.is_teacher(handler)  # A worksheet's later questions give earlier answers away.

    # Kernels, for dashboards and for what a lesson's notebook shows beside the lesson

    def _visitors(
        self, handler: RequestHandler, notebook: Notebook, pupils: list[Pupil]
    ) -> list[str]:
        """Return those who may have a notebook's kernel, of some pupils and a signed-in teacher.

        A pupil is named by their token.
        """
        names = [pupil.token for pupil in pupils if pupil.token]
        if self.is_teacher(handler):
            names.append(TEACHER)
        return [name for name in names if self.may_open(name, notebook)]

    def may_claim(self, handler: RequestHandler, notebook: Notebook) -> bool:
        """Return whether anybody who uses this browser may have a kernel for a notebook."""
        return bool(self._visitors(handler, notebook, self.in_room(handler)))

    def visitor(self, handler: RequestHandler, notebook: Notebook) -> str | None:
        """Return the tab's pupil as a token, or else the teacher, if they may have a kernel."""
        pupil = self.pupil_of_tab(handler, notebook.name)
        return next(iter(self._visitors(handler, notebook, [pupil] if pupil else [])), None)

    def owns(self, handler: RequestHandler, kernel: Kernel) -> bool:
        """Return whether a kernel was claimed by somebody who uses this browser."""
        return kernel.owner in self._visitors(handler, kernel.notebook, self.in_room(handler))

    def may_open(self, visitor: str | None, notebook: Notebook) -> bool:
        """Return whether a visitor, who is a pupil's token or the teacher, may have a kernel."""
        if is_held_in_room(notebook) and notebook not in self._with_kernels:
            return False
        if visitor == TEACHER:
            return True
        room, pupil = self.room, self._by_token.get(visitor or "")
        if not room or not pupil or pupil.removed or not self.may_see(pupil, notebook.name):
            return False
        # A teacher's own explorer cannot show a vote or a pause, so its pupils go to the lesson.
        return notebook.name == room.lesson or not (room.vote or room.paused)

    def may_draw_ahead(self, notebook: Notebook) -> bool:
        """Refuse the room's own pages. Drawn for one learner, a lesson would show its answers."""
        return not is_held_in_room(notebook)

    def kernels_for(self, visitor: str) -> int:
        return 8 if visitor == TEACHER else 2

    def environment(self, notebook: Notebook) -> Mapping[str, str]:
        """Tell a kernel beside a lesson not to show the lesson, which the room draws."""
        return {IN_CLASS: "1"} if is_held_in_room(notebook) else {}

    def spares(self) -> Mapping[Notebook, int]:
        """Keep kernels warm for the room's lesson, if its page needs any."""
        notebook = self.room and self.shelf.find(self.room.lesson, self.room.lang)
        return {notebook: _SPARE_KERNELS} if notebook in self._with_kernels else {}
