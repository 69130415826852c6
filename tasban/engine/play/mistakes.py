"""Which moves were surely worse than the best, and by how much."""

from dataclasses import dataclass

from tasban.engine.advice import Advice, Option, cannot_end_better, is_surely_worse
from tasban.engine.payoff import Comparison, between
from tasban.engine.position import Names
from tasban.text import Number, Words, _
from tasban.ui.markup import Child

GRADES = {0.08: _("A big chance missed"), 0.04: _("Worth a second look"), 0.01: _("A small slip")}
"""By the least chance to win that a move gives away."""


def points(chance: float) -> Words:
    """A difference of chances, in games of a hundred."""
    return _("about {n} points", n=Number(100 * chance, 0 if chance >= 0.1 else 1))


@dataclass(frozen=True)
class Mistake:
    advice: Advice
    chosen: Option

    @property
    def better(self) -> Option:
        return self.advice.options[0]

    @property
    def cost(self) -> float:
        return self.advice.value - self.chosen.value

    @property
    def grade(self) -> Words | None:
        """None for one that matters only as part of a habit."""
        graded = next((words for least, words in GRADES.items() if self.cost >= least), None)
        needless = not graded and cannot_end_better(self.chosen, self.better)
        return GRADES[min(GRADES)] if needless else graded

    @property
    def habit(self) -> Words:
        position = self.advice.position
        habit: Words = position.game.habit(position, self.chosen.move, self.better.move)
        return habit

    @property
    def payoff(self) -> Comparison:
        return between(self.advice, self.better, self.chosen)

    def told(self, names: Names) -> Words:
        return _(
            "{name} chose “{chosen}”. “{better}” was better by {cost}.",
            name=names(self.advice.player),
            chosen=self.chosen.move.told(names),
            better=self.better.move.told(names),
            cost=points(self.cost),
        )

    def reason(self, names: Names) -> Child:
        return self.payoff.sentence(names)


def mistake(advice: Advice, chosen: Option) -> Mistake | None:
    """None where an estimate's error could account for the cost."""
    return Mistake(advice, chosen) if is_surely_worse(advice, chosen) else None
