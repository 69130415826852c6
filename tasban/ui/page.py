"""The one widget behind every page: Python draws HTML and charts, and the browser sends taps back.

The browser can ask only for an action that the present view offers, and can set no trait.
"""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from tasban.games import STYLES
from tasban.games.notation import split_query
from tasban.text import (
    DIRECTION,
    LANGUAGES,
    Child,
    Element,
    InputError,
    Words,
    _,
    check_language,
    el,
)
from tasban.text.markup import Attribute
from tasban.ui.charts import Chart

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

STATIC = Path(__file__).with_name("static")

_SLICE_SECONDS = 0.25

log = logging.getLogger("tasban")


def plotly_script() -> Path:
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def _joined(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)


@cache
def style() -> str:
    """Every page's CSS, the games' own included."""
    paths = [*sorted(STATIC.glob("*.css")), *STYLES]
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


@dataclass(frozen=True)
class Form:
    """What came with a tap."""

    fields: Mapping[str, str] = field(default_factory=dict)
    upload: bytes = b""

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")


@dataclass(frozen=True)
class Arrival:
    """What a browser knows when it first shows a page."""

    query: str | None = None
    """The address's query string, on a published page only."""
    stored: str = ""
    """What the page last asked this browser to keep."""
    visitor: Mapping[str, str] = field(default_factory=dict)
    """Who our server says that it is. The server overwrites whatever a browser claims."""


