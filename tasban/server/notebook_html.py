"""A notebook's cells as HTML, with each output as data for static/voila.js to draw."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from tasban.classroom.school import PLACE_OF_THE_LESSON
from tasban.lessons.loading import is_lesson
from tasban.lessons.running import cell_error
from tasban.notebooks import Notebook
from tasban.server import troubles
from tasban.text import DIRECTION, Child, Raw, el


def as_script(value: object) -> Raw:
    """JSON that cannot close the script element that holds it."""
    return Raw(json.dumps(value).replace("<", "\\u003c"))


@lru_cache(maxsize=1024)
def _prose(notebook: Notebook, index: int) -> Child:
    cell = notebook.cells[index]
    renderer = IPythonRenderer(
        escape=False,
        embed_images=True,
        exclude_anchor_links=True,
        path=str(notebook.path.parent),
        attachments=cell.get("attachments", {}),
    )
    markup = Raw(str(MarkdownWithMath(renderer=renderer).render(cell["source"])))
    lang = notebook.lang
    return el("div.tb.tb-prose.jp-MarkdownOutput", markup, lang=lang, dir=DIRECTION.get(lang or ""))


def _output(output: Mapping[str, Any]) -> Child:
    if PLACE_OF_THE_LESSON in output.get("data", {}):
        return el("div", data_room=True)
    if "data" in output:
        trusted = as_script({**output, "trusted": True})
        return el("div", el("script", trusted, type="application/json", data_output=True))
    if output["output_type"] == "error":
        return el("div.tb", troubles.NOTICE)
    return output.get("name") == "stdout" and el("pre", output["text"])


def cells(notebook: Notebook, outputs: Mapping[int, Sequence[Mapping[str, Any]]]) -> Child:
    errors = [(i, o) for i, own in outputs.items() for o in own if "ename" in o]
    if errors and is_lesson(notebook):  # Its other cells would show a lesson with a hole in it.
        index, error = errors[0]
        failure = cell_error(notebook, index, error["ename"], error["evalue"])
        return el("div.tb", el("p.tb-notice", failure.words))
    return [
        _prose(notebook, index)
        if cell["cell_type"] == "markdown"
        else map(_output, outputs.get(index, []))
        for index, cell in enumerate(notebook.cells)
        if not notebook.is_lab_only(index)
    ]


def around_the_room(notebook: Notebook) -> Child:
    """Its text, and after its last code cell the place for the view that the room holds."""
    code = [index for index, cell in enumerate(notebook.cells) if cell["cell_type"] == "code"]
    shown = [index for index in code if not notebook.is_lab_only(index)]
    return cells(notebook, {index: [{"data": {PLACE_OF_THE_LESSON: {}}}] for index in shown[-1:]})
