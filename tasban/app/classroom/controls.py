"""What the wall and the teacher's desk share: the open room, and the controls that move it."""

import contextlib
from functools import partial
from random import Random
from typing import Unpack

from tasban.app.classroom import addresses, vote
from tasban.app.classroom.aliases import spaced
from tasban.app.classroom.edits import follow_edits
from tasban.app.classroom.entry_list import EntryList
from tasban.app.classroom.school import School
from tasban.app.classroom.state import Changes, RoomChanges, RoomState, Stored
from tasban.engine import games
from tasban.lessons import loading
from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.step import Step
from tasban.lessons.steps.talk import Result, Talk
from tasban.text import DIRECTION, InputError, Words, _, n_
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts.tournament import Tournaments
from tasban.ui.protocol import Tap
from tasban.ui.screen import Screen
from tasban.ui.view import View

_PRETENDERS_AT_ONCE = 4


def title_of(lesson: Lesson, tag: str) -> Element:
    """Draw a lesson's title in its own language, which may not be the page's."""
    language = {"lang": lesson.lang, "dir": DIRECTION[lesson.lang]}
    return el(tag, el("bdi", lesson.title.text(lesson.lang), **language))


class TeachersView(View):
    """The base of the wall and the desk, which both follow the open room and can steer it."""

    about_kept_taps = _("Your taps are kept, and will count, except for Reveal.")

    def __init__(self, school: School, lang: str = "en") -> None:
        super().__init__(lang)
        self.school, self.store = school, school.store
        self.tournaments = Tournaments(self.jobs)
        self._room = 0
        self._seen: object = None

    def refresh(self) -> bool:
        """Follow the open room and its notebook, and return whether anything shown has changed."""
        with contextlib.suppress(InputError):  # The controls say that the disk is full.
            follow_edits(self.store, self.school.shelf)
        room = self.store.open_room()
        number = room.id if room else 0
        if self._room != number:
            self._room = number
            self.tournaments.clear()
        notebook = self.school.shelf.find(room.lesson, self.lang) if room else None
        outside = (notebook, self.school.urls, self.school.may_sleep, self.store.database.trouble)
        seen, self._seen = self._seen, (self.store.version, outside)
        return seen != self._seen

    def may_be_late(self, tap: Tap) -> bool:
        """Refuse a late Reveal, which could overtake answers that phones kept meanwhile."""
        return not tap.name.startswith("reveal:")

    def wake(self) -> bool:
        """In a rehearsal, let some pretend pupils answer, and return whether any did."""
        room = self.store.open_room()
        return bool(room and room.rehearsal and self._pretend(room))

    def lesson_of(self, room: RoomState) -> Lesson:
        return loading.find(self.school.shelf, room.lesson, self.lang)

    def step_of(self, room: RoomState) -> Step:
        """Return the step that a room is at, or the first if its lesson no longer has that one."""
        steps = self.lesson_of(room).steps
        return next((step for step in steps if step.id == room.step), steps[0])

    def _answered(self, room: RoomState) -> set[int]:
        """Return the numbers of the pupils who have voted, or answered the step as it now is."""
        if room.vote:
            return self.store.answered(room.id, lambda stored: stored.entry.step == room.vote_step)
        step, translate = self.step_of(room), loading.translator(self.lesson_of(room))

        def fits(stored: Stored) -> bool:
            return step.may_own(stored.entry.step) and bool(stored.fitting(step, translate))

        return self.store.answered(room.id, fits) if step.takes_answers else set()

    def _pretend(self, room: RoomState) -> bool:
        """Let a few pretend pupils answer, and return whether any did."""
        try:
            step, rng = self.step_of(room), Random()
        except InputError:  # The notebook is broken. As a notice, the cause would reach the wall.
            return False
        name = room.vote_step if room.vote else step.id
        answered = self._answered(room)
        waiting = [
            p for p in self.store.pupils(room.id) if not p.token and p.number not in answered
        ]
        if room.paused:
            return False
        for pupil in waiting[:_PRETENDERS_AT_ONCE]:
            if room.vote:
                entry = vote.entry(room, rng.choice(games.position(room.vote).moves), pupil.number)
            elif value := step.pretend(rng, room.seed):
                entry = step.entry(value, pupil.number)
            else:
                return False
            self.store.save(pupil, name, Changes([entry]))
        return bool(waiting)

    def invitation(self, room: RoomState, *, large: bool) -> Element:
        """Draw the QR code, the address and the code by which pupils join."""
        url, code = self.school.url(room), spaced(room.code, self.lang)
        words = el("div", el("div", addresses.short(url)), el("div", _("Room code"), " ", code))
        qr = addresses.qr_code(f"{url}join/{room.code}-{room.key}")
        return el("div.tb-row.tb-invitation", qr, words, class_="tb-large" if large else None)

    def controls(self, screen: Screen, room: RoomState) -> Child:
        """Draw a room's controls: Back, Next, Reveal, Pause, and how many have answered."""
        steps, step = self.lesson_of(room).steps, self.step_of(room)
        at, name = steps.index(step), room.vote_step if room.vote else step.id

        def change(label: Words, action: str, **changes: Unpack[RoomChanges]) -> Element:
            return screen.button(label, action, partial(self.store.change, room.id, **changes))

        def move(label: Words, to: int) -> Child:
            if not 0 <= to < len(steps):
                return screen.button(label, "", None)
            return change(label, f"move:{steps[to].id}", step=steps[to].id, explorers=False)

        def reveal() -> Element:
            revealed = (*room.revealed, *([name] if room.vote else step.reveals()))
            return change(_("Reveal"), f"reveal:{name}", revealed=revealed)

        onward: Child
        if room.vote:
            onward = change(_("End the vote"), "end-vote", vote="")
        else:
            onward = [move(_("Back"), at - 1), move(_("Next"), at + 1)]
        if room.paused:
            pause = change(_("Resume"), "resume", paused=False)
        else:
            pause = change(_("Pause"), "pause", paused=True)
        pupils = len(self.store.pupils(room.id))
        if room.vote or step.takes_answers:
            count = _("{n} of {total} have answered", n=len(self._answered(room)), total=pupils)
        else:
            count = n_("{n} pupil is here", "{n} pupils are here", pupils)
        has_hidden_answer = (room.vote or step.has_answer) and name not in room.revealed
        trouble = self.store.database.trouble
        return el(
            "div.tb-row",
            onward,
            reveal() if has_hidden_answer else None,
            pause,
            el("b", count, role="status"),
            room.rehearsal and el("span.tb-badge", _("Rehearsal: these pupils are pretend")),
            trouble and el("p.tb-notice", trouble, role="alert"),
        )

    def striking(self, screen: Screen, room: RoomState) -> Child:
        """List the entries of the experiments shown, so that a joker's can be struck out."""
        shown, translate = self.step_of(room), loading.translator(self.lesson_of(room))
        about = shown.about if isinstance(shown, Talk | Result) else [shown]
        lists = [
            EntryList(screen, self.store, room, step, translate)
            for step in about
            if isinstance(step, Experiment)
        ]
        return bool(lists) and screen.fold(
            "entries", _("Entries"), lambda: [each.draw() for each in lists]
        )
