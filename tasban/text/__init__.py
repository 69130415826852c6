"""Words, numbers and markup that are put into a language only when they are shown."""

from tasban.text.markup import Child, Element, Raw, el
from tasban.text.messages import InputError, Listing, Text, _, n_, quoted
from tasban.text.numbers import Number, Percent, Ratio, tidy, whole
from tasban.text.prose import Prose, formula
from tasban.text.words import DIRECTION, LANGUAGES, Words, check_language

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
    "Text",
    "Words",
    "_",
    "check_language",
    "el",
    "formula",
    "n_",
    "quoted",
    "tidy",
    "whole",
]
