"""What a view draws with. A screen lasts for one drawing, and gathers its actions and charts."""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from tasban.engine.advice import Advice, advise
from tasban.engine.position import Position
from tasban.text import LANGUAGES, Words, _
from tasban.ui.charts.figure import CaptionedChart, Json
from tasban.ui.markup import Attribute, Child, Element, el

PROJECTOR = "projector"


@dataclass(frozen=True)
class Form:
    """The fields and the uploaded file that came with a tap. A missing field reads as ""."""

    fields: Mapping[str, str] = field(default_factory=dict)
    upload: bytes = b""

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")


# An action may return one of these, or a `protocol.Download`, for the session to carry out.


class Reveal(NamedTuple):
    """Open the fold of this name, if there is one, and scroll to the element with this key."""

    key: str
    closing: str = ""
    """A fold that makes way for it."""


class ToggleFold(NamedTuple):
    name: str


class CloseFold(NamedTuple):
    name: str


class SwitchLanguage(NamedTuple):
    lang: str


class Pick(NamedTuple):
    """The indices of the dice picked so far at a position. The next move clears them."""

    position: str
    places: tuple[int, ...]


class Notice(NamedTuple):
    """Show a message above the view."""

    words: Words


@dataclass(frozen=True)
class Screen:
    """The settings of one drawing, and the actions and charts that the drawing offers."""

    lang: str
    published: bool = False
    open_folds: Set[str] = frozenset()
    picked: Pick | None = None
    actions: dict[str, Callable[[Form], object]] = field(default_factory=dict)
    figures: dict[str, Json] = field(default_factory=dict)
    charts: dict[str, CaptionedChart] = field(default_factory=dict)
    work: list[Iterator[object]] = field(default_factory=list)
    """What this drawing waits for. The session does it between taps, and then draws again."""
    advise: Callable[[Position], Advice] = advise
    """The source of advice. The one that a session supplies never waits for a search."""

    def offer(
        self, name: str, action: Callable[[], object], *, adds_up: bool = False
    ) -> dict[str, str]:
        """Return the attributes that make an element run an action.

        An action happens once, however often a finger bounces. If it `adds_up`, every tap counts.
        """
        return self.offer_form(name, lambda _form: action(), adds_up=adds_up)

    def offer_form(
        self, name: str, action: Callable[[Form], object], *, adds_up: bool = False
    ) -> dict[str, str]:
        """Offer an action as `offer` does, but pass it the form that came with the tap."""
        self.actions[name] = action
        return {"data_do": name, "data_adds_up": ""} if adds_up else {"data_do": name}

    def button(
        self,
        label: Child,
        name: str,
        action: Callable[[], object] | None,
        *,
        adds_up: bool = False,
        **attributes: Attribute,
    ) -> Element:
        """Return a button, which is disabled if it has no action."""
        behaviour = (
            self.offer(name, action, adds_up=adds_up) if action else {"disabled": "disabled"}
        )
        return el("button", label, type="button", **behaviour, **attributes)

    def upload(
        self, label: Words, name: str, limit: int, action: Callable[[Form], object]
    ) -> Element:
        """Return a file picker. The browser sends at most one byte more than `limit`."""
        behaviour = self.offer_form(name, action, adds_up=True)
        return el(
            "label.tb-row",
            el("span", label),
            el("input", type="file", data_limit=limit, **behaviour),
        )

    def fold(self, name: str, title: Words, content: Callable[[], Child]) -> Element:
        """Return a folding section, whose content is computed and sent only while it is open."""
        is_open = name in self.open_folds
        toggle = self.button(title, f"fold:{name}", lambda: ToggleFold(name), aria_expanded=is_open)
        body = is_open and el("div.tb-unfolded", content())
        return el("section.tb-fold", el("h2", toggle), body, data_key=name)

    def chart(self, name: str, chart: CaptionedChart) -> Element:
        """Add a chart to the screen's figures, and return the element that it is drawn in."""
        self.charts[name], self.figures[name] = chart, chart.figure(self.lang)
        plot = el("div.tb-chart", data_chart=name, dir="ltr", role="img", aria_label=chart.summary)
        return el("figure", el("figcaption", chart.title), plot, data_key=name)

    def projector_button(self) -> Element:
        """Return the button that enlarges the view. The session keeps its state like a fold's."""
        is_on, toggle = PROJECTOR in self.open_folds, partial(ToggleFold, PROJECTOR)
        return self.button(
            _("Projector size"), PROJECTOR, toggle, aria_pressed=is_on, class_="tb-wide-only"
        )

    def header(
        self, title: Child, *links: Child, languages: bool = True, heading: bool = True
    ) -> Element:
        """Return a page's header: its title, its links, and buttons for the other languages."""
        language_buttons = (
            self.button(name, f"lang:{lang}", partial(SwitchLanguage, lang), lang=lang)
            for lang, name in LANGUAGES.items()
            if languages and lang != self.lang
        )
        home = el("a.tb-served", _("Home"), data_href=f"?lang={self.lang}")
        return el(
            "header.tb-header",
            el("h1", title) if heading else title,
            el("div.tb-row", home, links, language_buttons),
        )
