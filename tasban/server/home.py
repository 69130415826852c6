"""The home page."""

from urllib.parse import quote

from tasban import games
from tasban.games import GAMES
from tasban.notebooks import OURS
from tasban.server.web import Handler
from tasban.text import Child, _, el

_SHOWN = {
    "tasban": (
        "game=tasban&ships=6.1245.2,3.24.1&held=55&left=3",
        _("Pirate ships and six dice. Fire now, or roll again for a bigger hit?"),
    ),
    "heckmeck": (
        "game=heckmeck&stacks=25,29&kept=WW44411",
        _("Worms and eight dice. Take the tile, or risk a bust for a better one?"),
    ),
}


class HomeHandler(Handler):
    def get(self) -> None:
        intro = _("Should I roll again? Play a turn, and see the probability behind every choice.")
        self.show(
            _("Tasban: probability through dice games"),
            [
                self.header(_("Tasban: probability through dice games")),
                el("p", intro),
                el("div.tb-pair", map(self._game, GAMES)),
                self._own_pages(),
                el("p.tb-small", ([game.credit, " "] for game in GAMES.values())),
            ],
        )

    def _page(self, words: Child, name: str, look: str = "") -> Child:
        return el(f"a.tb-link{look}", words, href=self.link(f"page/{quote(name)}"))

    def _game(self, name: str) -> Child:
        game, (notation, blurb) = GAMES[name], _SHOWN[name]
        position = games.position(notation)
        return el(
            "section.tb-card",
            el("h2", game.title),
            el("p", blurb),
            el(
                "div.tb-table", game.board(position, game.seat_name), game.tray(game.dice(position))
            ),
            el(
                "div.tb-row",
                self._page(_("Explore a turn"), name, ".tb-primary"),
                self._page(_("Rules"), f"{name}-rules"),
            ),
        )

    def _own_pages(self) -> Child:
        own = [nb for nb in self.site.shelf.all(self.lang) if OURS not in nb.path.parents]
        links = (self._page(notebook.name, notebook.name) for notebook in own)
        return bool(own) and [el("h2", _("Your notebooks")), el("div.tb-row", links)]
