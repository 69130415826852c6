"""A pupil's place in a live room."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tasban.classroom import vote
from tasban.classroom.aliases import alias
from tasban.classroom.store import Pupil, RoomState, Store
from tasban.games import GAMES
from tasban.lessons.room import Entry, Pace, Room
from tasban.text import Child, _, el
from tasban.ui.page import Page

_POLL_MS = 1000


class LiveRoom(Room):
    most_trials = 2500

    def __init__(self, store: Store, pupil: Pupil) -> None:
        self._store, self._who, self.pupil = store, pupil, pupil.number
        self._state: RoomState | None = None
        self.seed = 0
        self.refresh()

    def refresh(self) -> bool:
        before, found = self._state, self._store.room(self._who.room)
        self._state = state = replace(found, ready=0) if found and found.open else None
        if state:
            self.seed = state.seed
            self.pace = Pace(state.step if state.paced else None, frozenset(state.revealed))
        return state != before

    def entries(self, step: str) -> Sequence[Entry]:
        return self._store.own_entries(self._who, step)

    def record(self, entry: Entry) -> None:
        self._store.record(self._who, entry)

    def note(self, key: str) -> Any:
        return self._store.note(self._who, key)

    def set_note(self, key: str, value: object) -> None:
        self._store.set_note(self._who, key, value)

    def browser_state(self) -> dict[str, object]:
        return {"wake": _POLL_MS, "resend": f"{self.seed}:{self.pupil}"}

    def banner(self, page: Page) -> Child:
        open_games = GAMES.values() if self._state and self._state.explorers else ()
        return el(
            "div.tb-row.tb-small",
            el("span.tb-badge", _("You are {alias}", alias=alias(self.pupil))),
            el("a.tb-link", _("Another pupil"), data_href=f"join?lang={page.lang}"),
            (
                el("a.tb-link", game.title, data_href=f"page/{game.name}?lang={page.lang}")
                for game in open_games
            ),
        )

    def interruption(self, page: Page) -> Child:
        state = self._state
        if state is None:
            return el("p.tb-verdict", _("This room is closed."))
        if state.paused:
            return el(
                "p.tb-verdict.tb-prompt", _("Paused. Eyes on the teacher, please."), role="status"
            )
        return bool(state.vote) and vote.ballot(page, self, state)
