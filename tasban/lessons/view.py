"""A lesson on a pupil's screen, one step at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tasban.lessons.editions import Translator
from tasban.lessons.entries import is_practice
from tasban.lessons.experiments.upload import Upload
from tasban.lessons.lesson import Lesson
from tasban.lessons.lone_room import LoneRoom
from tasban.lessons.matching import match
from tasban.lessons.room import Room
from tasban.lessons.steps.step import Learner, Step, Translate, earlier_answer
from tasban.text import LANGUAGES, _
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts.tournament import Tournaments
from tasban.ui.screen import Reveal, Screen, ToggleFold
from tasban.ui.view import Arrival, View


def parts_strip(steps: Sequence[Step], step: Step) -> Element:
    """Draw the list of a lesson's parts, with the part of the present step marked."""
    parts = {other.part: other.heading for other in steps}
    items = (
        el("li", heading, aria_current="step" if part == step.part else None)
        for part, heading in parts.items()
    )
    return el("ol.tb-parts", items, aria_label=_("Parts of the lesson"))


class RoomView(View):
    """A view whose work a room keeps."""

    room: Room

    def owner(self) -> str:
        """Return a text that tells this pupil, in this room, from any other."""
        return f"{self.room.seed}:{self.room.pupil}"

    def refresh(self) -> bool:
        return self.room.refresh()

    def has_counted(self, tap_id: str) -> bool:
        return self.room.has_counted(tap_id)

    def act(self, tap_id: str, action: Callable[[], object]) -> object:
        return self.room.act(tap_id, action)


class LessonView(RoomView):
    """One pupil's view of a lesson, which shows the step that they or their teacher are at."""

    has_one_language = True
    can_project = False

    def __init__(self, lesson: Lesson, room: Room, translate: Translate | None = None) -> None:
        super().__init__(lesson.lang)
        self.lesson, self.room = lesson, room
        self._translate, self._tournaments = translate or Translator(), Tournaments(self.jobs)
        self._uploads: dict[str, Upload] = {}

    @property
    def steps(self) -> Sequence[Step]:
        return self.lesson.steps

    @property
    def step(self) -> Step:
        """The step that the teacher holds the class at, or else the one the pupil has reached."""
        steps, wanted = self.steps, self.room.pace.step or self.room.step()
        return next((step for step in steps if step.id == wanted), steps[0])

    def learner(self, screen: Screen) -> Learner:
        """Return this pupil's screen and work, in the form that steps take them."""
        return Learner(screen, self.room, self._translate, self._tournaments, self._uploads)

    def announcement(self) -> Child:
        """Return what a screen reader says when the pupil comes to another step."""
        return self.step.heading

    def _go(self, step: Step) -> Reveal:
        """Move the pupil to a step, and have the browser scroll to its top."""
        self.room.go_to(step.id)
        return Reveal("step")

    def draw(self, screen: Screen) -> Child:
        """Draw the header and the present step, unless the room has something to show instead."""
        room, step, learner = self.room, self.step, self.learner(screen)
        languages = (
            el("a.tb-served", name, href=f"?lang={lang}", lang=lang)
            for lang, name in LANGUAGES.items()
            if lang != self.lang
        )
        links = [self.can_project and screen.projector_button(), *languages]
        body = room.interruption(screen) or self.draw_step(learner, step)
        return el(
            "div.tb-column.tb-lesson",
            screen.header(self._title(step), *links, languages=False, heading=False),
            room.banner(screen),
            body,
            class_="tb-docked" if screen.published else None,
            data_key="step",
        )

    def draw_step(self, learner: Learner, step: Step) -> Child:
        """Draw a step with Back and Next, or with extra work if a teacher sets the pace."""
        drawn = el(
            "div.tb-step",
            step.draw(learner),
            class_="tb-illustrated" if step.picture else None,
            data_layout=step.layout,
        )
        sheet = el("div.tb-step-sheet", drawn, data_key=step.id)
        if self.room.pace.step is not None:
            return [sheet, self._extra_work(learner, step)]
        paging, footer = self._paging(learner, step), self._footer(learner)
        # A page docks the buttons at the foot of the screen. A notebook's cell cannot, and there
        # they come first, so that they stay in place however long the step is.
        return [sheet, paging, footer] if learner.screen.published else [paging, sheet, footer]

    def _title(self, step: Step) -> Child:
        return parts_strip(self.steps, step)

    def _place(self, step: Step) -> Child:
        return _("Step {n} of {total}", n=self.steps.index(step) + 1, total=len(self.steps))

    def _may_go_on(self, learner: Learner, step: Step) -> bool:
        """Return whether a pupil at their own pace may go on from a step."""
        return step.done(learner) or step.part == "extension"

    def _before(self, learner: Learner, step: Step) -> Step | None:
        """Return the step that Back leads to, or None at the first."""
        at = self.steps.index(step)
        return self.steps[at - 1] if at else None

    def _paging(self, learner: Learner, step: Step) -> Child:
        """Draw Back and Next. Next waits until the step is done, but a projector may skip it."""
        steps, screen, before = self.steps, learner.screen, self._before(learner, step)
        index, may_go_on = steps.index(step), self._may_go_on(learner, step)
        may_skip = learner.at_a_projector and not may_go_on
        back = before is not None and screen.button(
            _("Back"), f"step:{before.id}", partial(self._go, before)
        )
        onward = index + 1 < len(steps) and screen.button(
            _("Skip") if may_skip else _("Next"),
            f"step:{steps[index + 1].id}",
            partial(self._go, steps[index + 1]) if may_go_on or may_skip else None,
            class_=None if may_skip else "tb-primary",
            data_first=may_go_on,
        )
        place = el("span.tb-small", self._place(step))
        return el("div.tb-paging", el("div", back), place, el("div", onward))

    def _footer(self, learner: Learner) -> Child:
        """Draw the pupil's work that answers no step of the lesson as it now is."""
        entries = (entry for entry in self.room.entries() if not is_practice(entry.step))
        earlier = match(entries, self.steps, self.room.seed, self._translate).earlier

        title = _("Your work on an earlier version of this lesson")
        return bool(earlier) and learner.screen.fold(
            "earlier", title, lambda: el("ul", map(earlier_answer, earlier))
        )

    def _extra_work(self, learner: Learner, step: Step) -> Child:
        """Draw the extension and the practice, for a pupil who has answered before the others.

        The practice and the extension's solutions wait until the "count" part has been revealed.
        """
        if step.part not in ("count", "decide", "elsewhere", "exit") or not learner.entries(step):
            return None
        steps, pace = self.lesson.steps, self.room.pace
        is_count_revealed = all(
            pace.shows(each.id) for each in steps if each.part == "count" and each.has_answer
        )
        extras = [
            each
            for each in steps
            if each.part == "extension" or (each.part == "practice" and is_count_revealed)
        ]
        at_own_pace = replace(learner, unpaced=is_count_revealed)
        return [
            learner.screen.fold(each.id, each.heading, partial(each.draw, at_own_pace))
            for each in extras
        ]


