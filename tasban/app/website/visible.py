"""HTML without what a page would not show, since visitors can read a page's source."""

import re
from html import escape
from html.parser import HTMLParser
from urllib.parse import unquote

from tasban.notebooks import without_html_comments

_ON_THIS_COMPUTER = re.compile(r"file:|[a-z]:[/\\]|\\\\|~/|/(Users|home|Volumes|media|mnt)/", re.I)
_A_PICTURE = re.compile(r"data:image/|(https?:)?//|(?![a-z]+:|/)", re.I)
"""The address of a picture that is within the page, on the web, or beside the page."""
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_WITHOUT_AN_END = {"area", "br", "col", "embed", "hr", "img", "input", "source", "track", "wbr"}

Attributes = list[tuple[str, str | None]]


def _is_hidden_for_good(attributes: Attributes) -> bool:
    """Return whether an element is hidden, and has no id or class by which to show it later."""
    named = dict(attributes)
    is_hidden = "hidden" in named or _HIDING_STYLE.search(named.get("style") or "")
    return bool(is_hidden) and named.keys().isdisjoint({"id", "class"})


def _is_of_use(tag: str, name: str, value: str | None) -> bool:
    """Return False for an attribute that holds an address which no visitor could follow."""
    if name not in ("src", "href"):
        return True
    address = unquote(value or "").strip()
    if _ON_THIS_COMPUTER.match(address):
        return False
    return tag != "img" or bool(_A_PICTURE.match(address))


class _Visible(HTMLParser):
    """Copies HTML, but for hidden elements and for addresses that no visitor could follow."""

    def __init__(self) -> None:
        super().__init__()
        self.copied: list[str] = []
        self._open: list[tuple[str, bool]] = []
        """Each open element's tag, and whether it is shown."""

    @property
    def _is_shown(self) -> bool:
        return all(is_shown for _tag, is_shown in self._open)

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        """Copy a start tag, unless it or an element around it is hidden."""
        is_shown = self._is_shown and not _is_hidden_for_good(attrs)
        if tag not in _WITHOUT_AN_END:
            self._open.append((tag, is_shown))
        if is_shown:
            kept = ((name, value) for name, value in attrs if _is_of_use(tag, name, value))
            written = "".join(f' {name}="{escape(value or "")}"' for name, value in kept)
            self.copied.append(f"<{tag}{written}>")

    def handle_endtag(self, tag: str) -> None:
        """Close the element and all that is still open within it. A stray end tag is dropped."""
        if any(name == tag for name, _is_shown in self._open):
            while self._close_one() != tag:
                pass

    def _close_one(self) -> str:
        """Close the innermost open element, and return its tag."""
        tag, is_shown = self._open.pop()
        if is_shown:
            self.copied.append(f"</{tag}>")
        return tag

    def handle_data(self, data: str) -> None:
        """Copy text that is shown. Inside a script or a style it must not be escaped."""
        is_code = bool(self._open) and self._open[-1][0] in ("script", "style")
        if self._is_shown:
            self.copied.append(data if is_code else escape(data, quote=False))

    def close(self) -> None:
        """Finish, and close every element that the HTML left open."""
        super().close()
        while self._open:
            self._close_one()


def only_visible(html: str) -> str:
    """Return some HTML without comments, hidden elements and addresses on this computer."""
    visible = _Visible()
    visible.feed(without_html_comments(html))
    visible.close()
    return "".join(visible.copied)
