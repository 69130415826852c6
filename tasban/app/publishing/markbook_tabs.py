"""The markbook's open tabs. They live in the worker, beside the lessons that mark the work."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tasban.app.markbook.books import Books
from tasban.app.markbook.view import MarkbookView
from tasban.notebooks import Shelf
from tasban.ui.protocol import read_request
from tasban.ui.session import Session


class Opening(NamedTuple):
    """What a tab's first request brings with it."""

    folder: Path
    shelf: Shelf
    lang: str


_books_in = cache(Books)
_sessions: dict[int, Session] = {}


def reply(tab: int, opening: Opening | None, sent: bytes) -> str | None:
    """Answer a tab's request with JSON. The server makes these calls one at a time.

    Return None if the request cannot be read, or if the tab was opened in a worker that has since
    been replaced. Either way its link is to be closed, and the browser then arrives anew.
    """
    text, _break, upload = sent.partition(b"\n")
    try:
        request = read_request(json.loads(text))
    except (ValueError, RecursionError):
        return None
    if opening:
        view = MarkbookView(_books_in(opening.folder), opening.shelf, opening.lang)
        _sessions[tab] = Session(view)
    if tab not in _sessions:
        return None
    return json.dumps(_sessions[tab].reply_to(request, upload).as_plain())


def close(tab: int) -> None:
    _sessions.pop(tab, None)
