"""A pupil's place in a live room."""

from collections.abc import Callable, Sequence

from tasban.app.classroom import vote
from tasban.app.classroom.aliases import alias, spaced
from tasban.app.classroom.edits import follow_edits
from tasban.app.classroom.state import Changes, Pupil, PupilsWork, RoomState
from tasban.app.classroom.store import Store
from tasban.lessons.entries import Entry
from tasban.lessons.room import Pace, Progress, Room
from tasban.notebooks import Shelf
from tasban.text import _
from tasban.ui.markup import Child, el
from tasban.ui.parts.links import explorers
from tasban.ui.screen import Screen

ROOM_CLOSED = _("The teacher has closed the room. Your work is saved.")


class LiveRoom(Room):
    """One pupil's side of a room, which a lesson's view reads from and writes to."""

    most_trials = 2500

    def __init__(self, store: Store, pupil: Pupil) -> None:
        self._store = store
        self._who = pupil
        self.pupil = pupil.number
        self.lesson = ""
        self.seed = 0
        self._state: RoomState | None = None
        """The room, for as long as it is open."""
        self._changes = Changes()
        self._revision = 0
        self.refresh()

    @property
    def _work(self) -> PupilsWork:
        return self._store.work_of(self._who)

    def refresh(self) -> bool:
        """Catch up with the store, and return whether the room or the pupil's work has changed."""
        before = self._state, self._revision
        room = self._store.room(self._who.room)
        self._state = state = room if room and room.open else None
        if state:
            self.lesson, self.seed, self._revision = state.lesson, state.seed, self._work.revision
            # At the pupils' own pace, what the wall shows is nothing to them.
            self.pace = Pace(state.step, frozenset(state.revealed)) if state.paced else Pace()
        return (state, self._revision) != before

    @property
    def takes_work(self) -> bool:
        """Whether the room is open, and this pupil is in it."""
        return self._state is not None and not self._work.pupil.removed

    @property
    def changes(self) -> Changes:
        """What the tap in hand has done so far."""
        return self._changes

    def follow_edits(self, shelf: Shelf) -> None:
        follow_edits(self._store, shelf)
        self.refresh()

    def has_counted(self, tap_id: str) -> bool:
        return tap_id in self._work.taps

    def act(self, tap_id: str, action: Callable[[], object]) -> object:
        """Run a tap's action, and save all that it changed in one commit with the tap's id."""
        # Gathered first, so that a slow action does not keep the whole class from writing.
        self._changes = Changes()
        effect = action()
        if self._changes != Changes():
            self._store.save(self._who, tap_id, self._changes)
            self._revision = self._work.revision
        return effect

    def entries(self, step: str | None = None) -> Sequence[Entry]:
        """Return the pupil's entries that are not struck out, at one step or at all of them."""
        return [
            stored.entry
            for stored in self._work.stored
            if step in (None, stored.entry.step) and not stored.struck
        ]

    def struck(self, step: str) -> Sequence[Entry]:
        """Return the pupil's entries at a step that the teacher has struck out."""
        return [each.entry for each in self._work.stored if each.struck and each.entry.step == step]

    def record(self, entry: Entry) -> None:
        self._changes.entries.append(entry)

    def progress(self, step: str) -> Progress:
        return self._work.progress.get(step) or Progress()

    def set_progress(self, step: str, progress: Progress) -> None:
        self._changes.progress[step] = progress

    def step(self) -> str:
        return self._work.step

    def go_to(self, step: str) -> None:
        self._changes.step = step

    def banner(self, screen: Screen) -> Child:
        """Draw the pupil's alias and own code, with links to the pages that they may open."""
        if not self._state or self._work.pupil.removed:
            return None
        open_games = explorers(screen.lang) if self._state.explorers else ()
        return el(
            "div.tb-row.tb-small.tb-who",
            el("span.tb-badge", _("You are {alias}", alias=alias(self.pupil))),
            el(
                "details",
                el("summary", _("My code")),
                el(
                    "div.tb-card",
                    spaced(self._who.code, screen.lang),
                    el("p", _("Type it as the room code to get back here from another browser.")),
                ),
            ),
            el("a.tb-link", _("Another pupil"), data_href=f"join?lang={screen.lang}"),
            (el("a.tb-link", title, data_href=to) for title, to in open_games),
        )

    def interruption(self, screen: Screen) -> Child:
        """Draw what stands in the lesson's place: the room's end, a pause or a vote."""
        state = self._state
        if state is None or self._work.pupil.removed:
            message = (
                ROOM_CLOSED if state is None else _("The teacher has removed you from this room.")
            )
            onward = el("a.tb-link", _("Join the class"), data_href=f"join?lang={screen.lang}")
            return [el("p.tb-verdict.tb-prompt", message, role="status"), el("div", onward)]
        if state.paused:
            return el(
                "p.tb-verdict.tb-prompt", _("Paused. Eyes on the teacher, please."), role="status"
            )
        return bool(state.vote) and vote.ballot(screen, self, state)
