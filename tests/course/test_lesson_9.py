from fractions import Fraction

import icepool
import pytest
from by_hand import answers, share, step
from learning import alone, lesson
from widgets import press, text

from tasban.lessons import Race, paper
from tasban.lessons.pictures.race import standings
from tasban.lessons.pictures.simulated_runs import usual


def wins(throw):
    """A game is a five-sided die, which the better player wins on three faces."""
    return sum(die <= 3 for die in throw)


def test_the_answers():
    first_wins = [share(lambda t, k=k: wins(t[:k]) == wins(t) == k, 3, faces=5) for k in (3, 2, 1)]
    assert answers(9) == {
        "orders": [1, first_wins[0], 3, first_wins[1], 3, first_wins[2]],
        "match": share(lambda t: wins(t) >= 2, 3, faces=5),
        "choice": 54 - 48,
        "luck": 0,
        "league": [11, 14, 8, 15 - 11, 13 - 14, 5 - 8],
        "fluke": share(lambda t: t.count(1) >= 7, 10, faces=2),
    }


def test_the_choices():
    assert step(9, "guess").right == 2
    assert step(9, "again").answer.id == "roll"
    assert "about 55%" in step(9, "next-season").answer.text()
    assert usual(0.5, 1000)[1] < 560 and usual(0.5, 10)[1] >= 7
    assert "560" in step(9, "exit").answer.text()


@pytest.mark.parametrize("games", [1, 2, 3, 10, 100])
def test_the_chances_of_being_ahead_level_and_behind(games):
    lead = games @ icepool.Die([1, 1, 1, -1, -1])
    exact = [float(lead.probability(sign, 0)) for sign in (">", "==", "<")]
    assert standings(0.6, games) == pytest.approx(exact)


def test_half_the_edge_needs_four_times_the_games():
    assert usual(0.6, 80)[0] <= 40 and usual(0.6, 120)[0] > 60
    assert standings(0.55, 400)[0] == pytest.approx(standings(0.6, 100)[0], abs=0.005)


def test_both_sliders_change_the_chances_and_none_is_called_certain():
    page = alone(lesson(9), "race")
    assert "ahead ≈ 65% level 0% behind ≈ 35%" in text(page)
    press(page, "slide:race:games", value="27")
    assert "ahead > 99% level < 1% behind < 1%" in text(page)
    page = alone(lesson(9), "edge")
    press(page, "slide:edge:slider0", value="4")
    assert "ahead ≈ 82% level ≈ 5% behind ≈ 13%" in text(page)
    assert standings(0.99, 1000)[0] < 1


@pytest.mark.parametrize(
    ("chance", "names", "start"),
    [(Fraction(3, 2), ["A", "B"], 1), (0.6, ["A"], 1), (0.6, "AB", 1), (0.6, ["A", "B"], 7)],
)
def test_a_race_refuses_what_it_cannot_draw(chance, names, start):
    with pytest.raises(ValueError, match=r"This picture|two rivals"):
        Race(chance, names, start=start)


def test_the_printed_races_keep_their_names_and_axes():
    for sheet in (paper.worksheet(lesson(9)), paper.key(lesson(9))):
        assert sheet.count("number of games<") == sheet.count("Weaker<") == 2
