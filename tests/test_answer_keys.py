"""Every answer of the course, found again by listing ordered throws one by one."""

from fractions import Fraction as F  # noqa: N817
from functools import cache
from itertools import product
from random import Random

import icepool
import pytest
from learning import NUMBERS, lesson

from tasban.lessons.steps.ask import Ask
from tasban.lessons.steps.colour import Colour
from tasban.lessons.steps.fill import Fill


def every(dice, faces=6):
    return list(product(range(1, faces + 1), repeat=dice))


def share(event, dice, given=bool, faces=6):
    cases = list(filter(given, every(dice, faces)))
    return F(sum(map(bool, map(event, cases))), len(cases))


def dud(throw, cannons=(1, 2, 3, 4, 5)):
    return all(throw.count(face) < 2 for face in cannons)


def sixy(throw):
    return throw.count(6) > 1


@cache
def reach(needed, left):
    if needed <= 0 or not left:
        return F(needed <= 0)
    later = (
        reach(needed - t.count(5), left - t.count(5) - t.count(6)) for t in every(left) if 5 in t
    )
    return sum(later) / 6**left


def last_die(kept, top=()):
    def worms(tile):
        return 1 + (tile >= 25) + (tile >= 29) + (tile >= 33)

    def gain(face):
        total = sum(min(die, 5) for die in (*kept, face))
        tiles = [t for t in range(21, 37) if t <= total and t not in top and face not in kept]
        return worms(max(tiles)) if tiles else -sum(map(worms, top))

    return F(sum(map(gain, range(1, 7))), 6)


def keys():
    weak, whole = share(lambda t: dud(t, (1, 2)), 6), share(dud, 6)
    fives = [share(lambda t, n=n: t.count(5) == n, 2) for n in range(3)]
    at_once, one_more = share(lambda t: t.count(5) > 1, 3), share(lambda t: 5 in t, 2)
    kept = (6, 6, 4, 4, 4, 1, 1)
    return {
        "1": {"share": F(3, 25), "pool": F(10, 100), "beads": 200},
        "2": {
            "colour": 10,
            "table": [25, *fives[:2], 1, fives[2]],
            "some": one_more,
            "exit": share(lambda t: {*t} == {1, 2}, 2),
            "three": share(lambda t: t.count(5) == 1, 3),
        },
        "3": {
            "colour": 11,
            "none": sum(5 not in t for t in every(3)),
            "some": share(lambda t: 5 in t, 3),
            "exit": share(lambda t: 6 in t, 4),
            "worms": (8 @ (icepool.d6 == 6)).probability(2),
        },
        "4": {
            "three": weak**3,
            "next": F(376, 729),
            "third": weak**2 - weak**3,
            "exit": F(1, 6),
            "wait": 1 / (1 - weak),
        },
        "5": {
            "table": [
                sum(dud(t) and not sixy(t) for t in every(6)),
                sum(sixy(t) and not dud(t) for t in every(6)),
            ],
            "forward": share(sixy, 6, dud),
            "backward": share(dud, 6, sixy),
            "exit": F(8, 50),
            "bayes": weak / (weak + whole),
        },
        "6": {
            "tree": [at_once, one_more, F(1, 6)],
            "path": share(lambda t: t[:3].count(5) == 1 and 6 not in t[:3] and 5 in t[3:], 5),
            "total": reach(2, 3),
            "exit": share(lambda t: 5 in t[:2] and t[2] > 4, 3),
            "backwards": at_once / reach(2, 3),
        },
        "7": {
            "table": [F(3, 6), F(2, 6), F(1, 6)],
            "mean": last_die(kept),
            "risky": last_die(kept, (21,)),
            "exit": F(2, 3),
            "even": F(1, 3),
        },
        "8": {
            "score": 44,
            "share": pytest.approx(0.51, abs=0.02),  # Chi-squared, 4.4 on 5 degrees.
            "alarms": (15 @ (icepool.d20 == 1) > 0).probability(True),
        },
        "9": {
            "choice": 54 - 48,
            "luck": 0,
            "match": share(lambda t: sum(d <= 3 for d in t) >= 2, 3, faces=5),
            "fluke": share(lambda t: t.count(1) >= 7, 10, faces=2),
        },
    }


def answer(step):
    if isinstance(step, Fill):
        return [blank.answer for blank in step.blanks]
    return len(step.squares) if isinstance(step, Colour) else step.asked.answer


def test_the_lessons_answers():
    expected = keys()
    for number in NUMBERS:
        steps = [step for step in lesson(number).steps if isinstance(step, Ask | Fill | Colour)]
        assert {step.id: answer(step) for step in steps} == expected[number]


def test_the_decisions_and_predictions():
    def step(number, name):
        return next(step for step in lesson(number).steps if step.id == name)

    decided = [(2, "decide"), (3, "decide"), (6, "decide"), (7, "owning"), (7, "other")]
    assert [step(*where).answer.id for where in decided] == ["roll", "roll", "fire", "stop", "stop"]
    assert last_die((6, 5, 5, 4, 2, 2, 1)) < 1
    assert [step(n, "guess").right for n in range(1, 9)] == [2, 0, 0, 1, 0, 2, 2, 2]
    rng = Random(1)
    lopsided = sum(max(map(rng.choices(range(6), k=60).count, range(6))) >= 15 for _ in range(5000))
    assert lopsided / 5000 == pytest.approx(float(lesson(8)._numbers["lopsided"]), abs=0.025)
