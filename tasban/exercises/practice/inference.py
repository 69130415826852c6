"""Questions on testing dice, and on luck."""

from fractions import Fraction
from random import Random

from tasban.dice import FACES
from tasban.exercises.questions import Question, Wrong
from tasban.text import Listing, Percent, Ratio, _, formula


def stray_score(rng: Random) -> Question:
    each = rng.choice([5, 10, 20])
    faces = rng.choices(FACES, k=6 * each)
    counts = [faces.count(face) for face in FACES]
    squares = [(count - each) ** 2 for count in counts]
    return Question(
        _(
            "In {n} throws, the faces 1 to 6 came up {counts} times. Square each gap from the "
            "expected count, and add them up. What is this stray score?",
            n=6 * each,
            counts=Listing(counts),
        ),
        sum(squares),
        formula(" + ".join(map(str, squares)) + " = {n}", n=sum(squares)),
        [_("Each face is expected {n} times.", n=each)],
        [
            Wrong(
                0,
                _("Lets the gaps cancel"),
                _("Gaps above and below always cancel. Square them first."),
            )
        ],
        "count",
        given={"counts": counts},
        one_number=True,
    )


def false_alarm(rng: Random) -> Question:
    groups_testing, odds = rng.randint(2, 5), rng.choice([5, 10, 20])
    quiet = Fraction(odds - 1, odds) ** groups_testing
    return Question(
        _(
            "A test calls a fair die suspicious with probability {alarm}. Now {n} groups each "
            "test a fair die. What is the probability of at least one alarm?",
            alarm=Ratio(1, odds),
            n=groups_testing,
        ),
        1 - quiet,
        formula(
            "1 − " + " × ".join([f"{odds - 1}/{odds}"] * groups_testing) + " = {p}", p=1 - quiet
        ),
        [_("First find the probability of no alarm at all.")],
        [
            Wrong(
                Fraction(1, odds),
                _("Forgets the number of tests"),
                _("That is for one group. More tests give more false alarms."),
            )
        ],
        given={"groups": groups_testing, "odds": odds},
    )


def wins_despite_the_odds(rng: Random) -> Question:
    tenths, games = rng.randint(6, 8), rng.randint(2, 4)
    answer = 1 - Fraction(tenths, 10) ** games
    return Question(
        _(
            "The better player wins each game with probability {p}. What is the probability that "
            "they lose at least one of {n} games?",
            p=Percent(tenths / 10),
            n=games,
        ),
        answer,
        formula("1 − " + " × ".join([f"{tenths}/10"] * games) + " = {p}", p=answer),
        [_("First find the probability that they win them all.")],
        [
            Wrong(
                1 - answer,
                _("Gives the complement"),
                _("That is the chance that it does not happen."),
            )
        ],
        given={"tenths": tenths, "games": games},
    )
