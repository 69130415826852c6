"""One view in conversation with a browser: requests in, replies out. A host only carries them."""

import contextlib
import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from tasban.engine.notation import split_query
from tasban.engine.slow_work import IN_THIS_THREAD, Worker
from tasban.text import DIRECTION, LANGUAGES, InputError, Words, _
from tasban.text.typed_json import UnreadableError, from_plain, to_json, to_plain, versioned
from tasban.ui.charts.figure import STILL_WIDTHS
from tasban.ui.jobs import Jobs
from tasban.ui.markup import el
from tasban.ui.protocol import Arrive, Download, Frame, Reply, Request, Tap, Wake
from tasban.ui.screen import (
    PROJECTOR,
    CloseFold,
    Form,
    Notice,
    Pick,
    Reveal,
    Screen,
    SwitchLanguage,
    ToggleFold,
)
from tasban.ui.searches import Searches
from tasban.ui.view import Arrival, View

log = logging.getLogger("tasban")

TAB_FORMAT = 1
OLD_BROWSER = _(
    "This browser is too old for this page. It needs Safari 15.4, Chrome 98 or Firefox 94 at least."
)
FAULT = _("Something went wrong. Reload the page to go on.")
_MOST_TAPS_REMEMBERED = 200
_WORDS = {
    "copied": _("Copied"),
    "waiting": _("Waiting for a reply…"),
    "refused": _("That tap came too soon, and did not count. Tap again."),
    "dropped": _("A tap could not be sent, and did not count."),
    "unsaved": _("This browser cannot save your work. Keep this page open."),
    "old": OLD_BROWSER,
}


@dataclass(frozen=True)
class _Tab:
    """What one browser tab keeps over a reload."""

    folds: tuple[str, ...] = ()
    view: Any = None
    format: int = TAB_FORMAT


def _read_tab(text: str) -> _Tab:
    """Read what a tab kept. If that is absent or damaged, the tab starts afresh."""
    try:
        return from_plain(versioned(text, TAB_FORMAT)[1], _Tab)
    except InputError:
        return _Tab()


