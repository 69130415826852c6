"""Telling a mended slip from another question."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import takewhile

from tasban.lessons.marking.answers import NUMBER_WORDS

_ALIKE = 0.75


def numbers_in(text: str) -> list[int]:
    """Return the whole numbers that a text holds, in order."""
    return [int(digits) for digits in re.findall(r"\d{1,20}", text)]


def _letters_in_common(word: str, other: str) -> int:
    """Return how many letters two words share at their start."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(word, other, strict=False))))


def _is_the_same_word(before: str, now: str) -> bool:
    """Return whether one letter within a word was mended, or two were swapped."""
    if before == now:
        return True
    if not (before.isalpha() and now.isalpha()) or all(map(NUMBER_WORDS.fullmatch, (before, now))):
        return False
    same_start = _letters_in_common(before, now)
    if same_start == 0:  # One letter in front turns a Persian verb into its opposite.
        return False
    same_end = _letters_in_common(before[same_start:][::-1], now[same_start:][::-1])
    old, new = before[same_start : len(before) - same_end], now[same_start : len(now) - same_end]
    return max(len(old), len(new)) == 1 or (len(old) == 2 and old == new[::-1])


def _tokens(text: str) -> list[str]:
    """Return words, numbers and mathematical signs, but no punctuation."""
    return re.findall(r"\d+(?:[.,٫]\d+)*|[^\W\d]+|[^\w\s.,;:!?،؛؟\u200c'’\"“”«»]", text.casefold())


@lru_cache(maxsize=1024)
def is_respelt(before: str, now: str) -> bool:
    """Return whether two texts differ only in spelling and punctuation, and so mean the same."""
    if before == now:
        return True
    old, new = _tokens(before), _tokens(now)
    return len(old) == len(new) and all(map(_is_the_same_word, old, new))


@lru_cache(maxsize=1024)
def is_reworded(before: str, now: str) -> bool:
    """Return whether two texts have most of their words in common."""
    if is_respelt(before, now):
        return True
    return SequenceMatcher(None, before.split(), now.split()).ratio() >= _ALIKE
