"""A game's rules in three minutes."""

from tasban.engine import games
from tasban.text import _
from tasban.ui.games.display import display_of
from tasban.ui.markup import Child, el
from tasban.ui.screen import Screen
from tasban.ui.view import View


class GuideView(View):
    """A game's rules as numbered cards, and our readings of its unclear points."""

    def __init__(self, game: str, *, lang: str) -> None:
        super().__init__(lang)
        self._game = games.read_fields([("game", game)]).game

    def draw(self, screen: Screen) -> Child:
        game = self._game
        cards = (
            el(
                "section.tb-card",
                el(
                    "div.tb-column",
                    el("h2", _("{n}. {heading}", n=n, heading=heading)),
                    el("p", words),
                ),
                picture,
            )
            for n, (heading, words, picture) in enumerate(display_of(game).guide(), start=1)
        )
        readings = (
            el(
                "li",
                _(
                    "{question}: {default} (or: {other})",
                    question=switch.question,
                    default=switch.default_words,
                    other=switch.other_words,
                ),
            )
            for switch in game.switches
        )
        link = f"page/{game.name}?lang={self.lang}"
        return el(
            "div.tb-column.tb-guide",
            screen.header(_("How to play {game}", game=game.title)),
            el("div.tb-cards", cards),
            el("div", el("a.tb-link.tb-primary.tb-served", _("Try a turn"), data_href=link)),
            bool(game.switches)
            and [
                el("h2", _("Where the rulebook is unclear")),
                el("p", _("These are our readings. The explorer has a switch for each.")),
                el("ul", readings),
            ],
            el("p.tb-small", display_of(game).credit),
        )
