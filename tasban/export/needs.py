"""Whether a notebook can run in a browser, by what its code asks for."""

import ast
from collections.abc import Iterator, Set
from pathlib import Path

from tasban.lessons.running import in_cell
from tasban.notebooks import Notebook
from tasban.text import InputError, Words, _

_OF_A_KERNEL = {"ipywidgets", "anywidget", "ipykernel", "comm", "IPython"}
_OF_A_COMPUTER = {"subprocess", "threading", "socket", "ssl", "tkinter", "ctypes", "_thread"}
_IN_PYODIDE_ITSELF = {
    *("array", "binascii", "builtins", "cmath", "collections.abc", "errno", "gc", "itertools"),
    *("marshal", "math", "os.path", "sys", "time", "unicodedata", "zlib"),
}
KERNEL = _("needs a running kernel")


def refusal(notebook: Notebook, index: int, what: str, reason: Words) -> InputError:
    trouble = _("{what} {reason}, so it cannot be exported.", what=what, reason=reason)
    return in_cell(notebook, index, trouble)


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def _beside(folder: Path, module: str) -> list[Path]:
    top = folder / module.partition(".")[0]
    return [path for path in [top.with_suffix(".py"), *top.rglob("*.py")] if path.is_file()]


def _of_a_kernel(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("input", "get_ipython"):
            yield ast.unparse(node.func)
    try:
        compile(tree, "<cell>", "exec")
    except SyntaxError as error:
        yield from ["await"] if "outside" in error.msg and "return" not in error.msg else []


def _lacks(
    source: str, folder: Path, carried: Set[str], seen: set[Path]
) -> Iterator[tuple[str, Words]]:
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        # Any other slip is named when the notebook runs.
        if (line := (error.text or "").strip()) and ({*line} & {*"%!"} or line.endswith("?")):
            yield line[:40], KERNEL
        return
    yield from ((name, KERNEL) for name in _of_a_kernel(tree))
    for module in _imports(tree):
        top = module.partition(".")[0]
        if top in _OF_A_KERNEL or module == "tasban.widgets":
            yield module, KERNEL
        elif top in _OF_A_COMPUTER:
            yield module, _("does not work in a browser")
        elif top != "tasban" and (own := _beside(folder, module)):
            for path in {*own} - seen:
                seen.add(path)
                yield from _lacks(path.read_text("utf-8", "replace"), folder, carried, seen)
        elif module not in carried and module not in _IN_PYODIDE_ITSELF:
            yield module, _("is a package that an export does not carry")


def check(notebook: Notebook, carried: Set[str]) -> set[Path]:
    """Lab-only cells count too, as they run. It gives the modules beside it that it may import."""
    seen = set[Path]()
    for index, cell in enumerate(notebook.cells):
        if cell["cell_type"] == "code":
            for what, reason in _lacks(cell["source"], notebook.path.parent, carried, seen):
                raise refusal(notebook, index, what, reason)
    return seen
