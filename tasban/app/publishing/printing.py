"""A lesson's printed matter, from the home page."""

from urllib.parse import quote

from tornado.web import HTTPError

from tasban.app.publishing import sheets
from tasban.app.publishing.web import Handler
from tasban.lessons import homework_sheets, loading
from tasban.notebooks import Notebook
from tasban.text import InputError, Words, _, whole
from tasban.text.numbers import localised
from tasban.ui.markup import Element, el

_USUAL_COUNT, _USUAL_SEED = 35, 1


def _variety(preview: sheets.HomeworkPreview) -> Words:
    """Say whether any sheets would be alike, with the form's default count and seed."""
    if not preview.has_practice:
        return _("This lesson has no practice questions, so every sheet has the same questions.")
    return _(
        "{n} sheets, from seed {seed}: {variety}",
        n=_USUAL_COUNT,
        seed=_USUAL_SEED,
        variety=preview.alike_warning or _("Every pupil gets a different sheet."),
    )


class _PaperHandler(Handler):
    def notebook(self, name: str) -> Notebook:
        notebook = loading.notebook_named(self.site.shelf, name, self.lang)
        if notebook is None:
            raise HTTPError(404)
        return notebook


class SheetHandler(_PaperHandler):
    async def get(self, name: str, kind: str) -> None:
        """Send a lesson's plan, worksheet or key. Only the worksheet has no answers."""
        if not self.site.may_print(self, answers=kind != "worksheet"):
            raise HTTPError(403)
        self.finish(await self.site.worker.run(sheets.sheet, self.notebook(name), kind))


class HomeworkHandler(_PaperHandler):
    def _numbers(self) -> tuple[int, int]:
        """Read the number of sheets and the seed from the form."""
        count = whole(self.get_query_argument("versions"), 1, homework_sheets.MOST_VERSIONS)
        seed = whole(self.get_query_argument("seed", str(_USUAL_SEED)), 0, 10**18)
        if count is None:
            raise InputError(_("Ask for 1 to {most} sheets.", most=homework_sheets.MOST_VERSIONS))
        if seed is None:
            raise InputError(_("Write whole numbers in both boxes."))
        return count, seed

    async def get(self, name: str) -> None:
        """Show the homework form or, once that is filled in, the sheets, their key or a zip."""
        if not self.site.may_print(self, answers=True):
            raise HTTPError(403)
        notebook = self.notebook(name)
        if "versions" not in self.request.arguments:
            await self._ask(name, notebook)
            return
        try:
            numbers = self._numbers()
        except InputError as error:
            self.set_status(400)
            await self._ask(name, notebook, error.words)
            return
        worker = self.site.worker
        match self.get_query_argument("show", ""):
            case "sheets":
                self.finish(await worker.run(sheets.homework_sheets, notebook, *numbers))
            case "key":
                self.finish(await worker.run(sheets.homework_key, notebook, *numbers))
            case _:
                self._send_zip(name, await worker.run(sheets.homework_zip, notebook, *numbers))

    def _send_zip(self, name: str, content: bytes) -> None:
        self.set_header("Content-Type", "application/zip")
        file = quote(f"homework-{name}.zip".replace("/", "-"))
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{file}")
        self.finish(content)

    async def _ask(self, name: str, notebook: Notebook, trouble: Words | None = None) -> None:
        """Show the form that asks for the number of sheets and the seed."""

        def box(label: Words, field: str, usual: int) -> Element:
            value = self.get_query_argument(field, localised(str(usual), self.lang))
            return el(
                "label.tb-row",
                el("span", label),
                el("input", name=field, value=value, inputmode="numeric", size=5),
            )

        preview = await self.site.worker.run(
            sheets.homework_preview, notebook, _USUAL_COUNT, _USUAL_SEED
        )
        form = el(
            "form.tb-card",
            el("h2", preview.title),
            trouble and el("p.tb-notice", trouble),
            el("p", _variety(preview)),
            el(
                "p",
                _(
                    "The sheets print as one document, one to a page. The key is apart, fits the "
                    "sheets of the same seed, and says if any are alike."
                ),
            ),
            box(_("Number of sheets"), "versions", _USUAL_COUNT),
            preview.has_practice
            and box(_("Seed (another number gives other questions)"), "seed", _USUAL_SEED),
            el("input", type="hidden", name="lang", value=self.lang),
            el(
                "div.tb-row",
                el("button.tb-primary", _("Sheets to print"), name="show", value="sheets"),
                el("button", _("Homework key"), name="show", value="key"),
                el("button", _("Zip file")),
            ),
            el(
                "p.tb-small",
                _(
                    "The zip file has a file for each sheet, to send by messenger. It holds the "
                    "key too, so do not pass it on whole."
                ),
            ),
        )
        self.show(_("Homework"), [self.header(_("Homework"), f"homework/{quote(name)}"), form])
