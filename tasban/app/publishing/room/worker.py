"""The room's two workers: one for its slow work, and one that tries notebooks out for it."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from tasban.app.publishing.worker import Cell, Worker
from tasban.lessons import loading
from tasban.notebooks import Notebook, Shelf
from tasban.text import InputError


class SolvingWorker:
    """A process for solves and tournaments, so that they take no time from taps.

    It starts when it is first needed, and ends when the room does.
    """

    def __init__(self) -> None:
        self._worker = Worker(job_seconds=None, only_solves=True)

    def __call__(self, work: Callable[..., Any], *arguments: object) -> Any:
        # A notebook's own function cannot be sent. It runs here, as does whatever fails there,
        # so that the error itself reaches whoever asked.
        with contextlib.suppress(Exception):
            return self._worker.call(work, *arguments)
        return work(*arguments)


class TrialRuns:
    """A supervisor that lets the room run a user's cell only once a worker has survived it.

    The room answers every tap from its lessons, so it has to hold them itself.
    """

    def __init__(self, shelf: Shelf) -> None:
        self._worker = Worker()
        self._tried: set[Notebook] = set()
        users_notebooks = (notebook for notebook in shelf.all("en") if not notebook.is_ours)
        if any(map(loading.is_lesson, users_notebooks)):
            with contextlib.suppress(OSError):  # The first trial tries again.
                self._worker.start()

    @contextlib.contextmanager
    def __call__(self, notebook: Notebook, index: int) -> Iterator[None]:
        if not notebook.is_ours and notebook not in self._tried:
            self._worker.call(loading.try_out, notebook)
            self._tried.add(notebook)
        if reason := self._worker.fatal_cells.get(Cell.of(notebook, index)):
            raise InputError(reason)
        yield