class Session:
    """A view's side of the conversation with one browser.

    The browser can ask only for an action that the last frame offered.
    """

    def __init__(self, view: View, worker: Worker = IN_THIS_THREAD) -> None:
        self.view = view
        view.jobs.worker = worker
        self.notice: Words | None = None
        self._published = False
        """Whether the view has a page's address to itself, as it has not in a notebook."""
        self._changed_unasked = False
        """Whether the frame has changed by itself since the last tap."""
        self._open_folds: set[str] = set()
        self._picked: Pick | None = None
        self._stored: str | None = None
        self._screen = Screen(view.lang)
        self._counted: deque[str] = deque(maxlen=_MOST_TAPS_REMEMBERED)
        """The ids of the latest taps, so that one which is sent again does nothing."""
        self.redraw()

    def __del__(self) -> None:
        # The actions refer back to their screen, and would keep a large upload for the collector.
        self._screen.actions.clear()

    @property
    def has_work(self) -> bool:
        return bool(self._awaited or self.view.jobs)

    def _blank_screen(self) -> Screen:
        return Screen(self.view.lang, self._published, frozenset(self._open_folds), self._picked)

    def redraw(self) -> Frame:
        """Draw the view, and return the new frame. Its actions replace those on offer."""
        view, lang = self.view, self.view.lang
        self._screen.actions.clear()  # They refer back to it, and would wait for the collector.
        adviser = Searches(view.jobs.worker)
        self._screen = replace(self._blank_screen(), advise=adviser.advise)
        notice = el("div.tb-alert", self.notice and el("p.tb-notice", self.notice), role="alert")
        tab = _Tab(tuple(sorted(self._open_folds)), to_plain(view.tab_state()))
        size = "tb-projector" if PROJECTOR in self._open_folds else None
        body, searches = view.draw(self._screen), adviser.put_off
        announcement = el("p", view.announcement()).text(lang)
        waiting = [*(search.work() for search in searches), *self._screen.work]
        self._awaited = Jobs({"drawing": chain(*waiting)} if waiting else {})
        estimate_note = bool(searches) and el(
            "p.tb-quick", _("A quick estimate. Searching deeper…")
        )
        phrases = _WORDS | {"kept": view.about_kept_taps}
        self.frame = Frame(
            html=el("div", notice, body, estimate_note, class_=size).html(lang),
            figures=self._screen.figures,
            lang=lang,
            dir=DIRECTION[lang],
            words={name: words.text(lang) for name, words in phrases.items()},
            announce="" if searches else announcement,
            address="&".join(filter(None, [view.address(), f"lang={lang}"])),
            owner=view.owner(),
            place=view.place(),
            store_key=view.store_key,
            tab=to_json(tab),
            wake=0 if self.has_work else view.wake_in(),
        )
        return self.frame

    def reply_to(self, request: Request, upload: bytes = b"") -> Reply:
        """Answer a request as `handle` does, but log any fault and report it on the page."""
        try:
            return self.handle(request, upload)
        except (Exception, SystemExit):
            log.exception("A page failed")
            return self.give_up(request, FAULT)

    def give_up(self, request: Request, why: Words | str) -> Reply:
        """Answer a request that could not be handled, with a notice in place of the view."""
        html = el("p.tb-notice", why, role="alert").html(self.view.lang)
        # What the tab keeps may be the cause, and must not come back with the reload.
        self.frame = replace(self.frame, html=html, wake=None, tab="")
        return Reply(request.id, self.frame, refused=True)

    def handle(self, request: Request, upload: bytes = b"") -> Reply:
        """Carry out a request and return its reply. Bad input becomes a notice on the page."""
        reply = Reply(request.id)
        earlier_notice, self.notice = self.notice, None
        try:
            match request:
                case Arrive():
                    self._arrive(request)
                case Tap():
                    self._tap(request, Form(request.fields, upload), reply)
                case Wake():
                    self.notice = earlier_notice  # Only the reader's own next tap takes it away.
                    if not self._wake():
                        return reply
        except InputError as error:
            self.notice, reply.refused = error.words, True
            reply.set_aside = isinstance(request, Arrive) and isinstance(error, UnreadableError)
        reply.frame = self.redraw()
        if (stored := self.view.stored()) != self._stored:
            reply.store = self._stored = stored
        return reply

    def draw_ahead(self, arrival: Arrive) -> Reply:
        """Answer an arrival for a page to show before the view itself can be reached."""
        reply, lang = self.handle(arrival), self.view.lang
        stills = {
            name: {str(width): chart.still(lang, width).html(lang) for width in STILL_WIDTHS}
            for name, chart in self._screen.charts.items()
            if chart.still
        }
        self.frame = reply.frame = replace(self.frame, stills=stills)
        return reply

    def _wake(self) -> bool:
        """Do a slice of the work that is due, and return whether the view has changed."""
        worked = self._awaited.work() or self.view.jobs.work()
        changed = worked or self.view.wake()
        refreshed = self.view.refresh()
        if not (changed or refreshed):
            return False
        self._changed_unasked = True
        if self.view.place() != self.frame.place:
            self.notice = None  # It was about the step that has been left.
        return True

    def _arrive(self, request: Arrive) -> None:
        """Restore the view, its language and its open folds from what the browser holds."""
        view, tab = self.view, _read_tab(request.tab)
        self._published, self._stored = request.query is not None, None
        if self._published:
            self._open_folds = set(tab.folds)
        saved_state = request.stored if view.store_key else request.tab
        if saved_state:
            self._counted.clear()  # The view goes back to before those taps.
        if not view.has_one_language:
            with contextlib.suppress(InputError):  # The view must hear of a bad link too.
                lang = dict(split_query(request.query or "")).get("lang", "")
                view.lang = lang if lang in LANGUAGES else view.lang
        view.arrive(Arrival(request.query, request.stored, tab.view))
        view.refresh()
        if request.stored:  # Writing it back unchanged would have two tabs wake each other.
            self._stored = view.stored()

    def _action_for(self, tap: Tap) -> Callable[[Form], object] | None:
        """Return what a tap does, or None if a finger only bounced."""
        if tap.late and not self.view.may_be_late(tap):
            raise InputError(self.view.why_too_late(tap))
        outdated, self._changed_unasked = self._changed_unasked, False
        if self.view.refresh():
            outdated = True
            self.redraw()
        action = self._screen.actions.get(tap.name)
        has_moved_on = tap.place not in ("", self.frame.place)
        if action is None or has_moved_on:
            action = self.view.missed_action(self._blank_screen(), tap) or action
        if action is None and (outdated or tap.late or has_moved_on):
            raise InputError(self.view.why_too_late(tap))
        return action

    def _tap(self, tap: Tap, form: Form, reply: Reply) -> None:
        """Run a tap's action, unless it has counted already."""
        if tap.id in self._counted or self.view.has_counted(tap.id):
            return
        if (action := self._action_for(tap)) is None:
            return
        effect = self.view.act(tap.id, lambda: action(form))
        self._counted.append(tap.id)
        self._carry_out(effect, reply)

    def _carry_out(self, effect: object, reply: Reply) -> None:
        """Do what an action has asked for by its result, such as opening a fold or a download."""
        if isinstance(effect, Pick):
            self._picked = effect
        elif not isinstance(effect, ToggleFold | SwitchLanguage):
            self._picked = None
        match effect:
            case Reveal(key, closing):
                self._open_folds.discard(closing)
                self._open_folds.add(key)
                reply.reveal = key
            case ToggleFold(name):
                self._open_folds ^= {name}
            case CloseFold(name):
                self._open_folds.discard(name)
            case SwitchLanguage(lang):
                self.view.lang = lang
            case Notice(words):
                self.notice = words
            case Download():
                reply.download = effect
