"""From a lesson's card to the teacher's own copy of it in JupyterLab."""

import logging
import sqlite3
import threading
from functools import partial
from pathlib import Path
from urllib.parse import quote

from tornado.web import HTTPError

from tasban.app.publishing import lab
from tasban.app.publishing.assets import OURS
from tasban.app.publishing.lab_process import LabProcess
from tasban.app.publishing.web import Handler, in_thread
from tasban.lessons import copies, loading
from tasban.notebooks import Notebook, Shelf
from tasban.text import InputError, _
from tasban.ui.assets import joined
from tasban.ui.markup import Raw, el

RELOAD_ON_RETURN = """
addEventListener("submit", ({ target }) => {
  if (target.target) addEventListener("focus", () => location.reload());
});"""
"""A script that makes the home page show what was saved in JupyterLab's tab."""
_copying = threading.Lock()


def _own_edition(folder: Path, name: str, lang: str) -> Notebook:
    """Return the teacher's own notebook for a lesson. One of ours is copied, the first time."""
    shelf = Shelf(folder)
    notebook = shelf.find(name, lang)
    if notebook is None or not loading.is_lesson(notebook):
        raise HTTPError(404)
    if not notebook.is_ours:
        return notebook
    with _copying:
        if (mine := copies.PREFIX + notebook.name) not in shelf.pages():
            _copy([*shelf.pages()[notebook.name].values()], folder)
    if copy := Shelf(folder).find(mine, lang):
        return copy
    raise InputError(_("Your copy is in {folder}, but is kept back.", folder=str(folder)))


def _copy(editions: list[Notebook], folder: Path) -> None:
    """Copy a lesson's editions into the teacher's folder, and have JupyterLab trust them."""
    try:
        new_files = copies.make(editions, folder)
    except OSError as error:
        raise InputError(
            _(
                "The copy could not be saved in {folder}. Check that the disk has space, and that "
                "you may write there.",
                folder=str(folder),
            )
        ) from error
    try:
        lab.trust(new_files)
    except (OSError, sqlite3.Error) as error:  # It opens all the same.
        logging.getLogger("tasban").debug("%s", error)


class _Editing(Handler):
    """The base of the handlers that only the teacher may use, and only on this computer."""

    def prepare(self) -> None:
        super().prepare()
        if not self.site.may_edit(self):
            raise HTTPError(403)

    @property
    def lab(self) -> LabProcess:
        assert self.services.lab, "Only a teacher with a folder of their own may edit."
        return self.services.lab

    async def own_edition(self, name: str) -> Notebook:
        return await in_thread(partial(_own_edition, self.lab.folder, name, self.lang))


class EditHandler(_Editing):
    def get(self, _name: str) -> None:
        self.redirect(self.link())

    async def post(self, name: str) -> None:
        """Show a page to wait on, whose script asks where JupyterLab is."""
        notebook, title = await self.own_edition(name), _("Opening your lesson")
        lost = _("Tasban did not answer. Check that it is still running, and try again.")
        waiting = el(
            "div.tb-column",
            el("p", _("JupyterLab is starting. On a slow computer this can take a minute or two.")),
            el("progress", aria_label=title),
            id="waiting",
        )
        card = el(
            "form.tb-card",
            waiting,
            el("p.tb-notice", id="trouble", role="alert", style="display:none", data_lost=lost),
            el("p", _("Your lesson is this file:")),
            el("p", el("bdi", str(notebook.path), dir="ltr", style="overflow-wrap:anywhere")),
            el(
                "div.tb-row",
                el("button.tb-primary", _("Try again"), id="again", style="display:none"),
                el("a.tb-link", _("Home"), href=self.link()),
            ),
            method="post",
            data_ask=self.link(f"api/edit/{quote(notebook.name)}"),
        )
        self.show(title, [el("h1", title), card, el("script", Raw(joined(OURS / "editing.js")))])


class LabHandler(_Editing):
    async def post(self, name: str) -> None:
        """Answer with the address that opens a lesson in JupyterLab, once that has started."""
        try:
            self.finish({"url": await self.lab.address_of((await self.own_edition(name)).path)})
        except InputError as error:
            self.finish({"trouble": error.words.text(self.lang)})
