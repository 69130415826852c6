"""Telling a cell that runs again, and so replaces its step, from one that repeats a step's name."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from tasban import kernel

_in_one_pass: ContextVar[list[object] | None] = ContextVar("steps", default=None)
"""The steps of the notebook that this process is running by itself."""
_by_cell: dict[str, list[object]] = {}
"""In a kernel, the steps that each cell added when it last ran."""


@contextmanager
def one_pass() -> Iterator[None]:
    """Within this a notebook runs from top to bottom, so no cell can be running again."""
    outer = _in_one_pass.set([])
    try:
        yield
    finally:
        _in_one_pass.reset(outer)


@cache
def _forget_outdated_cells() -> None:
    """Ask the kernel, once, to free a cell's names whenever it runs again or is deleted."""
    kernel.when_a_cell_is_outdated(lambda cell: _by_cell.pop(cell, None))


def claim(step: object, namesake: object | None) -> bool:
    """Note which cell adds a step, unless its name still belongs to an earlier step.

    Args:
        step: The new step.
        namesake: The lesson's step of the same name, if it has one.

    Returns:
        False if the namesake's cell has not been run again or deleted since. Where nothing tells
        the cells apart, as in a script or a console, it is always True.
    """
    if (added := _in_one_pass.get()) is not None:
        steps_by_cell = [added]
    elif cell := kernel.running_cell():
        _forget_outdated_cells()
        added = _by_cell.setdefault(cell, [])
        steps_by_cell = list(_by_cell.values())
    else:
        return True
    if any(namesake in steps for steps in steps_by_cell):
        return False
    added.append(step)
    return True
