"""Reading and tapping a page without a browser."""

import re
from html import unescape

from tasban.ui.page import Form


def html(page):
    return page._view["html"]


def text(page):
    bare = unescape(re.sub("<[^>]+>", " ", html(page)))
    return " ".join(re.sub("[\u2066-\u2069]", "", bare).split())


def offered(page):
    return list(dict.fromkeys(map(unescape, re.findall('data-do="([^"]+)"', html(page)))))


def press(page, *names, upload=b"", **fields):
    for name in names:
        assert name in offered(page), f"{name} is not among {offered(page)}"
        page.press(name, Form(fields, upload))
