"""Printing that never waits for the terminal.

A click in a Windows console starts a selection, and whoever writes to it then waits until a key is
pressed. Ctrl+S does the same in other terminals. A server that waited would stop a whole class.
"""

import codecs
import contextlib
import io
import os
import queue
import sys
import threading
from collections.abc import Iterator
from typing import TextIO

_PIECE_BYTES = 8192
_MOST_PIECES_WAITING = 2000
_SECONDS_FOR_LAST_WORDS = 2
_LEFT_OUT = "\n(Some messages were left out while this window was paused.)\n"


def _collect(pipe: int, waiting: queue.Queue[str | None]) -> None:
    """Move text from a pipe into a queue, so that nobody who writes to the pipe has to wait.

    While the queue is full, text is dropped, with one note that says so.
    """
    utf8 = codecs.getincrementaldecoder("utf-8")(errors="replace")
    decoder = io.IncrementalNewlineDecoder(utf8, translate=True)
    is_dropping = False
    while piece := os.read(pipe, _PIECE_BYTES):
        text = decoder.decode(piece)
        is_full = waiting.qsize() >= _MOST_PIECES_WAITING
        if not is_full:
            waiting.put(text)
        elif not is_dropping:
            waiting.put(_LEFT_OUT)
        is_dropping = is_full
    os.close(pipe)


def _show(waiting: queue.Queue[str | None], terminal: TextIO) -> None:
    """Write queued text to the terminal until None comes. Only this thread ever waits for it."""
    while (text := waiting.get()) is not None:
        with contextlib.suppress(OSError):  # The window may have been closed.
            terminal.write(text)
            terminal.flush()


@contextlib.contextmanager
def _relayed(terminal: TextIO) -> Iterator[TextIO]:
    """Give a stream whose text reaches the terminal. It is a pipe, so children can share it."""
    reading, writing = os.pipe()
    waiting: queue.Queue[str | None] = queue.Queue()
    collector = threading.Thread(target=_collect, args=(reading, waiting), daemon=True)
    shower = threading.Thread(target=_show, args=(waiting, terminal), daemon=True)
    collector.start()
    shower.start()
    try:
        with os.fdopen(writing, "w", buffering=1, encoding="utf-8", errors="replace") as stream:
            yield stream
    finally:
        collector.join(_SECONDS_FOR_LAST_WORDS)  # A child that lingers keeps the pipe open.
        waiting.put(None)
        shower.join()


@contextlib.contextmanager
def never_blocking() -> Iterator[None]:
    """Relay `sys.stdout` and `sys.stderr` where they are a terminal.

    A logging handler must be made, and a child process must be given them, inside this context.
    """
    os.environ["PYTHONIOENCODING"] = "utf-8"  # Children would write to a pipe in the code page.
    with contextlib.ExitStack() as stack:
        if sys.stdout.isatty():
            stdout = stack.enter_context(_relayed(sys.stdout))
            stack.enter_context(contextlib.redirect_stdout(stdout))
        if sys.stderr.isatty():
            stderr = stack.enter_context(_relayed(sys.stderr))
            stack.enter_context(contextlib.redirect_stderr(stderr))
        yield
