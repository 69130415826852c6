"""Sentences that are translated through a gettext catalogue when they are shown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from html import escape
from importlib.resources import files

from tasban.text.language import Words, check_language, left_to_right
from tasban.text.numbers import digits

Value = Words | int | str
"""What can fill a blank in a message."""


@cache
def _catalogue(lang: str) -> dict[str, str]:
    """Return each translation by its English singular. Persian needs no plural after a number."""
    from babel.messages.pofile import read_po  # Slow to import, and English never needs it.

    with (files(__package__) / f"{check_language(lang)}.po").open("rb") as file:
        return {_first(entry.id): _first(entry.string or "") for entry in read_po(file)}


def _first(forms: str | Iterable[str]) -> str:
    """Return the singular of a catalogue's entry, which has one form or several."""
    return forms if isinstance(forms, str) else next(iter(forms))


def _plain(value: Value, lang: str) -> str:
    """Return the text that fills a message's blank."""
    if isinstance(value, Words):
        return value.text(lang)
    return digits(value, lang) if isinstance(value, int) else left_to_right(value, lang)


def _marked_up(value: Value, lang: str) -> str:
    """Return the HTML that fills a message's blank."""
    return value.html(lang) if isinstance(value, Words) else escape(_plain(value, lang))


@dataclass(frozen=True)
class Text(Words):
    """A message and the values for its {blanks}. A plain string among them counts as notation."""

    key: str
    english: str
    values: Mapping[str, Value] = field(hash=False)

    def _template(self, lang: str) -> str:
        """Return the message in a language, or else in English, with its blanks unfilled."""
        return self.english if lang == "en" else _catalogue(lang).get(self.key) or self.english

    def text(self, lang: str = "en") -> str:
        values = {name: _plain(value, lang) for name, value in self.values.items()}
        return self._template(lang).format_map(values)

    def html(self, lang: str = "en") -> str:
        values = {name: _marked_up(value, lang) for name, value in self.values.items()}
        return escape(self._template(lang)).format_map(values)


def _(message: str, /, **values: Value) -> Text:
    """Return a message, to be translated when it is shown.

    The English must be written out in the call, since that is how it is found for fa.po.

    Example:
        >>> _("{name} wins!", name="Sara").text()
        'Sara wins!'
    """
    return Text(message, message, values)


def n_(singular: str, plural: str, n: int, /, **values: Value) -> Text:
    """Return a message like `_` does, but one whose English depends on the number {n}.

    Example:
        >>> print(n_("{n} worm", "{n} worms", 2))
        2 worms
    """
    return Text(singular, singular if n == 1 else plural, {"n": n, **values})


class Listing(Words):
    """Several things in a row: "a, b and c", or "a, b or c"."""

    def __init__(self, items: Iterable[Value], *, either: bool = False) -> None:
        self.items = tuple(items)
        self.either = either

    def text(self, lang: str = "en") -> str:
        *most, last = [_plain(item, lang) for item in self.items]
        if not most:
            return last
        join = _("{most} or {last}") if self.either else _("{most} and {last}")
        comma = "، " if lang == "fa" else ", "
        return join._template(lang).format(most=comma.join(most), last=last)


class Lines(Words):
    """Several sentences, each on a line of its own."""

    def __init__(self, lines: Iterable[Words]) -> None:
        self.lines = tuple(lines)

    def text(self, lang: str = "en") -> str:
        return "\n".join(line.text(lang) for line in self.lines)


def quoted(typed: object, limit: int = 40) -> str:
    """Return a user's text in quotes, made safe and short enough to stand in a one-line message."""
    text = "".join(c if c.isprintable() else "?" for c in str(typed)[: limit + 1])
    return f'"{text[:limit]}…"' if len(text) > limit else f'"{text}"'


class InputError(ValueError):
    """Bad input, with a reason that a page can show in the reader's language."""

    def __init__(self, words: Words) -> None:
        super().__init__(words)
        self.words = words

    def __str__(self) -> str:
        return str(self.words)
