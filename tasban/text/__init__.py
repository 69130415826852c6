"""Words, numbers and markup that are put into a language only when they are shown."""

from tasban.text.language import DIRECTION, LANGUAGES, Words, check_language
from tasban.text.markup import Child, Element, Raw, el
from tasban.text.messages import InputError, Listing, Text, _, n_, quoted
from tasban.text.numbers import Number, Percent, Ratio, Signed, half_up, tidy, whole
from tasban.text.prose import Prose, formula

__all__ = [
    "DIRECTION",
    "LANGUAGES",
    "Child",
    "Element",
    "InputError",
    "Listing",
    "Number",
    "Percent",
    "Prose",
    "Ratio",
    "Raw",
    "Signed",
    "Text",
    "Words",
    "_",
    "check_language",
    "el",
    "formula",
    "half_up",
    "n_",
    "quoted",
    "tidy",
    "whole",
]
