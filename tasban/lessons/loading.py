"""Getting the lesson out of a notebook without a kernel, for its sheets and for the wall."""

import contextlib
import io
from functools import lru_cache

from tasban.lessons.lesson import Lesson
from tasban.notebooks import Notebook, Shelf
from tasban.text import InputError, _, quoted, tidy


def is_lesson(notebook: Notebook) -> bool:
    with contextlib.suppress(InputError):
        return any(
            "Lesson(" in cell["source"] for cell in notebook.cells if cell["cell_type"] == "code"
        )
    return False


@lru_cache(maxsize=64)
def load(notebook: Notebook) -> Lesson:
    """Runs the notebook's code, as publishing it does."""
    names: dict[str, object] = {"__name__": "__main__"}
    for number, cell in enumerate(notebook.cells, start=1):
        try:
            with contextlib.redirect_stdout(io.StringIO()), contextlib.chdir(notebook.path.parent):
                if cell["cell_type"] == "code":
                    exec(compile(cell["source"], notebook.path.name, "exec"), names)
        except (Exception, SystemExit) as error:
            trouble = f"{type(error).__name__}: {error}"
            raise InputError(
                _("{name}, cell {n}: {trouble}", name=notebook.path.name, n=number, trouble=trouble)
            ) from error
    for value in names.values():
        if isinstance(value, Lesson) and value.steps:
            return value
    raise InputError(_("{name} holds no lesson.", name=notebook.path.name))


def course(shelf: Shelf, lang: str) -> dict[Notebook, Lesson]:
    """Every lesson on a shelf that loads."""
    found = {}
    for notebook in filter(is_lesson, shelf.all(lang)):
        with contextlib.suppress(InputError):
            found[notebook] = load(notebook)
    return found


def find(shelf: Shelf, name: str, lang: str) -> Lesson:
    """A lesson by its page's name, or by its number in our course."""
    notebook = shelf.find(name, lang) or shelf.find(f"lesson-{tidy(name)}", lang)
    if notebook is None:
        known = ", ".join(
            other.name.removeprefix("lesson-") for other in shelf.all(lang) if is_lesson(other)
        )
        raise InputError(
            _("There is no lesson {name}. There are: {known}.", name=quoted(name), known=known)
        )
    return load(notebook)
