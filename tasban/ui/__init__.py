"""The widgets. Each is the same in JupyterLab and on a published page."""

from tasban.games.protocol import Position
from tasban.play.bots import Strategy
from tasban.ui.explorer import Explorer
from tasban.ui.game import GamePage
from tasban.ui.guide import Guide
from tasban.ui.lab import Lab


def explore(
    position: str | Position = "game=tasban", *, lang: str = "en", seed: int | None = None
) -> Explorer:
    """A widget that steps through turns and shows the odds of every decision.

    Its `.position` can be read, set and observed, and `.figures` holds its charts.
    """
    return Explorer(position, lang=lang, seed=seed)


def rules(game: str = "tasban", *, lang: str = "en") -> Guide:
    """A widget that teaches a game's rules with pictures."""
    return Guide(game, lang=lang)


def play_game(position: str | Position = "game=tasban", *, lang: str = "en") -> GamePage:
    """A widget for whole games between people and bots, with records and a review."""
    return GamePage(position, lang=lang)


def strategy_lab(
    position: str | Position = "game=tasban", strategy: Strategy | None = None, *, lang: str = "en"
) -> Lab:
    """A widget that scores a rule of thumb, or a function from a position to a move."""
    return Lab(position, strategy, lang=lang)
