"""Questions on testing a model against what was seen."""

from fractions import Fraction
from math import comb
from random import Random

from tasban.course.practice import mistakes
from tasban.course.practice.making import added, multiplied, redrawn_until_distinct, table, worked
from tasban.dice import FACES, Counted
from tasban.lessons.marking.questions import Question, Wrong
from tasban.text import Listing, Percent, Ratio, _


@redrawn_until_distinct
def above_the_expected(rng: Random) -> Question:
    each, face = rng.randrange(15, 61, 5), rng.choice(FACES)
    gap = rng.randint(2, each // 3)
    return Question(
        prompt=_(
            "In {n} throws of a die, the {face} came up {seen} times. How many more is that than "
            "a fair die's expected count?",
            n=6 * each,
            face=face,
            seen=each + gap,
        ),
        answer=gap,
        solution=_(
            "Expected: {each}. The gap: {gap}",
            each=worked(f"{6 * each} ÷ 6", each),
            gap=worked(f"{each + gap} − {each}", gap),
        ),
        hints=[_("A fair die shows each face in a sixth of its throws, on average.")],
        wrong=[
            Wrong(
                each,
                _("Gives the expected count for the gap"),
                _("That is the expected count. How far above it was the real one?"),
            )
        ],
        kind="count",
        given={"throws": 6 * each, "seen": each + gap},
    )


@redrawn_until_distinct
def squared_gaps(rng: Random) -> Question:
    each = rng.choice([5, 8, 10])
    counts = [*map(rng.choices(FACES, k=6 * each).count, FACES)]
    gaps = [abs(count - each) for count in counts]
    answer = sum(gap**2 for gap in gaps)
    return Question(
        prompt=_(
            "In {n} throws, the faces 1 to 6 came up {counts} times. Square each gap from the "
            "expected count, and add them up. What is this stray score?",
            n=6 * each,
            counts=Listing(counts),
        ),
        answer=answer,
        solution=_(
            "Each face is expected {n} times. The squared gaps: {score}",
            n=each,
            score=worked(added(f"{gap}²" for gap in gaps), answer),
        ),
        hints=[_("Each face is expected {n} times.", n=each)],
        wrong=[
            Wrong(
                0,
                _("Lets the gaps cancel"),
                _("Gaps above and below always cancel. Square them first."),
            ),
            Wrong(sum(gaps), _("Forgets to square"), _("Square each gap before you add.")),
        ],
        kind="count",
        given={"counts": counts},
        one_number=True,
    )


@redrawn_until_distinct
def failed_scales(rng: Random) -> Question:
    """Ask how many weighing scales fail a test, counting false alarms as well as true ones."""
    good, faulty = rng.randrange(100, 401, 20), rng.choice([10, 20, 30])
    false_alarms, caught = rng.choice([5, 10]), rng.choice([70, 80, 90])
    wrongly, rightly = good * false_alarms // 100, faulty * caught // 100
    return Question(
        prompt=_(
            "An inspector tests {good} good scales and {faulty} faulty ones. The test fails "
            "{slips} of good scales by chance, and {caught} of faulty ones. How many scales are "
            "expected to fail?",
            good=good,
            faulty=faulty,
            slips=Percent(false_alarms / 100),
            caught=Percent(caught / 100),
        ),
        answer=wrongly + rightly,
        solution=_(
            "False alarms, plus true ones: {count}",
            count=worked(
                f"{false_alarms}/100 × {good} + {caught}/100 × {faulty} = {wrongly} + {rightly}",
                wrongly + rightly,
            ),
        ),
        hints=[_("Count the good scales that fail and the faulty ones apart.")],
        wrong=[
            Wrong(
                count,
                _("Forgets the false alarms"),
                _("Some good scales fail too, and some faulty ones pass."),
            )
            for count in (rightly, faulty)
        ],
        kind="count",
        given={"good": good, "faulty": faulty, "slips": false_alarms, "caught": caught},
    )


@redrawn_until_distinct
def simulated_guessers(rng: Random) -> Question:
    runs, right = rng.choice([100, 200]), rng.randint(7, 8)
    scores = rng.choices(range(11), [comb(10, n) for n in range(11)], k=runs)
    tail = [scores.count(n) for n in range(right, 11)]
    answer = Counted(sum(tail), runs)
    return Question(
        prompt=_(
            "Reza says that he can foresee a coin, and is right in {right} of 10 tosses. The table "
            "shows how {runs} simulated guessers did. Estimate the chance that pure guessing does "
            "at least as well as Reza.",
            right=right,
            runs=runs,
        ),
        answer=answer,
        solution=_(
            "Guessers with {right} or more: {count}, out of {runs}.",
            right=right,
            count=worked(added(tail), answer.ways),
            runs=runs,
        ),
        hints=[_("Which columns are as good as Reza's result, or better?")],
        wrong=[mistakes.exactly(Fraction(tail[0], runs)), mistakes.complement(1 - answer)],
        picture=table(
            [_("Right calls"), _("{n} or less", n=6), *range(7, 11)],
            [_("Guessers"), sum(score < 7 for score in scores), *map(scores.count, range(7, 11))],
        ),
        given={"scores": scores, "right": right},
    )


@redrawn_until_distinct
def any_false_alarm(rng: Random) -> Question:
    odds = rng.choice([4, 5, 6, 8, 10, 12, 20])
    groups = rng.randint(2, 4 if odds in (4, 5, 10) else 3)
    answer = 1 - Fraction(odds - 1, odds) ** groups
    return Question(
        prompt=_(
            "A test calls a fair die suspicious with probability {alarm}. Now {n} groups each "
            "test a fair die. What is the probability of at least one alarm?",
            alarm=Ratio(1, odds),
            n=groups,
        ),
        answer=answer,
        solution=_(
            "Take away the chance that no group has an alarm: {p}",
            p=worked("1 − " + multiplied([f"{odds - 1}/{odds}"] * groups), answer),
        ),
        hints=[_("First find the probability of no alarm at all.")],
        wrong=[
            Wrong(
                Fraction(1, odds),
                _("Forgets the number of tests"),
                _("That is for one group. More tests give more false alarms."),
            ),
            mistakes.complement(1 - answer),
        ],
        given={"groups": groups, "odds": odds},
    )


@redrawn_until_distinct
def a_clever_dog(rng: Random) -> Question:
    boxes, tries = rng.choice([(b, n) for b in range(2, 7) for n in range(3, 8) if b**n <= 6**4])
    nearly = tries * (boxes - 1)
    answer = Counted(1 + nearly, boxes**tries)
    return Question(
        prompt=_(
            "A toy is hidden in one of {boxes} boxes, and a dog picks one. In {tries} tries it is "
            "right {right} times. What is the probability that picking at random does at least as "
            "well?",
            boxes=boxes,
            tries=tries,
            right=tries - 1,
        ),
        answer=answer,
        solution=_(
            "All ways to pick: {ways}. With exactly one slip, or with none: {count}",
            ways=worked(multiplied([boxes] * tries), answer.total),
            count=worked(f"{tries} × {boxes - 1} + 1", answer.ways),
        ),
        hints=[_("The slip may come at any try, and be any wrong box. Or there may be none.")],
        wrong=[
            mistakes.exactly(Fraction(nearly, answer.total)),
            mistakes.one_path(Fraction(boxes, answer.total)),
        ],
        given={"boxes": boxes, "tries": tries},
    )


KINDS = (
    above_the_expected,
    squared_gaps,
    failed_scales,
    simulated_guessers,
    any_false_alarm,
    a_clever_dog,
)