@dataclass(frozen=True)
class _Tab:
    """The step that one browser tab is at, and the seed of the work that it belongs to."""

    seed: int
    step: str


class LoneLessonView(LessonView):
    """A lesson without a class. A browser's tabs share the work, and each keeps its own step."""

    room: LoneRoom
    room_kind = LoneRoom
    can_project = True

    def __init__(self, lesson: Lesson, translate: Translate | None = None) -> None:
        super().__init__(lesson, self.room_kind(lesson), translate)
        self.store_key = self.room.key

    def stored(self) -> str | None:
        return self.room.stored()

    def tab_state(self) -> _Tab:
        return _Tab(self.room.seed, self.step.id)

    def arrive(self, arrival: Arrival) -> None:
        """Take up the work that the browser has stored, and go back to this tab's own step."""
        tab = self.tab_state() if arrival.query is None else arrival.tab_state(_Tab)
        if arrival.stored:
            self.room.restore(arrival.stored)
        if tab and tab.seed == self.room.seed:
            self.room.go_to(tab.step)

    def _start_again(self) -> ToggleFold:
        """Erase all the work, and close the fold that asked whether to."""
        self.room.clear()
        self._tournaments.clear()
        self._uploads.clear()
        return ToggleFold("afresh")

    def _footer(self, learner: Learner) -> Child:
        """Add a fold from which the learner can erase their work and start again."""

        def confirm() -> Child:
            words = _("Erase my answers and start again")
            return el("div", learner.screen.button(words, "clear", self._start_again))

        return [super()._footer(learner), learner.screen.fold("afresh", _("Start again"), confirm)]
