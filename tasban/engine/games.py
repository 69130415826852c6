"""The games, and reading a position of any of them."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from tasban.engine.game import Game
from tasban.engine.notation import Fields, refuse, split_query
from tasban.engine.position import GAMES, Position
from tasban.text import Listing, _

__all__ = [
    "FIRST",
    "FIRST_POSITION",
    "GAMES",
    "OWN_GAMES",
    "STYLES",
    "example",
    "position",
    "read_fields",
]


def _in_folders() -> list[Game[Any]]:
    """A game is a folder whose definition.py holds a GAME."""
    folders = sorted({path.parent.name for path in Path(__file__).parent.glob("*/definition.py*")})
    found = (import_module(f"{__package__}.{folder}.definition").GAME for folder in folders)
    return sorted(found, key=lambda game: game.order)


GAMES.update((game.name, game) for game in _in_folders())
FIRST = next(iter(GAMES.values()))
"""The game that a page opens with, unless it is told another."""
FIRST_POSITION = f"game={FIRST.name}"
STYLES = sorted(Path(__file__).parent.parent.glob("ui/games/*/style.css"))
OWN_GAMES: dict[str, Game[Any]] = {}
"""Those that users have defined in this process, by their names in notation."""
_define_more: Callable[[], object] = tuple


def field_names(game: Game[Any]) -> list[str]:
    return ["game", *game.fields, "seat", "goal", *(switch.name for switch in game.switches)]


def look_further(define: Callable[[], object]) -> None:
    """For a host that runs notebooks only when it must: what to call on meeting an unknown game."""
    global _define_more
    _define_more = define


def _named(fields: Fields, near: Game[Any] | None) -> Game[Any]:
    name = fields.get("game")
    if near and near.name == name:
        return near
    if name and name not in GAMES | OWN_GAMES:
        _define_more()
    known = GAMES | OWN_GAMES
    if name is None:
        games = Listing([f"game={name}" for name in known], either=True)
        raise refuse("game", _("this field is missing; start with {games}.", games=games))
    return known[fields.choice("game", list(known))]


def read_fields(pairs: Iterable[tuple[str, str]], near: Game[Any] | None = None) -> Position:
    """A user may define a name again. The game `near` keeps its name all the same."""
    fields = Fields(pairs)
    game = _named(fields, near)
    fields.allow_only(field_names(game))
    read: Position = game.read(fields)
    return read


def read_near(notation: str, near: Position) -> Position:
    return read_fields(split_query(notation), near.game)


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
