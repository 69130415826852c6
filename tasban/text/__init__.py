"""Words and numbers that are put into a language only when they are shown."""

from tasban.text.language import DIRECTION, LANGUAGES, Words, check_language
from tasban.text.messages import InputError, Listing, Text, _, n_, quoted
from tasban.text.numbers import Number, Percent, Ratio, Signed, half_up, normalise, whole

__all__ = [
    "DIRECTION",
    "LANGUAGES",
    "InputError",
    "Listing",
    "Number",
    "Percent",
    "Ratio",
    "Signed",
    "Text",
    "Words",
    "_",
    "check_language",
    "half_up",
    "n_",
    "normalise",
    "quoted",
    "whole",
]
