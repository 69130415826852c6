"""A notebook's page. Its frame comes at once, and then asks for a kernel."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from tornado.web import HTTPError

from tasban.games import GAMES
from tasban.notebooks import Notebook
from tasban.server import assets
from tasban.server.notebook_html import as_script, cells, has_formulas
from tasban.server.pool import FullError
from tasban.server.web import Handler
from tasban.text import _, el

_NEVER_USED = ["@jupyterlab/vega5-extension", "@voila-dashboards/voila:theme"]
_FOR_FORMULAS = ["@jupyterlab/mathjax-extension"]


class _NotebookHandler(Handler):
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
            "failed": _("This page could not start. Trying again…"),
            "elsewhere": _("This page is now open in another tab. Reload to use it here."),
        }
        plotly = assets.url(self.base, "plotly/plotly.min.js")
        site = {
            "base": self.base,
            "claim": self.link(f"api/claim/{quote(name)}"),
            "plotly": plotly,
            "voila": assets.url(self.base, "voila/voila.js"),
            "words": {key: text.text(self.lang) for key, text in words.items()},
        }
        # Widgets other than ours may need JupyterLab's style sheet.
        foreign = not notebook.is_ours
        head = [
            el("script", as_script(site), type="application/json", id="tasban-site"),
            el("script", src=assets.url(self.base, "site/site.js"), defer="defer"),
            foreign
            and el("script", src=assets.url(self.base, "voila/voila-style.js"), defer="defer"),
            # An explorer opens with charts, so plotly is parsed while Voilà starts.
            name in GAMES and el("script", src=plotly, async_="async", id="tasban-plotly"),
        ]
        status = el("p", _("Setting the table…"), id="tasban-status", role="status")
        title = GAMES[name].title if name in GAMES else notebook.title
        self.show(title, [status, el("div", id="tasban-cells")], head=head, voila=True)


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
        config = self._config(notebook) | {"kernelId": kernel.id}
        self.finish(
            {"config": config, "html": el("div", cells(notebook, kernel.outputs)).html(self.lang)}
        )

    def _config(self, notebook: Notebook) -> dict[str, Any]:
        voila: Mapping[str, Any] = self.settings["page_config"]
        uses_plotly = any(
            "plotly" in cell["source"] for cell in notebook.cells if cell["cell_type"] == "code"
        )
        return {
            **voila,
            "fullStaticUrl": assets.url(self.base, "voila"),
            "fullLabextensionsUrl": assets.url(self.base, "extensions"),
            "disabledExtensions": _NEVER_USED + _FOR_FORMULAS * (not has_formulas(notebook)),
            "federated_extensions": [
                extension
                for extension in voila["federated_extensions"]
                if uses_plotly or "plotly" not in extension["name"]
            ],
        }


class KernelHandler(Handler):
    """What Voilà's front end asks about its kernel. Nothing here can change or end one."""

    def get(self, kernel_id: str) -> None:
        if not self.site.kernel_of(self, kernel_id):
            raise HTTPError(404)
        state = {"execution_state": "idle", "connections": 0, "last_activity": ""}
        self.finish({"id": kernel_id, "name": "python3", **state})


class QuietHandler(Handler):
    """Answers a ping, and a closing tab's request to end its kernel, which has a grace period."""

    def get(self) -> None:
        self.set_status(204)

    post = get
