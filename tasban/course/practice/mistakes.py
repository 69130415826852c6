"""Misconceptions that several practice questions meet. Each takes the answer that it leads to."""

from collections.abc import Callable
from fractions import Fraction

from tasban.lessons.marking.questions import Wrong
from tasban.text import Words, _


def _mistake(idea: Words, feedback: Words) -> Callable[[int | Fraction], Wrong]:
    """Return a function that makes a `Wrong` from the answer that this misconception gives."""
    return lambda answer: Wrong(answer, idea, feedback)


complement = _mistake(_("Gives the complement"), _("That is the chance that it does not happen."))
the_others = _mistake(_("Gives the complement"), _("That is the number of all the others."))
part_with_part = _mistake(
    _("Compares part with part"), _("Divide by the whole, and not by the rest.")
)
averages = _mistake(
    _("Averages the two shares"), _("The larger part must count for more than the smaller.")
)
adds_choices = _mistake(
    _("Adds where it should multiply"),
    _("Each choice goes with every one of the others. Multiply."),
)
one_order = _mistake(
    _("Ignores order"), _("It can also happen the other way round, and that is another outcome.")
)
overlap_twice = _mistake(
    _("Counts the overlap twice"), _("Those in both groups have been counted twice.")
)
exactly = _mistake(
    _("Reads at least as exactly"), _("“At least” takes in the cases with more, too.")
)
adds_chances = _mistake(
    _("Adds the dice's chances"), _("Adding counts some throws more than once. Use the complement.")
)
whole_run = _mistake(
    _("Gambler's fallacy"),
    _("That is the whole run, seen before it starts. What has happened is now certain."),
)
one_step = _mistake(_("Takes a run for one step"), _("That is the chance for a single try."))
exclusive = _mistake(
    _("Takes independent for mutually exclusive"), _("Independent events can happen together.")
)
swaps = _mistake(
    _("Swaps the condition"), _("That is the other way round. Divide by what you are told.")
)
no_condition = _mistake(
    _("Ignores the condition"), _("Count only among the cases that fit what you are told.")
)
adds_on_a_path = _mistake(
    _("Adds along a path"), _("A chain is less likely than any of its links. Multiply.")
)
last_step = _mistake(_("Counts only the last step"), _("The step before it must happen too."))
one_path = _mistake(
    _("Counts one path only"), _("There is more than one way to get there. Add them all.")
)
no_loss = _mistake(_("Forgets the loss"), _("What may be lost counts too, with a minus sign."))
by_result = _mistake(
    _("Judges a choice by its result"), _("Keep what the choice cost apart from what the dice did.")
)
