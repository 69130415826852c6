"""Words as plain data."""

from dataclasses import dataclass

from tasban.text import LANGUAGES, Words


@dataclass(frozen=True, eq=False)
class Rendered(Words):
    """Words that are written out in every language, so that they can go to another process."""

    texts: dict[str, str]
    markups: dict[str, str]

    @classmethod
    def of(cls, words: Words) -> "Rendered":
        """Write some words out, as text and as HTML, in every language."""
        texts = {lang: words.text(lang) for lang in LANGUAGES}
        return cls(texts, {lang: words.html(lang) for lang in LANGUAGES})

    def text(self, lang: str = "en") -> str:
        return self.texts[lang]

    def html(self, lang: str = "en") -> str:
        return self.markups[lang]
