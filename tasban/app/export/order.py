"""What a teacher asks to have exported, and making it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from tasban.app.export import runtime, writing
from tasban.app.export.contents import Contents
from tasban.app.export.parts import Parts
from tasban.app.export.site import ExportedSite
from tasban.lessons.loading import notebook_named
from tasban.notebooks import Notebook, Shelf
from tasban.text import InputError, Words, _, quoted


class Export(NamedTuple):
    """An export that has been written."""

    out: Path
    left_out: list[Words]
    """The reason for each notebook that could not be exported."""
    own_files: list[str]
    """The user's modules and data files that went with it."""
    notes: list[Words]
    """A note on each lab-only cell that a page could not do without."""


class NotAcceptedError(InputError):
    """The export needs files of the user's, who has not agreed to them. Nothing was written."""

    def __init__(self, files: list[str]) -> None:
        super().__init__(
            _(
                "This export needs these files of yours, or holds data from them. Anyone who gets "
                "it can read all that."
            )
        )
        self.files = files


@dataclass(frozen=True)
class Order:
    """What to export, and how."""

    page: str | None = None
    """A lesson's number, a page's name or a notebook's path; None for the whole site."""
    own: Path | None = None
    """The folder of the user's own notebooks."""
    lang: str = "en"
    homework: bool = False
    keys: bool = False
    """Whether a site has the lesson plans and worked keys."""
    bytecode: bool = True
    accepted: frozenset[str] | Literal["all"] = frozenset()
    """The user's own files that may go with it, named as a `NotAcceptedError` names them."""

    def _find(self, page: str) -> tuple[Shelf, Notebook]:
        if (path := Path(page)).suffix == ".ipynb" and path.is_file():
            path, own = path.resolve(), self.own and self.own.resolve()
            return Shelf(own if own in path.parents else path.parent), Notebook(path, 0)
        shelf = Shelf(self.own)
        if notebook := notebook_named(shelf, page, self.lang):
            return shelf, notebook
        known = ", ".join(name.removeprefix("lesson-") for name in shelf.pages())
        raise InputError(
            _("There is no page {name}. There are: {known}.", name=quoted(page), known=known)
        )

    def _usual_name(self, notebook: Notebook | None) -> str:
        if notebook is None:
            return "site"
        stem = Path(notebook.name).name
        return f"{stem}-homework.html" if self.homework else f"{stem}.html"

    def make(self, out: Path | None, within: Path, tell: runtime.Tell = str) -> Export:
        """Write the export. Without `out`, it takes a name of its own `within` a folder.

        Raises a NotAcceptedError, before it writes, if it needs a file that is not `accepted`.
        """
        shelf, notebook = self._find(self.page) if self.page else (Shelf(self.own), None)
        out = (out or within / self._usual_name(notebook)).resolve()
        is_zip, is_page = out.suffix.lower() == ".zip", out.suffix.lower() in (".html", ".htm")
        if is_page != bool(notebook) or (self.homework and not notebook):
            raise InputError(
                _("One page or homework goes into a .html file, and the whole site into a folder.")
            )
        writing.refuse_if_in_use(out, is_file=is_zip or is_page)
        parts = Parts(tell)
        if self.bytecode:
            parts.compile_with_node()
        contents, left_out = Contents(shelf, parts, bytecode=self.bytecode), []
        if notebook:
            lang = notebook.lang or self.lang
            page = contents.one_file(notebook, lang, homework=self.homework)
            write = partial(writing.write_file, out, page)
        else:
            site = ExportedSite(contents, self.lang, keys=self.keys)
            write = partial(
                writing.write_zip if is_zip else writing.write_folder, out, site.files()
            )
            left_out = [error.words for error in site.left_out]
        to_accept = [*contents.own_files, *dict.fromkeys(contents.own_data)]
        if self.accepted != "all" and not self.accepted.issuperset(to_accept):
            raise NotAcceptedError(to_accept)
        write()
        return Export(out, left_out, contents.own_files, contents.notes)
