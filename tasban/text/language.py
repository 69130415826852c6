"""The languages, and what everything that can be said in them has in common."""

from abc import ABC, abstractmethod
from html import escape

LANGUAGES = {"en": "English", "fa": "فارسی"}
DIRECTION = {"en": "ltr", "fa": "rtl"}


def check_language(lang: str) -> str:
    if lang not in LANGUAGES:
        raise ValueError(f"lang: {lang!r} is not known; use {' or '.join(LANGUAGES)}")
    return lang


def left_to_right(text: str, lang: str) -> str:
    """Keep a formula or a piece of notation in its own order within a Persian sentence."""
    return f"\u2066{text}\u2069" if DIRECTION[lang] == "rtl" else text


class Words(ABC):
    """Something to say, in whichever language is asked for."""

    @abstractmethod
    def text(self, lang: str = "en") -> str:
        """As plain text."""

    def html(self, lang: str = "en") -> str:
        """As HTML, with all text escaped."""
        return escape(self.text(lang))

    def __str__(self) -> str:
        return self.text()
