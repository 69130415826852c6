"""Running a notebook's code in this process, as a kernel would run it."""

import ast
import asyncio
import contextlib
import inspect
import io
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from tasban.notebooks import Notebook
from tasban.text import InputError, _


def cell_error(notebook: Notebook, index: int, kind: str, reason: str) -> InputError:
    trouble = f"{kind}: {reason}".partition("\n")[0][:300]
    return InputError(
        _("{name}, cell {n}: {trouble}", name=notebook.path.name, n=index + 1, trouble=trouble)
    )


@contextlib.contextmanager
def _quietly_in(folder: Path) -> Iterator[None]:
    """Files beside a notebook can be read and imported. Nothing prints, or waits for a key."""
    before, keyboard, main = set(sys.modules), sys.stdin, sys.modules["__main__"]
    sys.path.append(str(folder))
    sys.stdin = io.StringIO()
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
        sys.stdin, sys.modules["__main__"] = keyboard, main
        for name in set(sys.modules) - before:  # So that an edit to such a file is seen.
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]


class _Runner:
    """IPython is slow to start, so it is brought in only by a cell that needs it."""

    def __init__(self) -> None:
        self.module = ModuleType("__main__")
        self.names = vars(self.module)
        self.names.update(display=lambda *_shown, **_how: None, get_ipython=lambda: self.shell)

    @cached_property
    def shell(self) -> Any:
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        config = Config({"HistoryManager": {"enabled": False}})
        shell: Any = InteractiveShell(user_module=self.module, config=config)
        shell.enable_gui = lambda _gui=None: None  # As %matplotlib asks for.
        return shell

    def run(self, source: str) -> None:
        def compiled(text: str) -> Any:
            return compile(text, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)

        try:
            code = compiled(source)
        except SyntaxError:
            code = compiled(self.shell.transform_cell(source))
        if inspect.iscoroutine(waiting := eval(code, self.names)):
            with ThreadPoolExecutor(1) as apart:  # This thread may have an event loop running.
                apart.submit(asyncio.run, waiting).result()


def run(notebook: Notebook) -> dict[str, object]:
    """The names that it defines. An error names its cell."""
    runner, cells = _Runner(), notebook.cells
    with _quietly_in(notebook.path.parent):
        for index, cell in enumerate(cells):
            try:
                if cell["cell_type"] == "code":
                    runner.run(cell["source"])
            except (Exception, SystemExit) as error:
                raise cell_error(notebook, index, type(error).__name__, str(error)) from error
    return runner.names
