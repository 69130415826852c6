"""A notebook's cells as HTML, with each output as data for static/voila.js to draw."""

from collections.abc import Mapping
from typing import Any

from tasban.app.publishing import troubles
from tasban.app.publishing.pool import Outputs
from tasban.app.website.frame import as_script
from tasban.app.website.prose import direction, prose
from tasban.kernel import PLACE_OF_THE_LESSON
from tasban.lessons.authoring import plainly
from tasban.lessons.loading import is_lesson
from tasban.lessons.running import in_cell
from tasban.notebooks import Notebook
from tasban.text import InputError
from tasban.ui.markup import Child, el

WIDGET = "application/vnd.jupyter.widget-view+json"


def _published(notebook: Notebook, outputs: Outputs) -> list[Mapping[str, Any]]:
    """The data of each output."""
    shown = (own for index, own in outputs.items() if not notebook.is_lab_only(index))
    return [output.get("data", {}) for own in shown for output in own]


def _is_our_view(data: Mapping[str, Any]) -> bool:
    return WIDGET in data and str(data.get("text/plain")).startswith("<tasban.")


def has_our_view(notebook: Notebook, outputs: Outputs) -> bool:
    return any(map(_is_our_view, _published(notebook, outputs)))


def is_plain(notebook: Notebook, outputs: Outputs) -> bool:
    """Whether it shows only our own views and markup, which need none of Jupyter's styles."""
    return all(
        _is_our_view(data)
        or PLACE_OF_THE_LESSON in data
        or (notebook.is_ours and "text/html" in data)
        for data in _published(notebook, outputs)
    )


def _output(notebook: Notebook, output: Mapping[str, Any]) -> Child:
    if PLACE_OF_THE_LESSON in output.get("data", {}):
        return el("div", data_room=True)
    if output["output_type"] == "error":
        return el("div.tb", troubles.NOTICE)
    if output["output_type"] == "stream":
        output = {"data": {"application/vnd.jupyter.stdout": output["text"]}, "metadata": {}}
    script = el(
        "script", as_script({**output, "trusted": True}), type="application/json", data_output=True
    )
    # Jupyter's widgets and charts are laid out left to right only. Ours set their own direction.
    is_prose = not {"text/html", "text/markdown"}.isdisjoint(output["data"])
    return el("div.tb-output", script, dir=direction(notebook) if is_prose else "ltr")


def lesson_failure(notebook: Notebook, outputs: Outputs) -> InputError | None:
    """Return a lesson's first error. Its other cells would show a lesson with a hole in it."""
    errors = [(i, o) for i, own in outputs.items() for o in own if "ename" in o]
    if not errors or not is_lesson(notebook):
        return None
    index, error = errors[0]
    return in_cell(notebook, index, plainly(error["ename"], error["evalue"]))


def cells(notebook: Notebook, outputs: Outputs) -> Child:
    return [
        prose(notebook, index)
        if cell["cell_type"] == "markdown"
        else [_output(notebook, output) for output in outputs.get(index, [])]
        for index, cell in enumerate(notebook.cells)
        if not notebook.is_lab_only(index)
    ]


def around_the_room(notebook: Notebook) -> Child:
    """Its text, and after its last code cell the place for the view that the room holds."""
    code = [index for index, cell in enumerate(notebook.cells) if cell["cell_type"] == "code"]
    shown = [index for index in code if not notebook.is_lab_only(index)]
    return cells(notebook, {index: [{"data": {PLACE_OF_THE_LESSON: {}}}] for index in shown[-1:]})
