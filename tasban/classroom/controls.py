"""What the wall and the teacher's desk share: the open room, and the controls that move it."""

from functools import partial
from random import Random

from tasban import games
from tasban.classroom import addresses, vote
from tasban.classroom.aliases import alias
from tasban.classroom.school import School
from tasban.classroom.store import Changes, RoomState
from tasban.lessons import loading
from tasban.lessons.entries import Trials
from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.step import Step, values
from tasban.lessons.steps.talk import Result, Talk
from tasban.notebooks import Notebook
from tasban.text import Child, Element, Words, _, el, n_
from tasban.text.numbers import localised
from tasban.views.screen import Screen
from tasban.views.tournament import Tournaments
from tasban.views.view import View

_POLL_MS, _PRETENDERS_AT_ONCE = 400, 4


class TeachersView(View):
    def __init__(self, school: School) -> None:
        super().__init__("en")
        self.school, self.store = school, school.store
        self.tournaments = Tournaments(self.jobs)
        self._room = 0
        self._seen: tuple[object, Notebook | None] = (self.store.version, None)

    def wake_in(self) -> int:
        return _POLL_MS

    def refresh(self) -> bool:
        room = self.store.open_room()
        if self._room != (number := room.id if room else 0):
            self._room = number
            self.tournaments.clear()
        notebook = self.school.shelf.find(room.lesson, self.lang) if room else None
        seen, self._seen = self._seen, (self.store.version, notebook)
        return seen != self._seen

    def wake(self) -> bool:
        room = self.store.open_room()
        return bool(room and room.rehearsal and self._pretend(room))

    def lesson_of(self, room: RoomState) -> Lesson:
        return loading.find(self.school.shelf, room.lesson, self.lang)

    def step_of(self, room: RoomState) -> Step:
        steps = self.lesson_of(room).steps
        return next((step for step in steps if step.id == room.step), steps[0])

    def _pretend(self, room: RoomState) -> bool:
        step, rng = self.step_of(room), Random()
        name = room.vote_step if room.vote else step.id
        answered = {stored.entry.pupil for stored in self.store.stored(room.id, name)}
        waiting = [
            p for p in self.store.pupils(room.id) if not p.token and p.number not in answered
        ]
        for pupil in [] if room.paused else waiting[:_PRETENDERS_AT_ONCE]:
            if room.vote:
                entry = vote.entry(room, rng.choice(games.position(room.vote).moves), pupil.number)
            elif value := step.pretend(rng, room.seed):
                entry = step.entry(value, pupil.number)
            else:
                return False
            self.store.save(pupil, name, Changes([entry]))
        return bool(waiting) and not room.paused

    def invitation(self, room: RoomState, *, large: bool) -> Element:
        url = self.school.url
        code = el("b.tb-code", localised(f"{room.code[:3]} {room.code[3:]}", self.lang), dir="ltr")
        words = el("div", el("div", addresses.short(url)), el("div", _("Room code"), " ", code))
        qr = addresses.qr_code(f"{url}join/{room.code}")
        return el("div.tb-row.tb-invitation", qr, words, class_="tb-large" if large else None)

    def controls(self, screen: Screen, room: RoomState) -> Child:
        steps, step = self.lesson_of(room).steps, self.step_of(room)
        at, name = steps.index(step), room.vote_step if room.vote else step.id

        def change(label: Words, action: str, **changes: object) -> Element:
            return screen.button(label, action, partial(self.store.change, room.id, **changes))

        def move(label: Words, to: int) -> Child:
            if not 0 <= to < len(steps):
                return screen.button(label, "", None)
            return change(label, f"move:{steps[to].id}", step=steps[to].id, explorers=False)

        pupils = len(self.store.pupils(room.id))
        answered = len({stored.entry.pupil for stored in self.store.stored(room.id, name)})
        count = (
            _("{n} of {total} have answered", n=answered, total=pupils)
            if room.vote or step.takes_answers
            else n_("{n} pupil is here", "{n} pupils are here", pupils)
        )
        hidden = (room.vote or step.has_answer) and name not in room.revealed
        return el(
            "div.tb-row",
            change(_("End the vote"), "end-vote", vote="")
            if room.vote
            else [move(_("Back"), at - 1), move(_("Next"), at + 1)],
            bool(hidden) and change(_("Reveal"), f"reveal:{name}", revealed=(*room.revealed, name)),
            change(_("Resume"), "resume", paused=False)
            if room.paused
            else change(_("Pause"), "pause", paused=True),
            el("b", count, role="status"),
            room.rehearsal and el("span.tb-badge", _("Rehearsal: these pupils are pretend")),
        )

    def striking(self, screen: Screen, room: RoomState) -> Child:
        """Every batch of the experiments shown, so that a joker's can be left out."""
        shown, translate = self.step_of(room), loading.translator(self.lesson_of(room))
        about = shown.about if isinstance(shown, Talk | Result) else [shown]
        experiments = [step for step in about if isinstance(step, Experiment)]

        def rows(step: Experiment) -> Child:
            listed = []
            for serial, struck, entry in reversed(self.store.stored(room.id, step.id)[-300:]):
                fitting = values(step.fitting([entry], translate), Trials)
                if not fitting:
                    continue
                counts = [el("td", count) for count in fitting[0].counts]
                toggle = screen.button(
                    _("Put back") if struck else _("Strike out"),
                    f"strike:{serial}:{int(not struck)}",
                    partial(self.store.strike, serial, struck=not struck),
                    aria_pressed=struck,
                )
                listed.append(
                    el(
                        "tr",
                        el("th", alias(entry.pupil)),
                        counts,
                        el("td", toggle),
                        data_key=serial,
                    )
                )
            head = el("tr", el("td"), (el("th", words) for words in step.labels), el("td"))
            return el("div.tb-scroll", el("table.tb-list", el("tbody", head, listed)))

        return bool(experiments) and screen.fold(
            "entries", _("Entries"), lambda: map(rows, experiments)
        )
