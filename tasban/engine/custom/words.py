"""What pages call the parts of a user's game: the author's words, or else plain ones."""

import dataclasses
import dis
from bisect import bisect_left
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import chain, pairwise, takewhile, zip_longest
from typing import Any

from tasban.engine.position import Ending, Event, Move, Tone
from tasban.text import LANGUAGES, Number, Percent, Words, _
from tasban.ui.markup import el

Said = str | Mapping[str, str]
"""One text for every language, or one for each."""

GAINS: tuple[Tone, ...] = ("gain1", "gain2", "gain3", "gain4")
_USUAL = {"roll": _("Roll"), "stop": _("Stop"), "hold": _("Hold")}
_LONGEST = 60


@dataclass(frozen=True, eq=False)
class Authors(Words):
    """An author's text. It stays text, and keeps its own direction."""

    said: Mapping[str, str]
    otherwise: Words | str

    def text(self, lang: str = "en") -> str:
        return el("span", self.said.get(lang, self.otherwise)).text(lang)

    def html(self, lang: str = "en") -> str:
        return el("bdi", self.text(lang)).html(lang)


def by_language(said: Any, what: str) -> dict[str, str]:
    found = dict.fromkeys(LANGUAGES, said) if isinstance(said, str) else said
    if not isinstance(found, Mapping) or not all(
        lang in LANGUAGES and isinstance(text, str) for lang, text in found.items()
    ):
        raise ValueError(f'{what}: give a text, or one for each language: {{"en": …, "fa": …}}')
    return dict(found)


def parts(state: Any, names: Sequence[str] = ()) -> Sequence[tuple[str, Any]]:
    """A state's fields, with their names where it has them."""
    if dataclasses.is_dataclass(state):
        return [(field.name, getattr(state, field.name)) for field in dataclasses.fields(state)]
    if isinstance(state, tuple):
        names = getattr(state, "_fields", names[1:] if len(names) == 1 + len(state) else ())
        return list(zip_longest(names, state, fillvalue=""))
    return [(names[0] if names else "", state)]


def names_in(rules: Any) -> list[str]:
    """What the rules call a state, and its parts: `def pig(total)`, or `mine, yours = state`."""
    code = getattr(getattr(rules, "func", rules), "__code__", None)
    if code is None or not code.co_argcount:
        return []
    whole, steps = code.co_varnames[0], list(dis.get_instructions(code))
    names = ["" if whole == "state" else whole]
    for at, (load, unpack) in enumerate(pairwise(steps)):
        if (load.argval, unpack.opname) == (whole, "UNPACK_SEQUENCE"):
            stores = takewhile(lambda step: step.opname.startswith("STORE"), steps[at + 2 :])
            # Newer Pythons store two names in one step.
            found = [s.argval if isinstance(s.argval, tuple) else [s.argval] for s in stores]
            names += list(chain.from_iterable(found))[: unpack.argval]
            break
    return [name if len(name) > 1 else "" for name in names]


class OwnWords:
    def __init__(self, given: Mapping[Hashable, Said], unit: str | None) -> None:
        self._given = {key: by_language(said, f"words[{key!r}]") for key, said in given.items()}
        self._unit = unit
        self.scores: Sequence[int | Fraction] = ()
        """All that the game has, lowest first."""
        self.has_rival = False
        self.scored = cache(self._scored)

    @property
    def is_chance(self) -> bool:
        return self.has_rival or (self._unit is None and {*self.scores} == {0, 1})

    def say(self, key: Hashable, otherwise: Words | str) -> Words:
        return Authors(self._given.get(key, {}), otherwise)

    def move(self, name: str) -> Words:
        return self.say(name, _USUAL.get(name, name[0].upper() + name[1:]))

    def field(self, name: str) -> Words:
        return self.say(name, name.replace("_", " "))

    def value(self, value: Any) -> Words:
        """A face, or a part of a state."""
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        if isinstance(value, int | float):
            return Number(value)
        if isinstance(value, tuple | frozenset):
            items = value if isinstance(value, tuple) else sorted(value, key=str)
            spaced = [[bool(n) and " ", self.value(item)] for n, item in enumerate(items[:20])]
            return el("bdi", spaced or "–", len(items) > 20 and " …", dir="ltr")
        text = "–" if value is None else str(getattr(value, "name", value))
        return self.say(value, text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…")

    def amount(self, value: float) -> Words:
        number = Number(value, marked=True)
        if self._unit is None:
            return _("1 point") if value == 1 else _("{number} points", number=number)
        return el("span", number, " ", self.field(self._unit))

    def worth(self, value: float) -> Words:
        return Percent(value) if self.is_chance else self.amount(value)

    def between(self, low: float, high: float) -> Words:
        first = Percent(low) if self.is_chance else Number(low, marked=True)
        return _("{low} to {high}", low=first, high=self.worth(high))

    def _scored(self, score: int | Fraction) -> Ending:
        tone: Tone = GAINS[len(GAINS) * bisect_left(self.scores, score) // (len(self.scores) + 1)]
        tone = "loss" if score == self.scores[0] and len(self.scores) > 1 else tone
        name, words = f"score:{score}", self.amount(float(score))
        if self.has_rival:
            ends: list[tuple[str, Words, Tone]] = [
                ("loss", _("The game is lost"), "harm"),
                ("draw", _("A draw"), "none"),
                ("win", _("The game is won"), "gain4"),
            ]
            name, words, tone = ends[int(2 * score)]
        elif self.is_chance:
            words, tone = (_("Goal reached"), "gain3") if score else (_("Goal missed"), "loss")
        return Ending(Event(name, words, tone, float(score)), score)

    def passed(self, by: Move | None) -> Ending:
        if by is None:
            return Ending(Event("pass", _("The dice end the turn"), "loss", 1e-9), 0)
        return Ending(Event(f"pass:{by.id}", by.words, "gain2", 0.75), 0)
