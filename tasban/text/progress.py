"""A progress bar for work that holds up a notebook's cell or a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from time import monotonic
from typing import Any

from tasban.text.numbers import localised

_WIDTH = 30
_SECONDS_BETWEEN_UPDATES = 0.3


@contextmanager
def progress_bar(title: str, lang: str = "en") -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the share that is done, from 0 to 1.

    The bar appears at the first call, never moves back, and is wiped at the end.
    """
    ipython: Any = sys.modules.get("IPython")  # Only a notebook has loaded it.
    in_notebook = hasattr(ipython and ipython.get_ipython(), "kernel")
    bar_handle: Any = None
    next_update = furthest = 0.0

    def show(markup: str, line: str) -> None:
        nonlocal bar_handle
        if not in_notebook:
            bar_handle = sys.stderr.write(f"\r{line:{len(title) + _WIDTH + 8}}\r")
        elif bar_handle:
            bar_handle.update({"text/html": markup}, raw=True)
        else:
            bar_handle = ipython.display.display({"text/html": markup}, raw=True, display_id=True)

    def report(share: float) -> None:
        nonlocal next_update, furthest
        furthest = min(1.0, max(furthest, share))
        if monotonic() <= next_update:
            return
        if in_notebook or (sys.stderr and sys.stderr.isatty()):
            next_update = monotonic() + _SECONDS_BETWEEN_UPDATES
            bar = "#" * round(furthest * _WIDTH)
            show(
                f'<label>{escape(title)} <progress value="{furthest:.2f}"></progress></label>',
                f"{title} [{bar:{_WIDTH}}] {localised(f'{furthest:.0%}', lang)}",
            )

    try:
        yield report
    finally:
        if bar_handle:
            show("", "")
