"""How a distribution and a policy show themselves: as HTML in a notebook, and as figures."""

import re

import pytest
from own_games import defined

from tasban import Roll, Score, dice_game, distribution, policy


def bare(value):
    return " ".join(re.sub("<[^>]+>", " ", value._repr_html_()).split())


def bar_heights(value):
    return [float(height) for height in re.findall(r"v-([\d.]+)h", value._repr_html_())]


def test_a_distribution_gives_decimals_short_fractions_and_what_is_cut():
    shown = bare(distribution(defined("exploding")))
    assert "Mean 4.200000 (21/5)" in shown
    assert "7 0.027778 (1/36)" in shown
    assert "The values have no end" in shown
    worms = bare(distribution("game=heckmeck"))
    assert "/" not in worms
    assert "no end" not in worms


def test_estimates_say_so():
    fleet = "game=tasban&ships=3.12.1,2.34.1,3.1.1&held=11&left=2"
    assert "estimates" in bare(distribution(fleet))
    assert "estimates" in bare(policy(fleet))
    assert "estimates" in distribution(fleet).figure().layout.title.text


@pytest.mark.parametrize(
    "faces", [[7], [-3, 0.5, 1 / 3], [0, 10**12], [0.001, 0.002], range(-500, 500), [0.1, 0.3]]
)
def test_any_values_get_a_short_chart_that_leaves_none_out(faces):
    roll = Roll(1, lambda dice: Score(dice[0]), faces)
    scores = distribution(dice_game("Odd faces", lambda _state: roll, 0))
    assert len(scores._repr_html_()) < 6000
    assert "beyond the chart" not in bare(scores)
    assert len(set(bar_heights(scores))) == 1
    assert sum(scores.figure("fa").data[0].y) == pytest.approx(1)


def test_a_policy_shows_its_ends_and_escapes_a_users_text():
    rows = policy(defined("pig"), lambda here: "hold" if here.state >= 25 else "roll")
    assert "30 decisions. Visits × cost adds up to 0.144613." in bare(rows)
    assert rows._repr_html_().count("<tr>") == 14
    assert "<i>" not in policy(defined("race"))._repr_html_()
    assert "no decision" in bare(policy(defined("exploding")))


def test_a_distributions_figure_has_titled_axes_in_both_languages():
    worms = distribution("game=heckmeck&kept=WW554")
    english, persian = worms.figure(), worms.figure("fa")
    assert english.data[0].x == (0, 2, 3, 4)
    assert (english.layout.xaxis.title.text, english.layout.yaxis.title.text) == ("Worms", "Chance")
    assert "احتمال" in persian.layout.yaxis.title.text
    assert persian.layout.xaxis.ticktext == ("۰", "۱", "۲", "۳", "۴")


def test_a_policys_figure_maps_each_move_and_admits_what_it_cannot_show():
    roll, hold = policy(defined("pig")).figure("total").data
    assert (roll.name, max(roll.x), hold.name, min(hold.x)) == ("Roll", 19, "Hold", 20)
    assert roll.marker.symbol != hold.marker.symbol
    rows = policy("game=heckmeck&kept=WW554")
    mixed = rows.figure("total", "left")
    assert mixed.data[-1].name == "It depends"
    assert "does not show" in mixed.layout.title.text
    assert not [trace for trace in mixed.data if "tile" in trace.name]  # It is not always one tile.
    narrowed = rows.where(phase="stop_or_roll", kept="WW554").figure("total", "phase")
    assert [trace.name for trace in narrowed.data] == ["Roll again"]
    for ask in (lambda: rows.figure("totl"), lambda: rows.where(totl=1)):
        with pytest.raises(ValueError, match='no field "totl"; use phase, kept'):
            ask()
