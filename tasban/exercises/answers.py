"""Reading a typed answer. Nothing is ever evaluated: a few patterns are all that is understood."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from tasban.text import InputError, _, tidy

Kind = Literal["chance", "count", "number"]

MOST_CHARACTERS = 60
_LEAST_FIGURES = 2

_WHOLE = r"(?:\d{1,3}(?:[,٬]\d{3})+|\d+)"
_FRACTION = re.compile(rf"(?:(\d+)_)?({_WHOLE})(/|÷|⁄|outof|of|in|از)({_WHOLE})", re.ASCII)
_DECIMAL = re.compile(r"(\d*)(?:[.,/](\d+))?", re.ASCII)
_PERCENT = re.compile(r"^%|(%|percent|درصد)$")
_PERSIAN_DIGIT = re.compile("[۰-۹٠-٩]")


@dataclass(frozen=True)
class Reading:
    """One meaning of what was typed."""

    value: Fraction
    plain: str
    """A way to write it that has no other meaning."""
    unit: Fraction | None = None
    """The value of a decimal's last place."""
    figures: int = 0

    def rounds(self, exact: Fraction) -> bool:
        return self.unit is not None and abs(self.value - exact) <= self.unit / 2

    def means(self, exact: Fraction, kind: Kind) -> bool:
        """Equal, or correctly rounded to enough figures. A count is never rounded."""
        enough = kind != "count" and self.figures >= _LEAST_FIGURES
        return self.value == exact or (enough and self.rounds(exact))


def _whole(digits: str) -> int:
    return int(re.sub("[,٬]", "", digits))


def _decimal(text: str, sign: int, *, percent: bool) -> list[Reading]:
    found = _DECIMAL.fullmatch(text)
    if not found or not text:
        return []
    whole, places = found[1], found[2] or ""
    unit = Fraction(1, 10 ** len(places) * (100 if percent else 1))
    plain = f"{'-' if sign < 0 else ''}{whole or 0}{places and '.'}{places}{'%' if percent else ''}"
    return [
        Reading(sign * int(whole + places) * unit, plain, unit, len((whole + places).lstrip("0")))
    ]


def readings(typed: str, kind: Kind, lang: str) -> list[Reading]:
    """Every sensible meaning of an answer, the likeliest first."""
    if len(typed) > MOST_CHARACTERS:
        raise InputError(
            _("That is too long for an answer: {most} characters at most.", most=MOST_CHARACTERS)
        )
    mixed = re.sub(r"^(\W*\d+)\s+(?=\d+\s*/)", r"\1_", typed)
    text = tidy(mixed).lstrip("=≈~+").removesuffix(".")
    sign, text = (-1, text[1:]) if text.startswith("-") else (1, text)
    text, percent = _PERCENT.subn("", text, count=1)
    found: list[Reading] = []
    if (parts := _FRACTION.fullmatch(text)) and (parts[1] or not percent) and _whole(parts[4]):
        value = sign * (int(parts[1] or 0) + Fraction(_whole(parts[2]), _whole(parts[4])))
        value /= 100 if percent else 1
        found.append(Reading(value, f"{value.numerator}÷{value.denominator}"))
    if re.fullmatch(r"[1-9]\d{0,2}([,٬]\d{3})+", text, re.ASCII) and not percent:
        found += _decimal(str(_whole(text)), sign, percent=False)
    # A slash is also the Persian decimal mark, and nobody writes a fraction as 0/28.
    is_persian = lang == "fa" or bool(_PERSIAN_DIGIT.search(typed))
    if "/" not in text or percent or is_persian or text.startswith("0/"):
        decimal = _decimal(text, sign, percent=bool(percent))
        found = decimal + found if text.startswith("0/") else found + decimal
    if not found:
        raise InputError(_("Write one number: a fraction, a decimal or a percentage."))
    sensible = [reading for reading in found if _is_sensible(reading.value, kind)]
    return sensible or found[:1]


def _is_sensible(value: Fraction, kind: Kind) -> bool:
    return 0 <= value <= 1 if kind == "chance" else kind == "number" or value.denominator == 1
