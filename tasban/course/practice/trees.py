"""Questions on trees and total probability."""

from fractions import Fraction
from math import perm
from random import Random

from tasban.course.practice import mistakes
from tasban.course.practice.making import (
    HINT_NEW_WHOLE,
    HINT_TREE,
    added,
    from_face,
    multiplied,
    redrawn_until_distinct,
    some_chance,
    worked,
)
from tasban.course.practice.positions import holding
from tasban.dice import Counted
from tasban.lessons.marking.questions import Question, Wrong
from tasban.text import Percent, Ratio, _, n_

_PATH = _("Two things must both happen. Multiply along the path.")


@redrawn_until_distinct
def pass_and_shot(rng: Random) -> Question:
    arrives, scores = some_chance(rng, (3, 4, 5)), some_chance(rng)
    return Question(
        prompt=_(
            "A pass reaches the striker with probability {a}. If it does, she scores with "
            "probability {b}. What is the probability that the pass leads to her goal?",
            a=Ratio.of(arrives),
            b=Ratio.of(scores),
        ),
        answer=arrives * scores,
        solution=_(
            "One path leads there, the pass and then the shot: {p}",
            p=worked(f"{arrives} × {scores}", arrives * scores),
        ),
        hints=[_PATH],
        wrong=[mistakes.adds_on_a_path(arrives + scores), mistakes.last_step(scores)],
        given={"arrives": arrives, "scores": scores},
    )


@redrawn_until_distinct
def past_the_sails(rng: Random) -> Question:
    left, sails = rng.randint(1, 3), rng.randint(1, 4)
    position = holding(rng, 3, left)
    grows, fails = Counted(6**left - 5**left, 6**left), Fraction(6 - sails, 6)
    answer = Counted(grows.ways * (6 - sails), 6 * grows.total)
    return Question(
        prompt=n_(
            "In Tasban you reroll {n} die once, and fire only if another {face} comes. The rival "
            "then rolls one die, and cancels the hit with {sails} or less. What is the "
            "probability that a hit lands?",
            "In Tasban you reroll {n} dice once, and fire only if another {face} comes. The rival "
            "then rolls one die, and cancels the hit with {sails} or less. What is the "
            "probability that a hit lands?",
            left,
            face=position.face,
            sails=sails,
        ),
        answer=answer,
        solution=_(
            "At least one more {face}: {grows}. Then the defence must fail: {p}",
            face=position.face,
            grows=worked("1 − " + multiplied(["5/6"] * left), grows),
            p=worked(f"{grows.ways}/{grows.total} × {6 - sails}/6", answer),
        ),
        hints=[_("First find the probability that no die shows it."), _PATH],
        wrong=[mistakes.adds_on_a_path(grows + fails), mistakes.last_step(fails)],
        given={"dice": left, "sails": sails},
    )


@redrawn_until_distinct
def two_ovens(rng: Random) -> Question:
    old, bad, good = rng.choice([1, 2, 3, 4, 6, 7, 8]), rng.randrange(10, 31, 5), rng.randint(2, 6)
    answer = Counted(old * bad + (10 - old) * good, 1000)
    return Question(
        prompt=_(
            "A bakery bakes {old} of its loaves in an old oven, and the rest in a new one. The "
            "old oven burns {bad} of its loaves, and the new one {good}. What is the probability "
            "that a loaf picked at random is burnt?",
            old=Percent(old / 10),
            bad=Percent(bad / 100),
            good=Percent(good / 100),
        ),
        answer=answer,
        solution=_(
            "Old and burnt, or new and burnt: {p}",
            p=worked(f"{old}/10 × {bad}/100 + {10 - old}/10 × {good}/100", answer),
        ),
        hints=[HINT_TREE],
        wrong=[
            mistakes.averages(Fraction(bad + good, 200)),
            mistakes.one_path(Fraction(old * bad, 1000)),
        ],
        given={"old": old, "bad": bad, "good": good},
    )


@redrawn_until_distinct
def matching_socks(rng: Random) -> Question:
    black, white = rng.randint(2, 8), rng.randint(2, 7)
    socks = black + white
    answer = Counted(perm(black, 2) + perm(white, 2), perm(socks, 2))
    paths = (f"{n}/{socks} × {n - 1}/{socks - 1}" for n in (black, white))
    return Question(
        prompt=_(
            "A drawer holds {black} black socks and {white} white ones. In the dark you take one, "
            "and then another. What is the probability that they have the same colour?",
            black=black,
            white=white,
        ),
        answer=answer,
        solution=_("Black and black, or white and white: {p}", p=worked(added(paths), answer)),
        hints=[_("What is left in the drawer after the first sock?"), HINT_TREE],
        wrong=[
            Wrong(
                Fraction(black**2 + white**2, socks**2),
                _("Forgets what was taken out"),
                _("The first sock is no longer in the drawer."),
            ),
            *(mistakes.one_path(Fraction(perm(n, 2), answer.total)) for n in (black, white)),
        ],
        given={"black": black, "white": white},
    )


@redrawn_until_distinct
def one_die_or_two(rng: Random) -> Question:
    most, least = rng.randint(2, 5), rng.randint(3, 6)
    one, two = 7 - least, 36 - (least - 1) ** 2
    answer = Counted(most * two + (6 - most) * one * 6, 216)
    return Question(
        prompt=_(
            "You roll a die. If it shows {most} or less, your second roll is of two dice, and "
            "otherwise of one. What is the probability that at least one die of the second roll "
            "shows {faces}?",
            most=most,
            faces=from_face(least),
        ),
        answer=answer,
        solution=_(
            "With two dice: {two}. Both paths together: {p}",
            two=worked(f"1 − {least - 1}/6 × {least - 1}/6", Counted(two, 36)),
            p=worked(f"{most}/6 × {two}/36 + {6 - most}/6 × {one}/6", answer),
        ),
        hints=[_("Find the chance with one die, and the chance with two."), HINT_TREE],
        wrong=[
            mistakes.one_path(Fraction(most * two, 216)),
            mistakes.adds_chances(Fraction((6 + most) * one, 36)),
        ],
        given={"most": most, "least": least},
    )


@redrawn_until_distinct
def which_road(rng: Random) -> Question:
    coast = some_chance(rng, (3, 4, 5))
    slow, quick = some_chance(rng, (2, 4, 5)), Fraction(1, rng.choice([5, 10]))
    first, second = coast * slow, (1 - coast) * quick
    answer = first / (first + second)
    return Question(
        prompt=_(
            "A courier takes the coast road with probability {coast}, and otherwise the motorway. "
            "He is late with probability {slow} by the coast, and {quick} by the motorway. Today "
            "he is late. What is the probability that he took the coast road?",
            coast=Ratio.of(coast),
            slow=Ratio.of(slow),
            quick=Ratio.of(quick),
        ),
        answer=answer,
        solution=_(
            "Coast and late: {first}. Motorway and late: {second}. The first path's share: {p}",
            first=worked(f"{coast} × {slow}", first),
            second=worked(f"{1 - coast} × {quick}", second),
            p=worked(f"{first} ÷ ({first} + {second})", answer),
        ),
        hints=[_("Find both paths on which he is late."), HINT_NEW_WHOLE],
        wrong=[mistakes.swaps(slow), mistakes.no_condition(first), mistakes.no_condition(coast)],
        given={"coast": coast, "slow": slow, "quick": quick},
    )


KINDS = (pass_and_shot, past_the_sails, two_ovens, matching_socks, one_die_or_two, which_road)
