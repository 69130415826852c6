"""Parsing a formula in TeX, and naming its mistakes. latex2mathml is loaded only on need."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from tasban.text.messages import InputError, _, quoted

if TYPE_CHECKING:
    from latex2mathml.walker import Node

# Without an r before the string, Python reads the start of these commands as one character.
_LETTERS = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))
_READ_AS_ESCAPE = (
    r"[\a\x08\f\v](?=[a-zA-Z])"
    r"|\t(?=(?:imes|ext[a-z]*|frac|binom|heta|au|o|ilde|herefore)(?![a-zA-Z]))"
    r"|\n(?=(?:eq?|eg|ot|otin|mid|u)(?![a-zA-Z]))"
    r"|\r(?=(?:ight|ightarrow|ho|angle|floor|ceil|vert)(?![a-zA-Z]))"
)
_BODY = r"(?:\\.|[^\\$])+?"
DISPLAYED = rf"\s*\$\$(?P<displayed>{_BODY})\$\$(?!\d)\s*"
INLINE = rf"(?<!\d)\$(?=\S|{_READ_AS_ESCAPE})(?P<inline>{_BODY})(?<!\s)(?<!\*\*)\$(?![\d{{])"
"""A formula within a line, by Pandoc's rule for dollar signs, which leaves prices alone."""
_STRAY_COMMAND = re.compile(
    r"(?:(?<![:\\])\\(?=(?:[dt]?frac|binom|sqrt|text|overline|bar|left|times|cdot|div|cap|cup|mid"
    r"|approx|sum|[lgn]eq?)(?![a-zA-Z]))|[\a\x08\f]|\t(?=imes|ext\{))[a-zA-Z]+"
)


def mended(source: str) -> str:
    """Restore the commands that Python read as escapes, in a string with no r before it."""
    return re.sub(_READ_AS_ESCAPE, lambda escape: "\\" + _LETTERS[escape[0]], source)


def refuse_commands(text: str) -> None:
    """Raise an InputError if text from outside any formula holds a TeX command."""
    if stray := _STRAY_COMMAND.search(text):
        raise InputError(
            _(
                "{command} belongs in a formula. Put that between dollar signs, with no space just"
                " inside them, as in {example}.",
                command=mended(stray[0]),
                example=r'r"$\frac{1}{6}$"',
            )
        )


def unknown(command: str) -> InputError:
    """Return the error for a TeX command that we cannot draw."""
    return InputError(_("{command} is not known here.", command=quoted(command)))


def incomplete(command: str) -> InputError:
    """Return the error for a TeX command that lacks an argument."""
    return InputError(_("Something is missing after {command}.", command=command))


def _check_braces(source: str) -> None:
    """Raise an InputError unless every brace that is not escaped has its partner."""
    braces = re.sub(r"\\.|[^{}]", "", source, flags=re.DOTALL)
    while "{}" in braces:
        braces = braces.replace("{}", "")
    if braces:
        raise InputError(_("A brace has no partner."))


@lru_cache(maxsize=1024)
def parse(source: str) -> "list[Node]":
    """Return a formula's syntax tree, or raise an InputError that names its mistake."""
    from latex2mathml import exceptions
    from latex2mathml.walker import walk

    _check_braces(source)
    if begun := re.search(r"\\(begin|end)(?![a-zA-Z])", source):
        raise unknown(begun[0])
    try:
        return walk(re.sub(r"(\\[dt]?binom)\s*(\d)", r"\1{\2}", source))
    except exceptions.ExtraLeftOrMissingRightError:
        trouble = _("Each {left} needs its {right}.", left=r"\left", right=r"\right")
    except (exceptions.DoubleSubscriptsError, exceptions.DoubleSuperscriptsError):
        trouble = _("Two powers or two subscripts in a row need braces.")
    except Exception:  # It has no base class for its errors, and lets others through.
        trouble = _("A part of it is missing.")
    raise InputError(trouble)


def symbol(command: str) -> str:
    """Return the character that a command stands for, or raise an InputError."""
    from latex2mathml.symbols_parser import convert_symbol

    code = command[3:-1] if command.startswith("&#x") else convert_symbol(command)
    if not code:
        raise unknown(command)
    return chr(int(code, 16))
