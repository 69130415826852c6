"""The markbook's page."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from urllib.parse import parse_qs, urlencode

from tasban.app.classroom.confirming import AskFirst
from tasban.app.markbook import dropped
from tasban.app.markbook.book import Book
from tasban.app.markbook.books import Books
from tasban.app.markbook.details import FOR_GOOD, details, warning
from tasban.app.markbook.grid import Grid
from tasban.app.markbook.intake import Receipt, take_in
from tasban.app.markbook.list_preview import PREVIEW, ListPreview
from tasban.app.markbook.marker import Marker
from tasban.app.markbook.placing import unplaced
from tasban.app.markbook.rooms import Held, Rooms
from tasban.app.markbook.sheet import Place, Sheet, line_form, users_text
from tasban.app.markbook.table import table
from tasban.app.markbook.workbook import workbook
from tasban.notebooks import Shelf
from tasban.spreadsheets.limits import MOST_MEGABYTES
from tasban.text import InputError, Words, _, n_
from tasban.text.dates import date_and_time
from tasban.ui.markup import Child, Element, el
from tasban.ui.protocol import Download
from tasban.ui.screen import CloseFold, Form, Reveal, Screen
from tasban.ui.view import Arrival, View

_MOST_IDEAS = 6
_MILLISECONDS_BETWEEN_LOOKS = 3000
"""How often the page looks for what another tab has changed."""


@dataclass(frozen=True)
class _Tab:
    """What a browser tab remembers: its class's id, and what is open in that class."""

    name: str
    place: Place


def _drop_box(
    title: Words, small_print: Words, form_attributes: dict[str, str], *, multiple: bool = False
) -> Element:
    """Draw a place to drop or choose files. `dropping.js` sends them as one upload."""
    limit = dropped.MOST_MEGABYTES * 10**6
    picker = el("input", type="file", multiple=multiple, data_limit=limit, **form_attributes)
    return el("label.tb-drop", el("b", title), el("small", small_print), picker)


