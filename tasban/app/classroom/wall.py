"""The page on the projector. It shows no key, no secret, and nothing that a pupil typed.

Under a bar of controls stands the stage: a list of blocks, such as a prompt, a picture and a
tally. The browser arranges them to fill the screen (see publishing/static/wall.js).
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from tasban.app.classroom import vote
from tasban.app.classroom.controls import TeachersView, title_of
from tasban.app.classroom.pooling import Pools
from tasban.app.classroom.school import School
from tasban.app.classroom.state import RoomState
from tasban.lessons import loading
from tasban.lessons.steps.step import Wall
from tasban.lessons.view import parts_strip
from tasban.text import LANGUAGES, InputError, Words, _
from tasban.ui.markup import Child, InLanguage, el
from tasban.ui.screen import Screen
from tasban.ui.view import Arrival


@dataclass(frozen=True)
class _Language:
    """The wall's language in one room, so that the teacher's switch outlasts a reload."""

    room_code: str
    lang: str


class WallView(TeachersView):
    """The projector's view. It takes each new room's language, until the teacher switches it."""

    def __init__(self, school: School, lang: str = "en") -> None:
        super().__init__(school, lang)
        self._pools = Pools(school.store)
        self._settings: dict[str, Mapping[str, int]] = {}
        self._followed = ""
        """The code of the last room whose language the wall has taken."""

    def tab_state(self) -> _Language:
        return _Language(self._followed, self.lang)

    def arrive(self, arrival: Arrival) -> None:
        kept = arrival.tab_state(_Language)
        if kept and kept.room_code and kept.lang in LANGUAGES:
            self._followed, self.lang = kept.room_code, kept.lang
        else:
            self._followed = ""

    def refresh(self) -> bool:
        room = self.store.open_room()
        if room and room.code != self._followed:
            self._followed, self.lang = room.code, room.lang
        return super().refresh()

    def draw(self, screen: Screen) -> Child:
        """Draw the bar of controls above the open vote, or else above the room's step."""
        room = self.store.open_room()
        if room is None:
            return self._message(screen, _("No room is open."))
        try:
            lesson, step = self.lesson_of(room), self.step_of(room)
        except InputError:  # The cause may quote a cell's values, and the whole class reads this.
            waiting = _("The lesson cannot be shown just now. The teacher's desk says why.")
            return self._message(screen, waiting)
        is_joining = step is lesson.steps[0] and not room.vote
        title = el("div.tb-row", title_of(lesson, "h1"), parts_strip(lesson.steps, step))
        more = el("button.tb-primary.tb-more", _("More"), type="button")
        bar = [
            el(
                "div.tb-bar-rows",
                screen.header(title, heading=False),
                el("div.tb-row", self.controls(screen, room), self.striking(screen, room), more),
            ),
            not is_joining and self.invitation(room, large=False),
        ]
        if room.vote:
            name, lang = room.vote_step, self.lang
            blocks = vote.on_wall(self.store, room, lang)
        else:
            name, lang = step.id, lesson.lang
            blocks = self._step(screen, room)
        invitation = is_joining and InLanguage(self.lang, self.invitation(room, large=True))
        scene = f"{room.id}:{name}:{lang}:{name in room.revealed}"
        return self._wall(bar, lang, [blocks, invitation], scene)

    def _step(self, screen: Screen, room: RoomState) -> Child:
        """Return the blocks of the step that the room is at, in the lesson's own language."""
        lesson, step = self.lesson_of(room), self.step_of(room)
        entries = partial(self._pools.entries, room.id, loading.translator(lesson))
        in_lessons_language = replace(screen, lang=lesson.lang)
        is_revealed = step.id in room.revealed
        wall = Wall(
            in_lessons_language, room.seed, is_revealed, entries, self.tournaments, self._settings
        )
        return [step.lead(), step.on_wall(wall)]

    def _message(self, screen: Screen, words: Words) -> Child:
        """Draw a wall that shows only one sentence."""
        bar = el("div.tb-bar-rows", screen.header(_("The wall")))
        return self._wall(bar, self.lang, el("p.tb-verdict", words), words.text(self.lang))

    def _wall(self, bar: Child, lang: str, blocks: Child, scene: str) -> Child:
        """Put the wall together. Its blocks keep their places for as long as `scene` stays."""
        stage = el("div.tb-stage", blocks, data_scene=scene)
        return el("div.tb-wall", el("div.tb-bar", bar), InLanguage(lang, stage))
