"""The value of a pupil's working, such as 1 - (5/6)^3, in exact fractions. Nothing is evaluated.

sum      = product, then any more after + or -
product  = fraction, then any more after ×, ÷ or an opening bracket
fraction = power, and at most one more after /
power    = atom, and at most one more after ^, with any sign before it
atom     = a number or a sum in brackets, with any % after it
"""

import re
from fractions import Fraction

from tasban.text import InputError, _

MOST_POWER, _MOST_BITS, _MOST_BRACKETS = 100, 2000, 20
THOUSANDS = r"[1-9]\d{0,2}(?:[,٬]\d{3})+(?!\d)"
_TOKEN = re.compile(rf"\d+_\d+/\d+|0/\d+|{THOUSANDS}|\d*[.,]\d+|\d+|.", re.ASCII | re.DOTALL)


def not_a_number() -> InputError:
    return InputError(_("Write a fraction, a decimal or a percentage, or a sum that gives one."))


def _too_large() -> InputError:
    return InputError(_("That is too large to work out. Powers go up to {most}.", most=MOST_POWER))


def _checked(value: Fraction) -> Fraction:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > _MOST_BITS:
        raise _too_large()
    return value


def _number(token: str) -> Fraction:
    if not re.search("[0-9]", token):
        raise not_a_number()
    if re.fullmatch(THOUSANDS, token):
        return Fraction(re.sub("[,٬]", "", token))
    whole, joined, fraction = token.partition("_")
    if joined:
        return Fraction(whole) + Fraction(fraction)
    return Fraction(re.sub("[,/]", ".", token))  # 0/28 is how Persian writes 0.28.


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = _TOKEN.findall(text)[::-1]

    def _next_is(self, *signs: str) -> bool:
        return bool(self._tokens) and self._tokens[-1] in signs

    def _take(self, *signs: str) -> str:
        return self._tokens.pop() if self._next_is(*signs) else ""

    def whole(self) -> Fraction:
        value = self._sum()
        if self._tokens:
            raise not_a_number()
        return value

    def _sum(self) -> Fraction:
        value = self._product()
        while sign := self._take("+", "-"):
            value = _checked(value + self._product() if sign == "+" else value - self._product())
        return value

    def _product(self) -> Fraction:
        # A slash binds closer than ÷, so that 1/36 ÷ 1/6 is one fraction over another.
        value = self._fraction()
        while (sign := self._take("×", "÷")) or self._next_is("("):
            value = _checked(value / self._fraction() if sign == "÷" else value * self._fraction())
        return value

    def _fraction(self) -> Fraction:
        value = self._power()
        value = _checked(value / self._power()) if self._take("/") else value
        if self._next_is("/"):
            raise InputError(_("Add brackets, to show what is divided by what."))
        return value

    def _power(self) -> Fraction:
        sign = -1 if self._take("+", "-") == "-" else 1
        base = self._atom()
        if not self._take("^"):
            return sign * base
        exponent = -self._atom() if self._take("-") else self._atom()
        if exponent.denominator != 1:
            raise not_a_number()
        if abs(exponent) > MOST_POWER:
            raise _too_large()
        return _checked(sign * base**exponent.numerator)

    def _atom(self) -> Fraction:
        if self._take("("):
            value = self._sum()
            if not self._take(")"):
                raise InputError(_("A bracket is not closed."))
        else:
            value = _number(self._tokens.pop() if self._tokens else "")
        return value / 100 if self._take("%") else value


def value_of(text: str) -> Fraction:
    """For ASCII digits and the signs + - × ÷ / ^ % and brackets. 1_1/6 is a mixed number."""
    if text.count("(") > _MOST_BRACKETS:
        raise _too_large()
    try:
        return _Parser(text).whole()
    except ZeroDivisionError:
        raise InputError(_("That divides by zero.")) from None
