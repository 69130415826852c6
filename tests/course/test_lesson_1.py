import re
from fractions import Fraction
from math import comb

import icepool
import numpy as np
import pytest
from by_hand import answers, dud, share, step
from learning import alone, lesson
from widgets import html, press, text

from tasban.lessons import Funnel, paper
from tasban.lessons.pictures.simulated_runs import STOPS, runs, usual


def test_the_answers():
    high = share(lambda t: t[0] in (5, 6), 1)
    printed = "52661" + "35462" + "14352" + "26143"
    counts = {n: len(re.findall("[56]", printed[:n])) for n in (5, 10, 20)}
    assert answers(1) == {
        "one-die": high,
        "twenty": [cell for n, k in counts.items() for cell in (k, Fraction(k, n))],
        "expect": 450 * high,
        "share": Fraction(12, 100),
        "pool": Fraction(10, 100),
        "pin": Fraction(65, 100),
        "poll": 18 * 16,
        "beads": 200,
    }
    assert step(1, "guess").choices[step(1, "guess").right].text() == "1 in 12"
    assert round(1 / share(dud, 6)) == 12


def test_the_small_class_strays_more_often():
    p = share(dud, 6)

    def over_a_fifth(n):
        return 1 - sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n // 5 + 1))

    assert over_a_fifth(20) > 1000 * over_a_fifth(500)
    assert step(1, "exit").answer.text() == "The class with 20"


def test_a_lone_pupil_sees_groups_of_ten_disagree():
    groups = step(1, "openings").least // 10
    duds = np.random.default_rng(1).binomial(10, float(share(dud, 6)), (100_000, groups))
    assert np.mean((duds.min(axis=1) == 0) & (duds.max(axis=1) >= 2)) > 0.9


@pytest.mark.parametrize("trials", [1, 10, 30, 200])
def test_the_funnel_is_the_narrowest_that_cuts_a_fortieth_off_each_end(trials):
    count, (low, high) = trials @ icepool.Die([0, 0, 1]), usual(1 / 3, trials)
    assert count.probability("<", low) <= 0.025 < count.probability("<=", low)
    assert count.probability(">", high) <= 0.025 < count.probability(">=", high)


def test_simulated_runs_end_inside_the_funnel():
    low, high = usual(1 / 3, STOPS[-1])
    assert 0.92 < np.mean([low <= run[-1] <= high for run in runs(1 / 3, 1, 400)]) < 0.98


def test_dragging_narrows_the_funnel_and_new_runs_differ():
    page = alone(lesson(1), "funnel")
    press(page, "slide:funnel:trials", value="0")
    assert "about 10% to 60%" in text(page)
    press(page, "set:funnel:many:1", "slide:funnel:trials", value="20")
    assert "about 30% to 36%" in text(page)
    assert "These 20 runs" in text(page)
    assert len(html(page)) < 30_000
    before = re.findall('points="[^"]+"', html(page))
    press(page, "set:funnel:again:1")
    assert re.findall('points="[^"]+"', html(page)) != before


def test_a_secret_chance_and_a_worksheet_name_no_probability():
    assert not re.search(
        "exact|funnel|40%", text(alone(lesson(1), "other-pin")).split("This run")[0]
    )
    assert "33" not in paper.task(step(1, "funnel"), solved=False).text()
    assert "33.3%" in paper.task(step(1, "funnel"), solved=True).text()


@pytest.mark.parametrize(
    ("chance", "start"), [(0, 10), (1.0, 10), ("1/2", 10), (0.5, 5), (0.5, 2000)]
)
def test_a_funnel_refuses_what_it_cannot_draw(chance, start):
    with pytest.raises(ValueError, match="This picture"):
        Funnel(chance, "Heads", start=start)


def test_the_printed_funnels_keep_their_runs_and_axes():
    for sheet in (paper.worksheet(lesson(1)), paper.key(lesson(1))):
        assert sheet.count("number of trials<") == 2
        assert len(re.findall(r'<polyline[^>]* opacity="0.3"', sheet)) == 2 * 19
