"""What a class's kernel knows of its server. The server sets this up before any notebook runs."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from tasban.classroom import addresses, vote
from tasban.classroom.live import LiveRoom
from tasban.classroom.store import Store
from tasban.lessons.page import LessonPage
from tasban.lessons.room import Room
from tasban.notebooks import Shelf
from tasban.text import Child, _
from tasban.ui.explorer import Explorer

PAGES = Path(__file__).with_name("pages")


@dataclass(frozen=True)
class School:
    store: Store
    shelf: Shelf
    port: int
    listen: str | None = None
    public_url: str | None = None

    here: ClassVar["School"]

    @property
    def url(self) -> str:
        return addresses.urls(self.port, self.listen, self.public_url)[0]

    def seat(self, visitor: Mapping[str, str]) -> Room | None:
        pupil = self.store.pupil(int(visitor.get("pupil", 0)))
        return pupil and LiveRoom(self.store, pupil)

    def vote_button(self, explorer: Explorer) -> Child:
        def begin() -> None:
            vote.begin(self.store, explorer.position)
            explorer.notice = _("The vote is on the wall and on the phones.")

        can = len(explorer.position.moves) > 1
        return "teacher" in explorer.visitor and explorer.button(
            _("Put to a vote"), "vote", begin if can else None
        )


def attach(settings: str) -> None:
    given = json.loads(settings)
    folder = given.pop("folder")
    school = School.here = School(
        Store(Path(given.pop("store"))), Shelf(folder and Path(folder)), **given
    )
    LessonPage.seat_in_class = school.seat
    Explorer.more_tools = school.vote_button
