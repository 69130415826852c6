import re
from fractions import Fraction
from math import comb

import icepool
import numpy as np
import pytest
from by_hand import answers, every, share, step
from learning import alone, lesson
from widgets import press, text

from tasban.lessons import Samples, paper
from tasban.lessons.pictures.picture import Controls
from tasban.text import InputError
from tasban.ui.markup import el
from tasban.ui.screen import Screen


def rolled(throws, six=1 / 6):
    return np.random.default_rng(8).multinomial(throws, [(1 - six) / 5] * 5 + [six], 50_000)


def scores(throws, six=1 / 6):
    return ((rolled(throws, six) - throws // 6) ** 2).sum(axis=1)


def drawn(name, seed=0, **settings):
    touch = step(8, name)
    return touch.touched.draw(Controls(touch.to_words, Screen("en"), name, settings, seed=seed))


def reading(name, seed=0, **settings):
    return el("div", drawn(name, seed, **settings).reading).text()


def test_the_answers():
    found = answers(8)
    assert float(found.pop("estimate")) == pytest.approx(np.mean(scores(60) >= 140), abs=0.003)
    assert found == {
        "coin": [n for k in range(1, 5) for n in (comb(4, k), 2 * (k - 2) ** 2)],
        "tail": share(lambda t: t.count(1) != 2, 4, faces=2),
        "score": 44,
        "taste": Fraction(comb(5, 4) + 1, 2**5),
        "cups": min(n for n in range(1, 6) if len(every(n, 3)) > 20),
        "alarms": (15 @ (icepool.d20 == 1) > 0).probability(True),
    }


def test_the_prediction_and_the_choices():
    lopsided = np.mean(rolled(60).max(axis=1) >= 15)
    assert lopsided == pytest.approx(float(lesson(8)._numbers["lopsided"]), abs=0.01)
    assert step(8, "guess").right == np.abs(np.array([0, 0.05, 0.4, 1]) - lopsided).argmin()
    assert np.mean(rolled(1000)[:, 5] >= 250) < 0.001 < np.mean(rolled(12)[:, 5] >= 4)
    assert step(8, "exit").answer.text().startswith("250")
    assert "no sign" in step(8, "verdict").answer.text()


def test_a_lone_pupil_sees_fair_dice_pass_and_the_secret_die_caught_in_the_end():
    secret = float(step(8, "secret").trial.loaded)
    assert np.mean(scores(60, secret) > np.quantile(scores(60), 0.95)) < 0.5
    assert np.mean(scores(600, secret) > np.quantile(scores(600), 0.95)) > 0.98
    as_far = [re.search(r"(\d+) of 100", reading("pile", n, count=100))[1] for n in range(40)]
    assert min(map(int, as_far)) > 30
    assert np.mean([*map(int, as_far)]) == pytest.approx(100 * np.mean(scores(60) >= 44), abs=2.5)


@pytest.mark.parametrize(("size", "throws"), [(0, 60), (1, 180), (2, 600)])
@pytest.mark.parametrize("load", [0, 2, 5, 15])
def test_how_often_a_die_is_caught(size, throws, load):
    told = re.search(r"(\d+)% of tests", reading("load", throws=size, load=load))[1]
    caught = np.mean(scores(throws, (10 + load) / 60) > np.quantile(scores(throws), 0.95))
    assert int(told) == pytest.approx(100 * caught, abs=4)


def test_loading_only_turns_throws_into_sixes():
    def counts(load):
        figure = drawn("load", load=load).figure.html()
        return [*map(int, re.findall(r'tb-strong">(\d+)<', figure))]

    along = np.array([*map(counts, range(16))])
    assert set(along.sum(axis=1)) == {60}
    assert (np.diff(along[:, :5], axis=0) <= 0).all()
    assert along[-1, 5] > along[0, 5]


def test_samples_are_added_and_cleared():
    page = alone(lesson(8), "pile")
    press(page, "set:pile:count:11", "set:pile:count:111")
    assert " of 111" in text(page)
    assert "Ours: 44" in text(page)
    press(page, "set:pile:count:0")
    assert "Add some fair samples" in text(page)


def test_the_worksheet_keeps_our_score_back_and_needs_no_secret_die():
    assert "Ours" not in paper.task(step(8, "pile"), solved=False).text()
    assert " of 40" in paper.task(step(8, "pile"), solved=True).text()
    printed = {s.id: paper.task(s, solved=False).text() for s in lesson(8).steps}
    assert [name for name, words in printed.items() if "secret" in words] == ["secret"]


@pytest.mark.parametrize(
    "wrong",
    [
        {},
        {"counts": [10] * 5},
        {"counts": [10] * 5 + [-1]},
        {"counts": [0] * 6},
        {"counts": [1000] * 6},
        {"counts": [10] * 6, "throws": [60]},
        {"loads": [Fraction(1, 4)]},
        {"loads": [0.25], "throws": [60]},
        {"loads": [Fraction(1)], "throws": [60]},
    ],
)
def test_samples_refuses_what_it_cannot_draw(wrong):
    with pytest.raises(InputError, match="Samples"):
        Samples(**wrong)
