"""The games, and reading a position of any of them."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from tasban.games.game import Game
from tasban.games.notation import Fields, refuse, split_query
from tasban.games.protocol import GAMES, Position
from tasban.text import Listing, _

__all__ = ["FIRST", "GAMES", "STYLES", "example", "position", "read_fields"]


def _in_folders() -> list[Game[Any]]:
    """A game is a folder whose definition.py holds a GAME."""
    folders = sorted(path.parent.name for path in Path(__file__).parent.glob("*/definition.py"))
    found = (import_module(f"{__name__}.{folder}.definition").GAME for folder in folders)
    return sorted(found, key=lambda game: game.order)


GAMES.update((game.name, game) for game in _in_folders())
FIRST = next(iter(GAMES.values()))
"""The game that a page opens with, unless it is told another."""
STYLES = sorted(Path(__file__).parent.glob("*/style.css"))


def field_names(game: Game[Any]) -> list[str]:
    return ["game", *game.fields, "seat", "goal", *(switch.name for switch in game.switches)]


def read_fields(pairs: Iterable[tuple[str, str]]) -> Position:
    fields = Fields(pairs)
    if "game" not in fields:
        games = Listing([f"game={name}" for name in GAMES], either=True)
        raise refuse("game", _("this field is missing; start with {games}.", games=games))
    game = GAMES[fields.choice("game", list(GAMES))]
    fields.allow_only(field_names(game))
    read: Position = game.read(fields)
    return read


def position(notation: str | Position) -> Position:
    """Read a position from notation such as "game=tasban&held=55&left=3".

    Bad notation raises a ValueError that names the field and what is allowed there.
    """
    if isinstance(notation, Position):
        return notation
    if not isinstance(notation, str):
        raise TypeError(f"Expected notation or a position, not {type(notation).__name__}.")
    return read_fields(split_query(notation))


def example(game: Game[Any]) -> Position:
    return position(f"game={game.name}&{game.example}")
