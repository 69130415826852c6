"""The games that a browser keeps. A new or an opened game never takes an unfinished one's place."""

import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

from tasban.engine.play import records
from tasban.text import InputError, Listing, Words, _
from tasban.text.typed_json import from_plain, versioned
from tasban.ui.markup import Child, el
from tasban.ui.migrations import saved_games_from_format_1
from tasban.ui.screen import Screen

FORMAT = 2
MOST_GAMES, _MOST_CHARACTERS = 12, 800_000


class _Summary(NamedTuple):
    words: Words
    is_over: bool


@lru_cache(maxsize=2 * MOST_GAMES)
def _summary(record: str) -> _Summary:
    """Return a line that describes a saved game, and whether the game is over."""
    try:
        match = records.read(record.encode())
    except InputError:
        return _Summary(_("A saved game that cannot be read"), is_over=False)
    is_over, seats = match.position.over, range(1, len(match.players) + 1)
    state = _("finished") if is_over else _("turn {n}", n=match.turn + 1)
    players, game = Listing(map(match.name, seats)), match.start.game.title
    words = _("{game}: {players} ({state})", game=game, players=players, state=state)
    return _Summary(words, is_over)


def _has_room(saved: Collection[str], record: str) -> bool:
    """Return whether a browser can keep one more record beside those that are saved."""
    return len(saved) < MOST_GAMES and len(record) + sum(map(len, saved)) <= _MOST_CHARACTERS


@dataclass
class SavedGames:
    games: dict[str, str] = field(default_factory=dict)
    """Records by a random name, the last played last."""
    preferences: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    @classmethod
    def read(cls, stored: str) -> "SavedGames":
        """Read what a browser kept, in this format or an earlier one."""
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
        while not _has_room(kept.values(), record):
            finished = next((name for name in kept if _summary(kept[name]).is_over), None)
            if finished is None:
                raise InputError(_("There is no room for another game. Delete a saved one first."))
            del kept[finished]
        name = secrets.token_hex(6)
        self.games = kept | {name: record}
        return name

    def draw(self, screen: Screen, resume: Callable[[str], object]) -> Child:
        """Draw a card for each saved game, newest first, with buttons to open and to delete it."""

        def row(name: str) -> Child:
            def ask() -> Child:
                delete = partial(self.games.pop, name)
                return el("div", screen.button(_("Yes, delete it"), f"delete:{name}", delete))

            return el(
                "div.tb-card",
                el("p", _summary(self.games[name]).words),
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
