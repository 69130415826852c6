"""A class list on the page, before it is added. The teacher ticks its columns and its pupils."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice

from tasban.app.markbook.book import Book
from tasban.app.markbook.list_choice import Entry, ListChoice
from tasban.app.markbook.list_file import TOO_LARGE, read_list
from tasban.app.markbook.sheet import users_text
from tasban.lessons.hand_in import LONGEST_NAME
from tasban.spreadsheets import letter
from tasban.text import Words, _, n_
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts.picker import Part, picker
from tasban.ui.screen import Screen

PREVIEW = "preview"
"""The key of the preview's card."""
_COLUMNS_AT_ONCE, _CELLS_SHOWN = 12, 4


def _first_few(cells: Iterable[str]) -> Element:
    """Draw the first few cells that are not empty, with an ellipsis if there are more."""
    shown = list(islice(filter(None, cells), _CELLS_SHOWN + 1))
    return el(
        "span.tb-cells", map(users_text, shown[:_CELLS_SHOWN]), bool(shown[_CELLS_SHOWN:]) and "…"
    )


def _names(entries: Iterable[Entry]) -> Element:
    return el("ul.tb-names", (el("li", users_text(entry.name)) for entry in entries))


def _warning(*content: Child) -> Element:
    return el("div.tb-verdict.tb-warn", content)


