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


def users_text(text: str) -> Element:
    """Draw text that somebody typed, which may run in either direction."""
    return el("bdi", text)


@dataclass(frozen=True)
class Place:
    """What is open over the grid. It holds no name, since the browser keeps it."""

    row: str = ""
    column: str = ""
    idea: str = ""


@dataclass(frozen=True)
class Sheet:
    """The open class, with the ways to change it and to move about in it."""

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
        """Draw a button that opens a place. With `first`, it takes the keyboard's focus."""
        name = f"open:{place.row}:{place.column}:{place.idea}"
        return self.screen.button(
            label, name, partial(self.go, place), data_first=first or place == self.left
        )

    def ideas(self, slips_by_idea: Mapping[str, Sequence[Slip]], column: str = "") -> Element:
        """Draw a button for each misconception, with how many pupils showed it."""
        buttons = (
            self.link([users_text(idea), ": ", el("b", pupils_in(slips))], Place("", column, idea))
            for idea, slips in slips_by_idea.items()
        )
        return el("div.tb-row.tb-ideas", buttons)

    def deleter(
        self, label: Words, name: str, question: Words, how: Callable[[Book], Book]
    ) -> Child:
        """Draw a button that asks first, and then deletes what `how` takes out of the class."""
        return self.ask_first(
            self.screen, label, f"delete:{name}", question, partial(self.delete, how)
        )


def line_form(
    screen: Screen, name: str, label: Words, value: str, button: Words, act: Callable[[str], object]
) -> Element:
    """Draw a form of one short text and its button."""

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
