"""The games that come with the package. Each is imported when it is first asked for."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tasban.engine.game import Game

NAMES = ("tasban", "heckmeck")
"""Each is the name of a folder here and of one in ui/games. Pages list them in this order."""


@cache
def load_game(name: str) -> "Game[Any]":
    """Return one of our games, or raise a KeyError if none has that name."""
    if name not in NAMES:
        raise KeyError(name)
    game: Game[Any] = import_module(f"tasban.engine.{name}.definition").GAME
    return game


class _Games(Mapping[str, "Game[Any]"]):
    def __getitem__(self, name: str) -> "Game[Any]":
        return load_game(name)

    def __contains__(self, name: object) -> bool:
        return name in NAMES  # The inherited method would import the game.

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)


GAMES = _Games()
"""Our games by name. Looking at the names imports nothing."""