class ListPreview:
    """The preview of a file or a text. Making one raises an InputError if it holds no list."""

    def __init__(self, content: bytes) -> None:
        self._file = read_list(content)
        self._open_sheet(next(iter(self._file.sheets)))

    def _open_sheet(self, name: str) -> None:
        self._sheet, self._choice = name, ListChoice(self._file, name)
        self._columns_shown = min(len(self._choice.likely), _COLUMNS_AT_ONCE)

    def _show_more_columns(self) -> None:
        self._columns_shown += _COLUMNS_AT_ONCE

    def _sheets(self, screen: Screen) -> Child:
        """Draw a button for each sheet of the workbook, if it has more than one."""
        buttons = [
            screen.button(
                users_text(name),
                f"sheet:{number}",
                partial(self._open_sheet, name),
                aria_pressed=name == self._sheet,
            )
            for number, name in enumerate(self._file.sheets, start=1)
        ]
        question = _("Which sheet holds this class?")
        return len(buttons) > 1 and [
            el("p", el("b", question)),
            el("div.tb-row", buttons, role="group", aria_label=question),
        ]

    def _column(self, column: int) -> Part:
        """Describe a column for its tick, by its first cells and its letter."""
        heading, *values = (cells[column] for cells in self._choice.sheet.values() if cells[column])
        place = el("small", _("Column {name}", name=letter(column)))
        return Part(
            users_text(heading), [_first_few(values), place], column in self._choice.columns
        )

    def _columns(self, screen: Screen) -> Child:
        """Draw the ticks for the columns that hold the names, unless there is only one column."""
        choice = self._choice
        if len(choice.candidates) == 1 and len(self._file.sheets) == 1:
            return None
        shown = choice.candidates[: self._columns_shown]
        question = _(
            "Which columns hold the names? Tick a name's parts in the order that you want."
        )
        parts = list(map(self._column, shown))
        more = screen.button(_("Show more columns"), "columns:more", self._show_more_columns)
        cell_switch = screen.button(
            _("Each cell is a different pupil"),
            "columns:apart",
            choice.toggle_a_pupil_a_cell,
            aria_pressed=choice.is_a_pupil_a_cell,
        )
        is_one_line = len(choice.sheet) == 1 and len(choice.likely) > 1
        may_be_whole_names = len(choice.columns) > 1 or is_one_line or choice.is_a_pupil_a_cell
        tools = [shown != choice.candidates and more, may_be_whole_names and cell_switch]
        return [
            picker(screen, "column", question, parts, lambda at: choice.toggle_column(shown[at])),
            any(tools) and el("div.tb-row", tools),
        ]

    def _first_pupil(self, screen: Screen, entries: Sequence[Entry]) -> Element:
        """Draw the question of which name is the first pupil's, with a button for each name."""
        question = _("Tap the first pupil. Any headings above that name are left out.")
        buttons = (
            screen.button(
                users_text(entry.name), f"first:{number}", partial(self._choice.start_at, entry)
            )
            for number, entry in enumerate(entries, start=1)
        )
        return el(
            "div.tb-column",
            el("p", el("b", question)),
            el("div.tb-options", buttons, role="group", aria_label=question),
        )

    def _pupils(self, screen: Screen, entries: Sequence[Entry], book: Book) -> Child:
        """Draw a tick for each name that can be added to the class."""
        names = {pupil.id: pupil.name for pupil in book.pupils}

        def remark(entry: Entry) -> Words | None:
            if entry.namesake:
                return _("The class has {name} already.", name=users_text(names[entry.namesake]))
            return None if entry.is_ticked else _("Left out")

        new = [entry for entry in entries if entry.can_be_added]
        parts = [Part(users_text(entry.name), remark(entry), entry.is_ticked) for entry in new]
        question = _("The ticked names will be added. Untick any that is not a pupil.")
        return bool(new) and picker(
            screen, "pupil", question, parts, lambda at: self._choice.toggle_entry(new[at])
        )

    def _not_added(self, entries: Sequence[Entry]) -> Child:
        """Name all that the ticked columns hold beside the names that can be ticked."""
        sheet, blank_rows = self._choice.sheet, self._choice.blank_rows()
        blank = _warning(
            _("These rows have no name in the ticked columns, and add nobody:"),
            el(
                "ul",
                (
                    el("li", el("b", _("Row {name}", name=row)), " ", _first_few(sheet[row]))
                    for row in blank_rows
                ),
            ),
        )
        repeated = [e for e in entries if e.times > 1 and (e.is_ticked or e.is_in_class)]
        repeats = _(
            "Each of these is in the list more than once, and counts as one pupil. If they are "
            "different pupils, tick another column or add something that tells them apart."
        )
        overlong = [entry for entry in entries if len(entry.name) > LONGEST_NAME]
        too_long = _(
            "These are too long for a name, which has {n} letters at most:", n=LONGEST_NAME
        )
        known = [entry for entry in entries if entry.is_in_class]
        return [
            bool(blank_rows) and blank,
            bool(repeated) and _warning(repeats, _names(repeated)),
            bool(overlong) and _warning(too_long, _names(overlong)),
            bool(known) and el("div", _("In the class already:"), _names(known)),
        ]

    def _outcome(self, screen: Screen, book: Book) -> tuple[Child, list[str]]:
        """Return what the ticked columns come to, and the names that are ready to be added."""
        choice = self._choice
        if not choice.columns:
            return None, []
        if choice.has_too_many:
            return _warning(TOO_LARGE), []
        entries = choice.entries(book.roster(spellings=False))
        if choice.asks_for_first_pupil:
            return [self._first_pupil(screen, entries), self._not_added(entries)], []
        names = [entry.name for entry in entries if entry.is_ticked]
        return [self._pupils(screen, entries, book), self._not_added(entries)], names

    def draw(
        self,
        screen: Screen,
        book: Book,
        confirm: Callable[[Sequence[str]], object],
        cancel: Callable[[], object],
    ) -> Element:
        """Draw the preview for a class. `confirm` gets the ticked names."""
        outcome, names = self._outcome(screen, book)
        label = n_("Add {n} pupil", "Add {n} pupils", len(names)) if names else _("Add the names")
        add = partial(confirm, names) if names else None
        return el(
            "section.tb-card",
            el("h2", _("Check the list before it is added")),
            map(_warning, self._file.notes),
            self._sheets(screen),
            self._columns(screen),
            bool(outcome) and el("div.tb-column", outcome, data_key="outcome"),
            el(
                "div.tb-row",
                screen.button(label, "preview:add", add, class_="tb-primary"),
                screen.button(_("Cancel"), "preview:cancel", cancel),
                data_key="buttons",
            ),
            data_key=PREVIEW,
        )
