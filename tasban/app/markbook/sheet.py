"""What every part of the markbook's page draws with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from tasban.app.classroom.confirming import AskFirst
from tasban.app.markbook.book import Book
from tasban.app.markbook.grid import Grid, Slip, pupils_in
from tasban.text import Words
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Form, Screen


def own(text: str) -> Element:
    """Somebody's own words, which may run in either direction."""
    return el("bdi", text)


@dataclass(frozen=True)
class Place:
    """What is open over the grid. It holds no name, since the browser keeps it."""

    row: str = ""
    column: str = ""
    idea: str = ""


@dataclass(frozen=True)
class Sheet:
    screen: Screen
    grid: Grid
    change: Callable[[Callable[[Book], Book]], None]
    delete: Callable[[Callable[[Book], Book]], None]
    """A change that also erases from the rooms whatever it takes out of the class."""
    go: Callable[[Place], object]
    ask_first: AskFirst
    left: Place | None
    """What was just closed. The keyboard goes on from there."""

    def link(self, label: Child, place: Place, *, first: bool = False) -> Element:
        name = f"open:{place.row}:{place.column}:{place.idea}"
        return self.screen.button(
            label, name, partial(self.go, place), data_first=first or place == self.left
        )

    def ideas(self, found: Mapping[str, Sequence[Slip]], column: str = "") -> Element:
        buttons = (
            self.link([own(idea), ": ", el("b", pupils_in(slips))], Place("", column, idea))
            for idea, slips in found.items()
        )
        return el("div.tb-row.tb-ideas", buttons)

    def deleter(self, label: Words, name: str, asked: Words, how: Callable[[Book], Book]) -> Child:
        return self.ask_first(
            self.screen, label, f"delete:{name}", asked, partial(self.delete, how)
        )


def line_form(
    screen: Screen, name: str, label: Words, value: str, button: Words, act: Callable[[str], object]
) -> Element:
    """One short text and its button."""

    def send(form: Form) -> object:
        return act(form["text"])

    box = el("input", type="text", name="text", value=value, dir="auto", autocomplete="off")
    return el(
        "form.tb-row",
        el("label.tb-row", el("span", label), box),
        el("button", button),
        data_key=name,
        **screen.offer_form(name, send),
    )
