"""HTML tables, with headings that tell a screen reader what they head.

A cell or a heading is given as its content. One that needs attributes is given as a whole
`el("td", …)` or `el("th", …)`, and is used as it is.
"""

from collections.abc import Iterable

from tasban.ui.markup import Attribute, Child, Element, el


def _cell(content: Child, tag: str, scope: str | None = None) -> Element:
    """Wrap some content in a table's cell, unless it is one already."""
    if isinstance(content, Element) and content.tag in ("td", "th"):
        return content
    return el(tag, content, scope=scope)


def heading_row(headings: Iterable[Child]) -> Element:
    """Return a row of column headings. None leaves a cell empty, as in the corner."""
    cells = (el("td") if name is None else _cell(name, "th", "col") for name in headings)
    return el("tr", cells)


def table_row(heading: Child, cells: Iterable[Child], **attributes: Attribute) -> Element:
    """Return a row that starts with its own heading."""
    data = [_cell(content, "td") for content in cells]
    return el("tr", _cell(heading, "th", "row"), data, **attributes)


def html_table(
    look: str, *groups: Child, head: Child = None, caption: Child = None, **attributes: Attribute
) -> Element:
    """Return a table of the CSS classes `look`, with one or more groups of rows under `head`."""
    return el(
        "table",
        el("caption", caption) if caption else None,
        el("thead", head) if head else None,
        (el("tbody", rows) for rows in groups if rows),
        class_=look,
        **attributes,
    )
