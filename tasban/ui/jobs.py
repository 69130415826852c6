"""Long work, done a slice at a time, so that a page shows progress and needs no thread."""

import time
from collections.abc import Iterator

from tasban.engine.slow_work import IN_THIS_THREAD, Worker

_SLICE_SECONDS = 0.25
_FINISHED = object()


class Jobs(dict[str, Iterator[object]]):
    """The running jobs, as generators by name. Removing one cancels it."""

    worker: Worker = IN_THIS_THREAD
    """Where a job has its slow calls done. A host may hand the session another."""

    def work(self) -> bool:
        """Advance the jobs in turn for one slice of time, and return whether there were any."""
        deadline = time.monotonic() + _SLICE_SECONDS
        had_work = bool(self)
        while self and time.monotonic() < deadline:
            name = next(iter(self))
            job = self.pop(name)  # One that fails is not tried again.
            if next(job, _FINISHED) is not _FINISHED:
                self[name] = job
        return had_work
