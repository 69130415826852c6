"""A progress bar for work that holds up a notebook's cell or a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from tasban.text.numbers import localised
from tasban.ui.markup import el

_WIDTH, _SECONDS_APART = 30, 0.3


@contextmanager
def progress_bar(title: str, lang: str = "en") -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done. The bar shows from the first call on."""
    ipython: Any = sys.modules.get("IPython")  # Only a notebook has loaded it.
    in_notebook = hasattr(ipython and ipython.get_ipython(), "kernel")
    shown: Any = None
    due = most = 0.0

    def show(markup: str, line: str) -> None:
        nonlocal shown
        if not in_notebook:
            shown = sys.stderr.write(f"\r{line:{len(title) + _WIDTH + 8}}\r")
        elif shown:
            shown.update({"text/html": markup}, raw=True)
        else:
            shown = ipython.display.display({"text/html": markup}, raw=True, display_id=True)

    def tell(share: float) -> None:
        nonlocal due, most
        most = min(1.0, max(most, share))
        if monotonic() > due and (in_notebook or (sys.stderr and sys.stderr.isatty())):
            due, bar = monotonic() + _SECONDS_APART, "#" * round(most * _WIDTH)
            markup = el("label", title, " ", el("progress", value=f"{most:.2f}")).html()
            show(markup, f"{title} [{bar:{_WIDTH}}] {localised(f'{most:.0%}', lang)}")

    try:
        yield tell
    finally:
        if shown:
            show("", "")
