"""The room, through the pages of the teacher, the wall and the pupils, over one store."""

import csv
import io
import re
from datetime import datetime
from random import Random

import pytest
from learning import NUMBERS, lesson, work
from notebooks_of_users import LESSON, write_notebook
from teaching import Class
from widgets import (
    charts_are_valid,
    finish_jobs,
    frame,
    html,
    offered,
    press,
    tap,
    text,
    wake,
)

from tasban.app.classroom import pooling
from tasban.app.classroom.aliases import alias
from tasban.app.classroom.store import MOST_PUPILS
from tasban.lessons.editions import Translator
from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.marked import Marked
from tasban.text.dates import date_and_time


@pytest.mark.parametrize("number", NUMBERS)
@pytest.mark.sweep
def test_no_answer_reaches_a_phone_or_the_wall_before_the_reveal(tmp_path, number):
    room = Class(tmp_path, number)
    right, wrong = room.pupil(), room.pupil("fa")
    for step, persian in zip(right.view.lesson.steps, wrong.view.lesson.steps, strict=True):
        room.go(step.id)
        if isinstance(step, Marked):
            work(wake(right), step, right=False)
            before = html(right)
        work(wake(right), step)
        work(wake(wrong), persian, right=False)
        assert not [name for name in offered(right) if name.startswith(("step:", "solution:"))]
        for page in (right, wake(room.wall)):
            assert "exact:" not in str(frame(page))
            assert "Solution" not in text(page)
            assert "In fact" not in text(page)
        if isinstance(step, Marked):
            assert "2 of 2 have answered" in text(room.wall)
            assert not {"✓", "✗"} & {*before, *html(right)}
        if step.has_answer:
            press(wake(room.desk), f"reveal:{step.id}")
            assert charts_are_valid(wake(room.wall))
        if isinstance(step, Marked):
            assert "Right!" in text(wake(right))
            assert step.worked().html() in html(room.wall)


def test_pausing_a_latecomer_and_a_closed_room(tmp_path):
    room = Class(tmp_path, 2)
    early = room.pupil()
    press(room.desk, "move:guess")
    press(wake(early), "pick:guess:0")
    press(room.desk, "pause")
    tap(early, "lock:guess")  # Tapped before the phone heard of the pause.
    assert "Paused" in text(early)
    press(room.desk, "resume")
    assert "0 of 1" in text(room.desk)
    assert "Lock my prediction" in text(room.pupil())
    press(room.desk, "close")
    assert "closed" in text(wake(early))


def test_throws_pool_and_can_be_struck_out(tmp_path):
    room = Class(tmp_path, 1)
    honest, other, joker = room.pupil(), room.pupil(), room.pupil()
    room.go("openings")
    for pupil in (honest, other):
        press(wake(pupil), "roll:openings:10")
    press(wake(joker), "source:openings:tally", "tally:openings", count0="500")
    first, second, _joke = room.store.entries(1, "openings")
    assert first.value.throws != second.value.throws
    room.go("talk")
    assert "after 520 trials" in text(wake(room.wall))
    press(room.wall, "fold:entries", "strike:3:1")
    assert "after 20 trials" in text(room.wall)


def test_a_vote(tmp_path):
    room = Class(tmp_path, 1)
    pupil = room.pupil()
    press(room.desk, "fold:vote", "vote", position="game=tasban")
    assert "a choice to make" in text(room.desk)
    press(room.desk, "vote", position="http://x/page/tasban?game=tasban&held=55&left=3&lang=fa")
    press(wake(pupil), "vote:1:fire")
    assert "you win" not in text(pupil) + text(wake(room.wall))
    assert "Fire Roll again" in text(room.wall)
    press(room.wall, "reveal:vote:1")
    assert "Fire 1 Roll again 0" in text(room.wall)
    assert "you win about 51 games" in text(wake(pupil))
    assert "Estimated" not in text(pupil)


def test_a_vote_says_when_its_chances_are_estimates(tmp_path):
    room = Class(tmp_path, 1)
    pupil = room.pupil()
    press(room.desk, "fold:vote", "vote", position="game=heckmeck&goal=win&kept=WW4431")
    press(wake(room.wall), "reveal:vote:1")
    assert all("Estimated chances" in text(page) for page in (room.wall, wake(pupil)))


