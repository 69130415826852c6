"""What differs between Windows, macOS and Linux."""

import contextlib
import ctypes
import subprocess
import sys
from typing import Any

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

OUTLIVES_THE_TERMINAL: dict[str, Any]
if sys.platform == "win32":
    OUTLIVES_THE_TERMINAL = {"creationflags": subprocess.CREATE_NO_WINDOW}
    SOCKETS_A_KERNEL, LOW_PRIORITY = 12, subprocess.BELOW_NORMAL_PRIORITY_CLASS
else:
    OUTLIVES_THE_TERMINAL = {"start_new_session": True}
    SOCKETS_A_KERNEL, LOW_PRIORITY = 20, 19

_MOST_FILES = 10_240
"""macOS refuses more open files than this, even where it says that there is no limit."""


def most_sockets() -> int:
    """Raise this process's limit on open files as far as it goes, and return that limit."""
    if sys.platform == "win32":
        return 512  # What `select` takes.
    import resource

    soft, hard = (
        sys.maxsize if limit == resource.RLIM_INFINITY else limit
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    if soft < min(hard, _MOST_FILES):
        with contextlib.suppress(OSError, ValueError):
            limits = min(hard, _MOST_FILES), resource.getrlimit(resource.RLIMIT_NOFILE)[1]
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
            soft = limits[0]
    return soft


def switch_threads_quickly() -> None:
    """Shorten the wait of a brief task behind a thread that computes, after each system call."""
    sys.setswitchinterval(0.0005)
    if sys.platform == "win32":  # Its waits are otherwise rounded up to 16 ms.
        ctypes.windll.winmm.timeBeginPeriod(1)


class Awake:
    """Keeps the computer and its screen on."""

    def __init__(self) -> None:
        self._held = contextlib.ExitStack()
        self._wanted, self._works = False, True

    def keep(self, wanted: bool) -> bool:
        """Start or stop keeping it awake, and return whether the computer complies."""
        from wakepy import keep

        if wanted != self._wanted:
            self._held.close()
            self._wanted = wanted
            mode = keep.presenting(on_fail="pass")
            self._works = not wanted or bool(self._held.enter_context(mode).active)
        return self._works
