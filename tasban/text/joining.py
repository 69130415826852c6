"""Words that are put together from parts, for code that builds no markup itself."""

from html import escape

from tasban.text.language import Words


class Joined(Words):
    """Words and plain strings, one straight after another."""

    def __init__(self, *parts: Words | str) -> None:
        self.parts = parts

    def text(self, lang: str = "en") -> str:
        return "".join(part if isinstance(part, str) else part.text(lang) for part in self.parts)

    def html(self, lang: str = "en") -> str:
        return f"<span>{self._inner_html(lang)}</span>"

    def _inner_html(self, lang: str) -> str:
        return "".join(
            escape(part) if isinstance(part, str) else part.html(lang) for part in self.parts
        )


class Isolated(Joined):
    """Text that keeps its own direction in a sentence, such as a Latin name in a Persian one."""

    def __init__(self, *parts: Words | str, left_to_right: bool = False) -> None:
        super().__init__(*parts)
        self.left_to_right = left_to_right

    def html(self, lang: str = "en") -> str:
        direction = ' dir="ltr"' if self.left_to_right else ""
        return f"<bdi{direction}>{self._inner_html(lang)}</bdi>"
