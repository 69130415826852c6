"""Keeping the room's process running, from the server's side."""

import asyncio
import contextlib
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import IO

from tasban.app.publishing import system
from tasban.app.publishing.room import messages
from tasban.app.publishing.room.messages import CannotStart, FromRoom, Roster, Settings, ToRoom
from tasban.text import Words, _

log = logging.getLogger("tasban")

_COMMAND = (sys.executable, "-P", "-m", "tasban.app.publishing.room.host")
_PAUSES = (0.1, 1, 2, 5)
"""Seconds before each new start. The last one repeats."""
_QUIET_FAILURES = 2
_SECONDS_TO_BE_WELL = 30


def _write(pipe: IO[bytes], message: ToRoom | None) -> None:
    with contextlib.suppress(OSError, ValueError):  # That it has died is heard on the other pipe.
        pipe.close() if message is None else messages.write(pipe, message)


class RoomProcess:
    """Pipes are read and written by threads, since Windows cannot select on one."""

    def __init__(self, hear: Callable[[FromRoom], None], on_death: Callable[[], None]) -> None:
        self._hear, self._on_death = hear, on_death
        self._pipe: IO[bytes] | None = None
        self._writer = ThreadPoolExecutor(1, "room")
        self._task: asyncio.Task[None] | None = None
        self.trouble: Words | None = None
        """Why it does not run, once that is more than a hiccup."""
        self.settled = asyncio.Event()
        """Set while it runs, or is known not to."""

    def start(self, settings: Settings) -> None:
        self._task = asyncio.create_task(self._keep_running(settings))

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def send(self, message: ToRoom) -> None:
        if self._pipe:
            self._writer.submit(_write, self._pipe, message)

    async def _keep_running(self, settings: Settings) -> None:
        failures = 0
        while True:
            started = time.monotonic()
            try:
                reason, is_clear = await self._run(settings)
            except (OSError, RuntimeError) as error:  # Too many files, processes or threads.
                reason, is_clear = _("The class cannot start: {reason}.", reason=str(error)), False
            failures = 1 if time.monotonic() - started > _SECONDS_TO_BE_WELL else failures + 1
            if is_clear or failures > _QUIET_FAILURES:
                if str(reason) != str(self.trouble):
                    log.error("%s Its data is in %s. Trying again.", reason, settings.data)
                self.trouble = reason
                self.settled.set()
            else:
                self.settled.clear()
            self._on_death()
            await asyncio.sleep(_PAUSES[min(failures, len(_PAUSES)) - 1])

    async def _run(self, settings: Settings) -> tuple[Words, bool]:
        """Why it ended, and whether it said so itself."""
        loop, heard = asyncio.get_running_loop(), asyncio.Queue[FromRoom | None]()
        process = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=sys.stderr,
            env={**os.environ, **system.ONE_THREAD},
            **system.OUTLIVES_THE_TERMINAL,  # To leave its file whole.
        )
        assert process.stdin and process.stdout

        def read(pipe: IO[bytes]) -> None:
            with pipe, contextlib.suppress(RuntimeError):  # The loop has closed.
                for message in messages.read_all(pipe):
                    loop.call_soon_threadsafe(heard.put_nowait, message)
                loop.call_soon_threadsafe(heard.put_nowait, None)

        try:
            threading.Thread(target=read, args=[process.stdout], daemon=True).start()
            self._pipe = process.stdin
            self.send(settings)
            while message := await heard.get():
                if isinstance(message, CannotStart):
                    return message.reason, True
                self._hear(message)
                if isinstance(message, Roster):
                    self.trouble = None
                    self.settled.set()
        finally:
            self._pipe = None
            self.settled.clear()
            self._writer.submit(_write, process.stdin, None)
            try:
                await asyncio.to_thread(process.wait, 5)
            except subprocess.TimeoutExpired:
                process.kill()
        return _("The class keeps stopping (code {code}).", code=str(process.returncode)), False
