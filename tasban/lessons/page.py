"""A lesson on a pupil's screen, one step at a time."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

from tasban.lessons.lesson import Lesson
from tasban.lessons.room import LoneRoom, Room
from tasban.lessons.step import PARTS, Seat, Step
from tasban.text import LANGUAGES, Child, Element, _, el
from tasban.ui.page import Arrival, Page


def parts_strip(lesson: Lesson, step: Step) -> Element:
    parts = dict.fromkeys(other.part for other in lesson.steps)
    items = (
        el("li", PARTS[part].title, aria_current="step" if part == step.part else None)
        for part in parts
    )
    return el("ol.tb-parts", items, aria_label=_("Parts of the lesson"))


class LessonPage(Page):
    seat_in_class: ClassVar[Callable[[Mapping[str, str]], Room | None] | None] = None
    """Set in a live class's kernels: finds the room of whoever arrives."""

    def __init__(self, lesson: Lesson) -> None:
        super().__init__(lesson.lang)
        self.lesson = lesson
        self.seat = Seat(self, LoneRoom(lesson.name))
        # A class's kernel is run ahead, and shows nothing until it knows who has come.
        self._waiting = LessonPage.seat_in_class is not None
        self.redraw()

    def arrive(self, arrival: Arrival) -> None:
        find, self._waiting = LessonPage.seat_in_class, False
        if room := find and find(arrival.visitor):
            self.seat = Seat(self, room)
        elif arrival.stored and isinstance(lone := self.seat.room, LoneRoom):
            lone.restore(arrival.stored)
            self._forget_what_no_longer_fits(lone)

    def _forget_what_no_longer_fits(self, room: LoneRoom) -> None:
        """A lesson may have been edited since the browser stored this work."""
        for step in self.lesson.steps:
            try:
                el("div", step.draw(self.seat), step.done(self.seat)).html(self.lang)
            except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError):
                room.forget(step.id)

    def wake(self) -> bool:
        return super().wake() | self.seat.room.refresh()

    def before_action(self) -> bool:
        return self.seat.room.refresh()

    def browser_state(self) -> dict[str, object]:
        step = self.step
        return {
            "address": f"lang={self.lang}",
            "announce": PARTS[step.part].title,
            **self.seat.room.browser_state(),
        }

    @property
    def step(self) -> Step:
        room, steps = self.seat.room, self.lesson.steps
        wanted = room.pace.step or room.note("step")
        return next((step for step in steps if step.id == wanted), steps[0])

    def _go(self, step: Step) -> None:
        self.seat.room.set_note("step", step.id)
        self.reveal("step")

    def draw(self) -> Child:
        if self._waiting:
            return None
        room, step = self.seat.room, self.step
        languages = (
            el("a.tb-served", name, href=f"?lang={lang}", lang=lang)
            for lang, name in LANGUAGES.items()
            if lang != self.lang
        )
        body = room.interruption(self) or [
            el("div.tb-column.tb-step", step.draw(self.seat), data_key=step.id),
            self._for_the_quick(step) if room.pace.step else self._paging(step),
        ]
        return el(
            "div.tb-column.tb-lesson",
            self.header(parts_strip(self.lesson, step), *languages, languages=False, heading=False),
            room.banner(self),
            body,
            data_key="step",
        )

    def _paging(self, step: Step) -> Child:
        steps = self.lesson.steps
        at = steps.index(step)
        open_now = step.done(self.seat) or step.part == "extension"
        back = at > 0 and self.button(
            _("Back"), f"step:{steps[at - 1].id}", partial(self._go, steps[at - 1])
        )
        onward = at + 1 < len(steps) and self.button(
            _("Next"),
            f"step:{steps[at + 1].id}",
            partial(self._go, steps[at + 1]) if open_now else None,
            class_="tb-primary",
            data_first=open_now,
        )
        place = el("span.tb-small", _("Step {n} of {total}", n=at + 1, total=len(steps)))
        return [
            el("div.tb-row.tb-paging", el("div", back), place, el("div", onward)),
            self._afresh(),
        ]

    def _afresh(self) -> Child:
        room = self.seat.room
        if not isinstance(room, LoneRoom):
            return None

        def clear() -> None:
            room.clear()
            self.scratch, self.chores, self._unfolded = {}, [], set()

        def confirm() -> Child:
            return el("div", self.button(_("Erase my answers and start again"), "clear", clear))

        return self.fold("afresh", _("Start again"), confirm)

    def _for_the_quick(self, step: Step) -> Child:
        """While the room waits. Solutions and practice wait until the count is revealed."""
        steps = self.lesson.steps
        counted = all(
            self.seat.room.pace.shows(s.id) for s in steps if s.part == "count" and s.has_answer
        )
        extras = [s for s in steps if s.part == "extension" or (s.part == "practice" and counted)]
        if step.part not in ("count", "decide", "exit") or not self.seat.work(step):
            return None
        return [
            self.fold(
                s.id, PARTS[s.part].title, partial(s.draw, replace(self.seat, unpaced=counted))
            )
            for s in extras
        ]
