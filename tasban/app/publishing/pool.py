"""Kernels that have run a notebook: warmed ahead, lent to one visitor each, and reclaimed."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from tasban.notebooks import Notebook

log = logging.getLogger("tasban")

Outputs = Mapping[int, Sequence[Mapping[str, Any]]]

_TIME_TO_CONNECT, _PAUSE_AFTER_FAILURE = 45.0, 30.0
_QUIET_BEFORE_REFILL = 4.0
"""Seconds after a claim in which nothing is warmed, since that would slow the new visitors."""


class Runner(Protocol):
    async def run(self, notebook: Notebook) -> tuple[str, Outputs]: ...
    async def end(self, kernel_id: str) -> None: ...
    async def is_alive(self, kernel_id: str) -> bool: ...


class FullError(Exception):
    """Every kernel that is allowed is in use."""


class StartError(Exception):
    """A kernel did not start. The log says why."""


@dataclass(eq=False)
class Kernel:
    notebook: Notebook
    ready: "asyncio.Task[None]" = field(init=False)
    id: str = ""
    outputs: Outputs = field(default_factory=dict)
    owner: str | None = None
    hang_up: Callable[[], None] | None = None
    """Closes its one websocket, while it has one."""
    seen: float = field(default_factory=time.monotonic)
    """When its owner last claimed it or left it."""
    awaited: bool = False
    """Whether it is claimed by a page that has not connected yet."""


@dataclass(frozen=True)
class Limits:
    kernels: int = 60
    grace: float = 120.0
    """Seconds that a closed tab's kernel waits for its visitor."""


class Pool:
    def __init__(self, runner: Runner, limits: Limits, has_space: Callable[[], bool]) -> None:
        """`has_space` says whether the system can take one more kernel."""
        self.runner, self.limits, self._has_space = runner, limits, has_space
        self.kernels: list[Kernel] = []
        self._starting = asyncio.Semaphore(max(2, os.cpu_count() or 2))
        self._warm_from = float("-inf")
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def _is_full(self) -> bool:
        return len(self.kernels) >= self.limits.kernels or not self._has_space()

    def spare(self, notebook: Notebook) -> list[Kernel]:
        return [k for k in self.kernels if k.owner is None and k.notebook == notebook]

    async def claim(self, notebook: Notebook, visitor: str, most: int) -> Kernel:
        """Lend a visitor the kernel that they left on this page, or a spare one, or a new one.

        They hold `most` at most. It raises `FullError` or `StartError` if there is none to lend.
        """
        self._warm_from = max(self._warm_from, time.monotonic() + _QUIET_BEFORE_REFILL)
        left_here = [k for k in self.kernels if k.notebook == notebook and k.id and not k.hang_up]
        for kernel in left_here:
            if kernel.owner == visitor and not await self.runner.is_alive(kernel.id):
                self.drop(kernel)
        kernel = self._returning(notebook, visitor, most) or self._fresh(notebook)
        if kernel.hang_up:
            kernel.hang_up()
        kernel.owner, kernel.awaited = visitor, True
        await asyncio.shield(kernel.ready)
        kernel.seen = time.monotonic()
        return kernel

    def _returning(self, notebook: Notebook, visitor: str, most: int) -> Kernel | None:
        """Return a kernel of the visitor's own to use again, or else make way for another."""
        held = sorted((k for k in self.kernels if k.owner == visitor), key=lambda k: k.seen)
        here = [k for k in held if k.notebook == notebook]
        if left := [k for k in here if not k.hang_up and not k.awaited]:
            return left[-1]
        if len(held) >= most:
            if here:
                return min(here, key=lambda k: bool(k.hang_up))
            self.drop(min(held, key=lambda k: bool(k.hang_up)))
        return None

    def _fresh(self, notebook: Notebook) -> Kernel:
        """Return a spare kernel, or start one in the place of the least needed."""
        if spare := self.spare(notebook):
            return spare[0]
        if self._is_full:
            unused = [k for k in self.kernels if not k.hang_up and not k.awaited]
            if not unused:
                raise FullError
            self.drop(min(unused, key=lambda k: (k.owner is not None, k.seen)))
        return self._start(notebook)

    def _start(self, notebook: Notebook) -> Kernel:
        kernel = Kernel(notebook)

        async def start() -> None:
            try:
                async with self._starting:
                    kernel.id, kernel.outputs = await self.runner.run(notebook)
            except Exception as error:
                self._warm_from = time.monotonic() + _PAUSE_AFTER_FAILURE
                self.drop(kernel)
                raise StartError(error) from error

        kernel.ready = asyncio.create_task(start())
        self.kernels.append(kernel)
        return kernel

    def drop(self, kernel: Kernel) -> None:
        """Hang up on a kernel's page at once, and end the kernel in the background."""
        if kernel not in self.kernels:
            return
        self.kernels.remove(kernel)
        if kernel.hang_up:
            kernel.hang_up()

        async def end() -> None:
            await asyncio.wait([kernel.ready])
            if error := kernel.ready.exception():
                log.error("%s did not start: %s", kernel.notebook.path.name, error)
            else:
                await self.runner.end(kernel.id)

        self._in_background(end())

    def _in_background(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def tend(self, wanted: Mapping[Notebook, int]) -> None:
        """Reclaim what is dead or forsaken, and keep so many spares for each notebook."""
        for kernel in [k for k in self.kernels if k.id]:
            idle = kernel.owner and not kernel.hang_up
            forsaken = idle and time.monotonic() - kernel.seen > self.limits.grace
            unwanted = kernel.owner is None and kernel.notebook not in wanted
            if idle and time.monotonic() - kernel.seen > _TIME_TO_CONNECT:
                kernel.awaited = False
            if forsaken or unwanted or not await self.runner.is_alive(kernel.id):
                self.drop(kernel)
        if time.monotonic() > self._warm_from:
            self._warm(wanted)

    def _warm(self, wanted: Mapping[Notebook, int]) -> None:
        # A few at a time, so that a visitor never queues behind a long line of spares.
        slots = 2 * max(2, os.cpu_count() or 2) - sum(not k.id for k in self.kernels)
        missing = [nb for nb, count in wanted.items() for _ in range(count - len(self.spare(nb)))]
        for notebook in missing[: max(slots, 0)]:
            if not self._is_full:
                self._start(notebook)
