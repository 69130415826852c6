from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tasban.exercises.questions import Question, Wrong
from tasban.text import InputError

ONE_FIVE = Question("", Fraction(10, 36), wrong=[Wrong(Fraction(1, 3), "thirds", "")])
MEAN = Question("", Fraction(7, 6), kind="number")
COUNT = Question("", 3331, kind="count")


@pytest.mark.parametrize(
    "typed",
    [
        "10/36",
        "5/18",
        " 5 / 18 ",
        "0.28",
        ".278",
        "0.2778",
        "28%",
        "27.8 %",
        "۲۸٪",
        "٪۲۸",
        "0,28",
        "۰/۲۸",
        "0/28",
        "۰٫۲۸",
        "۲۷/۸٪",
        "٥/١٨",
        "10 out of 36",
        "۱۰ از ۳۶",
        "۲۸ درصد",
        "≈0.28",
        "5/18.",
        "27 7/9%",
    ],
)
def test_right_answers(typed):
    assert ONE_FIVE.mark(typed).right


@pytest.mark.parametrize(
    "typed", ["0.27", "0.280", "27%", "2/7", "28/100", "-5/18", "0", "1", "۱/۴", "500"]
)
def test_wrong_answers(typed):
    assert ONE_FIVE.mark(typed)[:2] == (False, None)


def test_a_near_fraction_is_wrong():
    assert Question("", Fraction(13, 81)).mark("1/6") == (False, None, True)


@pytest.mark.parametrize("typed", ["1/3", "12/36", "33%", "۰/۳۳"])
def test_a_known_wrong_answer_is_recognised_in_any_form(typed):
    assert ONE_FIVE.mark(typed).wrong == 0


@pytest.mark.parametrize(
    ("question", "typed"),
    [
        (MEAN, "1 1/6"),
        (MEAN, "۷/۶"),
        (MEAN, "1.2"),
        (MEAN, "1,17"),
        (COUNT, "3,331"),
        (COUNT, "۳٬۳۳۱"),
        (Question("", Fraction(-1, 2), kind="number"), "−0.5"),
        (Question("", Fraction(3331, 4051)), "3,331/4,051"),
    ],
)
def test_other_kinds_of_answer(question, typed):
    assert question.mark(typed).right


@pytest.mark.parametrize(
    ("question", "typed", "asked"),
    [
        (ONE_FIVE, "28", "Do you mean 28%"),
        (ONE_FIVE, "0.3", "two figures"),
        (MEAN, "۱/۱۷", "1÷17 or 1.17"),
        (ONE_FIVE, "9**9**9", "one number"),
        (ONE_FIVE, "1e999999999", "one number"),
        (ONE_FIVE, "5/0", "one number"),
        (ONE_FIVE, "", "one number"),
        (ONE_FIVE, "1/" + "3" * 10_000, "too long"),
    ],
)
def test_what_cannot_be_marked_is_asked_again(question, typed, asked):
    with pytest.raises(InputError, match=asked):
        question.mark(typed)


@given(st.text("0123456789۵/.,%- _²e*", max_size=12), st.sampled_from(["en", "fa"]))
def test_nothing_typed_can_crash(typed, lang):
    try:
        assert ONE_FIVE.mark(typed, lang).right in (True, False)
    except InputError as error:
        assert error.words.text(lang)


@given(st.fractions(Fraction(1, 100), 1, max_denominator=9999), st.integers(3, 6))
def test_any_correct_rounding_is_right(exact, places):
    assert Question("", exact).mark(f"{float(exact):.{places}f}").right


def test_a_hidden_answer_does_not_show_in_what_is_asked_again():
    for tenths in range(1, 10):
        with pytest.raises(InputError, match="two figures"):
            ONE_FIVE.mark(f"0.{tenths}", blind=True)
    assert [MEAN.mark(typed, blind=True).right for typed in ("۱/۱۷", "۱/۱۸")] == [True, False]
