"""Second routes to the course's numbers, by listing ordered throws one by one."""

from fractions import Fraction
from itertools import product

from learning import lesson

from tasban.lessons.steps.ask import Ask
from tasban.lessons.steps.colour import Colour
from tasban.lessons.steps.fill import Fill


def every(dice, faces=6):
    return list(product(range(1, faces + 1), repeat=dice))


def share(event, dice, given=bool, faces=6):
    cases = list(filter(given, every(dice, faces)))
    return Fraction(sum(map(bool, map(event, cases))), len(cases))


def dud(throw, cannons=(1, 2, 3, 4, 5)):
    return all(throw.count(face) < 2 for face in cannons)


def step(number, name, lang="en"):
    return next(step for step in lesson(number, lang).steps if step.id == name)


def answers(number):
    """Every number that a lesson asks for, by step. A colouring counts as its squares."""

    def answer(step):
        if isinstance(step, Fill):
            return [blank.answer for blank in step.blanks]
        return len(step.squares) if isinstance(step, Colour) else step.asked.answer

    asking = (step for step in lesson(number).steps if isinstance(step, Ask | Fill | Colour))
    return {step.id: answer(step) for step in asking}
