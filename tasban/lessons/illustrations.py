"""Pictures and rows of dice within a lesson's text."""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from tasban.engine.games import GAMES
from tasban.text import InputError, Listing, Words, _, normalise, quoted
from tasban.ui.formulas import tex
from tasban.ui.games.display import display_of
from tasban.ui.markup import Element, el
from tasban.ui.prose import Prose, check_formulas

MOST_KILOBYTES = 100
"""A picture travels again with every tap on its step."""

_PICTURE = re.compile(r"!\[([^\[\]]*)\]\(((?:[^()]|\([^()]*\))*)\)")
_DICE = re.compile(r"\[(?:dice|تاس)((?:[\s,،]+(?:[\dWw]+|\w))+)\s*\]")
_FORMATS = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "svg+xml": rb"(?s)(\xef\xbb\xbf)?\s*(<[?!].*?)?<svg\b",
}


@dataclass(frozen=True)
class _Illustration(Words):
    """A drawing within a text, with the words that stand for it in plain text."""

    words: Words
    drawing: Element

    def text(self, lang: str = "en") -> str:
        return self.words.text(lang)

    def html(self, lang: str = "en") -> str:
        return self.drawing.html(lang)


def _read(name: str, folder: Path) -> bytes:
    """Return a picture's bytes, if it lies within the notebook's folder and is small enough."""
    shown, path = quoted(name, 80), PureWindowsPath(name)  # It reads either kind of slash.
    if ":" in name or path.anchor or ".." in path.parts:
        raise InputError(
            _("A picture must be a file in the notebook's folder, and {name} is not.", name=shown)
        )
    try:
        with folder.joinpath(*path.parts).open("rb") as file:
            content = file.read(1000 * MOST_KILOBYTES + 1)
    except (OSError, ValueError):
        raise InputError(_("There is no picture {name} beside the notebook.", name=shown)) from None
    if len(content) > 1000 * MOST_KILOBYTES:
        raise InputError(
            _("The picture {name} is over {n} kB. Save it smaller.", name=shown, n=MOST_KILOBYTES)
        )
    return content


def _picture(description: Words, name: str, folder: Path) -> Words:
    """Embed a picture's file in a text. `description` is for those who cannot see it."""
    content = _read(name, folder)
    kind = next((kind for kind, start in _FORMATS.items() if re.match(start, content)), None)
    if kind is None:
        raise InputError(_("{name} is no PNG, JPEG, GIF or SVG picture.", name=quoted(name, 80)))
    if kind == "svg+xml" and not re.search(rb"xmlns\s*=", content):  # A browser would show nothing.
        content = content.replace(b"<svg", b'<svg xmlns="http://www.w3.org/2000/svg"', 1)
    source = f"data:image/{kind};base64,{b64encode(content).decode()}"
    return _Illustration(description, el("img.tb-illustration", src=source, alt=description))


def _dice(mark: str, symbols: str) -> Words:
    """Draw the row of dice that a mark such as "[dice 1 3 5]" names in `symbols`."""
    names, dice = [], []
    for symbol in normalise(symbols).replace(",", ""):
        game = next((game for game in GAMES.values() if game.face_of(symbol)), None)
        if game is None:
            known = Listing(dict.fromkeys("".join(g.symbols for g in GAMES.values())), either=True)
            raise InputError(
                _("In {mark}, a die must show {known}.", mark=quoted(mark), known=known)
            )
        names.append(game.face_name(game.face_of(symbol)))
        dice.append(display_of(game).die(game.face_of(symbol)))
    return _Illustration(Listing(names), el("span.tb-dice-row", dice))


def is_illustrated(text: str) -> bool:
    """Return whether a text has a formula, a picture or a row of dice."""
    return any(re.search(mark, text) for mark in (_PICTURE, _DICE, tex.DISPLAYED, tex.INLINE))


def illustrated(text: str, numbers: Mapping[str, object], folder: Path) -> Prose:
    """Return an author's text as words. Its pictures are read from the folder at once."""
    drawn = {mark[0]: _dice(mark[0], mark[1]) for mark in _DICE.finditer(text)}
    for mark in _PICTURE.finditer(text):
        if not mark[1].strip():
            raise InputError(
                _(
                    "In {mark}, say between the square brackets what the picture shows.",
                    mark=quoted(mark[0], 80),
                )
            )
        drawn[mark[0]] = _picture(Prose(mark[1], numbers), mark[2].strip(), folder)
    prose = Prose(text, numbers, drawn)
    check_formulas(prose)
    return prose
