import re
from fractions import Fraction
from itertools import permutations

import pytest
from by_hand import answers, dud, every, share, step
from learning import alone, lesson
from widgets import press, text

from tasban.lessons import LongRun, paper
from tasban.lessons.pictures.picture import Controls
from tasban.text import InputError
from tasban.ui.markup import el
from tasban.ui.screen import Screen


def reading(name, after, seed):
    touch = step(4, name)
    controls = Controls(touch.to_words, Screen("en"), name, {"after": after}, seed=seed)
    return el("div", touch.touched.draw(controls).reading).text()


def test_the_answers():
    weak = share(lambda t: dud(t, (1, 2)), 6)
    first_pair_on = [weak**duds * (1 - weak) for duds in range(4)]
    draws = [own for own in permutations(range(10), 3) if max(own[:2]) < 5]
    found = answers(4)
    assert float(found.pop("wait")) == pytest.approx(sum(float(weak) ** n for n in range(99)))
    assert found == {
        "coin": [len(every(3, 2)), Fraction(1, 8), 2, Fraction(1, 2)],
        "both": Fraction(2, 6) * Fraction(4, 6),
        "three": 1 - sum(first_pair_on[:3]),
        "next": Fraction(376, 729),
        "third": weak**2 - weak**3,
        "within": sum(first_pair_on),
        "lottery": 1 - Fraction(34, 40),
        "bag": Fraction(sum(own[2] < 5 for own in draws), len(draws)),
        "exit": share(lambda t: t[3] == 6, 4, lambda t: t[:3] == (6, 6, 6)),
    }
    assert step(4, "guess").right == 1
    assert step(4, "swap").answer.text() == "It makes no difference"


@pytest.mark.parametrize(("name", "percent"), [("run", 100 * 376 / 729), ("bagfuls", 25)])
def test_the_long_run_seldom_misleads_about_what_follows_two_alike(name, percent):
    shares = [re.search(r"20,000: \D*(\d+)%", reading(name, 2, seed))[1] for seed in range(40)]
    assert sum(abs(int(own) - percent) < 2 for own in shares) >= 36


def test_the_exact_chance_moves_for_the_bag_and_not_for_the_dice():
    dice, bag = alone(lesson(4), "run"), alone(lesson(4), "bagfuls")
    for after, exact in enumerate(["3 6 = 50%", "2 5 = 40%", "1 4 = 25%", "= 0%", "3 4 = 75%"]):
        press(dice, f"set:run:after:{after}")
        press(bag, f"set:bagfuls:after:{after}")
        assert "376 729 ≈ 52%" in text(dice)
        assert exact in text(bag).partition("Exact")[2]


def test_the_key_counts_the_marks_that_the_worksheet_draws():
    sheet = paper.task(step(4, "run"), solved=False).html()
    crosses = re.findall(r"M([\d.]+) (\d+)l8", sheet)
    duds = {int(y) // 20 * 20 + int(float(x) / 16.8) for x, y in crosses}
    after = [n in duds for n in range(2, 120) if {n - 2, n - 1} <= duds]
    key = paper.task(step(4, "run"), solved=True).text()
    assert f"After two duds: {sum(after)} of {len(after)}" in key
    assert "After two duds:" not in sheet


@pytest.mark.parametrize(
    "wrong",
    [
        {},
        {"chance": 0.5},
        {"chance": Fraction(1)},
        {"chance": Fraction(1, 2), "bag": (2, 2)},
        {"bag": (11, 2)},
        {"bag": 4},
        {"bag": (1, 5)},
        {"bag": (3, 3), "after": {"?": "c"}},
        {"bag": (3, 3), "after": {}},
    ],
)
def test_a_long_run_refuses_what_it_cannot_draw(wrong):
    with pytest.raises(InputError, match=r"LongRun|bag"):
        LongRun(["a", "b"], **{"after": {"Two": ["a", "a"]}} | wrong)


def test_the_worksheet_has_boxes_for_both_runs_and_says_what_to_write():
    task = paper.task(step(4, "invented"), solved=False)
    assert task.html().count("tb-gap") == 2 * 20
    assert "✕ Dud" in task.text()
