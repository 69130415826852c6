"""Which moves were surely worse than the best, and by how much."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from tasban.engine.advice import Advice, Option, cannot_end_better, is_surely_worse
from tasban.engine.payoff import Comparison, between
from tasban.text import Words


class Grade(Enum):
    """How bad a mistake is. The value is the least chance to win that it gives away."""

    BIG = 0.08
    MEDIUM = 0.04
    SMALL = 0.01


@dataclass(frozen=True)
class Mistake:
    """A move that was `chosen` where the `advice` had a surely better one."""

    advice: Advice
    chosen: Option

    @property
    def better(self) -> Option:
        return self.advice.options[0]

    @property
    def cost(self) -> float:
        return self.advice.cost(self.chosen)

    @property
    def grade(self) -> Grade | None:
        """How bad it is, or None if it matters only as part of a habit."""
        for grade in Grade:
            if self.cost >= grade.value:
                return grade
        return Grade.SMALL if cannot_end_better(self.chosen, self.better) else None

    @property
    def habit(self) -> Words:
        """The name of this kind of mistake."""
        position = self.advice.position
        return position.game.habit(position, self.chosen.move, self.better.move)

    @cached_property
    def payoff(self) -> Comparison:
        """The better move against the chosen one, for the payoff picture."""
        return between(self.advice, self.better, self.chosen)


def mistake(advice: Advice, chosen: Option) -> Mistake | None:
    """Return a choice as a mistake, or None if its cost is slight or within an estimate's error."""
    return Mistake(advice, chosen) if is_surely_worse(advice, chosen) else None
