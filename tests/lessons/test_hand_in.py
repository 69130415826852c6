"""Work done at home, and the text that carries it to the teacher."""

import json
import textwrap
import zlib
from base64 import b32encode
from dataclasses import replace

import pytest
from at_home import at_home, do, go, hand_in, homework, whole_lesson
from hypothesis import given, settings
from hypothesis import strategies as st
from learning import NUMBERS, alone, lesson
from places import FIXTURES
from widgets import arrive, offered, press, stored, text

from tasban.lessons import Lesson
from tasban.lessons.at_home import HomeLessonView, HomeworkView
from tasban.lessons.hand_in import MOST_BYTES, clean_name, find_all
from tasban.lessons.handing_in import LONGEST_MESSAGE
from tasban.lessons.steps.step import pupil_rng
from tasban.text import InputError
from tasban.text.numbers import localised
from tasban.text.typed_json import to_plain

SENT = (FIXTURES / "hand-in-homework-format-1.txt").read_text(encoding="utf-8-sig")


def read(sent):
    (found,) = find_all(sent)
    return found.read()


def packed(content):
    return "TASBAN-WORK-1-" + b32encode(zlib.compress(content)).decode()


def test_format_1_opens():
    made = read(SENT)
    assert (made.name, made.lesson, made.kind) == ("Sara Ahmadi", "lesson-3", "homework")
    marks = [[answer.right for answer in task.tries] for task in made.tasks]
    assert marks == [[False, True], [True], [True], [], []]
    made = read((FIXTURES / "hand-in-lesson-format-1.txt").read_text(encoding="utf-8"))
    assert (made.name, made.lang, made.kind) == ("علی کریمی", "fa", "lesson")
    forms = {answer.form for task in made.tasks for answer in task.tries}
    assert forms == {"typed", "chosen", "squares", "boxes"}


def test_stored_homework_of_format_1_is_handed_in_whole_whatever_became_of_the_lesson():
    page = at_home(lesson(5))
    arrive(page, stored=(FIXTURES / "homework-format-1.json").read_text())
    tried = [(task.question, task.tries) for task in read(hand_in(page)).tasks if task.tries]
    assert tried == [(task.question, task.tries) for task in read(SENT).tasks[:3]]


def test_newer_homework_is_left_as_it_is():
    page = at_home(lesson(3))
    reply = arrive(page, stored='{"format": 2}')
    assert "newer Tasban" in text(page)
    assert not reply.set_aside
    assert press(page, "step:practice-1").store is None


@pytest.mark.parametrize("number", NUMBERS)
@pytest.mark.sweep
def test_every_lesson_and_its_homework_fit_in_a_message(number):
    for send in (homework, whole_lesson):
        sent = send("سارا احمدی", number, "fa", slips=range(99))
        counted = [task for task in read(sent).tasks if task.counts]
        assert len(sent) < LONGEST_MESSAGE
        assert counted
        assert all(task.tries[-1].right for task in counted)


def test_each_pupil_has_their_own_numbers_and_keeps_them_in_either_language():
    def keys(page):
        return tuple(step.key for step in page.view.steps[:-1])

    assert len({keys(at_home(lesson(3), seed=seed)) for seed in range(8)}) == 8
    english, persian = do(at_home(lesson(3), seed=4), upto=2), at_home(lesson(3, "fa"), seed=5)
    arrive(persian, stored=stored(english))
    assert keys(persian) == keys(english)
    assert [len(task.tries) for task in read(hand_in(persian)).tasks] == [1, 1, 0, 0, 0, 0]


def test_this_python_draws_the_numbers_that_a_pupils_browser_does():
    rng = pupil_rng(1, 0, "homework")
    drawn = [rng.randint(2, 99), rng.choice(range(99)), *rng.sample(range(9), 3)]
    assert [*drawn, *rng.choices(range(99), k=2)] == [63, 17, 5, 4, 8, 61, 87]


def test_a_lesson_at_home_shares_its_work_and_homework_keeps_its_own():
    page, other = do(at_home(lesson(2), HomeLessonView), upto=3), alone(lesson(2))
    arrive(other, stored=stored(page))
    assert other.view.room.entries() == page.view.room.entries() != []
    assert other.view.store_key == page.view.store_key != HomeworkView(lesson(2)).store_key


