"""The teacher's own page: start a room, steer it, and take its results away."""

from collections import Counter
from datetime import datetime
from functools import partial

from babel.dates import format_datetime

from tasban import games
from tasban.classroom import reports, vote
from tasban.classroom.aliases import MOST_PUPILS
from tasban.classroom.controls import TeachersView
from tasban.classroom.store import RoomState
from tasban.games import GAMES
from tasban.lessons import loading
from tasban.lessons.steps.step import PARTS, tally
from tasban.text import LANGUAGES, Child, Element, InputError, Words, _, el, n_, whole
from tasban.text.numbers import localised
from tasban.views.links import read_link
from tasban.views.screen import Form, Screen

_PRETEND_PUPILS = 24


def _select(label: Words, name: str, options: dict[str, Child]) -> Element:
    picker = el(
        "select", (el("option", words, value=value) for value, words in options.items()), name=name
    )
    return el("label.tb-row", el("span", label), picker)


class DeskView(TeachersView):
    def _link(self, words: Words, path: str, look: str = "") -> Element:
        return el(f"a.tb-link{look}", words, data_href=f"{path}?lang={self.lang}", target="_blank")

    def draw(self, screen: Screen) -> Child:
        room = self.store.open_room()
        return el(
            "div.tb-column",
            screen.header(_("Teacher's desk")),
            self._running(screen, room) if room else self._starter(screen),
            el("div", self._link(_("Can phones reach this computer?"), "check")),
            screen.fold("rooms", _("Earlier rooms"), partial(self._earlier, screen)),
        )

    def _start(self, form: Form) -> None:
        lang = form["lang"] if form["lang"] in LANGUAGES else self.lang
        if (pupils := whole(form["size"], 1, MOST_PUPILS)) is None:
            raise InputError(_("A class has 1 to {most} pupils.", most=MOST_PUPILS))
        first, rehearsal = (
            loading.find(self.school.shelf, form["lesson"], lang).steps[0],
            form["mode"] == "rehearsal",
        )
        size = 1 if rehearsal else pupils
        room = self.store.start(
            RoomState(form["lesson"], lang, first.id, size, form["mode"] != "self", rehearsal)
        )
        for _n in range(_PRETEND_PUPILS if rehearsal else 0):
            self.store.join(room, pretend=True)

    def _starter(self, screen: Screen) -> Child:
        lessons = loading.course(self.school.shelf, self.lang)
        failed = loading.failures(self.school.shelf, self.lang)
        modes: dict[str, Child] = {
            "paced": _("I move the class on"),
            "self": _("Each pupil at their own pace"),
            "rehearsal": _("Rehearse with a pretend class"),
        }
        return el(
            "form.tb-card",
            el("h2", _("Start a room")),
            (el("p.tb-notice", error.words) for error in failed.values()),
            _select(
                _("Lesson"),
                "lesson",
                {nb.name: lesson.title.text(self.lang) for nb, lesson in lessons.items()},
            ),
            _select(_("Pace"), "mode", modes),
            _select(_("Most pupils read"), "lang", {self.lang: LANGUAGES[self.lang], **LANGUAGES}),
            el(
                "label.tb-row",
                el("span", _("Number of phones")),
                el("input.tb-answer", name="size", value=35, inputmode="numeric"),
            ),
            el("div", el("button.tb-primary", _("Start"))),
            data_key=f"start-{self.lang}",
            **screen.offer_form("start", self._start),
        )

    def _running(self, screen: Screen, room: RoomState) -> Child:
        try:
            lesson, step = self.lesson_of(room), self.step_of(room)
        except InputError as error:
            return [el("p.tb-notice", error.words), self._closer(screen)]
        ready = min(room.ready, room.size)
        readiness = (
            _("The room is ready.")
            if ready == room.size
            else _("Getting ready: {n} of {total} places.", n=ready, total=room.size)
        )
        now = el(
            "div.tb-card",
            el(
                "h3",
                PARTS[step.part].title,
                " · ",
                _("Step {n} of {total}", n=lesson.steps.index(step) + 1, total=len(lesson.steps)),
            ),
            step.lead(),
            screen.fold(
                "key",
                _("Key to this step (not for the projector)"),
                partial(step.on_paper, solved=True),
            ),
        )
        joining = el(
            "div.tb-column",
            self.invitation(room, large=True),
            el("label", readiness, el("progress", value=ready, max=room.size)),
            not self.school.public_url
            and el("p.tb-small", _("This address works on this network only.")),
        )
        return [
            el("h2", lesson.title),
            el(
                "div.tb-row",
                self._link(_("Open the wall"), "page/wall", ".tb-primary"),
                self._link(_("Lesson plan"), f"sheet/{room.lesson}/plan"),
                self._closer(screen),
            ),
            self.controls(screen, room),
            not room.paced
            and el(
                "p",
                _(
                    "These buttons move only the wall, which shows step {n}.",
                    n=lesson.steps.index(step) + 1,
                ),
            ),
            el("div.tb-split", now if room.paced else self._progress(room), joining),
            self.striking(screen, room),
            screen.fold("vote", _("Votes and explorers"), partial(self._voting, screen, room)),
            screen.fold(
                "report", _("Results"), partial(reports.report, screen, self.store, room, lesson)
            ),
        ]

    def _closer(self, screen: Screen) -> Element:
        return screen.button(_("Close the room"), "close", partial(self.store.set_open, None))

    def _progress(self, room: RoomState) -> Element:
        steps = self.lesson_of(room).steps
        at = Counter(self.store.step(pupil) or steps[0].id for pupil in self.store.pupils(room.id))
        counts = {n: at[step.id] for n, step in enumerate(steps)}
        rows = tally(
            counts, lambda n: _("{n}. {heading}", n=n + 1, heading=PARTS[steps[n].part].title)
        )
        return el("div.tb-card", el("h3", _("Where the pupils are")), rows)

    def _voting(self, screen: Screen, room: RoomState) -> Child:
        def begin(form: Form) -> None:
            vote.begin(self.store, read_link(form["position"], games.FIRST.start))

        box = el(
            "input",
            type="text",
            name="position",
            dir="ltr",
            value=str(games.example(games.FIRST)),
            aria_label=_("The position as notation"),
        )
        toggle = partial(self.store.change, room.id, explorers=not room.explorers)
        return [
            el(
                "p",
                _(
                    "Set a position up in an explorer and put it to a vote there, or paste its "
                    "link here."
                ),
            ),
            el(
                "div.tb-row",
                (self._link(game.title, f"page/{name}") for name, game in GAMES.items()),
            ),
            el(
                "form.tb-row",
                box,
                el("button", _("Put to a vote")),
                **screen.offer_form("vote", begin),
            ),
            el(
                "div",
                screen.button(
                    _("Let pupils use the explorers until the next step"),
                    f"explorers:{int(not room.explorers)}",
                    toggle,
                    aria_pressed=room.explorers,
                ),
            ),
        ]

    def _earlier(self, screen: Screen) -> Child:
        closed = [room for room in self.store.rooms() if not room.open]
        return [self._earlier_room(screen, room) for room in closed] or el("p", _("Nothing yet"))

    def _earlier_room(self, screen: Screen, room: RoomState) -> Element:
        when = format_datetime(datetime.fromtimestamp(room.created), "medium", locale=self.lang)
        pupils = n_("{n} pupil", "{n} pupils", len(self.store.pupils(room.id)))
        try:
            lesson = self.lesson_of(room)
            title: Child = lesson.title
            results: Child = screen.fold(
                f"report:{room.id}",
                _("Results"),
                partial(reports.report, screen, self.store, room, lesson),
            )
        except InputError as error:
            title, results = room.lesson, el("p", error.words)
        delete = screen.button(
            _("Delete this room and all its answers"),
            f"delete:{room.id}",
            partial(self.store.delete, room.id),
        )
        return el(
            "div.tb-card",
            el("h3", title),
            el(
                "p",
                localised(when, self.lang),
                " · ",
                pupils,
                room.rehearsal and [" · ", _("Rehearsal: these pupils are pretend")],
            ),
            el(
                "div.tb-row",
                screen.button(
                    _("Reopen"), f"reopen:{room.id}", partial(self.store.set_open, room.id)
                ),
            ),
            results,
            el("div", delete),
            data_key=room.id,
        )
