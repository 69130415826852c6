"""The names and codes that pupils are given. Stored rooms rely on the order of the names."""

from tasban.text import Words, _
from tasban.text.numbers import localised
from tasban.ui.markup import Element, el

_COLOURS = (
    _("Blue"),
    _("Green"),
    _("Red"),
    _("Golden"),
    _("Purple"),
    _("Silver"),
    _("Orange"),
    _("White"),
    _("Turquoise"),
    _("Pink"),
    _("Yellow"),
)
_THINGS = (
    _("Falcon"),
    _("Dolphin"),
    _("Comet"),
    _("Lion"),
    _("Swan"),
    _("Tiger"),
    _("Star"),
    _("Gazelle"),
    _("Kite"),
    _("Phoenix"),
)

_PAIRS = len(_COLOURS) * len(_THINGS)


def alias(number: int) -> Words:
    """Return the name of the pupil with a number, such as "Green Dolphin" for the first."""
    # The two lengths share no factor, so every pair comes up once before any comes again.
    pair = _(
        "{colour} {thing}",
        colour=_COLOURS[number % len(_COLOURS)],
        thing=_THINGS[number % len(_THINGS)],
    )
    return el("span", pair, " ", (number - 1) // _PAIRS + 1) if number > _PAIRS else pair


def spaced(code: str, lang: str) -> Element:
    """Draw a code in groups of three digits, to be read out and typed."""
    threes = " ".join(code[at : at + 3] for at in range(0, len(code), 3))
    return el("b.tb-code", localised(threes, lang), dir="ltr")
