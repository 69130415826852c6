"""A notebook's page. Its frame comes at once, and then asks for a kernel."""

from urllib.parse import quote

from tornado.web import HTTPError

from tasban.games import GAMES
from tasban.notebooks import Notebook
from tasban.server import assets
from tasban.server.notebook_html import as_script, cells
from tasban.server.pool import FullError
from tasban.server.voila import Publisher
from tasban.server.web import Handler
from tasban.text import Raw, _, el
from tasban.views.session import OLD_BROWSER

# In the JavaScript of 2009, so that any browser can run it. These came with Safari 15.4.
_CHECK_BROWSER = """
window.tasbanTooOld = !(window.structuredClone && Object.hasOwn && Array.prototype.at);
if (window.tasbanTooOld) document.documentElement.className = "tb-too-old";"""


class _NotebookHandler(Handler):
    @property
    def publisher(self) -> Publisher:
        publisher: Publisher = self.settings["publisher"]
        return publisher

    def notebook(self, name: str) -> Notebook:
        notebook = self.site.shelf.find(name, self.lang)
        if notebook is None:
            raise HTTPError(404)
        return notebook


class PageHandler(_NotebookHandler):
    def get(self, name: str) -> None:
        notebook = self.notebook(name)
        if not self.site.may_open(self.site.visitor(self, notebook), notebook):
            if self.site.options.mode != "class":
                raise HTTPError(403)
            self.redirect(self.link("teacher" if name in ("teacher", "wall") else ""))
            return
        self.site.welcome(self)
        words = {
            "lost": _("Reconnecting…"),
            "full": _("The room is full. This page will open as soon as there is a place."),
            "stuck": _("This page is taking very long. Wait, or reload it."),
            "failed": _("This page could not start. Trying again…"),
            "elsewhere": _("This page is now open in another tab. Reload to use it here."),
        }
        plotly = assets.url(self.base, "plotly/plotly.min.js")
        site = {
            "base": self.base,
            "claim": self.link(f"api/claim/{quote(name)}"),
            "plotly": plotly,
            "scripts": self.publisher.scripts(notebook),
            "words": {key: text.text(self.lang) for key, text in words.items()},
        }
        head = [
            el("script", as_script(site), type="application/json", id="tasban-site"),
            el("script", Raw(_CHECK_BROWSER)),
            el("script", src=assets.url(self.base, "site/page.js"), defer="defer"),
            # An explorer opens with charts, so plotly is parsed while Voilà starts.
            name in GAMES and el("script", src=plotly, async_="async", id="tasban-plotly"),
        ]
        status = el("p", _("Setting the table…"), id="tasban-status", role="status")
        too_old = el("p", OLD_BROWSER, id="tasban-too-old")
        title = GAMES[name].title if name in GAMES else notebook.title
        self.show(title, [status, too_old, el("div", id="tasban-cells")], head=head, notebook=True)


class ClaimHandler(_NotebookHandler):
    async def post(self, name: str) -> None:
        notebook = self.notebook(name)
        visitor = self.site.visitor(self, notebook)
        if not visitor:
            raise HTTPError(403)
        try:
            kernel = await self.site.pool.claim(notebook, visitor, self.site.kernels_for(visitor))
        except FullError:
            raise HTTPError(503) from None
        config = self.publisher.page_config(notebook, kernel.id)
        self.finish(
            {"config": config, "html": el("div", cells(notebook, kernel.outputs)).html(self.lang)}
        )
