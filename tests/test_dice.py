import copy
import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from tasban import dice
from tasban.lessons import OneThrow, chance


@pytest.mark.parametrize("count", range(1, 9))
def test_counts_agree_with_icepool(count):
    assert dict(dice.throws(count)) == dict(icepool.d6.pool(count).expand().items())


def test_counts_agree_with_enumeration():
    every = Counter(tuple(sorted(faces)) for faces in product(range(1, 7), repeat=4))
    assert dict(dice.throws(4)) == every


def test_a_seeded_roll_repeats():
    assert (
        dice.cup(8).roll(random.Random(3))
        == dice.cup(8).roll(random.Random(3))
        != dice.cup(8).roll(random.Random(4))
    )


@pytest.mark.parametrize("count", [2, 3, 8])
def test_a_condition_sees_the_dice_as_thrown(count):
    assert chance(lambda d: d[0] == 6, dice=count) == Fraction(1, 6)
    assert chance(lambda d: d[0] == 6, dice=count, sort=True) == Fraction(1, 6**count)


def test_so_does_what_is_given():
    found = chance(lambda d: sum(d) == 8, dice=2, given=lambda d: d[0] == 3)
    assert (found.ways, found.total) == (1, 6)
    with pytest.raises(ValueError, match="No throw meets"):
        chance(bool, dice=2, given=lambda d: sum(d) > 12)


def test_many_dice_are_counted_only_sorted():
    high = chance(lambda d: sum(d) >= 50, dice=12, sort=True)
    assert high == (12 @ icepool.d6).probability(">=", 50)
    with pytest.raises(ValueError, match=r"sort=True.*order is lost"):
        chance(lambda d: d == (3, 1, 4, 1, 5, 2, 6, 5, 3), dice=9)
    assert chance(lambda coins: "".join(coins) == "HTTHTHHHT", 9, faces="HT") == Fraction(1, 512)


def test_a_counted_chance_keeps_its_count():
    double = dice.Counted(6, 36)
    assert (str(double), f"{double}", repr(double)) == ("6/36", "6/36", "Counted(6, 36)")
    for twin in copy.copy(double), copy.deepcopy(double), pickle.loads(pickle.dumps(double)):
        assert (twin.ways, twin.total, twin) == (6, 36, Fraction(1, 6))


@pytest.mark.parametrize(("sort", "exact"), [(False, Fraction(1, 6)), (True, Fraction(1, 36))])
def test_an_experiments_exact_line_and_its_trials_see_the_same_dice(sort, exact):
    trial = OneThrow(2, {"Six first": lambda d: d[0] == 6, "Other": bool}, sort=sort)
    results = [trial.result([throw]) for throw in product(range(1, 7), repeat=2)]
    assert trial.exact(2, 0)[0] == Fraction(results.count(0), 36) == exact
