"""The one JupyterLab that a server starts, when its teacher first edits a lesson."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from tasban.app.publishing import system
from tasban.text import InputError, _

_COMMAND = (sys.executable, "-P", "-m", "tasban.app.publishing.lab_host")
_SECONDS_TO_START, _SECONDS_TO_STOP = 300, 8


class LabProcess:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._process: subprocess.Popen[bytes] | None = None
        self._starting: asyncio.Task[tuple[str, str]] | None = None

    async def address_of(self, notebook: Path) -> str:
        """Starts it, unless it is starting or running. It may have been shut down from its menu."""
        is_running = self._process and self._process.poll() is None
        if not self._starting or (self._starting.done() and not is_running):
            self._starting = asyncio.create_task(self._start())
        url, token = await asyncio.shield(self._starting)
        return f"{url}doc/tree/{quote(notebook.relative_to(self.folder).as_posix())}?token={token}"

    async def _start(self) -> tuple[str, str]:
        await self.stop()
        try:
            self._process = process = subprocess.Popen(
                [*_COMMAND, str(self.folder)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=sys.stderr,
                **system.OUTLIVES_THE_TERMINAL,  # To end its kernels first.
            )
            assert process.stdout
            said = asyncio.to_thread(process.stdout.readline)  # Windows cannot select on a pipe.
            url, token = json.loads(await asyncio.wait_for(said, _SECONDS_TO_START))
        except (OSError, ValueError) as error:
            await self.stop()
            raise InputError(
                _(
                    "JupyterLab did not start. Your lesson is safe. Close other programs and try "
                    "again; if that fails, Tasban's black window may say why."
                )
            ) from error
        return url, token

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            process.stdin.close()
            try:
                await asyncio.to_thread(process.wait, _SECONDS_TO_STOP)
            except subprocess.TimeoutExpired:
                process.kill()
                await asyncio.to_thread(process.wait)
