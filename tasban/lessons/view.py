"""A lesson on a pupil's screen, one step at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from tasban.lessons.editions import Translator
from tasban.lessons.entries import Entry
from tasban.lessons.experiments.upload import Upload
from tasban.lessons.lesson import Lesson
from tasban.lessons.lone_room import LoneRoom
from tasban.lessons.room import Room
from tasban.lessons.steps.step import PARTS, Learner, Step, Translate
from tasban.text import DIRECTION, LANGUAGES, Child, Element, _, el
from tasban.views.screen import Reveal, Screen, ToggleFold
from tasban.views.tournament import Tournaments
from tasban.views.view import Arrival, View


def parts_strip(lesson: Lesson, step: Step) -> Element:
    parts = dict.fromkeys(other.part for other in lesson.steps)
    items = (
        el("li", PARTS[part].title, aria_current="step" if part == step.part else None)
        for part in parts
    )
    return el("ol.tb-parts", items, aria_label=_("Parts of the lesson"))


class RoomView(View):
    """A view whose work a room keeps."""

    room: Room

    def owner(self) -> str:
        return f"{self.room.seed}:{self.room.pupil}"

    def refresh(self) -> bool:
        return self.room.refresh()

    def has_counted(self, tap_id: str) -> bool:
        return self.room.has_counted(tap_id)

    def act(self, tap_id: str, action: Callable[[], object]) -> object:
        return self.room.act(tap_id, action)


class LessonView(RoomView):
    has_one_language = True

    def __init__(self, lesson: Lesson, room: Room, translate: Translate | None = None) -> None:
        super().__init__(lesson.lang)
        self.lesson, self.room = lesson, room
        self._translate, self._tournaments = translate or Translator(), Tournaments(self.jobs)
        self._uploads: dict[str, Upload] = {}

    @property
    def step(self) -> Step:
        steps, wanted = self.lesson.steps, self.room.pace.step or self.room.step()
        return next((step for step in steps if step.id == wanted), steps[0])

    def learner(self, screen: Screen) -> Learner:
        return Learner(screen, self.room, self._translate, self._tournaments, self._uploads)

    def announcement(self) -> Child:
        return PARTS[self.step.part].title

    def _go(self, step: Step) -> Reveal:
        self.room.go_to(step.id)
        return Reveal("step")

    def draw(self, screen: Screen) -> Child:
        room, step, learner = self.room, self.step, self.learner(screen)
        languages = (
            el("a.tb-served", name, href=f"?lang={lang}", lang=lang)
            for lang, name in LANGUAGES.items()
            if lang != self.lang
        )
        body = room.interruption(screen) or [
            el("div.tb-column.tb-step", step.draw(learner), data_key=step.id),
            self._for_the_quick(learner, step) if room.pace.step else self._paging(learner, step),
        ]
        strip = parts_strip(self.lesson, step)
        return el(
            "div.tb-column.tb-lesson",
            screen.header(strip, *languages, languages=False, heading=False),
            room.banner(screen),
            body,
            data_key="step",
        )

    def _paging(self, learner: Learner, step: Step) -> Child:
        steps, screen = self.lesson.steps, learner.screen
        at = steps.index(step)
        open_now = step.done(learner) or step.part == "extension"
        back = at > 0 and screen.button(
            _("Back"), f"step:{steps[at - 1].id}", partial(self._go, steps[at - 1])
        )
        onward = at + 1 < len(steps) and screen.button(
            _("Next"),
            f"step:{steps[at + 1].id}",
            partial(self._go, steps[at + 1]) if open_now else None,
            class_="tb-primary",
            data_first=open_now,
        )
        place = el("span.tb-small", _("Step {n} of {total}", n=at + 1, total=len(steps)))
        return [
            el("div.tb-row.tb-paging", el("div", back), place, el("div", onward)),
            self._footer(learner),
        ]

    def _footer(self, learner: Learner) -> Child:
        """Work that answers no step of the lesson as it now is."""
        used = {entry.id for step in self.lesson.steps for entry in learner.entries(step)}
        earlier = [
            entry
            for entry in self.room.entries()
            if entry.id not in used and not entry.step.startswith("practice-")
        ]

        def shown(entry: Entry) -> Element:
            answer = el("p", el("b", el("bdi", str(entry.value))))
            return el("li", el("p", entry.question), answer, dir=DIRECTION.get(entry.lang))

        title = _("Your work on an earlier version of this lesson")
        return bool(earlier) and learner.screen.fold(
            "earlier", title, lambda: el("ul", map(shown, earlier))
        )

    def _for_the_quick(self, learner: Learner, step: Step) -> Child:
        """While the room waits. Solutions and practice wait until the count is revealed."""
        if step.part not in ("count", "decide", "exit") or not learner.entries(step):
            return None
        steps, pace = self.lesson.steps, self.room.pace
        counted = all(pace.shows(s.id) for s in steps if s.part == "count" and s.has_answer)
        extras = [s for s in steps if s.part == "extension" or (s.part == "practice" and counted)]
        aside = replace(learner, unpaced=counted)
        return [
            learner.screen.fold(s.id, PARTS[s.part].title, partial(s.draw, aside)) for s in extras
        ]


@dataclass(frozen=True)
class _Tab:
    seed: int
    step: str


class LoneLessonView(LessonView):
    """All tabs of a browser share the work, and each stays at its own step."""

    room: LoneRoom

    def __init__(self, lesson: Lesson, translate: Translate | None = None) -> None:
        super().__init__(lesson, LoneRoom(lesson), translate)
        self.store_key = self.room.key

    def stored(self) -> str | None:
        return self.room.stored()

    def tab_state(self) -> _Tab:
        return _Tab(self.room.seed, self.step.id)

    def arrive(self, arrival: Arrival) -> None:
        tab = self.tab_state() if arrival.query is None else arrival.tab_state(_Tab)
        if arrival.stored:
            self.room.restore(arrival.stored)
        if tab and tab.seed == self.room.seed:
            self.room.go_to(tab.step)

    def _start_again(self) -> ToggleFold:
        self.room.clear()
        self._tournaments.clear()
        self._uploads.clear()
        return ToggleFold("afresh")

    def _footer(self, learner: Learner) -> Child:
        def confirm() -> Child:
            words = _("Erase my answers and start again")
            return el("div", learner.screen.button(words, "clear", self._start_again))

        return [super()._footer(learner), learner.screen.fold("afresh", _("Start again"), confirm)]
