"""The one JupyterLab that a server starts, when its teacher first edits a lesson."""

import asyncio
import contextlib
from pathlib import Path
from urllib.parse import quote

from tasban.app.publishing.children import Child, command_for, into_queue
from tasban.text import InputError, _

_COMMAND = command_for("tasban.app.publishing.lab_host")
_SECONDS_TO_START, _SECONDS_TO_STOP = 300, 8


class LabProcess:
    """JupyterLab on the teacher's folder, started at the first use and again if it has ended."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._child: Child | None = None
        self._starting: asyncio.Task[tuple[str, str]] | None = None

    async def address_of(self, notebook: Path) -> str:
        """Return the link that opens a notebook, after starting JupyterLab if need be."""
        is_running = self._child and self._child.is_running  # Its own menu can shut it down.
        if not self._starting or (self._starting.done() and not is_running):
            self._starting = asyncio.create_task(self._start())
        url, token = await asyncio.shield(self._starting)
        return f"{url}doc/tree/{quote(notebook.relative_to(self.folder).as_posix())}?token={token}"

    async def _start(self) -> tuple[str, str]:
        """Start JupyterLab, and return its address and token, or raise an InputError."""
        await self.stop()
        inbox, address = asyncio.Queue[tuple[str, str] | None](), None
        with contextlib.suppress(OSError):  # A timeout is one too.
            self._child = Child([*_COMMAND, str(self.folder)], into_queue(inbox))
            address = await asyncio.wait_for(inbox.get(), _SECONDS_TO_START)
        if address is None:
            await self.stop()
            raise InputError(
                _(
                    "JupyterLab did not start. Your lesson is safe. Close other programs and try "
                    "again; if that fails, Tasban's black window may say why."
                )
            )
        return address

    async def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            await asyncio.to_thread(child.stop, _SECONDS_TO_STOP)
