"""Pupils' names: when two are the same, and reading a pasted list of them."""

import csv
import re
import unicodedata
from difflib import SequenceMatcher
from functools import partial

from tasban.lessons.hand_in import LONGEST_NAME, clean_name
from tasban.text import InputError, _, quoted, tidy

MOST_PUPILS, _LONGEST_LIST = 200, 100_000

# Arabic keyboards' forms of Persian letters; and the stretch and vowel marks, which few type.
_SAME_LETTERS = str.maketrans("يىكة’", "ییکه'", "ـ" + "".join(map(chr, range(0x64B, 0x653))))
_BETWEEN_WORDS = re.compile(r"[\s,،]+")
_NAME_HEADING = re.compile(
    r"((first|last|given|family|full|sur|fore|pupil|student)('?s)?)?names?|pupils?|students?"
    r"|(نامو?)?نام(خانوادگی|کوچک)?(دانشآموز)?|دانشآموز(ان)?|اسامی|اسم"
)
_FAMILY = re.compile("last|family|sur|خانوادگی")
_NUMBERING = re.compile(r"^\s*(?:\(?\d+\s*[-–.):]\s*|\d+\s+|[-–•*]\s+)")


def key(name: str) -> str:
    """The same whatever the case, the spaces, the digits and the keyboard."""
    return tidy(unicodedata.normalize("NFKC", name)).casefold().translate(_SAME_LETTERS)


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
    """From 0 to 1, whichever of their words comes first."""
    a, b = ("".join(sorted(map(key, each.split()))) for each in (name, other))
    return SequenceMatcher(None, a, b).ratio()


def _rows(text: str) -> list[list[str]]:
    lines = [f"{line}\n" for line in text.splitlines() if key(line) and key(line)[:4] != "sep="]
    delimiter = max("\t;؛|,،", key=lambda d: sum(d in line for line in lines))
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    try:
        return list(read(lines, strict=True))
    except csv.Error:  # A stray quotation mark must swallow no other pupil.
        return list(read(line.replace('"', "") for line in lines))


def _words(row: list[str]) -> list[str]:
    """Not numbers, dates, addresses or the "9B" beside a name."""
    cells = [cell for cell in row if any(map(str.isalpha, cell)) and "@" not in cell]
    return [cell for cell in cells if not re.search(r"\d", _NUMBERING.sub("", cell))] or cells


def _name_cells(rows: list[list[str]]) -> list[list[str]]:
    """Under headings, the columns that they call names, with the family's last."""
    for at, row in enumerate(rows[:10]):
        headings = [re.sub("[-_:]", "", key(cell)) for cell in row]
        if columns := [n for n, cell in enumerate(headings) if _NAME_HEADING.fullmatch(cell)]:
            columns.sort(key=lambda n: bool(_FAMILY.search(headings[n])))
            named = ([cells[n] for n in columns if n < len(cells)] for cells in rows[at + 1 :])
            return [cells for cells in named if cells != [row[n] for n in columns]]
    words = list(map(_words, rows))
    return [[cell] for cell in words[0]] if len(words) == 1 and words[0][2:] else words


def read_list(text: str) -> list[str]:
    """A name on each line, rows from a spreadsheet, or one line of names with commas."""
    if len(text) > _LONGEST_LIST:
        raise too_many()
    lines = (_NUMBERING.sub("", " ".join(cells)) for cells in _name_cells(_rows(text)))
    names = [" ".join(line.split()) for line in lines if key(line)]
    if not names:
        raise InputError(_("There is no name in that. Put one on each line."))
    if len(names) > MOST_PUPILS:
        raise too_many()
    if long := next((name for name in names if len(name) > LONGEST_NAME), None):
        raise InputError(
            _("{name} is too long for a name. Put one on each line.", name=quoted(long))
        )
    return list(filter(None, map(clean_name, names)))


def too_many() -> InputError:
    return InputError(_("A class holds {n} pupils at most.", n=MOST_PUPILS))
