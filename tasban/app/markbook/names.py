"""Pupils' names, and when two of them are the same."""

import re
import unicodedata
from difflib import SequenceMatcher

from tasban.text import normalise

MOST_PUPILS = 200

# Arabic keyboards' forms of Persian letters; and the stretch and vowel marks, which few type.
_SAME_LETTERS = str.maketrans("يىكة’", "ییکه'", "ـ" + "".join(map(chr, range(0x64B, 0x653))))
_BETWEEN_WORDS = re.compile(r"[\s,،]+")


def key(name: str) -> str:
    """Return a form of a name that ignores case, spaces, kinds of digit and keyboards."""
    return normalise(unicodedata.normalize("NFKC", name)).casefold().translate(_SAME_LETTERS)


def orders(name: str) -> set[str]:
    """Return a name's keys with each of its words put first, and without commas.

    The words keep their sequence: "van Dijk, Anna Maria" has a key in common with "Anna Maria van
    Dijk", and none with her sister "Maria Anna van Dijk".
    """
    words = [word for word in map(key, _BETWEEN_WORDS.split(name)) if word]
    return {"".join(words[first:] + words[:first]) for first in range(len(words))}


class Roster:
    """Finds whose a name is. An owner is any text, such as a pupil's id."""

    def __init__(self) -> None:
        self._as_written: dict[str, str] = {}
        self._in_any_order: dict[str, set[str]] = {}

    def add(self, name: str, owner: str) -> None:
        """Note one of an owner's names. Of two who write a name alike, the later one has it."""
        if key(name):
            self._as_written[key(name)] = owner
        for order in orders(name):
            self._in_any_order.setdefault(order, set()).add(owner)

    def has_as_written(self, name: str) -> bool:
        return key(name) in self._as_written

    def candidates(self, name: str) -> set[str]:
        """Return the owner of a name as it is written, or else all who have it in any order."""
        if owner := self._as_written.get(key(name)):
            return {owner}
        return {owner for order in orders(name) for owner in self._in_any_order.get(order, ())}

    def owner(self, name: str) -> str:
        """Return whose a name is, or "" if it fits nobody or more than one."""
        candidates = self.candidates(name)
        return candidates.pop() if len(candidates) == 1 else ""


def likeness(name: str, other: str) -> float:
    """Return how alike two names are, from 0 to 1, whichever of their words comes first."""
    a, b = ("".join(sorted(map(key, each.split()))) for each in (name, other))
    return SequenceMatcher(None, a, b).ratio()
