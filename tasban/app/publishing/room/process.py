"""Keeping the room's process running, from the server's side."""

import asyncio
import logging
import time
from collections.abc import Callable

from tasban.app.publishing import system
from tasban.app.publishing.children import Child, command_for, into_queue
from tasban.app.publishing.room.messages import CannotStart, FromRoom, Roster, Settings, ToRoom
from tasban.notebooks import NO_WINDOWS
from tasban.text import Words, _

log = logging.getLogger("tasban")

_COMMAND = command_for("tasban.app.publishing.room.host")
_PAUSES = (0.1, 1, 2, 5)
"""Seconds before each new start. The last one repeats."""
_QUIET_FAILURES = 2
"""So many deaths in a row are passed over in silence, since the next start may well succeed."""
_SECONDS_TO_BE_WELL = 30
_SECONDS_TO_STOP = 5


class RoomProcess:
    """The room's process, which is started again whenever it dies.

    Args:
        hear: What to call with each of its messages.
        on_death: What to call each time that it has ended.
    """

    def __init__(self, hear: Callable[[FromRoom], None], on_death: Callable[[], None]) -> None:
        self._hear, self._on_death = hear, on_death
        self._child: Child | None = None
        self._task: asyncio.Task[None] | None = None
        self.trouble: Words | None = None
        """The reason why the process does not run, once that is more than a hiccup."""
        self.settled = asyncio.Event()
        """This is set while the process runs, and while it is known not to."""

    def start(self, settings: Settings) -> None:
        self._task = asyncio.create_task(self._keep_running(settings))

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def send(self, message: ToRoom) -> None:
        if self._child:
            self._child.send(message)

    async def _keep_running(self, settings: Settings) -> None:
        """Run the process again whenever it ends, with longer pauses while it keeps failing.

        Requests wait on `settled`, so they sit out a quick restart. If the process says why it
        cannot start, or dies too often in a row, they are let go with that reason in `trouble`.
        """
        failures = 0
        while True:
            started = time.monotonic()
            try:
                reason, said_why = await self._run(settings)
            except (OSError, RuntimeError) as error:  # Too many files, processes or threads.
                reason = _("The class cannot start: {reason}.", reason=str(error))
                said_why = False
            failures = 1 if time.monotonic() - started > _SECONDS_TO_BE_WELL else failures + 1
            if said_why or failures > _QUIET_FAILURES:
                if str(reason) != str(self.trouble):
                    log.error("%s Its data is in %s. Trying again.", reason, settings.data)
                self.trouble = reason
                self.settled.set()
            else:
                self.settled.clear()
            self._on_death()
            await asyncio.sleep(_PAUSES[min(failures, len(_PAUSES)) - 1])

    async def _run(self, settings: Settings) -> tuple[Words, bool]:
        """Run the process once. Return why it ended, and whether it gave that reason itself."""
        inbox = asyncio.Queue[FromRoom | None]()
        self._child = child = Child(_COMMAND, into_queue(inbox), system.ONE_THREAD | NO_WINDOWS)
        try:
            child.send(settings)
            while message := await inbox.get():
                if isinstance(message, CannotStart):
                    return message.reason, True
                self._hear(message)
                if isinstance(message, Roster):
                    self.trouble = None
                    self.settled.set()
        finally:
            self._child = None
            self.settled.clear()
            exit_code = await asyncio.to_thread(child.stop, _SECONDS_TO_STOP)
        return _("The class keeps stopping (code {code}).", code=str(exit_code)), False
