"""Which thread does a request, and when. Nobody's requests can take more than one at a time."""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Executor
from typing import NamedTuple


class Task(NamedTuple):
    """One request of the tab at some seat, and the threads that are to run it."""

    seat: int
    lane: Executor
    work: Callable[[], None]


class Queues:
    """Each owner's tasks run one after another. Those that wait hold no thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[Hashable, deque[Task]] = {}
        """For each owner who has a task in a lane: the tasks that wait behind it."""

    def add(self, owner: Hashable, task: Task) -> None:
        """Start a task, or queue it if another of its owner's is under way."""
        with self._lock:
            if owner in self._waiting:
                self._waiting[owner].append(task)
            else:
                self._waiting[owner] = deque()
                task.lane.submit(self._run, owner, task)

    def drop(self, owner: Hashable, seat: int) -> None:
        """Forget what a tab that has left still had waiting, so that reloads cannot pile up."""
        with self._lock:
            if owner in self._waiting:
                self._waiting[owner] = deque(t for t in self._waiting[owner] if t.seat != seat)

    def _run(self, owner: Hashable, task: Task) -> None:
        """Run a task, and then start its owner's next one."""
        try:
            task.work()
        finally:
            with self._lock:
                if self._waiting[owner]:
                    # It joins the end of its lane, behind everybody who has waited meanwhile.
                    following = self._waiting[owner].popleft()
                    following.lane.submit(self._run, owner, following)
                else:
                    del self._waiting[owner]
