"""A notebook's page. Its frame comes at once, and then asks for a kernel or a seat in the room."""

from pathlib import PurePosixPath
from urllib.parse import quote

from tornado.web import HTTPError

from tasban.app.publishing import assets, kernel_filter, left_open, pictures, troubles
from tasban.app.publishing.class_site import ClassSite
from tasban.app.publishing.notebook_html import around_the_room, cells, lesson_failure
from tasban.app.publishing.pool import FullError, StartError
from tasban.app.publishing.room.messages import TEACHERS_PAGES
from tasban.app.publishing.room.views import is_held_in_room
from tasban.app.publishing.voila import Publisher
from tasban.app.publishing.web import FULL, Handler
from tasban.app.website.frame import as_script
from tasban.app.website.titles import tab_title
from tasban.engine.games import GAMES
from tasban.notebooks import Notebook
from tasban.text import _
from tasban.ui.markup import Child, Raw, el
from tasban.ui.session import OLD_BROWSER, Session
from tasban.ui.view import Blank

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
    async def get(self, name: str) -> None:
        site = self.site
        kind = pictures.TYPES.get(PurePosixPath(name).suffix.lower())
        if kind and name not in site.shelf.pages():
            self._picture(name, kind)
        elif isinstance(site, ClassSite):
            await self._in_class(site, name)
        elif self._waits_for_the_class(name):
            self.ask_to_wait(left_open.WAIT)
        elif name in TEACHERS_PAGES and not site.shelf.find(name, self.lang):
            self.redirect(self.link())  # Where the class can be started again.
        elif (notebook := self.notebook(name)).name != name:
            self._go_to(notebook)
        else:
            self._dashboard(notebook)

    def _waits_for_the_class(self, name: str) -> bool:
        """The lesson for one learner would take answers that the room never gets."""
        room = self.site.class_in_progress
        is_its_lesson = room is not None and name == room.lesson
        return is_its_lesson and self.site.is_waiting_pupil(self)

    def _picture(self, address: str, kind: str) -> None:
        shelf = self.site.shelf
        for notebook in (nb for editions in shelf.pages().values() for nb in editions.values()):
            is_open = not notebook.is_ours and self.site.may_read(self, notebook)
            if path := is_open and shelf.own and pictures.find(notebook, address, shelf.own):
                self.set_header("Content-Type", kind)
                self.set_header("Cache-Control", "private, no-cache")
                self.finish(path.read_bytes())
                return
        raise HTTPError(404)

    def _go_to(self, notebook: Notebook) -> None:
        """A page has one address, since its pictures and links are relative to that."""
        query = self.request.query or f"lang={notebook.lang or self.lang}"
        self.redirect(f"{self.base}page/{quote(notebook.name)}?{query}")

    async def _in_class(self, site: ClassSite, name: str) -> None:
        await site.process.settled.wait()
        if name in TEACHERS_PAGES:
            if site.is_teacher(self):
                self._frame(name, _("Teacher's desk") if name == "teacher" else _("The wall"), None)
            else:
                self.redirect(self.link("teacher"))
            return
        if self._is_lesson_lost(site, name):
            self.ask_to_wait()
            return
        notebook = (site.is_teacher(self) or site.pupils_at(self, name)) and self.notebook(name)
        if notebook and notebook.name != name and site.is_teacher(self):
            self._go_to(notebook)
        elif notebook and is_held_in_room(notebook):
            self._frame(name, tab_title(notebook), notebook)
        elif notebook and site.may_claim(self, notebook):
            self._dashboard(notebook)
        elif site.room and site.in_room(self) and name != site.room.lesson:
            self.redirect(self.link(f"page/{quote(site.room.lesson)}"))
        else:
            await site.running()
            self.redirect(self.link() + "&closed" * any(site.tokens(self)))

    def _is_lesson_lost(self, site: ClassSite, name: str) -> bool:
        """Return whether a pupil asks for the room's lesson, whose file is gone or holds none."""
        if not site.room or name != site.room.lesson or site.is_teacher(self):
            return False
        notebook = site.shelf.find(name, self.lang)
        return bool(site.in_room(self)) and not (notebook and is_held_in_room(notebook))

    def _dashboard(self, notebook: Notebook) -> None:
        self._frame(notebook.name, tab_title(notebook), notebook, in_room=False)

    def _socket(self, name: str) -> str:
        return self.link(f"api/room/{quote(name)}")

    def _script(self) -> str:
        return assets.url(self.base, "site/room.js")

    def _frame(
        self, name: str, title: Child, notebook: Notebook | None, *, in_room: bool = True
    ) -> None:
        self.site.welcome(self)
        words = {
            "lost": _("Reconnecting…"),
            "gone": _(
                "The teacher's computer does not answer. Keep this page open, and wait for your "
                "teacher: it will come back by itself."
            )
            if notebook
            else _("Tasban does not answer. If it has stopped, start it again."),
            "full": _("The rest of this page comes when there is space.") if in_room else FULL,
            "stuck": _("This page is taking very long. Wait, or reload it."),
            "failed": _("This page could not start. Trying again…"),
            "broken": troubles.WAIT,
            "large": _(
                "The file is larger than the limit of {n} MB.", n=kernel_filter.MOST_BYTES // 10**6
            ),
            "elsewhere": _("This page is now open in another tab. Reload to use it here."),
        }
        plotly, dashboard = (
            assets.url(self.base, p) for p in ("plotly/plotly.min.js", "site/page.js")
        )
        site = {
            "base": self.base,
            "claim": self.link(f"api/claim/{quote(name)}"),
            "plotly": plotly,
            "mostBytes": kernel_filter.MOST_BYTES,
            "words": {key: text.text(self.lang) for key, text in words.items()},
            "room": in_room
            and {
                "socket": self._socket(name),
                "join": self.link("join"),
                "frame": vars(Session(Blank(self.lang)).frame),
                "dashboard": dashboard,
            },
        }
        script = self._script() if in_room else dashboard
        head = [
            el("script", as_script(site), type="application/json", id="tasban-site"),
            el("script", Raw(_CHECK_BROWSER)),
            el("script", src=script, defer="defer"),
            # An explorer opens with charts, so plotly is parsed while the rest starts.
            name in GAMES and el("script", src=plotly, async_="async"),
        ]
        is_an_article = notebook is not None and notebook.about.get("navigation")
        body = [
            bool(is_an_article)
            and el("div.tb.tb-on-site", self.header(_("Tasban"), f"page/{quote(name)}")),
            el("p", _("Setting the table…"), id="tasban-status", role="status"),
            el("p", OLD_BROWSER, id="tasban-too-old"),
            el(
                "div",
                around_the_room(notebook) if in_room and notebook else None,
                id="tasban-cells",
            ),
        ]
        self.show(GAMES[name].title if name in GAMES else title, body, head=head, notebook=True)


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
        except StartError:
            raise HTTPError(500) from None
        failure = lesson_failure(notebook, kernel.outputs)
        if failure and not self.site.is_teacher(self):
            kernel.awaited = False  # The page asks again, and must not start a kernel each time.
            raise HTTPError(409)
        notice = failure and el("div.tb", el("p.tb-notice", failure.words))
        html = el("div", notice or cells(notebook, kernel.outputs)).html(self.lang)
        self.finish({**self.publisher.front_end(kernel), "html": html})
