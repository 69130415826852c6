"""The room's two workers: one for its slow work, and one that tries notebooks out for it."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TypeVar

from tasban.app.publishing.worker import Cell, Worker
from tasban.engine.slow_work import lending
from tasban.lessons import loading
from tasban.notebooks import Notebook, Shelf
from tasban.text import InputError

T = TypeVar("T")


class Solves:
    """Does slow work in a worker's process, so that it takes no time from taps."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def __call__(self, work: Callable[..., T], *arguments: object) -> T:
        """Return the result of a call, which is made in the worker if it can be."""
        # A notebook's own function cannot be sent. It runs here, as does whatever fails there,
        # so that the error itself reaches whoever asked.
        with contextlib.suppress(Exception):
            return self._worker.call(work, *arguments)
        return work(*arguments)


class TrialRuns:
    """A supervisor that lets the room run a user's cell only once a worker has survived it.

    The room answers every tap from its lessons, so it has to hold them itself. A duel that such a
    cell needs, as for a `decide` step, is solved in the worker too.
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
        """Wrap the run of one cell, or raise an InputError if that cell killed the worker."""
        if notebook.is_ours:  # None of ours hangs, or takes long over a solve.
            yield
            return
        if notebook not in self._tried:
            self._worker.call(loading.try_out, notebook)
            self._tried.add(notebook)
        if reason := self._worker.fatal_cells.get(Cell.of(notebook, index)):
            raise InputError(reason)
        with lending(Solves(self._worker)):
            yield
