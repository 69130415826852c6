"""The widgets. Each is the same in JupyterLab and on a published page."""

from tasban.games.protocol import Position
from tasban.ui.explorer import Explorer
from tasban.ui.guide import Guide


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
