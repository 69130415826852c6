"""Long work, done a slice at a time, so that a page shows progress and needs no thread."""

import time
from collections.abc import Iterator

from tasban.engine.slow_work import IN_THIS_THREAD, Worker

_SLICE_SECONDS = 0.25


class Jobs(dict[str, Iterator[object]]):
    """Generators by name. One that is removed is cancelled."""

    worker: Worker = IN_THIS_THREAD
    """Where a job has its slow calls done. A host may hand the session another."""

    def work(self) -> bool:
        """Go on for a moment, and say whether there was anything to do."""
        until, had_work = time.monotonic() + _SLICE_SECONDS, bool(self)
        while self and time.monotonic() < until:
            name = next(iter(self))
            job = self.pop(name)  # One that fails is not tried again.
            if next(job, self) is not self:
                self[name] = job
        return had_work
