import random
from collections import Counter
from itertools import product

import icepool
import pytest

from tasban import dice


@pytest.mark.parametrize("count", range(1, 9))
def test_counts_agree_with_icepool(count):
    assert dict(dice.throws(count)) == dict(icepool.d6.pool(count).expand().items())


def test_counts_agree_with_enumeration():
    every = Counter(tuple(sorted(faces)) for faces in product(range(1, 7), repeat=4))
    assert dict(dice.throws(4)) == every


def test_a_seeded_roll_repeats():
    assert (
        dice.roll(8, random.Random(3))
        == dice.roll(8, random.Random(3))
        != dice.roll(8, random.Random(4))
    )
