"""Running a notebook's code in this process, as a kernel would run it.

A run changes the whole process's folder and standard streams for a while, and the notebook may
hang or exit. So the server never does this itself, but has a worker process do it.
"""

import ast
import asyncio
import contextlib
import inspect
import io
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from tasban.lessons.authoring import running_here, trouble_with
from tasban.lessons.step_names import one_pass
from tasban.notebooks import Notebook
from tasban.text import InputError, Words, _

_SHOW = "__show__"


is_running = running_here.get

Supervisor = Callable[[Notebook, int], contextlib.AbstractContextManager[None]]
"""Given a notebook and a cell's index, it returns a context for that cell to run in.

It refuses the cell by raising an InputError.
"""
_supervisor: Supervisor | None = None


def supervise_cells(supervisor: Supervisor) -> None:
    """Put every cell that this process runs from now on under a supervisor."""
    global _supervisor
    _supervisor = supervisor


class Run(NamedTuple):
    """What one run of a notebook left behind."""

    names: dict[str, object]
    """The notebook's global variables."""
    outputs: dict[int, list[object]]
    """What each published cell printed or displayed, by the cell's index."""

    @property
    def shown(self) -> list[object]:
        """All that the published cells printed or displayed, in order."""
        return [output for of_cell in self.outputs.values() for output in of_cell]


def in_cell(notebook: Notebook, index: int, trouble: Words | str) -> InputError:
    """Return an error that names the notebook and the cell where something went wrong."""
    return InputError(
        _("{name}, cell {n}: {trouble}", name=notebook.path.name, n=index + 1, trouble=trouble)
    )


@contextlib.contextmanager
def _quietly_in(folder: Path) -> Iterator[None]:
    """Work in a folder, with its modules importable, and with no keyboard to wait for."""
    earlier_modules, stdin, main = set(sys.modules), sys.stdin, sys.modules["__main__"]
    sys.path.append(str(folder))
    sys.stdin = io.StringIO()
    token = running_here.set(True)
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        running_here.reset(token)
        sys.path.remove(str(folder))
        sys.stdin, sys.modules["__main__"] = stdin, main
        for name in set(sys.modules) - earlier_modules:  # So that an edit to such a file is seen.
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]


def _compile_cell(source: str) -> CodeType:
    """Compile a cell so that it displays its last expression, unless a semicolon follows that."""
    tree = ast.parse(source, "<cell>")
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr) and not source.rstrip().endswith(";"):
        last.value = ast.Call(ast.Name(_SHOW, ast.Load()), [last.value], [])
    ast.fix_missing_locations(tree)
    code: CodeType = compile(tree, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    return code


class Runner:
    """Runs cells in one namespace. IPython is slow to start, and is loaded only if they need it."""

    def __init__(self) -> None:
        self.module = ModuleType("__main__")
        self.names = vars(self.module)
        self.shown: list[object] = []
        self.names.update(display=self._display, get_ipython=lambda: self.shell)
        self.names[_SHOW] = self.shown.append

    def _display(self, *shown: object, **_how: object) -> None:
        """Stand in for IPython's `display`, and collect what a cell shows."""
        self.shown.extend(shown)

    @cached_property
    def shell(self) -> Any:
        """An IPython shell over the same names, for a cell that uses magics or `!`."""
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        config = Config({"HistoryManager": {"enabled": False}})
        shell: Any = InteractiveShell(user_module=self.module, config=config)
        shell.enable_gui = lambda _gui=None: None  # As %matplotlib asks for.
        return shell

    def run(self, source: str) -> None:
        """Run one cell's code, and add what it displays to `shown`."""
        try:
            code = _compile_cell(source)
        except SyntaxError:  # It may use IPython's own syntax, such as a magic.
            code = _compile_cell(self.shell.transform_cell(source))
        result = eval(code, self.names)
        if inspect.iscoroutine(result):  # The cell has an `await`.
            with ThreadPoolExecutor(1) as other_thread:  # This one may have an event loop running.
                other_thread.submit(copy_context().run, asyncio.run, result).result()


def _open_figures() -> set[int]:
    """Return the numbers of matplotlib's open figures, without importing it."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def _take_figures(earlier: set[int]) -> list[object]:
    """Close and return the matplotlib figures that a cell has opened, which a kernel would show."""
    figures = []
    for number in sorted(_open_figures() - earlier):
        pyplot = sys.modules["matplotlib.pyplot"]
        figures.append(pyplot.figure(number))
        pyplot.close(number)
    return figures


def _run_cell(notebook: Notebook, index: int, runner: Runner) -> list[object]:
    """Run one cell, and return what it prints and displays."""
    runner.shown.clear()
    earlier_figures = _open_figures()
    supervision = _supervisor(notebook, index) if _supervisor else contextlib.nullcontext()
    # Without a supervisor, the other exceptions are our own: Ctrl+C, or a browser's missing pack.
    failures = BaseException if _supervisor else (Exception, SystemExit)
    try:
        with supervision, contextlib.redirect_stdout(io.StringIO()) as printed:
            runner.run(notebook.cells[index]["source"])
    except failures as error:
        raise in_cell(notebook, index, trouble_with(error)) from error
    outputs = [printed.getvalue() or None, *runner.shown, *_take_figures(earlier_figures)]
    return [output for output in outputs if output is not None]


def run(notebook: Notebook, runner: Runner | None = None) -> Run:
    """Run a notebook's code cells in order, in its folder.

    Raises:
        InputError: If a cell fails. The message names that cell.
    """
    runner, published = runner or Runner(), dict[int, list[object]]()
    with _quietly_in(notebook.path.parent), one_pass():
        for index, cell in enumerate(notebook.cells):
            if cell["cell_type"] == "code":
                outputs = _run_cell(notebook, index, runner)
                if not notebook.is_lab_only(index):
                    published[index] = outputs
    return Run(runner.names, published)
