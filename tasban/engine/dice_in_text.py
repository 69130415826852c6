"""Dice within the name of a move or of a throw."""

from dataclasses import dataclass
from typing import Any

from tasban.dice import Throw
from tasban.engine.game import Game
from tasban.text import Words


@dataclass(frozen=True)
class DiceInText(Words):
    """Some dice of a game. Plain text has `words` in their place, and a page draws them."""

    words: Words
    game: Game[Any]
    faces: Throw
    role: str = "thrown"

    def text(self, lang: str = "en") -> str:
        return self.words.text(lang)

    def html(self, lang: str = "en") -> str:
        from tasban.ui.value_html import dice_html  # The engine itself needs no drawing.

        return dice_html(self, lang)
