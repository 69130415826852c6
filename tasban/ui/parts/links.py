"""Reading a position from a page's address."""

import re
from urllib.parse import quote

from tasban.engine import games
from tasban.engine.notation import split_query
from tasban.engine.position import Position
from tasban.text import Words, _
from tasban.ui.markup import Element, el

_APPENDED = re.compile(
    r"lang|utm_\w+|\w*clid|igsh(id)?|mc_[ce]id|si|ref|_ga|_gl|token|theme|template"
)
"""The language, and fields that messengers, mailers and Voilà add to links."""


def read_link(query: str, home: Position) -> Position:
    """The position that an address names, or the page's own if it names none."""
    own = [(name, value) for name, value in split_query(query) if not _APPENDED.fullmatch(name)]
    if not own:
        return home
    named = any(name == "game" for name, _value in own)
    return games.read_fields(own if named else [("game", home.game.name), *own], home.game)


def explorers(lang: str) -> list[tuple[Words, str]]:
    """Each game's title, and where a class explores it. Any explorer can show a user's game."""
    own = (f"{games.FIRST_NAME}?game={quote(name)}&" for name in games.OWN_GAMES)
    pages = [*(f"{name}?" for name in games.GAMES), *own]
    every = [*games.GAMES.values(), *games.OWN_GAMES.values()]
    return [(g.title, f"page/{page}lang={lang}") for g, page in zip(every, pages, strict=True)]


def explorer_link(position: Position, lang: str) -> Element:
    """A link on a published page, and the notation to copy anywhere else."""
    if position.game.name not in games.GAMES:  # No page of ours knows it.
        return el("div", el("code", str(position), dir="ltr"))
    path = f"page/{position.game.name}?{position}&lang={lang}"
    link = el(
        "a.tb-link.tb-served", _("Try it again in the explorer"), data_href=path, target="_blank"
    )
    return el(
        "div",
        link,
        el("button.tb-unserved", _("Copy notation"), type="button", data_copy=str(position)),
    )
