"""A teacher who keeps a markbook, through its page."""

import io

from notebooks_of_users import shelf_of
from openpyxl import load_workbook
from widgets import arrive, offered, press

from tasban.app.markbook.books import Books
from tasban.app.markbook.grid import Grid
from tasban.app.markbook.score import Marks
from tasban.app.markbook.view import MarkbookView
from tasban.ui.session import Session


class Markbook:
    """One tab."""

    def __init__(self, folder, names="Sara Ahmadi\nAli Karimi", own=None, lang="en"):
        self.books = Books(folder / "markbook")
        self.session = Session(MarkbookView(self.books, shelf_of(own), lang))
        arrive(self.session)
        if not self.books.classes:
            press(self.session, "start", text="9B")
            if names:
                self.add_names(names)

    def do(self, *starts, **fields):
        """Tap the first action whose name starts so."""
        for start in starts:
            name = next(name for name in offered(self) if name.startswith(start))
            reply = press(self.session, name, **fields)
        return reply

    def add_names(self, names):
        """Paste a plain list of names, and confirm it."""
        if not any(name.startswith("names:") for name in offered(self)):
            self.do("fold:names")
        self.do("names:", text=names)
        if "first:1" in offered(self):
            self.do("first:1")
        self.do("preview:add")

    def paste(self, *sent):
        return self.do("paste:", text="\n".join(sent))

    @property
    def grid(self):
        return Grid(self.books.classes[self.session.view.tab_state().name], "en")

    def scores(self):
        return {row.name: [Marks.of(w).right for w in row.works] for row in self.grid.rows}

    def pupil(self, name):
        return next(row.id for row in self.grid.rows if row.name == name)

    def place_newest(self, name):
        if "place" not in offered(self):
            self.do("fold:place")
        self.do("place", **{self.grid.book.works[-1].id: self.pupil(name)})

    def excel(self, sheet):
        """The rows of one sheet of Save for Excel, without its headings."""
        return [*load_workbook(io.BytesIO(self.do("xlsx").download.content))[sheet].values][1:]

    def on_disk(self):
        return b"".join(p.read_bytes() for p in self.books.folder.parent.rglob("*") if p.is_file())
