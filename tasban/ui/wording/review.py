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
    """Say how often a habit showed in the game, and what it cost."""
    return n_(
        "{habit}: {n} time. That cost {cost}.",
        "{habit}: {n} times. Together that cost {cost}.",
        len(habit.slips),
        habit=habit.slips[0].mistake.habit,
        cost=points(habit.cost),
    )


def review_verdict(review: Review, seat: int) -> Words:
    """Say how much a seat's decisions gave away, with praise if that was little."""
    decisions = sum(swing.seat == seat for swing in review.swings)
    cost = -review.accounts[seat - 1].own
    if not decisions:
        return _("There is no decision to review yet.")
    if cost < _SHOWN_AS_NOTHING:
        total = n_("{n} decision gave nothing away.", "{n} decisions gave nothing away.", decisions)
    else:
        total = n_(
            "{n} decision gave away {cost}.",
            "{n} decisions gave away {cost} in all.",
            decisions,
            cost=points(cost),
        )
    if review.habits(seat):
        return total
    if cost >= _PRAISED_BELOW:
        return _("{cost} None of them was clearly a mistake.", cost=total)
    if decisions < _FEWEST_DECISIONS:
        return _("{cost} That is too few decisions to judge by.", cost=total)
    return _("{cost} Well played!", cost=total)
