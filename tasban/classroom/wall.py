"""The page on the projector. It shows no key, no secret, and nothing that a pupil typed."""

from functools import partial
from random import Random

from tasban import games
from tasban.classroom import addresses, vote
from tasban.classroom.aliases import alias
from tasban.classroom.kernel import School
from tasban.classroom.store import RoomState
from tasban.lessons import loading
from tasban.lessons.experiment import Experiment
from tasban.lessons.lesson import Lesson
from tasban.lessons.page import parts_strip
from tasban.lessons.room import Entry
from tasban.lessons.step import Step, Wall
from tasban.lessons.telling import Result, Talk
from tasban.text import Child, Element, Words, _, el, n_
from tasban.text.numbers import localised
from tasban.ui.page import Arrival, Page

_POLL_MS, _PRETENDERS_AT_ONCE = 400, 4


class TeachersPage(Page):
    """What the wall and the teacher's desk share: the open room, and the controls that move it."""

    def __init__(self, school: School | None = None) -> None:
        super().__init__("en")
        self.school = school or School.here
        self.store = self.school.store
        self._seen = self.store.version
        self.redraw()

    def arrive(self, arrival: Arrival) -> None:
        self.take_language(arrival.query or "")

    def browser_state(self) -> dict[str, object]:
        return {"address": f"lang={self.lang}", "wake": _POLL_MS}

    def before_action(self) -> bool:
        seen, self._seen = self._seen, self.store.version
        return seen != self._seen

    def wake(self) -> bool:
        room = self.store.open_room()
        if self.scratch.setdefault("room", room and room.id) != (room and room.id):
            self.scratch, self.chores = {}, []  # A tournament belongs to its room.
        pretended = bool(room and room.rehearsal and self._pretend(room))
        return super().wake() | self.before_action() | pretended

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
            voted = room.vote and {"move": rng.choice(games.position(room.vote).moves).id}
            if not (data := voted or step.pretend(rng, room.seed)):
                return False
            self.store.record(pupil, Entry(name, name, data))
        return bool(waiting) and not room.paused

    def invitation(self, room: RoomState, *, large: bool) -> Element:
        url = self.school.url
        code = el("b.tb-code", localised(f"{room.code[:3]} {room.code[3:]}", self.lang), dir="ltr")
        words = el("div", el("div", addresses.short(url)), el("div", _("Room code"), " ", code))
        qr = addresses.qr_code(f"{url}join/{room.code}")
        return el("div.tb-row.tb-invitation", qr, words, class_="tb-large" if large else None)

    def controls(self, room: RoomState) -> Child:
        steps, step = self.lesson_of(room).steps, self.step_of(room)
        at, name = steps.index(step), room.vote_step if room.vote else step.id

        def change(label: Words, action: str, **changes: object) -> Element:
            return self.button(label, action, partial(self.store.change, room.id, **changes))

        def move(label: Words, to: int) -> Child:
            if not 0 <= to < len(steps):
                return self.button(label, "", None)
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

    def striking(self, room: RoomState) -> Child:
        """Every batch of the experiments shown, so that a joker's can be left out."""
        shown = self.step_of(room)
        about = shown.about if isinstance(shown, Talk | Result) else [shown]
        experiments = [step for step in about if isinstance(step, Experiment)]

        def rows(step: Experiment) -> Child:
            listed = []
            for serial, struck, entry in reversed(self.store.stored(room.id, step.id)[-300:]):
                counts = [el("td", count) for count in entry.data["counts"]]
                toggle = self.button(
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

        return bool(experiments) and self.fold(
            "entries", _("Entries"), lambda: map(rows, experiments)
        )


class WallPage(TeachersPage):
    def draw(self) -> Child:
        room = self.store.open_room()
        if room is None:
            return [self.header(_("The wall")), el("p.tb-verdict", _("Start a room first."))]
        lesson, step = self.lesson_of(room), self.step_of(room)
        wall = Wall(self, room.seed, step.id in room.revealed, partial(self.store.entries, room.id))
        first = step is lesson.steps[0] and not room.vote
        shown = vote.count(self.store, room) if room.vote else [step.lead(), step.on_wall(wall)]
        return el(
            "div.tb-column.tb-wall",
            el(
                "div.tb-header",
                el(
                    "div.tb-column",
                    el("div.tb-row", el("h1", lesson.title), parts_strip(lesson, step)),
                    self.controls(room),
                ),
                not first and self.invitation(room, large=False),
            ),
            el(
                "div",
                el("div.tb-column", shown, data_key=step.id),
                first and self.invitation(room, large=True),
                class_="tb-split" if first else None,
            ),
            self.striking(room),
        )
