from fractions import Fraction

import numpy as np
import pytest
from by_hand import answers, dud, share, step
from learning import alone, lesson
from widgets import press, text

from tasban.lessons import Area


def sixy(throw):
    return throw.count(6) > 1


def test_the_answers():
    weak, whole = share(lambda t: dud(t, (1, 2)), 6), share(dud, 6)
    people = [(n < 20, n % 10 > 0 if n < 20 else n % 10 == 0) for n in range(1000)]
    cells = [people.count((ill, positive)) for ill in (True, False) for positive in (True, False)]
    assert answers(5) == {
        "possible": 11,
        "high": share(lambda t: sum(t) > 9, 2, lambda t: 6 in t),
        "turned": share(lambda t: 6 in t, 2, lambda t: sum(t) > 9),
        "backward": share(dud, 6, sixy),
        "test": cells,
        "positive": Fraction(cells[0], cells[0] + cells[2]),
        "exit": Fraction(8, 50),
        "bayes": weak / (weak + whole),
    }
    assert step(5, "guess").right == 0


def test_a_lone_pupil_sees_the_two_shares_on_either_side_of_a_half():
    rolling = step(5, "openings")
    chances = [*map(float, rolling.trial.exact(6, 0))]
    both, dud_only, sixes_only, _ = (
        np.random.default_rng(1).multinomial(rolling.least, chances, 20_000).T
    )
    assert np.mean((both > dud_only) & (both < sixes_only)) > 0.9


def test_a_condition_changes_the_fraction_and_the_slider_its_value():
    page = alone(lesson(5), "duds")
    press(page, "set:duds:given:1")
    assert "P( 2 or more sixes | Dud ) = 3331 4051 ≈ 82%" in text(page)
    press(page, "set:duds:given:3")
    assert "P( Dud | 2 or more sixes ) = 3331 12281 ≈ 27%" in text(page)
    page = alone(lesson(5), "rare")
    press(page, "set:rare:given:3", "slide:rare:slider0", value="9")
    assert "Ill: 100 of 1,000" in text(page)
    assert "P( Ill | Positive ) = 90 180 = 50%" in text(page)


@pytest.mark.parametrize(
    "counts", [[[1, 2]], [[1, 2], [3, -1]], [[0, 0], [1, 1]], [[1, 2], [3, 0.5]]]
)
def test_an_area_refuses_what_it_cannot_draw(counts):
    with pytest.raises(ValueError, match=r"Area|whole numbers"):
        Area(["a", "b"], ["c", "d"], counts)
