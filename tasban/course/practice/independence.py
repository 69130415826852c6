"""Questions on independent events, runs and waiting."""

from fractions import Fraction
from random import Random

from tasban.course.practice import mistakes, rules
from tasban.course.practice.making import (
    added,
    from_face,
    multiplied,
    redrawn_until_distinct,
    some_chance,
    worked,
)
from tasban.dice import Counted
from tasban.lessons.marking.questions import Question, Wrong
from tasban.text import Ratio, _

_MULTIPLY = _("For independent events, multiply the chances.")


@redrawn_until_distinct
def bead_after_a_run(rng: Random) -> Question:
    red, blue, run = rng.randint(2, 7), rng.randint(2, 7), rng.randint(2, 4)
    answer = Counted(blue, red + blue)
    return Question(
        prompt=_(
            "A bag holds {red} red beads and {blue} blue ones. You draw one, put it back and "
            "shake the bag. The last {run} draws were all red. What is the probability that the "
            "next is blue?",
            red=red,
            blue=blue,
            run=run,
        ),
        answer=answer,
        solution=_(
            "Earlier draws change nothing. The bag still holds {beads} beads, and {blue} are blue.",
            beads=worked(added([red, blue]), red + blue),
            blue=blue,
        ),
        hints=[_("What is in the bag now?")],
        wrong=[
            Wrong(
                1 - (1 - answer) ** (run + 1),
                _("Gambler's fallacy"),
                _("Blue is not due. The bag does not remember."),
            ),
            mistakes.whole_run((1 - answer) ** run * answer),
            mistakes.complement(1 - answer),
        ],
        given={"red": red, "blue": blue},
    )


@redrawn_until_distinct
def two_lights(rng: Random) -> Question:
    first, second = some_chance(rng), some_chance(rng)
    answer = first * (1 - second)
    return Question(
        prompt=_(
            "Two traffic lights are independent. The first is green with probability {a}, and the "
            "second with probability {b}. What is the probability that the first is green and the "
            "second is not?",
            a=Ratio.of(first),
            b=Ratio.of(second),
        ),
        answer=answer,
        solution=_(
            "The second is not green: {red}. Both together: {p}",
            red=worked(f"1 − {second}", 1 - second),
            p=worked(f"{first} × {1 - second}", answer),
        ),
        hints=[_MULTIPLY],
        wrong=[mistakes.adds_on_a_path(first + 1 - second), mistakes.last_step(1 - second)],
        given={"first": first, "second": second},
    )


@redrawn_until_distinct
def first_success(rng: Random) -> Question:
    least, roll = rng.randint(2, 6), rng.randint(2, 4)
    hit, miss = 7 - least, least - 1
    answer = Counted(miss ** (roll - 1) * hit, 6**roll)
    return Question(
        prompt=_(
            "You roll a die until it shows {faces}. What is the probability that you need exactly "
            "{n} rolls?",
            faces=from_face(least),
            n=roll,
        ),
        answer=answer,
        solution=_(
            "Every earlier roll fails, and the last one succeeds: {p}",
            p=worked(multiplied([f"{miss}/6"] * (roll - 1) + [f"{hit}/6"]), answer),
        ),
        hints=[_("What must all the earlier rolls be?"), _MULTIPLY],
        wrong=[
            Wrong(
                Fraction(hit, 6),
                _("Counts only the last step"),
                _("The earlier rolls must all fail, too."),
            )
        ],
        given={"least": least, "roll": roll},
    )


@redrawn_until_distinct
def count_if_independent(rng: Random) -> Question:
    share, part = some_chance(rng, (3, 4, 5)), rng.randint(4, 12)
    cyclists = part * share.denominator
    pupils = rng.choice([120, 180, 240])
    glasses, answer = int(pupils * share), part * share.numerator
    return Question(
        prompt=_(
            "Of {n} pupils, {glasses} wear glasses and {cyclists} cycle to school. For a pupil "
            "picked at random, these two events are independent. How many pupils do both?",
            n=pupils,
            glasses=glasses,
            cyclists=cyclists,
        ),
        answer=answer,
        solution=_(
            "Glasses are as common among the cyclists as among all: {count}",
            count=worked(f"{glasses}/{pupils} × {cyclists}", answer),
        ),
        hints=[_("What share of all the pupils wear glasses?")],
        wrong=[mistakes.exclusive(0)],
        kind="count",
        given={"pupils": pupils, "glasses": glasses, "cyclists": cyclists},
    )


@redrawn_until_distinct
def sunk_by_duds(rng: Random) -> Question:
    dud = Fraction(*rng.choice([(1, 2), (1, 3), (1, 4), (1, 5), (2, 5), (3, 10), (2, 3), (3, 4)]))
    run, crew = rng.randint(2, 3), rng.randint(2, 4 if dud.denominator < 5 else 3)
    return Question(
        prompt=_(
            "Suppose that each of your openings is a dud with probability {p}. You have just had "
            "{run} duds running, and have {crew} crew left. What is the probability that duds "
            "sink you in this turn?",
            p=Ratio.of(dud),
            run=run,
            crew=crew,
        ),
        answer=dud**crew,
        solution=_(
            "The past duds change no chance. It takes {crew} more in a row: {p}",
            crew=crew,
            p=worked(multiplied([dud] * crew), dud**crew),
        ),
        hints=[
            _("Do the dice know what happened before?"),
            _("How many more duds would sink you?"),
        ],
        wrong=[mistakes.whole_run(dud ** (run + crew)), mistakes.one_step(dud)],
        given={"dud": dud, "crew": crew},
        rules=[rules.DUD, rules.SINKING],
    )


@redrawn_until_distinct
def second_archer(rng: Random) -> Question:
    first, second = some_chance(rng, (2, 3, 4, 5)), some_chance(rng)
    none = (1 - first) * (1 - second)
    return Question(
        prompt=_(
            "Two archers each shoot once, independently. The first hits with probability {first}. "
            "The probability that at least one hits is {either}. What is the probability that the "
            "second hits?",
            first=Ratio.of(first),
            either=Ratio.of(1 - none),
        ),
        answer=second,
        solution=_(
            "Both miss: {none}. So the second misses: {miss}, and hits: {p}",
            none=worked(f"1 − {1 - none}", none),
            miss=worked(f"{none} ÷ {1 - first}", 1 - second),
            p=worked(f"1 − {1 - second}", second),
        ),
        hints=[_("What is the probability that both miss?"), _MULTIPLY],
        wrong=[mistakes.exclusive(1 - none - first), mistakes.complement(1 - second)],
        given={"first": first, "either": 1 - none},
    )


KINDS = (
    bead_after_a_run,
    two_lights,
    first_success,
    count_if_independent,
    sunk_by_duds,
    second_archer,
)
