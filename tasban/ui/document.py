"""The frame of every whole HTML page: served, exported or printed."""

from tasban.text import DIRECTION
from tasban.ui.markup import Child, el


def html_document(title: Child, body: Child, lang: str, head: Child = None) -> str:
    """Return a page in a language. `head` adds to its character set, viewport and title."""
    page = el(
        "html",
        el(
            "head",
            el("meta", charset="utf-8"),
            el("meta", name="viewport", content="width=device-width, initial-scale=1"),
            el("title", el("span", title).text(lang)),
            head,
        ),
        el("body", body),
        lang=lang,
        dir=DIRECTION[lang],
    )
    return f"<!doctype html>{page.html(lang)}"
