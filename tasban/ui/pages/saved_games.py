"""The games that a browser keeps. A new or an opened game never takes an unfinished one's place."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial

from tasban.engine.play import records
from tasban.text import InputError, Listing, Words, _
from tasban.text.typed_json import from_plain, versioned
from tasban.ui.markup import Child, el
from tasban.ui.migrations import saved_games_from_format_1
from tasban.ui.screen import Screen

FORMAT = 2
MOST_GAMES, _MOST_CHARACTERS = 12, 800_000


@lru_cache(maxsize=2 * MOST_GAMES)
def _summary(record: str) -> tuple[Words, bool]:
    """Return a line that describes a saved game, and whether the game is over."""
    try:
        match = records.read(record.encode())
    except InputError:
        return _("A saved game that cannot be read"), False
    over, seats = match.position.over, range(1, len(match.players) + 1)
    state = _("finished") if over else _("turn {n}", n=match.turn + 1)
    players, game = Listing(map(match.name, seats)), match.start.game.title
    return _("{game}: {players} ({state})", game=game, players=players, state=state), over


@dataclass
class SavedGames:
    games: dict[str, str] = field(default_factory=dict)
    """Records by a random name, the last played last."""
    preferences: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    @classmethod
    def read(cls, stored: str) -> "SavedGames":
        version, data = versioned(stored, FORMAT)
        if version == 1:
            data = saved_games_from_format_1(data)
        return from_plain(data, cls)

    def put(self, name: str, record: str) -> None:
        """Update a game's record. If it has changed, the game becomes the last one played."""
        if self.games.get(name) != record:
            self.games.pop(name, None)
            self.games[name] = record

    def add(self, record: str) -> str:
        """Keep one more game, and return its name. Finished ones make room, the oldest first."""
        kept = dict(self.games)
        while len(kept) >= MOST_GAMES or sum(map(len, [record, *kept.values()])) > _MOST_CHARACTERS:
            finished = next((name for name in kept if _summary(kept[name])[1]), None)
            if finished is None:
                raise InputError(_("There is no room for another game. Delete a saved one first."))
            del kept[finished]
        name = secrets.token_hex(6)
        self.games = kept | {name: record}
        return name

    def draw(self, screen: Screen, resume: Callable[[str], object]) -> Child:
        def row(name: str) -> Child:
            def ask() -> Child:
                delete = partial(self.games.pop, name)
                return el("div", screen.button(_("Yes, delete it"), f"delete:{name}", delete))

            return el(
                "div.tb-card",
                el("p", _summary(self.games[name])[0]),
                el("div", screen.button(_("Open"), f"resume:{name}", partial(resume, name))),
                screen.fold(f"delete:{name}", _("Delete this game"), ask),
                data_key=name,
            )

        limit = _("This browser keeps {n} games. Then the oldest finished one goes.", n=MOST_GAMES)
        return bool(self.games) and [
            el("h2", _("Your saved games")),
            el("div.tb-cards", map(row, reversed(self.games))),
            el("p.tb-small", limit),
        ]
