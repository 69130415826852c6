"""A notebook's Markdown as HTML."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from tasban.app.website.visible import only_visible
from tasban.notebooks import Notebook
from tasban.text import DIRECTION
from tasban.ui.markup import Child, Raw, el

_PICTURE_TAG = re.compile(r"""<img\b("[^"]*"|'[^']*'|[^'">])*>""", re.I)


def direction(notebook: Notebook) -> str:
    """Return the `dir` of a notebook's text, by the language in its file name."""
    return DIRECTION.get(notebook.lang or "", "auto")


class Renderer(IPythonRenderer):
    """nbconvert's renderer of Markdown, changed so that nothing hidden reaches the HTML."""

    def __call__(self, tokens: Any, state: Any) -> str:
        return only_visible(super().__call__(tokens, state))

    def inline_html(self, html: str) -> str:
        """Hand nbconvert only the pictures: it closes a lone tag, which would show what it hid."""
        embed = super().inline_html
        return _PICTURE_TAG.sub(lambda picture: embed(picture[0]), html)

    def block_html(self, html: str) -> str:
        """Pass a block of HTML through, with only its pictures embedded."""
        return f"{self.inline_html(html)}\n"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Find an attachment by its escaped name, or show a broken picture, as JupyterLab does."""
        if url.startswith("attachment:"):
            known = (f"attachment:{name}" for name in self.attachments)
            url = next((name for name in known if unquote(name) == unquote(url)), "data:,")
        return super().image(text, url, title)


@lru_cache(maxsize=1024)
def prose(notebook: Notebook, index: int, kind: type[Renderer] = Renderer) -> Child:
    """Draw one Markdown cell, with its pictures embedded and nothing that it hides."""
    cell = notebook.cells[index]
    renderer = kind(
        escape=False,
        embed_images=True,
        exclude_anchor_links=True,
        path=str(notebook.path.parent),
        attachments=cell.get("attachments", {}),
    )
    markup = Raw(str(MarkdownWithMath(renderer=renderer).render(cell["source"])))
    return el(
        "div.tb.tb-prose.jp-MarkdownOutput", markup, lang=notebook.lang, dir=direction(notebook)
    )
