"""Sentences about the mistakes in a game, and about its review."""

from tasban.engine.play.mistakes import Grade, Mistake
from tasban.engine.play.review import Habit, Review, Slip
from tasban.engine.position import Names
from tasban.text import Words, _, n_
from tasban.ui.markup import el
from tasban.ui.wording.values import points

_GRADES = {
    Grade.BIG: _("A big chance missed"),
    Grade.MEDIUM: _("Worth a second look"),
    Grade.SMALL: _("A small slip"),
}
_PRAISED_BELOW = 0.02
_SHOWN_AS_NOTHING = 0.0005
_FEWEST_DECISIONS = 5


def grade_name(mistake: Mistake) -> Words:
    """Name how bad a mistake is. One that matters only as part of a habit has a blank name."""
    return el("span", _GRADES[mistake.grade] if mistake.grade else None)


def mistake_sentence(mistake: Mistake, names: Names) -> Words:
    """Say who chose what, which move was better, and by how much."""
    return _(
        "{name} chose “{chosen}”. “{better}” was better by {cost}.",
        name=names(mistake.advice.player),
        chosen=mistake.chosen.move.words_with(names),
        better=mistake.better.move.words_with(names),
        cost=points(mistake.cost),
    )


def slip_heading(slip: Slip) -> Words:
    return _("Turn {n}: {grade}", n=slip.turn, grade=grade_name(slip.mistake))


def habit_sentence(habit: Habit) -> Words:
    """Say how often a habit showed in the game, and what it cost each time.

    The sum is not given: over a long game it passes 100 points, which is no chance.
    """
    name, times = habit.slips[0].mistake.habit, len(habit.slips)
    if times == 1:
        return _("{habit}: once. That cost {cost}.", habit=name, cost=points(habit.cost))
    return _(
        "{habit}: {n} times. On average, each cost {cost}.",
        habit=name,
        n=times,
        cost=points(habit.cost / times),
    )


def review_verdict(review: Review, seat: int) -> Words:
    """Say how many of a seat's decisions were mistakes, with praise if they gave little away."""
    decisions = sum(swing.seat == seat for swing in review.swings)
    if not decisions:
        return _("There is no decision to review yet.")
    # These are just the mistakes that the habits go on to name.
    costs = [slip.mistake.cost for habit in review.habits(seat) for slip in habit.slips]
    if len(costs) == 1:
        return n_(
            "1 mistake in {n} decision. It cost {cost}.",
            "1 mistake in {n} decisions. It cost {cost}.",
            decisions,
            cost=points(costs[0]),
        )
    if costs:
        return _(
            "{mistakes} mistakes in {n} decisions. The worst cost {cost}.",
            mistakes=len(costs),
            n=decisions,
            cost=points(max(costs)),
        )
    given_away = -review.accounts[seat - 1].own
    if given_away < _SHOWN_AS_NOTHING:
        total = n_("{n} decision gave nothing away.", "{n} decisions gave nothing away.", decisions)
    else:
        total = n_(
            "No clear mistake in {n} decision.", "No clear mistake in {n} decisions.", decisions
        )
    if given_away >= _PRAISED_BELOW:
        return _("{verdict} Other moves seem to have been better at times.", verdict=total)
    if decisions < _FEWEST_DECISIONS:
        return _("{cost} That is too few decisions to judge by.", cost=total)
    return _("{cost} Well played!", cost=total)
