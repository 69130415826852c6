"""Reading and tapping a view without a browser: through a session, or the widget that has one."""

import re
from html import unescape
from uuid import uuid4

from tasban.ui.protocol import Arrive, Tap, Wake


def session(page):
    return getattr(page, "session", page)


def frame(page):
    return session(page).frame


def html(page):
    return frame(page).html


def text(page):
    bare = unescape(re.sub("<[^>]+>", " ", html(page)))
    return " ".join(re.sub("[\u2066-\u2069]", "", bare).split())


def offered(page):
    return list(dict.fromkeys(map(unescape, re.findall('data-do="([^"]+)"', html(page)))))


def send(page, request, upload=b""):
    reply = session(page).handle(request, upload)
    if page is not session(page):
        page._follow_view()
    return reply


def tap(page, name, upload=b"", tap_id=None, **fields):
    return send(page, Tap(tap_id or uuid4().hex, name, fields), upload)


def press(page, *names, upload=b"", **fields):
    """Tap what is on offer, and return the last reply."""
    for name in names:
        assert name in offered(page), f"{name} is not among {offered(page)}"
        reply = tap(page, name, upload, **fields)
    return reply


def arrive(page, query="", stored="", tab=""):
    return send(page, Arrive("", query, stored, tab))


def wake(page):
    send(page, Wake())
    return page


def finish_jobs(page):
    while frame(page).wake == 0:
        wake(page)


def stored(page):
    return session(page).view.stored()


def charts_are_valid(page):
    from plotly.graph_objects import Figure

    return all(Figure(figure).data for figure in frame(page).figures.values())
