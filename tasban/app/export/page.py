"""One exported page as HTML: readable at once, and of use even where no script runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from tasban.app.export.parts import STATIC, Part
from tasban.app.export.rehearsal import Drawn
from tasban.app.export.writing import GENERATOR
from tasban.app.website import frame
from tasban.lessons import paper
from tasban.text import _
from tasban.ui import assets
from tasban.ui.markup import Child, Raw, el

# Browsers then hold us to it: no request leaves the site.
_POLICY = "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'"
# In the JavaScript of 2009, so that any browser can run it. The bytes use WebAssembly's exceptions.
_CHECK_BROWSER = """
var tasbanOther = %s[(/[?&]lang=(\\w+)/.exec(location.search) || [])[1]];
if (tasbanOther) location.replace(tasbanOther + location.search);
else if (window.structuredClone && (%s || (window.Worker && window.DecompressionStream &&
window.WebAssembly && WebAssembly.validate(new Uint8Array([0,97,115,109,1,0,0,0,1,4,1,96,0,0,
3,2,1,0,10,8,1,6,0,6,64,25,11,11]))))) document.documentElement.className = "tb-able";"""
# As when a browser has kept the page of an earlier export.
ON_A_LOST_SCRIPT = """var why = document.getElementById('tasban-why'); if (why) { why.textContent =
JSON.parse(document.getElementById('tasban-page').textContent).words.download;
document.documentElement.className = '' }"""
_FLOOR = _(
    "To use this page, open it in a browser, and not in a preview: Safari 16.4, Chrome 112, "
    "Firefox 114 or later."
)
_NEEDS_A_LINK = _(
    "An iPhone or iPad cannot run this file: ask your teacher for a link instead. On other phones "
    "and on computers, open it in a browser, and not in a preview: Safari 16.4, Chrome 112, "
    "Firefox 114 or later."
)
_WORDS = {
    "failed": _(
        "This page could not start. Close other tabs and reload it, or try another browser."
    ),
    "download": _("Part of this page could not be fetched. Check the connection, and reload."),
    "disk": _(
        "These pages must be on a website. To open one from a disk or a message, export it as "
        "one file."
    ),
}


def python() -> str:
    """Return the script that defines `python`, which starts the browser's worker."""
    worker = frame.as_script(assets.joined(STATIC / "worker.js")).markup
    return f"const WORKER = {worker};\n{assets.joined(STATIC / 'python.js')}"


@cache
def script() -> str:
    whole = f"{python()}\n{assets.script()}\n{assets.joined(STATIC / 'host.js')}"
    return f'if (document.documentElement.className === "tb-able") (() => {{\n{whole}\n}})();'


@cache
def style() -> str:
    return frame.style() + paper.style() + assets.joined(STATIC / "export.css")


def described(parts: Mapping[str, Part], *, as_files: bool) -> dict[str, Any]:
    """Describe the parts for a page's script, which finds them as files or inside the page."""
    return {
        kind: {"name": part.file, "size": len(part.gzipped), "isSource": part.is_source}
        | ({"file": part.file} if as_files else {})
        for kind, part in parts.items()
    }


@dataclass(frozen=True)
class Around:
    """What differs between a folder's page and one file."""

    style: Child
    scripts: Child
    top: Child = None
    editions: Mapping[str, str] | None = None
    """The page's file in each other language."""
    is_one_file: bool = False


def head(around: Around, *, is_live: bool) -> Child:
    check = _CHECK_BROWSER % (frame.as_script(around.editions or {}).markup, int(not is_live))
    policy = el("meta", http_equiv="Content-Security-Policy", content=_POLICY)
    return [GENERATOR, policy, el("script", Raw(check)), around.style]


def html(drawn: Drawn, lang: str, settings: Mapping[str, Any], around: Around) -> str:
    """Return a whole page. `settings` go to its script."""
    invitation: Child = drawn.paper and [" ", drawn.paper.invitation]
    words = {name: el("p", message, invitation).text(lang) for name, message in _WORDS.items()}
    frames = [vars(first) for first in drawn.frames]
    data = frame.as_script({**settings, "lang": lang, "frames": frames, "words": words})
    advice = _NEEDS_A_LINK if around.is_one_file else _FLOOR
    why = el("p.tb-notice", advice, invitation, id="tasban-why", role="alert")
    # Not in <noscript>, which some of iOS's previews leave out though they run no script.
    fallback = el("div", el("div.tb", why), drawn.paper and drawn.paper.sheet, id="tasban-fallback")
    progress = el("progress", value=0, aria_label=_("Setting the table…"))
    starting = el("p", _("Setting the table…"), progress, id="tasban-starting")
    has_paper = drawn.is_live and drawn.paper is not None
    cells = el("div", drawn.body, class_="tb-has-paper" if has_paper else None)
    if not drawn.is_live:
        content = [cells]
    elif has_paper:
        content = [cells, fallback, starting]
    else:
        content = [fallback, cells, starting]
    body: Child = [
        around.top,
        content,
        el("script", data, type="application/json", id="tasban-page"),
        around.scripts,
    ]
    return frame.document(drawn.title, body, lang, head(around, is_live=drawn.is_live))
