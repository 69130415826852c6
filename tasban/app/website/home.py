"""The home page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from tasban.app.website.frame import Link, header
from tasban.app.website.titles import TITLES
from tasban.course.covers import cover
from tasban.engine import games
from tasban.engine.advice import advise
from tasban.engine.game import Game
from tasban.engine.games import GAMES
from tasban.engine.payoff import payoff
from tasban.lessons import Lesson, copies, loading, paper, plan
from tasban.lessons.homework import has_homework
from tasban.notebooks import Notebook, Shelf
from tasban.text import InputError, Words, _
from tasban.ui.charts import payoff_picture
from tasban.ui.games.display import display_of
from tasban.ui.games.drawing import die
from tasban.ui.markup import Child, el
from tasban.ui.parts import why
from tasban.ui.parts.choices import card

TITLE = _("Tasban: probability through dice games")


@dataclass(frozen=True)
class Home:
    """Drawing it runs the lessons' notebooks."""

    shelf: Shelf
    lang: str
    address: Link
    has: Callable[[str], bool]
    """Whether a path is there, and open to this visitor."""
    teaching: Child = None
    """What this host offers a teacher."""
    is_teacher: bool = False

    def link(self, path: str, query: str = "") -> str:
        return self.address(path, self.lang) + (f"&{query}" if query else "")

    def draw(self) -> Child:
        return [
            header(TITLE, self.address, "", self.lang),
            self._decision(),
            el("div.tb-doors", self._explore(), self._teach(), self._play()),
            self._course(),
            self._own_pages(),
            el("p.tb-small", ([display_of(game).credit, " "] for game in GAMES.values())),
        ]

    def _page(self, words: Child, name: str, look: str = "") -> Child:
        is_there = name in self.shelf.pages() and self.has(f"page/{quote(name)}")
        return is_there and el(f"a.tb-link{look}", words, href=self.link(f"page/{quote(name)}"))

    def _explorer(self, game: Game[Any]) -> str:
        if game.name in self.shelf.pages():
            return self.link(f"page/{game.name}")
        return self.link(f"page/{games.FIRST_NAME}", f"game={game.name}")  # Any can show it.

    def _decision(self) -> Child:
        game = games.first_game()
        advice = advise(display_of(game).example)
        position, names, picture = advice.position, game.seat_name, payoff(advice)
        if picture is None:
            return None
        link = self.link(f"page/{game.name}", str(position))
        moves = (
            el(
                "a.tb-link.tb-choice",
                card(position, move, advice, names),
                href=link,
                class_="tb-best" if move == advice.options[0].move else None,
            )
            for move in position.moves
        )
        drawn = payoff_picture.still(picture, names, self.lang)
        return el(
            "section.tb-pair.tb-hero",
            el(
                "div.tb-column",
                el("div.tb-table", display_of(game).board_and_dice(position)),
                el("h2", display_of(game).question(position)),
                el("div.tb-choices", moves),
            ),
            el(
                "div.tb-why",
                el("figure", el("figcaption", payoff_picture.title(picture, names)), drawn),
                el("p.tb-verdict", why.sentence(picture, names)),
                el("p.tb-small", why.how_to_read(picture)),
            ),
        )

    def _door(self, face: int, title: Words, words: Words, *links: Child) -> Child:
        heading = el("h2.tb-row", el("span", die(face, "held"), aria_hidden=True), title)
        return el("section.tb-card", heading, el("p", words), links)

    def _ours(self, name: str, look: str = ".tb-quiet") -> Child:
        return self._page(TITLES[name], name, look)

    def _explore(self) -> Child:
        explorers = (
            el(
                "a.tb-link.tb-primary",
                game.title,
                href=self._explorer(game),
                title=display_of(game).blurb,
            )
            for game in GAMES.values()
        )
        rules = (self._ours(f"{name}-rules") for name in GAMES)
        dashboards = (self._ours(f"{name}-dashboard") for name in GAMES)
        return self._door(
            1,
            _("Explore"),
            _("Should I roll again? Play a turn, and see the probability behind every choice."),
            el("div.tb-options", explorers),
            el("div.tb-row.tb-links", rules, self._ours("best-play"), dashboards),
        )

    def _teach(self) -> Child:
        lessons = el("a.tb-link.tb-primary", _("The course"), href="#course")
        words = _("Lessons for a projector, for paper, or for a class on their phones.")
        return self._door(2, _("Teach"), words, el("div.tb-options", lessons), self.teaching)

    def _play(self) -> Child:
        return self._door(
            3,
            _("Play"),
            _("Play a whole game with friends or bots, and then see what was luck."),
            el("div.tb-options", self._ours("play", ".tb-primary")),
            el("div.tb-row.tb-links", self._ours("strategy-lab"), self._ours("pig")),
        )

    def _course(self) -> Child:
        lessons = sorted(
            loading.course(self.shelf, self.lang).items(),
            key=lambda item: (item[1].ages or (99,), item[0].name.removeprefix(copies.PREFIX)),
        )
        cards: dict[bool, list[Child]] = {False: [], True: []}
        for notebook, lesson in lessons:
            if self.has(f"page/{quote(notebook.name)}"):
                cards[lesson.is_check].append(self._lesson(notebook, lesson))
        failures = loading.failures(self.shelf, self.lang).items()
        failed = {nb: error for nb, error in failures if self.has(f"page/{quote(nb.name)}")}
        return [
            el("h2", _("The course"), id="course"),
            el(
                "p",
                _(
                    "Each lesson fills 45 minutes and stands alone: predict, experiment, "
                    "count, decide."
                ),
            ),
            el("div.tb-cards.tb-course", cards[False]),
            bool(cards[True])
            and [
                el("h3", _("Before and after the course")),
                el("div.tb-cards.tb-course", cards[True]),
            ],
            bool(failed)
            and [
                el("h3", _("Lessons that need mending")),
                [self._failure(notebook, error) for notebook, error in failed.items()],
            ],
        ]

    def _failure(self, notebook: Notebook, error: InputError) -> Child:
        """Name a broken lesson. The cause may quote a cell's values, and is for the teacher."""
        if not self.is_teacher:
            return el("p", el("bdi", notebook.name))
        return [el("p.tb-notice", error.words), self._edit(notebook)]

    def _lesson(self, notebook: Notebook, lesson: Lesson) -> Child:
        name = quote(notebook.name)
        papers = {f"sheet/{name}/{kind}": words for kind, (words, _make) in plan.SHEETS.items()}
        if has_homework(lesson):
            papers[f"homework/{name}"] = _("Homework")
        links = [
            el("a.tb-link.tb-quiet", words, href=self.link(path))
            for path, words in papers.items()
            if self.has(path)
        ]
        is_own = self.is_teacher and not notebook.is_ours
        mismatch = is_own and loading.mismatch(lesson)
        return el(
            "section.tb-card",
            el("div") if lesson.is_check else cover(lesson),
            el(
                "div",
                el("h3", lesson.title),
                el("p.tb-small", paper.ages(lesson), ": ", lesson.topic),
                is_own and el("span.tb-badge", _("Your own")),
                mismatch and el("p.tb-notice.tb-mismatch", mismatch),
            ),
            el(
                "div.tb-row.tb-lesson-links",
                self._page(_("Open"), notebook.name, ".tb-primary"),
                self.has(f"at-home/{name}")
                and el("a.tb-link.tb-quiet", _("Homework"), href=self.link(f"at-home/{name}")),
                bool(links)
                and el("details", el("summary", _("To print")), el("div.tb-row.tb-links", links)),
                self._edit(notebook),
            ),
        )

    def _edit(self, notebook: Notebook) -> Child:
        if not self.has(path := f"edit/{quote(notebook.name)}"):
            return None
        words = _("Edit")
        if notebook.is_ours:
            is_copied = copies.PREFIX + notebook.name in self.shelf.pages()
            words = _("Edit your copy") if is_copied else _("Copy and edit")
        button = el("button.tb-quiet", words)
        return el("form", button, method="post", action=self.link(path), target="_blank")

    def _own_pages(self) -> Child:
        notebooks = self.shelf.all(self.lang)
        own = [nb for nb in notebooks if not nb.is_ours and not loading.is_lesson(nb)]
        links = [link for notebook in own if (link := self._page(notebook.name, notebook.name))]
        return bool(links) and [el("h2", _("Your notebooks")), el("div.tb-row", links)]