class Page(anywidget.AnyWidget):
    _esm = _joined("morph.js", "charts.js", "page.js")
    _css = style()

    _view = traitlets.Dict().tag(sync=True)
    lang = traitlets.Unicode("en")

    def __init__(self, lang: str) -> None:
        super().__init__()
        self.notice: Words | None = None
        self.published = False
        self.visitor: Mapping[str, str] = {}
        self.scratch: dict[str, Any] = {}
        """What need not outlive the kernel, such as a half-tapped throw."""
        self.chores: list[Iterator[object]] = []
        """Long work, done a slice at a time so that the page can show progress and be tapped."""
        self.chart_prefix = ""
        """Keeps apart the charts of two things that are drawn in the same way."""
        self.message_id = ""
        """Names the tap being handled. It is the same if the browser sends that tap again."""
        self._unfolded: set[str] = set()
        self._actions: dict[str, Callable[[Form], object]] = {}
        self._charts: dict[str, dict[str, Any]] = {}
        self._acting = True
        self.lang = check_language(lang)
        self._acting = False

    # What a page fills in

    def draw(self) -> Child:
        raise NotImplementedError

    def arrive(self, arrival: Arrival) -> None:
        """Take up where the address or the browser's store says."""

    def browser_state(self) -> dict[str, object]:
        """Any of: `address`, `announce`, `store` (key and text), `wake` (ms), `resend`."""
        return {}

    def wake(self) -> bool:
        """Do a little work when the browser's timer asks, and say whether to redraw."""
        until, had_chores = time.monotonic() + _SLICE_SECONDS, bool(self.chores)
        while self.chores and time.monotonic() < until:
            chore = self.chores.pop(0)  # One that fails is not tried again.
            if next(chore, self) is not self:
                self.chores.insert(0, chore)
        return had_chores

    def before_action(self) -> bool:
        """Catch up with the world outside, and say whether the view is out of date."""
        return False

    # What a page draws with

    def offer(self, name: str, action: Callable[[], object]) -> dict[str, str]:
        """The attributes that make an element run an action."""
        return self.offer_form(name, lambda _form: action())

    def offer_form(self, name: str, action: Callable[[Form], object]) -> dict[str, str]:
        self._actions[name] = action
        return {"data_do": name}

    def button(
        self, label: Child, name: str, action: Callable[[], object] | None, **attributes: Attribute
    ) -> Element:
        """A button, which is disabled if it has no action."""
        does = self.offer(name, action) if action else {"disabled": "disabled"}
        return el("button", label, type="button", **does, **attributes)

    def fold(self, name: str, title: Words, content: Callable[[], Child]) -> Element:
        """A section that is worked out, and sent, only while it is open."""
        is_open = name in self._unfolded
        toggle = self.button(
            title,
            f"fold:{name}",
            lambda: self._unfolded.symmetric_difference_update({name}),
            aria_expanded=is_open,
        )
        body = is_open and el("div.tb-unfolded", content())
        return el("section.tb-fold", el("h2", toggle), body, data_key=name)

    def chart(self, name: str, chart: Chart) -> Element:
        name = self.chart_prefix + name
        self._charts[name] = chart.figure(self.lang)
        plot = el("div.tb-chart", data_chart=name, dir="ltr", role="img", aria_label=chart.summary)
        return el("figure", el("figcaption", chart.title), plot, data_key=name)

    def header(
        self, title: Child, *links: Child, languages: bool = True, heading: bool = True
    ) -> Element:
        switch = (
            self.button(name, f"lang:{lang}", partial(setattr, self, "lang", lang), lang=lang)
            for lang, name in LANGUAGES.items()
            if languages and lang != self.lang
        )
        home = el("a.tb-served", _("Home"), data_href=f"?lang={self.lang}")
        return el(
            "header.tb-header",
            el("h1", title) if heading else title,
            el("div.tb-row", home, links, switch),
        )

    def reveal(self, key: str) -> None:
        """Open the fold of this name, if there is one, and scroll to the element with this key."""
        self._unfolded.add(key)
        self.send({"reveal": key})

    def upload(
        self, label: Words, name: str, limit: int, action: Callable[[Form], object]
    ) -> Element:
        """A file picker. The browser sends one byte past the limit at most."""
        picker = el("input", type="file", data_limit=limit, **self.offer_form(name, action))
        return el("label.tb-row", el("span", label), picker)

    def download(self, name: str, text: str) -> None:
        self.send({"download": name, "text": text})

    # What users and tests call

    @property
    def figures(self) -> dict[str, "Figure"]:
        """The charts now shown, as plotly figures."""
        from plotly.graph_objects import Figure

        return {name: Figure(figure) for name, figure in self._charts.items()}

    def press(self, name: str, form: Form | None = None) -> None:
        """Do what a tap on an element does. One that is no longer on offer does nothing."""
        self._act(self.before_action, optional=True)
        if action := self._actions.get(name):
            self._act(lambda: action(form or Form()))

    def enter(self, arrival: Arrival) -> None:
        def take_up() -> None:
            self.published, self.visitor = arrival.query is not None, arrival.visitor
            self.arrive(arrival)

        self._act(take_up)

    def take_language(self, query: str) -> list[tuple[str, str]]:
        """Follow an address's `lang`, and return its other fields."""
        pairs = split_query(query)
        for name, value in pairs:
            if name == "lang" and value in LANGUAGES:
                self.lang = value
        return [pair for pair in pairs if pair[0] != "lang"]

    def redraw(self) -> None:
        if self._acting:
            return
        self._actions, self._charts = {}, {}
        body = self.draw()
        notice = el("div.tb-alert", self.notice and el("p.tb-notice", self.notice), role="alert")
        state = {
            name: value.text(self.lang) if isinstance(value, Words) else value
            for name, value in self.browser_state().items()
        }
        self._view = {
            "html": el("div", notice, body).html(self.lang),
            "figures": self._charts,
            "lang": self.lang,
            "dir": DIRECTION[self.lang],
            "copied": _("Copied").text(self.lang),
            **state,
            **({"wake": 0} if self.chores else {}),
        }

    # Messages

    @traitlets.validate("lang")
    def _known_language(self, proposal: Mapping[str, str]) -> str:
        return check_language(proposal["value"])

    @traitlets.observe("lang")
    def _language_changed(self, _change: object) -> None:
        self.redraw()

    def _act(self, action: Callable[[], object], *, optional: bool = False) -> None:
        """Run an action and redraw once. An optional one says whether anything changed."""
        earlier, self.notice, self._acting = self.notice, None, True
        try:
            try:
                if not action() and optional:
                    self.notice = earlier
                    return
            except InputError as error:
                self.notice = error.words
            finally:
                self._acting = False
            self.redraw()
        except Exception:
            if not self._from_browser:
                raise
            log.exception("An action failed")
            trouble = _("Something went wrong. Reload the page to go on.")
            html = el("p.tb-notice", trouble, role="alert").html(self.lang)
            self._view = {**self._view, "html": html, "wake": None}

    _from_browser = False

    def set_state(self, sync_data: object) -> None:
        """Ignore the browser's attempts to set traits."""

    def _handle_msg(self, msg: Mapping[str, Any]) -> None:
        data = msg["content"]["data"]
        content = data.get("content")
        if data.get("method") != "custom" or not isinstance(content, dict):
            super()._handle_msg(msg)
            return
        self._from_browser = True
        try:
            self._receive(content, msg.get("buffers") or [], msg.get("metadata") or {})
        finally:
            self._from_browser = False

    def _receive(
        self, content: Mapping[str, object], buffers: Sequence[bytes], metadata: Mapping[str, Any]
    ) -> None:
        texts = {key: value for key, value in content.items() if isinstance(value, str)}
        self.message_id = texts.get("id", "")[:40]
        match texts.get("kind"):
            case "arrive":
                visitor = metadata.get("tasban_visitor", {})
                self.enter(Arrival(texts.get("query"), texts.get("stored", ""), visitor))
            case "press":
                fields = {k[1:]: v for k, v in texts.items() if k.startswith(".")}
                self.press(texts.get("name", ""), Form(fields, b"".join(buffers[:1])))
            case "wake":
                self._act(self.wake, optional=True)
            case "plotly":
                self.send({"plotly": True}, [plotly_script().read_bytes()])
        self.send({"done": self.message_id})
        self.message_id = ""
