"""Questions on listing and counting equally likely outcomes."""

from fractions import Fraction
from math import prod
from random import Random

from tasban.course.practice import mistakes
from tasban.course.practice.making import (
    added,
    multiplied,
    redrawn_until_distinct,
    throws_with_sum,
    worked,
)
from tasban.dice import FACES, Counted
from tasban.lessons.marking.questions import Question, Wrong
from tasban.text import _

_GRID = _("Draw the 6 × 6 grid, and mark the squares.")


@redrawn_until_distinct
def lunches(rng: Random) -> Question:
    choices = [rng.randint(3, 7), rng.randint(2, 5), rng.randint(2, 4)]
    dishes, salads, drinks = choices
    return Question(
        prompt=_(
            "A lunch is one of {dishes} dishes, one of {salads} salads and one of {drinks} "
            "drinks. How many different lunches are there?",
            dishes=dishes,
            salads=salads,
            drinks=drinks,
        ),
        answer=prod(choices),
        solution=_(
            "Each dish goes with each salad, and each such pair with each drink: {count}",
            count=worked(multiplied(choices), prod(choices)),
        ),
        hints=[_("Start with a table of dishes and salads.")],
        wrong=[mistakes.adds_choices(sum(choices))],
        kind="count",
        given={"choices": choices},
    )


@redrawn_until_distinct
def corner_of_the_grid(rng: Random) -> Question:
    most, least = rng.randint(2, 5), rng.randint(2, 5)
    exact = rng.random() < 0.25
    rows = 1 if exact else most
    columns = 7 - least
    white = _("a {n}", n=most) if exact else _("{n} or less", n=most)
    answer = Counted(rows * columns, 36)
    return Question(
        prompt=_(
            "You roll a white die and a yellow die. What is the probability that the white one "
            "shows {white} and the yellow one {least} or more?",
            white=white,
            least=least,
        ),
        answer=answer,
        solution=_(
            "White faces that fit, times yellow faces that fit: {count}, out of 36 squares.",
            count=worked(f"{rows} × {columns}", answer.ways),
        ),
        hints=[_GRID],
        wrong=[mistakes.adds_choices(Fraction(rows + columns, 36))],
        given={"white": range(most if exact else 1, most + 1), "least": least},
    )


@redrawn_until_distinct
def sum_in_a_range(rng: Random) -> Question:
    low = rng.randint(2, 10)
    sums = range(low, min(12, low + rng.randint(1, 5)) + 1)
    ways = [throws_with_sum(total) for total in sums]
    return Question(
        prompt=_(
            "You roll two dice. What is the probability that their sum is at least {low} and at "
            "most {high}?",
            low=low,
            high=sums[-1],
        ),
        answer=Counted(sum(ways), 36),
        solution=_(
            "Squares for each sum from {low} to {high}: {count}, out of 36.",
            low=low,
            high=sums[-1],
            count=worked(added(ways), sum(ways)),
        ),
        hints=[_GRID],
        wrong=[
            Wrong(
                Fraction(len(sums), 11),
                _("All outcomes are equally likely"),
                _("The eleven sums are not equally likely. The 36 squares are."),
            )
        ],
        given={"sums": sums},
    )


@redrawn_until_distinct
def cards_apart(rng: Random) -> Question:
    small, large, gap = rng.randint(4, 6), rng.randint(6, 9), rng.randint(1, 3)
    lower, higher = min(small, large - gap), small - gap
    answer = Counted(lower + higher, small * large)
    return Question(
        prompt=_(
            "Red cards are numbered 1 to {small}, and blue cards 1 to {large}. You take one of "
            "each colour without looking. What is the probability that their numbers differ by "
            "exactly {gap}?",
            small=small,
            large=large,
            gap=gap,
        ),
        answer=answer,
        solution=_(
            "All pairs: {pairs}. Those that fit, with blue higher and then with red higher: "
            "{count}",
            pairs=worked(f"{small} × {large}", answer.total),
            count=worked(added([lower, higher]), answer.ways),
        ),
        hints=[_("Draw a grid, with a row for each red card and a column for each blue one.")],
        wrong=[mistakes.one_order(Fraction(ways, answer.total)) for ways in (lower, higher)],
        given={"small": small, "large": large, "gap": gap},
    )


@redrawn_until_distinct
def product_of_two(rng: Random) -> Question:
    least = rng.choice([3, 4, 5, 6, 8, 9, 10, 12, 15, 16, 18, 20, 24, 25])
    rows = [sum(a * b >= least for b in FACES) for a in FACES]
    unordered = sum(a * b >= least for a in FACES for b in FACES if a <= b)
    return Question(
        prompt=_(
            "You roll two dice that look alike, and multiply their numbers. What is the "
            "probability of {n} or more?",
            n=least,
        ),
        answer=Counted(sum(rows), 36),
        solution=_(
            "Squares with a product of {n} or more, row by row: {count}, out of 36.",
            n=least,
            count=worked(added(rows), sum(rows)),
        ),
        hints=[_("Imagine that the dice had different colours."), _GRID],
        wrong=[
            mistakes.one_order(Fraction(unordered, 36)),
            mistakes.complement(Fraction(36 - sum(rows), 36)),
        ],
        given={"least": least},
    )


@redrawn_until_distinct
def two_pencils(rng: Random) -> Question:
    a, b, c, d = (rng.randint(2, 5) for _n in range(4))
    answer = Counted(a * d + b * c, (a + b) * (c + d))
    return Question(
        prompt=_(
            "One box holds {a} red pencils and {b} blue ones. Another holds {c} red and {d} blue. "
            "You take one from each without looking. What is the probability of two different "
            "colours?",
            a=a,
            b=b,
            c=c,
            d=d,
        ),
        answer=answer,
        solution=_(
            "All pairs: {pairs}. Red with blue, or blue with red: {count}",
            pairs=worked(f"{a + b} × {c + d}", answer.total),
            count=worked(f"{a} × {d} + {b} × {c}", answer.ways),
        ),
        hints=[_("Give every single pencil its own row or column in a grid.")],
        wrong=[
            Wrong(
                Fraction(1, 3),
                _("All outcomes are equally likely"),
                _(
                    "Two red, two blue and one of each are not equally likely. The pairs of "
                    "pencils are."
                ),
            ),
            mistakes.one_order(Fraction(a * d, answer.total)),
            mistakes.one_order(Fraction(b * c, answer.total)),
        ],
        given={"first": (a, b), "second": (c, d)},
    )


KINDS = (lunches, corner_of_the_grid, sum_in_a_range, cards_apart, product_of_two, two_pencils)