def test_handing_in_early_skips_no_step_and_the_text_follows_the_work():
    page = do(at_home(lesson(2), HomeLessonView), upto=2)
    press(page, "hand-in-now")
    assert "not an exam" in text(page)
    press(page, "hand-in", pupil="<b>Sara</b>")
    assert "<b>Sara" not in page.frame.html
    assert "Sara" not in stored(page)
    press(page, f"step:{page.view.steps[2].id}")
    page.view.room.withdraw(page.view.room.entries())
    go(page, page.view.steps[-1])
    assert "save" not in offered(page)


@pytest.mark.parametrize("view", [HomeworkView, HomeLessonView])
def test_a_pupil_is_reminded_until_all_their_work_is_handed_in(view):
    def is_reminded_at_the_next_visit(page):
        arrive(later := at_home(lesson(2), view), stored=page.view.stored())
        go(later, later.view.steps[0])
        return "you have not handed in" in text(later)

    page = at_home(lesson(2), view)
    assert not is_reminded_at_the_next_visit(page)
    assert is_reminded_at_the_next_visit(do(page, upto=2))
    hand_in(page)
    assert not is_reminded_at_the_next_visit(page)
    assert is_reminded_at_the_next_visit(do(page, upto=4))


def test_the_same_work_is_the_same_hand_in_at_any_time():
    made = read(SENT)
    assert replace(made, time=5).work_done == made.work_done != replace(made, seed=2).work_done


def test_homework_needs_practice():
    made = Lesson("bare", "Bare")
    made.tell("only", "Nothing to do.")
    with pytest.raises(InputError, match="no practice"):
        HomeworkView(made)
    assert read(hand_in(at_home(made, HomeLessonView))).tasks == ()


@settings(max_examples=40)
@given(
    st.integers(5, 120),
    st.sampled_from(["\n", "\r\n", "\n> ", " ", "\u00a0"]),
    st.lists(st.tuples(st.integers(0, 900), st.sampled_from("\u200c\u200f\u202b\u2068\xad\ufeff"))),
    st.sampled_from([str, str.lower, lambda sent: localised(sent, "fa")]),
    st.text("TASBAN-1 سلام\n"),
)
def test_what_a_messenger_does_to_a_text_makes_no_difference(width, wrap, marks, change, after):
    sent = wrap.join(textwrap.wrap(change(SENT), width))
    for place, mark in marks:
        sent = sent[:place] + mark + sent[place:]
    assert read(f"[20:05] سلام\n{sent}{after}") == read(SENT)


@given(st.integers(SENT.index("-1-") + 3, len(SENT) - 3), st.sampled_from(["", "A", "7", "AB"]))
def test_a_changed_letter_is_never_read_as_other_work(place, letters):
    (found,) = find_all(SENT[:place] + letters + SENT[place + 1 :])
    assert found.label.startswith("Sara Ahmadi")
    try:
        assert found.read() == read(SENT)
    except InputError as error:
        assert "damaged" in str(error)


@pytest.mark.parametrize(
    "sent",
    [
        SENT[:-40],
        packed(b" " * MOST_BYTES + json.dumps(to_plain(read(SENT))).encode()),
        packed(b"[" * 100_000),
        packed(b'{"lesson": 1}'),
        packed(json.dumps(to_plain(read(SENT)) | {"title": "\ud800"}).encode()),
        packed(json.dumps(to_plain(read(SENT)) | {"name": "x" * 61}).encode()),
    ],
    ids=["cut", "huge", "deep", "incomplete", "half a character", "long name"],
)
def test_a_damaged_hand_in_is_refused(sent):
    with pytest.raises(InputError, match="damaged"):
        read(sent)


def test_a_newer_hand_in_is_refused():
    with pytest.raises(InputError, match="newer Tasban"):
        read(SENT.replace("WORK-1-", "WORK-2-"))


def test_a_name_keeps_its_half_spaces_and_loses_what_turns_text():
    assert clean_name(" علی\u200cرضا \n\u202e کریمی\x00") == "علی\u200cرضا کریمی"


def test_back_from_an_early_hand_in_opens_the_first_question_still_to_do():
    page = do(at_home(lesson(2)), upto=2)
    press(page, "hand-in-now", "step:practice-2")
    assert "Question 3 of 6" in text(page)
