"""The names that pupils are given. Stored rooms rely on their order."""

from tasban.text import Words, _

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

MOST_PUPILS = len(_COLOURS) * len(_THINGS)


def alias(number: int) -> Words:
    # The two lengths share no factor, so every pair comes up once.
    return _(
        "{colour} {thing}",
        colour=_COLOURS[number % len(_COLOURS)],
        thing=_THINGS[number % len(_THINGS)],
    )
