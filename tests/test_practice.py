"""Every practice question, answered again by another route."""

from fractions import Fraction as F  # noqa: N817
from functools import cache
from itertools import product
from random import Random

import icepool
import pytest

from tasban.exercises.practice import MAKERS


def every(dice, faces=6):
    return list(product(range(1, faces + 1), repeat=dice))


def share(event, dice, given=bool, faces=6):
    cases = list(filter(given, every(dice, faces)))
    return F(sum(map(bool, map(event, cases))), len(cases))


def dud(throw, cannons=(1, 2, 3, 4, 5)):
    return all(throw.count(face) < 2 for face in cannons)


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


def two_dice(event, a, b):
    tests = {
        "one": lambda t: (t[0] == a) != (t[1] == a),
        "both": lambda t: {*t} == {a, b},
        "neither": lambda t: not {*t} & {a, b},
        "either": lambda t: {*t} & {a, b},
        "no-six": lambda t: a in t and max(t) < 6,
    }
    return share(tests[event], 2)


def from_a_table(cannons, sixes, of_duds):
    events = [lambda t: t.count(6) >= sixes, lambda t: dud(t, cannons)]
    return share(events[not of_duds], 6, events[of_duds])


SECOND_ROUTES = {
    "relative_frequency": lambda duds, openings: F(duds, openings),
    "expected_count": lambda percent, openings: F(percent * openings, 100),
    "two_dice": two_dice,
    "sum_of_two": lambda least: share(lambda t: sum(t) >= least, 2),
    "another_alike": lambda faces, dice: share(lambda t: min(t) <= faces, dice),
    "a_new_face": lambda faces, dice: share(lambda t: min(t) <= faces, dice),
    "after_a_run": lambda dice: share(lambda t: 1 not in t, dice),
    "a_run_to_come": lambda roll: share(lambda t: 1 in t and t.index(1) == roll - 1, roll),
    "from_a_table": from_a_table,
    "given_a_hit": lambda dice: share(lambda t: t.count(1) > 1, dice, lambda t: 1 in t),
    "reach_a_group": lambda dice: reach(2, dice),
    "hit_through_a_defence": lambda dice, sails: share(
        lambda t: 1 in t[1:] and t[0] > sails, dice + 1
    ),
    "worth_of_rolling": last_die,
    "expected_faces": lambda dice: (dice @ (icepool.d6 == 6)).mean(),
    "stray_score": lambda counts: sum(n * n for n in counts) - F(sum(counts) ** 2, 6),
    "false_alarm": lambda groups, odds: (groups @ (icepool.d(odds) == 1) > 0).probability(True),
    "wins_despite_the_odds": lambda tenths, games: share(
        lambda t: max(t) > tenths, games, faces=10
    ),
}


@pytest.mark.parametrize(
    "maker", dict.fromkeys(m for makers in MAKERS.values() for m in makers).keys()
)
def test_practice_questions(maker):
    for seed in range(12):
        question = maker(Random(seed))
        assert question.answer == SECOND_ROUTES[maker.__name__](**question.given)
        assert question.mark(str(question.answer)).right
