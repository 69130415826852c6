"""The markbook's open tabs. They live in the worker, beside the lessons that mark the work."""

import itertools
import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tasban.app.markbook.books import Books
from tasban.app.markbook.view import MarkbookView
from tasban.app.publishing.worker import Worker
from tasban.notebooks import Shelf
from tasban.ui.protocol import read_request
from tasban.ui.session import Session


class _Opening(NamedTuple):
    """What a tab's first request brings with it."""

    folder: Path
    shelf: Shelf
    lang: str


class MarkbookTab:
    """One tab, as the server sees it. Only one call may be under way at a time, across all tabs."""

    _numbers = itertools.count()

    def __init__(self, worker: Worker, folder: Path, shelf: Shelf, lang: str) -> None:
        self._worker, self._number = worker, next(self._numbers)
        self._opening: _Opening | None = _Opening(folder, shelf, lang)

    def reply(self, request: bytes) -> str:
        """Wait for the worker's answer to a request, and return it as JSON.

        Raises:
            ValueError: If the request cannot be read, or if the tab's worker has been replaced.
                The link is then to be closed, so that the browser arrives anew.
        """
        opening, self._opening = self._opening, None
        answer = self._worker.call(_reply, self._number, opening, request)
        if answer is None:
            raise ValueError("The markbook cannot answer this request.")
        return answer

    def close(self) -> None:
        self._worker.call(_close, self._number)


# The rest runs in the worker.

_books_in = cache(Books)
_sessions: dict[int, Session] = {}


def _reply(tab: int, opening: _Opening | None, sent: bytes) -> str | None:
    """Answer a tab's request as JSON, or with None if it is unreadable or the tab is unknown.

    `sent` is the request's JSON, and then a line break and any uploaded file.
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


def _close(tab: int) -> None:
    _sessions.pop(tab, None)
