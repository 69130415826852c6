"""A question with a number for its answer, and the marking of what a pupil typed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from tasban.lessons.marking.answers import readings
from tasban.lessons.marking.rounding import LEAST_FIGURES, Kind, Reading, leading_place, to_figures
from tasban.text import InputError, Number, Percent, Words, _
from tasban.text.numbers import Numeral, has_persian_digits
from tasban.ui.markup import Child, el
from tasban.ui.prose import formula

_MOST_PLACES = 6
"""An answer that would need more decimal places is written with a power of ten."""
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Wrong(NamedTuple):
    """An answer that a known misconception leads to."""

    answer: int | Fraction | Words | str
    idea: Words | str
    """The misconception, as a teacher would name it."""
    feedback: Words | str


class Mark(NamedTuple):
    right: bool
    wrong: int | None = None
    """Which known wrong answer it is."""
    close: bool = False
    """Nearly equal; or, if it is right, cut off where it should be rounded."""


def _with_a_power_of_ten(value: Fraction) -> Words:
    rounded = to_figures(value, LEAST_FIGURES)
    exponent = leading_place(rounded)
    mantissa = Numeral(f"{float(abs(rounded) / Fraction(10) ** exponent):.{LEAST_FIGURES - 1}f}")
    about = "" if rounded == value else "≈\u00a0"
    sign = "−" if value < 0 else ""
    power = str(exponent).translate(_SUPERSCRIPTS)
    return formula(f"{about}{sign}{{mantissa}} × 10{power}", mantissa=mantissa)


@dataclass(frozen=True)
class Question:
    prompt: Words | str
    answer: int | Fraction
    solution: Words | str = ""
    hints: Sequence[Words | str] = ()
    wrong: Sequence[Wrong] = ()
    kind: Kind = "chance"
    picture: Child = None
    given: Mapping[str, object] = field(default_factory=dict)
    """What a generated question was made from."""
    one_number: bool = False
    """Whether the calculation is the point, so that working alone will not do."""
    rules: Sequence[Words | str] = ()
    """What a pupil must know of a game. A sheet prints each once, for all its questions."""

    def _mark(self, reading: Reading) -> Mark:
        exact = Fraction(self.answer)
        if reading.means(exact, self.kind):
            return Mark(right=True)
        for index, (known, _idea, _feedback) in enumerate(self.wrong):
            if isinstance(known, int | Fraction) and reading.means(Fraction(known), self.kind):
                return Mark(right=False, wrong=index)
        if self.kind == "count":
            return Mark(right=False)
        # This comes after the known wrong answers: 100 may well be a mistake for 101.
        if reading.rounds_before_its_zeros(exact):
            return Mark(right=True)
        if reading.cuts_off(exact):
            return Mark(right=True, close=True)
        is_too_short = reading.figures == 1 and reading.rounds(exact)
        return Mark(
            right=False, close=is_too_short or abs(reading.value - exact) <= abs(exact) / 20
        )

    def _lacks_its_percent_sign(self, reading: Reading) -> bool:
        return self.kind == "chance" and bool(reading.bare_decimal) and 1 < reading.value <= 100

    def mark(self, typed: str, lang: str = "en") -> Mark:
        """Mark what a pupil typed on a page in the given language.

        Raises an InputError that asks again, where the text cannot be marked as it stands. That
        depends on its form alone, so being asked says nothing about an answer that is still hidden.
        """
        first, *others = readings(typed, self.kind, lang, el("p", self.prompt).text(lang))
        if self.one_number and first.is_working:
            raise InputError(_("Work it out, and give one number."))
        if self._lacks_its_percent_sign(first):
            percent: Words | str = Numeral(f"{first.bare_decimal}%")
            if lang != "fa" and has_persian_digits(typed):  # Reply in the pupil's own digits.
                percent = Numeral(f"{first.bare_decimal}%").text("fa")
            raise InputError(
                _("A probability is at most 1. Do you mean {percent}?", percent=percent)
            )
        mark = self._mark(first)
        if mark.right or mark.wrong is not None:
            return mark
        # Some answers can be read in a second way: a slash is also the Persian decimal mark, and a
        # space may part thousands or the two halves of a mixed number.
        return next((other for other in map(self._mark, others) if other.right), mark)

    def _as_decimal(self, value: Fraction) -> Words:
        """Round a value for a key, to no fewer figures than a pupil must give."""
        shown = value * 100 if self.kind == "chance" else value
        places = LEAST_FIGURES - 1 - leading_place(shown)
        if places > _MOST_PLACES:
            return _with_a_power_of_ten(value)
        while places > 0 and (shown * 10 ** (places - 1)).denominator == 1:
            places -= 1  # An exact 0.05 needs no second figure.
        if self.kind == "chance":
            return Percent(value, max(places, 1))
        return Number(float(value), max(places, 2), marked=True)

    def written(self, value: int | Fraction | None = None) -> Child:
        """The answer, or another value, as a textbook would give it."""
        value = self.answer if value is None else value
        if value.denominator == 1:
            return int(value)
        decimal = self._as_decimal(Fraction(value))
        if value.denominator > 6**8:
            return decimal
        sign = "= " if decimal.text()[0] in "−0123456789" else ""
        return formula("{v} " + sign + "{decimal}", v=value, decimal=decimal)
