"""What one cell holds: dice, a count, the name of a face, or something else."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache

from tasban.spreadsheets import UNSAVED
from tasban.text import normalise, whole

WORM = "worms?|[کك]ِ?رم"
MOST_COUNTED = 1_000_000

_FACE_NAMES = ("one|یک", "two|دو", "three|سه", "four|چهار", "five|پنج", f"six|شش|w|{WORM}")
_PIPS = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")
# A spreadsheet program may write the throw 556123 as 5.56123e+05, 556123.00 or 556,123.
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?e\+?0?\d", re.ASCII)
_PLUS_SIGN_OR_ZERO_DECIMALS = re.compile(r"^\+|(?<=\d)[.,/]0{1,2}$|(?<=\d)\.0+$")
_PUNCTUATED_DIGITS = re.compile(
    r"[\dw]( ?[,;/.-] ?[\dw]){2,}[,;.]?|\d{1,3}([,.'٬]\d{3})+", re.ASCII
)
_DIGIT_AS_A_FACE = re.compile(r"\d(['’]?s\b|ها)|^(face|وجه)\d")
"""It finds "5s" and "Face 5", which unlike "Die 5" can only name a face."""
_cached = lru_cache(maxsize=4096)


class Kind(StrEnum):
    """What a cell holds, as one letter, so that a row or a column can be searched as a string."""

    BLANK = "_"
    DIE = "d"
    THROW = "m"
    """Three to eight dice, such as 556123."""
    NUMBER = "n"
    """Any other number, or a mistyped throw such as 55x123."""
    FACE = "f"
    """Words for a face, such as "5s" or "fives"."""
    NUMBERED = "h"
    """Words with a number, such as "Die 5"."""
    TEXT = "t"


DICE = Kind.DIE + Kind.THROW
NUMERIC = DICE + Kind.NUMBER
WORDS = Kind.FACE + Kind.NUMBERED + Kind.TEXT


def count_kinds(kinds: str, wanted: str) -> int:
    """Count the cells, given as a string of their kinds, that are of any wanted kind."""
    return sum(map(kinds.count, wanted))


@_cached
def _symbols(cell: str) -> str:
    """Return a cell's digits and worms run together, or nothing if it is not made of those."""
    words = unicodedata.normalize("NFKC", cell.translate(_PIPS)).split()
    text = re.sub(WORM, "w", " ".join(map(normalise, words))).strip("'\"=[]() ")
    if _SCIENTIFIC.fullmatch(text):
        text = str(float(text.replace(",", ".")))
    text = _PLUS_SIGN_OR_ZERO_DECIMALS.sub("", text)
    if len(set(map(len, text.split()))) == 1:  # "556 123" is a throw, and "12 556123" is not.
        text = text.replace(" ", "")
    if _PUNCTUATED_DIGITS.fullmatch(text):
        text = re.sub(r"\W", "", text)
    return text if re.fullmatch(r"[\dw]+", text, re.ASCII) else ""


@_cached
def dice_in(cell: str) -> str:
    """Return the faces of the one to eight dice in a cell, as digits, or else an empty string."""
    faces = _symbols(cell).replace("w", "6")
    return faces if re.fullmatch("[1-6]{1,8}", faces) else ""


@_cached
def count_in(cell: str) -> int | None:
    """Return a tally's count, or None if it is no count. A blank or a dash is 0."""
    if not cell.strip("-–—"):
        return 0
    return whole(_symbols(cell) or cell, 0, MOST_COUNTED)


@_cached
def face_named(cell: str) -> int:
    """Return the face that a heading could name, as "5", "5s", "fives" and "Side 5" do, or 0."""
    text = normalise(cell)
    numbers = re.findall(r"\d+", _symbols(cell) or text)
    if len(numbers) == 1:
        return whole(numbers[0], 1, 6) or 0
    for face, name in enumerate(_FACE_NAMES, start=1):
        if re.fullmatch(f"({name})(e?s|ها)?", text):
            return face
    return 0


@_cached
def kind_of(cell: str) -> Kind:
    """Return what a cell seems to hold, judged by itself."""
    if not cell:
        return Kind.BLANK
    if (faces := dice_in(cell)) and len(faces) != 2:  # 12 and 33 are far likelier numbers.
        return Kind.DIE if len(faces) == 1 else Kind.THROW
    text = normalise(cell)
    is_decimal = re.fullmatch(r"[-+]?\d*[.,]?\d+%?", text)
    is_mistyped_throw = text.isalnum() and 4 <= len(re.findall(r"\d", text)) == len(text) - 1
    if _symbols(cell) or is_decimal or is_mistyped_throw or cell == UNSAVED:
        return Kind.NUMBER
    has_digit = bool(re.search(r"\d", text))
    if face_named(cell) and (not has_digit or _DIGIT_AS_A_FACE.search(text)):
        return Kind.FACE
    return Kind.NUMBERED if has_digit else Kind.TEXT


@_cached
def stem(heading: str) -> str:
    """Return a heading without its number or letter: "Die 1" and "Die B" have the same stem."""
    return normalise(re.sub(r"\d+(st|nd|rd|th)?|\b[A-Za-z]\b", "#", heading))