def test_a_self_paced_room_shows_progress(tmp_path):
    room = Class(tmp_path, 2, "self")
    press(room.pupil(), "step:guess")
    room.pupil()
    assert re.search(r"1\. The game .* 1 2\. Predict .* 1 3\. ", text(wake(room.desk)))


@pytest.mark.parametrize("number", NUMBERS)
@pytest.mark.sweep
def test_a_rehearsal_answers_every_step(tmp_path, number):
    room = Class(tmp_path, number, "rehearsal")
    for step in lesson(number).steps:
        room.go(step.id)
        wake(room.wall)
        assert "pretend" in text(room.wall)
        assert ("4 of 24 have answered" in text(room.wall)) == step.takes_answers


def test_results_export_reopen_and_delete(tmp_path):
    room = Class(tmp_path, 2)
    room.go("exit")
    for typed in ("1/36", "=1/18", "0.028"):
        press(room.pupil(), "answer:exit", answer=typed)
    press(wake(room.desk), "close", "fold:rooms", "fold:report:1")
    assert "Ignores order 2 Right 1" in text(room.desk)
    exported = press(room.desk, "csv:1").download.content.decode()
    assert [row[4:7] for row in csv.reader(io.StringIO(exported))][2:] == [
        ["'=1/18", "1", ""],
        ["0.028", "0", "Ignores order"],
    ]
    press(room.desk, "reopen:1")
    assert "3 of 3" in text(room.desk)
    press(room.desk, "close", "delete:1", "no:delete:1", "delete:1")
    assert room.store.rooms()
    press(room.desk, "yes:delete:1")
    assert room.store.rooms() == []
    assert not any(b"0.028" in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize("lang", ["en", "fa"])
def test_aliases_differ(lang):
    assert len({alias(n).text(lang) for n in range(1, MOST_PUPILS + 1)}) == MOST_PUPILS


def test_the_pupils_rules_meet_on_the_wall_without_their_names(tmp_path):
    room = Class(tmp_path, 9)
    room.go("rules-of-thumb")
    for least in "1225":
        pupil = room.pupil()
        press(pupil, "dial:0", "enter:rules-of-thumb", value=least)
    press(wake(room.wall), "contest:rules-of-thumb:10")
    finish_jobs(room.wall)
    assert text(room.wall).count("of 10;") == 4
    assert not any(str(alias(n)) in text(room.wall) for n in range(1, 5))
    room.store.start(room.store.open_room())
    assert "of 10;" not in text(wake(room.wall))


def test_the_quick_get_an_extension_that_is_marked_once_the_count_is_revealed(tmp_path):
    room = Class(tmp_path, 2)
    room.go("exit")
    pupil = room.pupil()
    press(pupil, "answer:exit", "fold:three", "answer:three", answer="75/216")
    assert "Right!" not in text(pupil)
    count = ("colour", "table", "some", "nine", "bars", "result")
    room.store.change(1, revealed=count[:-1])
    assert "Right!" not in text(wake(pupil))
    room.store.change(1, revealed=count)
    assert "75/216 : Right!" in text(wake(pupil))
    assert "Wait for the teacher" in text(pupil)


def test_aliases_of_stored_pupils_stay():
    assert [str(alias(n)) for n in (1, 110, 111)] == [
        "Green Dolphin",
        "Blue Falcon",
        "Green Dolphin 2",
    ]


def test_an_early_joke_comes_first_and_its_pupil_is_told(tmp_path):
    room = Class(tmp_path, 1)
    room.go("openings")
    honest, joker = room.pupil(), room.pupil()
    press(joker, "roll:openings:10", "source:openings:tally", "tally:openings", count1="999")
    for _roll in range(320):
        press(honest, "roll:openings:1")
    press(honest, "source:openings:tally", "tally:openings", count0="1", count1="29")
    press(wake(room.desk), "fold:entries")
    assert [name for name in offered(room.desk) if name.startswith("strike")] == ["strike:2:1"]
    assert "Red Comet — 1,009 trials Unusual Green Dolphin — 350 trials Pupils" in text(room.desk)
    press(room.desk, "strike:2:1")
    assert "struck out 999 of your trials" in text(wake(joker))
    assert "after 10 trials" in text(joker)
    press(room.desk, "fold:entries:openings:2", "strike-all:openings:2:1")
    press(wake(joker), "source:openings:virtual", "roll:openings:10")
    first, _joke, again = (s.entry for s in room.store.stored(1) if s.entry.pupil == 2)
    assert first.value.throws != again.value.throws
    assert "after 360 trials" in text(wake(room.wall))


def test_many_real_throws_that_are_each_likely_enough_add_up_to_unusual(tmp_path):
    room = Class(tmp_path, 8)
    room.go("ours")
    press(room.pupil(), "source:ours:real", *["face:6"] * 12)
    press(room.pupil(), "source:ours:real", *[f"face:{face}" for face in "123456654321"])
    press(wake(room.desk), "fold:entries")
    assert "Green Dolphin — 12 trials Unusual Red Comet — 12 trials Pupils" in text(room.desk)


def test_removing_a_pupil_and_closing_joining(tmp_path):
    room = Class(tmp_path, 1)
    room.go("openings")
    pupil = room.pupil()
    press(pupil, "roll:openings:10")
    press(wake(room.desk), "fold:pupils", "remove:1:1", "joining:0")
    tap(pupil, "roll:openings:10")
    assert "removed you" in text(pupil)
    assert "No trials yet" in text(wake(room.wall))
    assert room.answers() == room.store.entries(1) == []
    with pytest.raises(ValueError, match="closed joining"):
        room.pupil()
    press(room.desk, "remove:1:0", "joining:1")
    assert "after 10 trials" in text(wake(pupil))
    assert "Red Comet" in text(room.pupil())


def test_reopening_during_a_class_asks_first(tmp_path):
    room = Class(tmp_path, 1)
    room.store.start(room.store.open_room())
    press(wake(room.desk), "fold:rooms", "reopen:1")
    assert room.store.open_room().id == 2
    press(room.desk, "yes:reopen:1")
    assert room.store.open_room().id == 1


@pytest.mark.parametrize("revealed", ["guess", "result"])
def test_a_prediction_after_its_reveal_does_not_count(tmp_path, revealed):
    room = Class(tmp_path, 2)
    room.go("guess")
    pupil = room.pupil()
    press(pupil, "pick:guess:0")
    room.go(revealed)
    press(room.desk, f"reveal:{revealed}")
    room.go("guess")
    tap(pupil, "lock:guess")
    assert "too late" in text(pupil)
    assert room.store.entries(1) == []


@pytest.mark.parametrize("page", ["heckmeck", "tasban-rules"])
def test_a_vote_a_pause_and_the_end_reach_an_explorer(tmp_path, page):
    room = Class(tmp_path, 1)
    press(room.desk, "fold:vote", "explorers:1")
    pupil = room.pupil(page=page)
    before = html(pupil)
    press(room.desk, "vote", position="game=tasban&held=55&left=3")
    press(wake(pupil), "vote:1:roll")
    assert "1 of 1 have answered" in text(wake(room.desk))
    press(room.desk, "end-vote")
    assert html(wake(pupil)) == before
    for action, told in [("pause", "Paused"), ("close", "closed the room")]:
        press(room.desk, action)
        assert told in text(wake(pupil))


@pytest.mark.parametrize("number", NUMBERS)
@pytest.mark.sweep
def test_results_and_the_export_hold_every_question(tmp_path, number):
    room = Class(tmp_path, number)
    pupil, steps = room.pupil(), [step for step in lesson(number).steps if step.takes_answers]
    for step in steps:
        room.go(step.id)
        work(wake(pupil), step)
    answered = {row[2] for row in room.answers()}
    assert answered == {step.id for step in steps if not isinstance(step, Experiment)}
    assert all(step.prompt.html() in html(room.desk) for step in steps)
    assert "Nothing yet" not in text(room.desk)
    assert charts_are_valid(room.desk)


def test_results_hold_grids_and_every_vote_without_an_exit_step(tmp_path):
    colour = "lesson.colour('c', 'Doubles.', lambda dice: dice[0] == dice[1], solution='Six.')"
    write_notebook(tmp_path / "mine.ipynb", LESSON, colour)
    room = Class(tmp_path, "mine", own=tmp_path)
    pupils = room.pupil(), room.pupil()
    for pupil in pupils:
        press(pupil, "square:c:11", "square:c:25", "answer:c")
    press(wake(room.desk), "fold:vote")
    for number, (left, move) in enumerate([(3, "fire"), (4, "roll")], start=1):
        press(room.desk, "vote", position=f"game=tasban&held=55&left={left}")
        press(wake(pupils[0]), f"vote:{number}:{move}")
    assert [(row[1], row[4], row[7]) for row in room.answers()][1:] == [
        ("count", "11 25", "Doubles."),
        ("vote", "fire", "game=tasban&held=55&left=3"),
        ("vote", "roll", "game=tasban&held=55&left=4"),
    ]
    assert all(
        words in text(room.desk) for words in ("2✓", "Fire 1 Roll again 0", "Fire 0 Roll again 1")
    )


def test_an_english_lesson_stays_left_to_right_on_a_persian_wall(tmp_path):
    write_notebook(tmp_path / "mine.ipynb", LESSON, "lesson.tell('a', 'Roll 2 dice, please!')")
    room = Class(tmp_path, "mine", own=tmp_path, lang="fa")
    press(wake(room.wall), "lang:fa")
    for page in (room.wall, room.desk):
        assert frame(page).dir == "rtl"
        assert re.search('lang="en" dir="ltr"[^>]*>(<[^/>]*>)*Roll 2 dice, please!', html(page))


@pytest.mark.parametrize(
    ("day", "persian"),
    [
        ((2025, 3, 20), "۳۰ اسفند ۱۴۰۳"),
        ((2025, 3, 21), "۱ فروردین ۱۴۰۴"),
        ((1979, 2, 11), "۲۲ بهمن ۱۳۵۷"),
    ],
)
def test_persian_dates_are_solar_hijri(day, persian):
    when = datetime(*day, 9, 5).timestamp()
    assert date_and_time(when, "fa") == f"{persian}، ساعت ۰۹:۰۵"
    assert date_and_time(when, "en").endswith(f"{day[0]}, 09:05")


def test_the_teacher_picks_another_address(tmp_path):
    room = Class(tmp_path, 1)
    room.school.urls = {"http://10.0.0.5:1/": "Wi-Fi", "http://10.8.0.2:1/": "VPN"}
    press(wake(room.desk), "address:http://10.8.0.2:1/")
    assert "10.8.0.2:1" in text(wake(room.wall))
    room.school.urls, room.school.may_sleep = {"http://10.0.0.5:1/": "Wi-Fi"}, True
    assert "10.0.0.5:1" in text(wake(room.wall))
    assert "cannot keep this computer awake" in text(wake(room.desk))


@pytest.mark.parametrize("number", [1, 2, 3, 4, 8])
@pytest.mark.sweep
def test_joining_a_large_classs_batches_changes_no_count_on_the_wall(tmp_path, monkeypatch, number):
    room, rng = Class(tmp_path, number), Random(number)
    name = next(step.id for step in lesson(number).steps if isinstance(step, Experiment))
    room.go(name)
    pupils = [room.pupil(lang) for lang in ("en", "fa", "en")]
    monkeypatch.setattr(pooling, "_KEPT_APART", 3)
    for turn in range(40):
        if turn % 9:
            press(rng.choice(pupils), f"roll:{name}:10")
        else:
            press(
                pupils[0],
                f"source:{name}:tally",
                f"tally:{name}",
                f"source:{name}:virtual",
                count0="4",
            )
        if turn == 25:
            room.store.strike(room.store.pupils(1)[0], [1, 10], struck=True)
        wake(room.wall)
    assert (
        len(
            room.wall.view._pools.entries(
                1, Translator(), room.wall.view.step_of(room.store.room(1))
            )
        )
        < 25
    )
    monkeypatch.setattr(pooling, "_KEPT_APART", 1000)
    # Joining changes the order of later trials, and so the course of a running chart's line.
    joined, apart = (re.sub(' points="[^"]*"', "", html(w)) for w in (room.wall, room.page("wall")))
    assert joined == apart
