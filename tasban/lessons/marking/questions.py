"""A question with a number for its answer, and the marking of what a pupil typed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import NamedTuple

from tasban.lessons.arguments import listed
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
    """An answer that a known misconception leads to.

    Args:
        answer: The wrong answer: an exact number, or the words of a choice.
        idea: The misconception, as a teacher would name it. Results count pupils by these words.
        feedback: What a pupil who gives this answer is told.

    Example:
        >>> wrong = Wrong(Fraction(1, 36), "Counts one double", "There are six doubles.")
        >>> Question("The chance of a double?", Fraction(1, 6), wrong=wrong).mark("1/36")
        Mark(right=False, wrong=0, close=False)
    """

    answer: int | Fraction | Words | str
    idea: Words | str
    feedback: Words | str


def wrong_answers(value: object) -> list[Wrong]:
    """Return the known wrong answers in a `wrong=` argument, which may be only one."""
    given = [value] if isinstance(value, Wrong) else listed(value)
    if len(given) == len(Wrong._fields) and isinstance(given[-1], str | Words):
        given = [given]  # One answer, its idea and its feedback, without the word Wrong.
    for each in given:
        if not isinstance(each, tuple | list) or len(each) != len(Wrong._fields):
            raise InputError(_("Write each wrong answer as Wrong(answer, idea, feedback)."))
    return [Wrong(*each) for each in given]


def usual_kind(answer: int | Fraction) -> Kind:
    """Return the kind of an answer whose author has named none."""
    return "count" if isinstance(answer, int) else "chance"


class Mark(NamedTuple):
    """What a typed answer is worth.

    Attributes:
        right: Whether it is right.
        wrong: Its index among the question's known wrong answers, if it is one of them.
        close: Whether a wrong answer is nearly equal to the right one, or a right one is cut off
            where it should be rounded.
    """

    right: bool
    wrong: int | None = None
    close: bool = False


def _with_a_power_of_ten(value: Fraction) -> Words:
    """Write a very small value in scientific notation, such as ≈ 2.1 × 10⁻⁵."""
    rounded = to_figures(value, LEAST_FIGURES)
    exponent = leading_place(rounded)
    mantissa = Numeral(f"{float(abs(rounded) / Fraction(10) ** exponent):.{LEAST_FIGURES - 1}f}")
    about = "" if rounded == value else "≈\u00a0"
    sign = "−" if value < 0 else ""
    power = str(exponent).translate(_SUPERSCRIPTS)
    return formula(f"{about}{sign}{{mantissa}} × 10{power}", mantissa=mantissa)


@dataclass(frozen=True)
class Question:
    """A question whose answer is a number, as a function given to `Lesson.practice` returns it.

    Wherever a list is expected, a single value will do.

    Args:
        prompt: What is asked.
        answer: The exact answer.
        solution: The working, shown once a pupil is right or gives up.
        hints: Hints, which a pupil takes one at a time.
        wrong: The answers that known misconceptions lead to.
        kind: A "chance" may be typed as a fraction, a decimal or a percentage, and a "number" as
            a fraction or a decimal. Both may be rounded. A "count" must be exact.
        picture: What stands beside the words, such as a position or a `Table`.
        given: The values that the question was made from, for a test to work it out again.
        one_number: Whether pupils must give the result, and not only their working.
        rules: What a pupil must know of a game. A sheet prints each once, for all its questions.

    Raises:
        InputError: If something in `wrong` is not a `Wrong`.

    Example:
        >>> question = Question("The chance of a double?", Fraction(1, 6), hints="Draw the grid.")
        >>> question.hints
        ['Draw the grid.']
        >>> [question.mark(typed).right for typed in ("6/36", "17%", "0.2")]
        [True, True, False]
    """

    prompt: Words | str
    answer: int | Fraction
    solution: Words | str = ""
    hints: Sequence[Words | str] = ()
    wrong: Sequence[Wrong] = ()
    kind: Kind = "chance"
    picture: Child = None
    given: Mapping[str, object] = field(default_factory=dict)
    one_number: bool = False
    rules: Sequence[Words | str] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "hints", listed(self.hints))
        object.__setattr__(self, "wrong", wrong_answers(self.wrong))
        object.__setattr__(self, "rules", listed(self.rules))

    def _mark(self, reading: Reading) -> Mark:
        """Mark one meaning of a typed answer, against the right answer and the known wrong ones."""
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
        is_near = abs(reading.value - exact) <= abs(exact) / 20
        return Mark(right=False, close=is_too_short or is_near)

    def _lacks_its_percent_sign(self, reading: Reading) -> bool:
        """Return whether a chance was typed as a number such as 28, which can only mean 28%."""
        return self.kind == "chance" and bool(reading.bare_decimal) and 1 < reading.value <= 100

    def mark(self, typed: str, lang: str = "en") -> Mark:
        """Mark what a pupil typed.

        Args:
            typed: A number, or working that comes to one.
            lang: The language of the pupil's page. In Persian a slash may be a decimal mark.

        Raises:
            InputError: To ask again, where the text cannot be marked as it stands. That depends on
                its form alone, so being asked says nothing about an answer that is still hidden.

        Example:
            >>> Question("At least one six?", Fraction(11, 36)).mark("1 - (5/6)^2")
            Mark(right=True, wrong=None, close=False)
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
        """Return the answer, or else `value`, as a textbook would write it: 5/18 ≈ 27.8%."""
        value = self.answer if value is None else value
        if value.denominator == 1:
            return int(value)
        decimal = self._as_decimal(Fraction(value))
        if value.denominator > 6**8:
            return decimal
        # A rounded decimal brings its own ≈.
        sign = "= " if decimal.text()[0] in "−0123456789" else ""
        return formula("{v} " + sign + "{decimal}", v=value, decimal=decimal)


Maker = Callable[[Random], Question]
"""A function that makes a fresh practice question from a random generator."""
