"""A question with a number for its answer, and the marking of what a pupil typed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from tasban.exercises.answers import Kind, Reading, readings, should_round
from tasban.text import Child, InputError, Number, Percent, Words, _, el, formula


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
        close = self.kind != "count" and abs(reading.value - exact) <= abs(exact) / 20
        return Mark(right=False, close=close)

    def mark(self, typed: str, lang: str = "en", *, blind: bool = False) -> Mark:
        """Raises an InputError that asks again, where the answer cannot be marked as it stands.

        While an answer is hidden, being asked must say nothing of it: `blind` goes by form alone.
        """
        first, *others = readings(typed, self.kind, lang, el("p", self.prompt).text(lang))
        if self.one_number and first.is_working:
            raise InputError(_("Work it out, and give one number."))
        mark = self._mark(first)
        undecided = not mark.right and mark.wrong is None
        for other in others if undecided else ():
            if self._mark(other).right:
                if blind:
                    return Mark(right=True)
                raise InputError(
                    _(
                        "That can be read in two ways. Write {one} or {other}.",
                        one=first.plain,
                        other=other.plain,
                    )
                )
        if (
            self.kind == "chance"
            and first.unit
            and 1 < first.value <= 100
            and "%" not in first.plain
            and not first.is_working
        ):
            raise InputError(
                _("A probability is at most 1. Do you mean {percent}?", percent=f"{first.plain}%")
            )
        if undecided and self.kind != "count" and first.cuts_off(Fraction(self.answer)):
            if blind:
                return Mark(right=True, close=True)
            raise should_round()
        too_short = first.unit != 1 if blind else undecided and first.rounds(Fraction(self.answer))
        if self.kind != "count" and first.figures == 1 and too_short and not first.is_working:
            raise InputError(_("Give at least two figures, or a fraction."))
        return mark

    def written(self, value: int | Fraction | None = None) -> Child:
        """The answer, or another value, as a textbook would give it."""
        value = self.answer if value is None else value
        if value.denominator == 1:
            return int(value)
        decimal = Percent(value) if self.kind == "chance" else Number(float(value), marked=True)
        if value.denominator > 6**8:
            return decimal
        sign = "= " if decimal.text()[0] in "−0123456789" else ""
        return formula("{v} " + sign + "{decimal}", v=value, decimal=decimal)
