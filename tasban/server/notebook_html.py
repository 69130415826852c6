"""A notebook's cells as the HTML that Voilà's front end brings to life."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from tasban.notebooks import Notebook
from tasban.text import DIRECTION, Child, Raw, _, el

LAB_ONLY = "lab-only"
"""A Markdown cell with this tag is left off the published page."""


def as_script(value: object) -> Raw:
    """JSON that cannot close the script element that holds it."""
    return Raw(json.dumps(value).replace("<", "\\u003c"))


@lru_cache(maxsize=1024)
def _prose(notebook: Notebook, index: int) -> Child:
    cell = notebook.cells[index]
    if LAB_ONLY in cell.get("metadata", {}).get("tags", []):
        return None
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
    if "data" in output:
        trusted = as_script({**output, "trusted": True})
        return el("div", el("script", trusted, type="application/vnd.voila.cell-output+json"))
    if output["output_type"] == "error":
        trouble = _("Part of this page could not be made. The server's window says why.")
        return el("div.tb", el("p.tb-notice", trouble))
    return output.get("name") == "stdout" and el("pre", output["text"])


def cells(notebook: Notebook, outputs: Mapping[int, Sequence[Mapping[str, Any]]]) -> Child:
    return [
        _prose(notebook, index)
        if cell["cell_type"] == "markdown"
        else map(_output, outputs.get(index, []))
        for index, cell in enumerate(notebook.cells)
    ]


def has_formulas(notebook: Notebook) -> bool:
    return any("$" in cell["source"] or "\\(" in cell["source"] for cell in notebook.cells)
