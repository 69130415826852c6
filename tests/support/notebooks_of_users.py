"""Writing a notebook as a teacher would."""

import math
import os

import nbformat

from tasban.notebooks import Shelf

LESSON = "from tasban.lessons import Lesson\nlesson = Lesson('mine', 'My lesson')"


def write_notebook(path, *sources, **metadata):
    """A source that starts with "# lab-only" is tagged so."""
    cells = [
        nbformat.v4.new_code_cell(
            source, metadata={"tags": ["lab-only"] if source.startswith("# lab-only") else []}
        )
        for source in sources
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    before = path.stat().st_mtime_ns if path.exists() else 0
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)
    if path.stat().st_mtime_ns == before:  # The clock of a file system is coarse.
        os.utime(path, ns=(before + 1000, before + 1000))


def shelf_of(own):
    """Return a shelf that is searched only once if it has no user's folder that could change."""
    return Shelf(own, stale_seconds=0 if own else math.inf)


def unpublish_ours(folder):
    """Keep our notebooks off a user's site. Exporting them takes far longer than all the rest."""
    for name, editions in Shelf().pages().items():
        for lang in editions:
            ending = f".{lang}.ipynb" if lang else ".ipynb"
            write_notebook(folder / f"{name}{ending}", tasban={"published": False})


def replace_in(path, old, new):
    notebook, before = nbformat.read(path, as_version=4), path.stat().st_mtime_ns
    assert any(old in cell.source for cell in notebook.cells)
    for cell in notebook.cells:
        cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)
    os.utime(path, ns=(later := max(before + 1000, path.stat().st_mtime_ns), later))