class MarkbookView(View):
    """The teacher's markbook. It shows one class: its overview, or the details of one place."""

    def __init__(self, books: Books, shelf: Shelf, lang: str = "en") -> None:
        super().__init__(lang)
        self._books, self._shelf, self._ask_first = books, shelf, AskFirst()
        self._rooms = Rooms(books.folder.with_name("rooms.sqlite"), shelf, books)
        self._trouble: Words | None = None
        self._class = ""
        """The id of the class that is open."""
        self._place = Place()
        self._drawn_version = -1
        """The version of the books that was last drawn."""
        self._came_from: Place | None = None
        """The place from which the teacher has just gone back to the overview."""
        self._receipt: Receipt | None = None
        self._preview: ListPreview | None = None
        self._lone_file: bytes | None = None
        """A file that was dropped as a hand-in but held none. It may be a class list."""
        self._pastes = {"paste": 0, "names": 0}
        """How often each text box was read. The count is its key, so a new count empties it."""

    def address(self) -> str:
        return urlencode({"class": self._class}) if self._class else ""

    def tab_state(self) -> _Tab:
        return _Tab(self._class, self._place)

    def arrive(self, arrival: Arrival) -> None:
        """Open the class that the page's link names, at the place where this tab last was."""
        tab = arrival.tab_state(_Tab)
        self._class = parse_qs(arrival.query or "").get("class", [""])[0]
        self._place = tab.place if tab and tab.name == self._class else Place()
        self._catch_up()

    def refresh(self) -> bool:
        """Read any changes on the disk, and return whether the page must be drawn again."""
        self._books.catch_up()
        if self._class not in (classes := self._books.classes):
            self._open(next(iter(classes), ""))
        previous, self._drawn_version = self._drawn_version, self._books.version
        return previous != self._drawn_version

    def act(self, tap_id: str, action: Callable[[], object]) -> object:
        self._came_from = None
        effect = action()
        self.refresh()
        return effect

    def wake_in(self) -> int:
        return _MILLISECONDS_BETWEEN_LOOKS

    def _catch_up(self) -> None:
        """Catch up with the rooms, and with the teacher's edits to the lessons."""
        self._trouble = None
        for catch_up in (partial(self._rooms.look, self.lang), self._mark_again):
            try:
                catch_up()
            except InputError as error:
                self._trouble = error.words

    def _mark_again(self) -> None:
        """Mark every class's work again wherever its lesson has been edited since."""
        marker = Marker(self._shelf)
        self._books.catch_up()
        for name in self._books.classes:
            self._books.change(name, marker.up_to_date)

    def _workbook(self, name: str) -> Download:
        """Return the class with the id `name` as an xlsx file, with its marks up to date."""
        self._catch_up()  # The page may have been open since before an edit.
        if (book := self._books.classes.get(name)) is None:
            raise InputError(_("This class is no longer in the markbook."))
        stem = re.sub(r"\W+", "-", book.title).strip("-")
        return Download(f"markbook-{stem}.xlsx", workbook(Grid(book, self.lang)))

    def _open(self, name: str) -> None:
        """Show the overview of the class with an id, and forget what was open in the last one."""
        self._class, self._place, self._receipt = name, Place(), None
        self._came_from, self._ask_first = None, AskFirst()
        self._preview = self._lone_file = None

    def _go(self, place: Place) -> Reveal:
        """Open a place. On the way back to the overview, scroll to the row that was open."""
        self._came_from = self._place if place == Place() else None
        self._place, self._ask_first = place, AskFirst()
        if self._came_from and self._came_from.row:
            return Reveal(self._came_from.row)
        return Reveal("markbook")

    def draw(self, screen: Screen) -> Child:
        """Draw the open class's details or overview. With no class, offer to add one."""
        name, books = self._class, self._books
        body: Child = [
            el("p", _("Homework and live lessons come together here, for each of your classes.")),
            self._new_class(screen),
        ]
        if name:
            grid, change = Grid(books.classes[name], self.lang), partial(books.change, name)
            delete = partial(self._rooms.delete, name)
            sheet = Sheet(screen, grid, change, delete, self._go, self._ask_first, self._came_from)
            back = sheet.link(_("Back to the class"), Place(), first=True)
            opened = details(sheet, self._place)
            body = [el("div", back), opened] if opened else self._overview(sheet, name)
        return el(
            "div.tb-column.tb-markbook",
            screen.header(_("Markbook")),
            (el("p.tb-notice", trouble) for trouble in [*books.troubles, self._trouble] if trouble),
            el("div.tb-column", body, data_key=name),
            data_key="markbook",
        )

    def _new_class(self, screen: Screen) -> Element:
        """Draw the form that adds a class and opens it."""

        def start(typed: str) -> CloseFold:
            self._open(self._books.start(typed))
            return CloseFold("new")

        return line_form(screen, "start", _("Name of the class"), "", _("Add the class"), start)

    def _overview(self, sheet: Sheet, name: str) -> Child:
        """Draw a class's main page. While it has no pupils, the class list comes first."""
        screen, grid = sheet.screen, sheet.grid
        classes = (
            screen.button(
                users_text(book.title),
                f"class:{class_id}",
                partial(self._open, class_id),
                aria_pressed=class_id == name,
            )
            for class_id, book in self._books.classes.items()
        )
        save = screen.button(_("Save for Excel"), "xlsx", partial(self._workbook, name))
        listing, is_new = partial(self._class_list, screen, name), not grid.rows
        return [
            el("div.tb-row", classes, role="group", aria_label=_("Classes")),
            el(
                "div.tb-split",
                is_new
                and el("section.tb-card", el("h2", _("Class list")), listing(), data_key="names"),
                self._intake(screen, name),
                not is_new and self._ideas(sheet),
            ),
            self._list_preview(sheet),
            unplaced(sheet),
            not is_new and el("div.tb-column", table(sheet), el("div", save), data_key="grid"),
            el(
                "div",
                not is_new and screen.fold("names", _("Class list"), listing),
                screen.fold("rooms", _("Live rooms"), partial(self._live_rooms, screen, name)),
                screen.fold("new", _("Another class"), partial(self._new_class, screen)),
                screen.fold(
                    "care",
                    _("Rename, back up or delete"),
                    partial(self._class_settings, sheet, name),
                ),
            ),
            el("p.tb-small", _("Names stay on this computer. Keep this page off the projector.")),
        ]

    def _paste_form(
        self, screen: Screen, name: str, label: Words, button: Words, take: Callable[[str], object]
    ) -> Element:
        """Draw a box for pasted text, which goes to `take`. `name` begins with the box's kind."""
        box = name.partition(":")[0]
        rows, key = 2 if box == "paste" else 6, self._pastes[box]
        text = el("textarea", name="text", rows=rows, dir="auto", spellcheck="false", data_key=key)
        return el(
            "form.tb-column",
            el("label.tb-column", label, text),
            el("div", el("button.tb-primary", button)),
            **screen.offer_form(name, lambda form: take(form["text"])),
        )

    def _take_in(self, name: str, arrived: dropped.Dropped) -> Reveal:
        """Mark and file some hand-ins that were dropped on a class, and show the receipt."""
        self._catch_up()  # All of a class is marked by one version of each lesson.
        self._receipt = take_in(self._books, self._shelf, name, arrived)
        self._lone_file = arrived.lone_file
        return Reveal("receipt")

    def _intake(self, screen: Screen, name: str) -> Element:
        """Draw the card where hand-ins are dropped or pasted, with the last receipt."""

        def take(read: Callable[[], dropped.Dropped]) -> Reveal:
            self._receipt = self._lone_file = None
            return self._take_in(name, read())

        def paste(text: str) -> Reveal:
            effect = take(partial(dropped.from_text, text))
            self._pastes["paste"] += 1
            return effect

        limits = _(
            "Files or zip files: up to {n} hand-ins and {size} MB at once.",
            n=dropped.MOST_HAND_INS,
            size=dropped.MOST_MEGABYTES,
        )
        form_attributes = screen.offer_form(
            f"drop:{name}",
            lambda form: take(partial(dropped.from_upload, form["value"], form.upload)),
            adds_up=True,
        )
        as_list = None
        if self._lone_file:
            read = partial(self._preview_list, self._lone_file)
            as_list = el("div", screen.button(_("Read it as a class list"), "as-list", read))
        return el(
            "section.tb-card",
            _drop_box(
                _("Drop hand-ins here, or choose files"), limits, form_attributes, multiple=True
            ),
            self._paste_form(
                screen,
                f"paste:{name}",
                _("Or paste any messages that hold them"),
                _("Read them"),
                paste,
            ),
            el(
                "div.tb-column",
                self._receipt.draw() if self._receipt else None,
                as_list,
                role="status",
                data_key="receipt",
                data_reveal="nearest",
            ),
            data_key="intake",
        )

    def _ideas(self, sheet: Sheet) -> Element:
        """Draw the class's misconceptions, with all but the first few folded away."""
        ideas = list(sheet.grid.ideas().items())
        first, rest = dict(ideas[:_MOST_IDEAS]), dict(ideas[_MOST_IDEAS:])
        explanation = _("How many pupils showed each. Tap one to see who, and what they wrote.")
        return el(
            "section.tb-card",
            el("h2", _("Misconceptions")),
            el("p.tb-small", explanation if ideas else _("Nothing yet")),
            sheet.ideas(first),
            bool(rest) and sheet.screen.fold("ideas", _("The others"), partial(sheet.ideas, rest)),
        )

    def _preview_list(self, content: bytes) -> Reveal:
        """Read a file or a text as a class list, and show it for the teacher to check."""
        self._preview = None  # If this list is refused, the last one must not pass for it.
        self._preview = ListPreview(content)
        if self._lone_file:
            self._receipt = self._lone_file = None
        return Reveal(PREVIEW)

    def _class_list(self, screen: Screen, name: str) -> Element:
        """Draw the places where a class list is pasted or dropped."""

        def paste(text: str) -> Reveal:
            return self._preview_list(text.encode(errors="replace"))

        def drop(form: Form) -> Reveal:
            arrived = dropped.from_upload(form["value"], form.upload)
            if arrived.lone_file is None:  # Hand-ins may be dropped anywhere on the page.
                return self._take_in(name, arrived)
            return self._preview_list(arrived.lone_file)

        label = _("Paste the names, one on each line. You can also do without them.")
        kinds = _("One xlsx, CSV or text file, up to {size} MB.", size=MOST_MEGABYTES)
        form_attributes = screen.offer_form(f"list-file:{name}", drop, adds_up=True)
        return el(
            "div.tb-column",
            self._paste_form(screen, f"names:{name}", label, _("Check the names"), paste),
            _drop_box(_("Or drop a class list here, or choose its file"), kinds, form_attributes),
            data_takes_drops=True,
        )

    def _list_preview(self, sheet: Sheet) -> Child:
        """Draw the class list that waits to be confirmed, if there is one."""

        def confirm(names: Sequence[str]) -> Reveal:
            sheet.change(partial(Book.with_names, more=names))
            self._preview = None
            self._pastes["names"] += 1
            return Reveal("grid", closing="names")

        def cancel() -> Reveal:
            self._preview = None
            return Reveal("names")

        if self._preview is None:
            return None
        return self._preview.draw(sheet.screen, sheet.grid.book, confirm, cancel)

    def _live_rooms(self, screen: Screen, name: str) -> Child:
        """List the live rooms, to be added to this class or taken out of it."""
        class_of_room = {
            key: book.title for book in self._books.classes.values() for key in book.rooms
        }

        def add(key: str) -> Reveal:
            self._catch_up()
            self._rooms.add(name, key)
            return Reveal("place")

        def line(key: str, room: Held) -> Element:
            when = date_and_time(room.state.created, self.lang)
            about = el("small", when, " — ", n_("{n} pupil", "{n} pupils", room.pupils))
            state: Child = screen.button(
                _("Add to this class"), f"room:{name}:{key}", partial(add, key)
            )
            if key in self._books.classes[name].rooms:
                state = self._ask_first(
                    screen,
                    _("Take out of this class"),
                    f"unroom:{name}:{key}",
                    _("The room keeps its answers, but not whose they are. Go on?"),
                    partial(self._books.change, name, partial(Book.without_rooms, gone=[key])),
                )
            elif key in class_of_room:
                state = el("span", _("In {name}", name=users_text(class_of_room[key])))
            return el("div.tb-placing", el("span", users_text(room.title), " ", about), state)

        lines = [line(key, room) for key, room in self._rooms.held.items() if room.stamp]
        explanation = _("A room's answers are copied here, and stay even if you delete the room.")
        return [
            el("p", explanation),
            lines or el("p.tb-small", _("Nothing yet")),
            el("div", screen.button(_("Check again"), "rooms", self._catch_up)),
        ]

    def _class_settings(self, sheet: Sheet, name: str) -> Child:
        """Draw the controls that rename a class, delete its names, or delete all of it."""
        screen, books, title = sheet.screen, self._books, sheet.grid.book.title
        rename, works = partial(books.rename, name), sheet.grid.book.works

        def delete() -> None:
            sheet.delete(lambda book: book.without_rooms(book.rooms))
            books.delete(name)

        return [
            line_form(screen, f"title:{name}", _("Name of the class"), title, _("Save"), rename),
            el("div", el("a.tb-link", _("Backup"), data_href=f"backup?lang={self.lang}")),
            sheet.deleter(
                _("Delete all names, and keep the marks"),
                f"names:{name}",
                FOR_GOOD,
                Book.without_names,
            ),
            self._ask_first(
                screen,
                _("Delete this class and all its work"),
                f"delete:{name}",
                warning(works),
                delete,
            ),
        ]
