"""A pupil's place in a live room."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tasban.classroom import vote
from tasban.classroom.aliases import alias
from tasban.classroom.store import Changes, Pupil, RoomState, Store
from tasban.games import GAMES
from tasban.lessons.entries import Entry
from tasban.lessons.room import Pace, Progress, Room
from tasban.text import Child, _, el
from tasban.views.screen import Screen


class LiveRoom(Room):
    most_trials = 2500
    poll_ms = 1000

    def __init__(self, store: Store, pupil: Pupil) -> None:
        self._store, self._who, self.pupil = store, pupil, pupil.number
        self._state: RoomState | None = None
        self.lesson, self.seed, self._changes = "", 0, Changes()
        self.refresh()

    def refresh(self) -> bool:
        before, found = self._state, self._store.room(self._who.room)
        self._state = state = replace(found, ready=0) if found and found.open else None
        if state:
            self.lesson, self.seed = state.lesson, state.seed
            self.pace = Pace(state.step if state.paced else None, frozenset(state.revealed))
        return state != before

    def has_counted(self, tap_id: str) -> bool:
        return self._store.has_tap(self._who, tap_id)

    def act(self, tap_id: str, action: Callable[[], object]) -> object:
        # Gathered first, so that a slow action does not keep the whole class from writing.
        self._changes = Changes()
        effect = action()
        if self._changes != Changes():
            self._store.save(self._who, tap_id, self._changes)
        return effect

    def entries(self, step: str | None = None) -> Sequence[Entry]:
        return self._store.own_entries(self._who, step)

    def record(self, entry: Entry) -> None:
        self._changes.entries.append(entry)

    def progress(self, step: str) -> Progress:
        return self._store.progress(self._who, step)

    def set_progress(self, step: str, progress: Progress) -> None:
        self._changes.progress[step] = progress

    def step(self) -> str:
        return self._store.step(self._who)

    def go_to(self, step: str) -> None:
        self._changes.step = step

    def banner(self, screen: Screen) -> Child:
        open_games = GAMES.values() if self._state and self._state.explorers else ()
        return el(
            "div.tb-row.tb-small",
            el("span.tb-badge", _("You are {alias}", alias=alias(self.pupil))),
            el("a.tb-link", _("Another pupil"), data_href=f"join?lang={screen.lang}"),
            (
                el("a.tb-link", game.title, data_href=f"page/{game.name}?lang={screen.lang}")
                for game in open_games
            ),
        )

    def interruption(self, screen: Screen) -> Child:
        state = self._state
        if state is None:
            return el("p.tb-verdict", _("This room is closed."))
        if state.paused:
            return el(
                "p.tb-verdict.tb-prompt", _("Paused. Eyes on the teacher, please."), role="status"
            )
        return bool(state.vote) and vote.ballot(screen, self, state)
