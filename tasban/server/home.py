"""The home page."""

from itertools import groupby
from typing import Any
from urllib.parse import quote

from tasban import games
from tasban.games import GAMES
from tasban.games.game import Game
from tasban.lessons import Lesson, loading, paper
from tasban.notebooks import Notebook
from tasban.server.web import Handler, apart
from tasban.text import Child, _, el


class HomeHandler(Handler):
    async def get(self) -> None:
        course = await apart(self._course)
        intro = _("Should I roll again? Play a turn, and see the probability behind every choice.")
        self.show(
            _("Tasban: probability through dice games"),
            [
                self.header(_("Tasban: probability through dice games")),
                el("p", intro),
                self.notice(),
                el("div.tb-pair", map(self._game, GAMES.values())),
                el(
                    "div.tb-row",
                    self._page(_("Play a game"), "play", ".tb-primary"),
                    self._page(_("Strategy lab"), "strategy-lab"),
                ),
                course,
                self._own_pages(),
                el("p.tb-small", ([game.credit, " "] for game in GAMES.values())),
            ],
        )

    def notice(self) -> Child:
        return None

    def _page(self, words: Child, name: str, look: str = "") -> Child:
        return el(f"a.tb-link{look}", words, href=self.link(f"page/{quote(name)}"))

    def _game(self, game: Game[Any]) -> Child:
        # Any explorer can show a game that has no notebook of its own.
        pages = self.site.shelf.pages()
        explorer = self.link(f"page/{game.name}")
        if game.name not in pages:
            explorer = f"{self.link(f'page/{games.FIRST.name}')}&game={game.name}"
        return el(
            "section.tb-card",
            el("h2", game.title),
            el("p", game.blurb),
            el("div.tb-table", game.board_and_dice(games.example(game))),
            el(
                "div.tb-row",
                el("a.tb-link.tb-primary", _("Explore a turn"), href=explorer),
                f"{game.name}-rules" in pages and self._page(_("Rules"), f"{game.name}-rules"),
            ),
        )

    def _course(self) -> Child:
        lessons = sorted(
            loading.course(self.site.shelf, self.lang).items(),
            key=lambda item: item[1].ages or (99,),
        )
        failed = loading.failures(self.site.shelf, self.lang)
        by_age = groupby(lessons, lambda item: paper.ages(item[1]))
        return [
            el("h2", _("The course")),
            el(
                "p",
                _(
                    "Each lesson fills 45 minutes and stands alone: predict, experiment, "
                    "count, decide."
                ),
            ),
            [
                [el("h3", ages), el("div.tb-cards", [self._lesson(*item) for item in items])]
                for ages, items in by_age
            ],
            bool(failed)
            and [
                el("h3", _("Lessons that need mending")),
                [el("p.tb-notice", error.words) for error in failed.values()],
            ],
        ]

    def _lesson(self, notebook: Notebook, lesson: Lesson) -> Child:
        name = quote(notebook.name)
        papers = {f"sheet/{name}/{kind}": words for kind, (words, _make) in paper.SHEETS.items()}
        papers[f"homework/{name}"] = _("Homework")
        links = (
            el("a.tb-link", words, href=self.link(path))
            for path, words in papers.items()
            if self.site.may_print(self, answers=not path.endswith("/worksheet"))
        )
        return el(
            "section.tb-card",
            el("p.tb-small", lesson.topic),
            el("h4", lesson.title),
            el("div.tb-row", self._page(_("Open"), notebook.name, ".tb-primary"), links),
        )

    def _own_pages(self) -> Child:
        notebooks = self.site.shelf.all(self.lang)
        own = [nb for nb in notebooks if not nb.is_ours and not loading.is_lesson(nb)]
        links = (self._page(notebook.name, notebook.name) for notebook in own)
        return bool(own) and [el("h2", _("Your notebooks")), el("div.tb-row", links)]
