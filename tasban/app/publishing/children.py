"""Child processes that exchange pickled messages with their parent, and end when it does.

Each is a fresh Python, since Windows cannot fork. The messages go over its standard input and
output. Threads read and write those, since Windows cannot select on a pipe.
"""

import asyncio
import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO, Any

import psutil

from tasban.app.publishing import system

Listener = Callable[[Any], object]
"""A function that is given each of a child's messages, and then None once the child has ended."""


def command_for(module: str) -> tuple[str, ...]:
    """Return the command that runs a module, with no imports from the current folder."""
    return sys.executable, "-P", "-m", module


def _standard_error() -> int | None:
    """Return the file descriptor behind `sys.stderr`, or None if that only collects text."""
    try:
        return sys.stderr.fileno()
    except (AttributeError, OSError):
        return None


def _write(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _read_all(pipe: IO[bytes]) -> Iterator[Any]:
    """Yield the pickled messages from a pipe, until it closes or breaks off."""
    while True:
        try:
            yield pickle.load(pipe)
        except (EOFError, OSError, pickle.UnpicklingError):
            return


class Child:
    """A child process, as its parent sees it. It starts at once.

    Args:
        command: The program and its arguments.
        listener: What to call, on a thread of its own, with each message from the child.
        environment: Variables to set on top of this process's.

    Raises:
        OSError: If the system has no room for another process.
    """

    def __init__(
        self, command: Sequence[str], listener: Listener, environment: Mapping[str, str] = {}
    ) -> None:
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=_standard_error(),
            env={**os.environ, **environment},
            **system.OUTLIVES_THE_TERMINAL,  # It closes its files and its kernels first.
        )
        self._outbox = queue.SimpleQueue[object]()
        threading.Thread(target=self._deliver, args=[self._process.stdin], daemon=True).start()
        threading.Thread(
            target=self._listen, args=[self._process.stdout, listener], daemon=True
        ).start()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        """Queue a message, without waiting for the child to read it."""
        self._outbox.put(message)

    def stop(self, seconds_of_grace: float) -> int:
        """Ask the child to end, kill it if it takes too long, and return its exit code."""
        self._outbox.put(None)
        try:
            return self._process.wait(seconds_of_grace)
        except subprocess.TimeoutExpired:
            self._kill_descendants()
            self._process.kill()
            return self._process.wait()

    def _kill_descendants(self) -> None:
        """Kill the processes that the child has started, such as kernels."""
        with contextlib.suppress(psutil.Error):
            for descendant in psutil.Process(self._process.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    descendant.kill()

    def _deliver(self, pipe: IO[bytes]) -> None:
        """Write queued messages to the child until None comes, and then close its input."""
        with contextlib.suppress(OSError), pipe:  # The listener hears that the child has died.
            while (message := self._outbox.get()) is not None:
                _write(pipe, message)

    @staticmethod
    def _listen(pipe: IO[bytes], listener: Listener) -> None:
        """Hand each of the child's messages to the listener, and then None."""
        with pipe:
            for message in _read_all(pipe):
                listener(message)
        listener(None)


def into_queue(inbox: asyncio.Queue[Any]) -> Listener:
    """Return a listener that hands a child's messages to the running event loop."""
    loop = asyncio.get_running_loop()

    def hand_over(message: object) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(inbox.put_nowait, message)

    return hand_over


class Parent:
    """The parent process, as its child sees it.

    This takes standard input and output away from notebooks and kernels, which may use them.
    What they print goes to the parent's standard error.
    """

    def __init__(self) -> None:
        self._inward, self._outward = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._sending = threading.Lock()

    def send(self, message: object) -> None:
        """Send a message from any thread. It is dropped if the parent has gone."""
        with self._sending, contextlib.suppress(OSError):
            _write(self._outward, message)

    def messages(self) -> Iterator[Any]:
        """Yield the parent's messages, until it asks this process to end or ends itself."""
        return _read_all(self._inward)

    def wait(self) -> None:
        """Wait until a parent that sends no messages asks this process to end, or ends itself."""
        os.read(self._inward.fileno(), 1)  # A buffered read would hold a lock as Python exits.
