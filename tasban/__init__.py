"""Probability, taught through two dice games: Tasban and Heckmeck."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tasban.engine.advice import advise, simulate
    from tasban.engine.custom.define import dice_game
    from tasban.engine.custom.rules import Pass, Roll, Score
    from tasban.engine.games import position
    from tasban.engine.play.tournament import tournament
    from tasban.widgets.pages import explore, play_game, rules, strategy_lab

__all__ = [
    "Pass",
    "Roll",
    "Score",
    "advise",
    "dice_game",
    "explore",
    "play_game",
    "position",
    "rules",
    "simulate",
    "strategy_lab",
    "tournament",
]

_HOMES = {
    "advise": "engine.advice",
    "simulate": "engine.advice",
    "position": "engine.games",
    "dice_game": "engine.custom.define",
    "Pass": "engine.custom.rules",
    "Roll": "engine.custom.rules",
    "Score": "engine.custom.rules",
    "explore": "widgets.pages",
    "rules": "widgets.pages",
    "play_game": "widgets.pages",
    "strategy_lab": "widgets.pages",
    "tournament": "engine.play.tournament",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the engine never pays for the widgets.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return __all__
