"""A lesson's printed matter, from the home page."""

import io
import zipfile
from functools import partial
from urllib.parse import quote

from tornado.web import HTTPError

from tasban.app.publishing.web import Handler, in_thread
from tasban.lessons import Lesson, homework_sheets, loading, plan
from tasban.lessons.homework import practice_of
from tasban.text import InputError, Words, _, whole
from tasban.text.numbers import localised
from tasban.ui.markup import Element, el

_USUAL_COUNT, _USUAL_SEED = 35, 1


def _variety(lesson: Lesson) -> Words:
    """Say whether the sheets that the form begins with differ, having drawn them."""
    alike = homework_sheets.ClassSet.of(lesson, _USUAL_COUNT, _USUAL_SEED).alike
    if practice_of(lesson) is None:
        return _("This lesson has no practice questions, so every sheet has the same questions.")
    return _(
        "{n} sheets, from seed {seed}: {variety}",
        n=_USUAL_COUNT,
        seed=_USUAL_SEED,
        variety=alike or _("Every pupil gets a different sheet."),
    )


class _PaperHandler(Handler):
    async def lesson(self, name: str) -> Lesson:
        notebook = loading.notebook_named(self.site.shelf, name, self.lang)
        if notebook is None:
            raise HTTPError(404)
        return await in_thread(partial(loading.load, notebook))


class SheetHandler(_PaperHandler):
    async def get(self, name: str, kind: str) -> None:
        if not self.site.may_print(self, answers=kind != "worksheet"):
            raise HTTPError(403)
        make = plan.SHEETS[kind][1]
        self.finish(await in_thread(partial(make, await self.lesson(name))))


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
        if not self.site.may_print(self, answers=True):
            raise HTTPError(403)
        lesson = await self.lesson(name)
        if "versions" not in self.request.arguments:
            await self._ask(name, lesson)
            return
        try:
            numbers = self._numbers()
        except InputError as error:
            self.set_status(400)
            await self._ask(name, lesson, error.words)
            return
        made = await in_thread(partial(homework_sheets.ClassSet.of, lesson, *numbers))
        match self.get_query_argument("show", ""):
            case "sheets":
                self.finish(await in_thread(made.sheets))
            case "key":
                self.finish(await in_thread(made.key))
            case _:
                self._send_zip(name, await in_thread(made.files))

    def _send_zip(self, name: str, sheets: dict[str, str]) -> None:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for file, html in sheets.items():
                archive.writestr(file, html)
        self.set_header("Content-Type", "application/zip")
        file = quote(f"homework-{name}.zip".replace("/", "-"))
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{file}")
        self.finish(packed.getvalue())

    async def _ask(self, name: str, lesson: Lesson, trouble: Words | None = None) -> None:
        def box(label: Words, field: str, usual: int) -> Element:
            value = self.get_query_argument(field, localised(str(usual), self.lang))
            return el(
                "label.tb-row",
                el("span", label),
                el("input", name=field, value=value, inputmode="numeric", size=5),
            )

        form = el(
            "form.tb-card",
            el("h2", lesson.title),
            trouble and el("p.tb-notice", trouble),
            el("p", await in_thread(partial(_variety, lesson))),
            el(
                "p",
                _(
                    "The sheets print as one document, one to a page. The key is apart, fits the "
                    "sheets of the same seed, and says if any are alike."
                ),
            ),
            box(_("Number of sheets"), "versions", _USUAL_COUNT),
            practice_of(lesson) is not None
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
