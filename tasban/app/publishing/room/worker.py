"""A second process for the room's solves and tournaments, so that they take no time from taps."""

import contextlib
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

import psutil

from tasban.app.publishing import system
from tasban.app.publishing.room import messages


class Worker:
    """It starts when first needed, and ends when the room does."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    def _ask(self, request: bytes) -> tuple[Any, ...]:
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=sys.stderr,
                **system.OUTLIVES_THE_TERMINAL,
            )
        assert self._process.stdin and self._process.stdout
        messages.write(self._process.stdin, request)
        return next(messages.read_all(self._process.stdout), ())

    def close(self) -> None:
        if self._process:
            self._process.communicate()

    def __call__(self, work: Callable[..., Any], *arguments: object) -> Any:
        # A notebook's own function cannot be sent. It runs here, as does whatever fails there,
        # so that an error reaches whoever asked.
        with (
            contextlib.suppress(pickle.PicklingError, AttributeError, TypeError, OSError),
            self._turn,
        ):
            for result in self._ask(pickle.dumps((work, arguments))):
                return result
        return work(*arguments)


def main() -> None:
    inward, outward = messages.own_pipes()
    psutil.Process().nice(system.LOW_PRIORITY)
    for request in messages.read_all(inward):
        results: tuple[object, ...] = ()
        with contextlib.suppress(Exception):
            work, arguments = pickle.loads(request)
            results = (work(*arguments),)
        with contextlib.suppress(OSError):
            messages.write(outward, results)


if __name__ == "__main__":
    main()
