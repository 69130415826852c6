"""The room, through the pages of the teacher, the wall and the pupils, over one store."""

import csv
import io
import sqlite3

import pytest
from learning import NUMBERS, lesson, work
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

from tasban.classroom import schema
from tasban.classroom.aliases import MOST_PUPILS, alias
from tasban.classroom.store import Store
from tasban.lessons.steps.marked import Marked


@pytest.mark.parametrize("number", NUMBERS)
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
    press(room.wall, "reveal:vote:1")
    assert "Fire 1 Roll again 0" in text(room.wall)
    assert "you win about 51 games" in text(wake(pupil))


def test_a_self_paced_room_shows_progress(tmp_path):
    room = Class(tmp_path, 2, "self")
    press(room.pupil(), "step:guess")
    room.pupil()
    assert "1. The game 1 2. Predict 1" in text(wake(room.desk))


@pytest.mark.parametrize("number", NUMBERS)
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
    press(room.desk, "close", "delete:1")
    assert room.store.rooms() == []
    assert not any(b"0.028" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_full_disk_is_told_and_nothing_is_acknowledged(tmp_path):
    room = Class(tmp_path, 1)
    room.go("openings")
    pupil = room.pupil()
    disk = pupil.view.room._store._db
    disk.execute("PRAGMA max_page_count = 1")
    press(pupil, "roll:openings:1000")
    assert "Not saved: the teacher's disk is full" in text(pupil)
    assert "No trials yet" in text(pupil)
    disk.execute("PRAGMA max_page_count = 100000")
    press(pupil, "roll:openings:1000")
    assert "after 1,000 trials" in text(pupil)


def test_a_newer_or_damaged_database_is_left_alone(tmp_path):
    sqlite3.connect(tmp_path / "newer").execute(
        f"PRAGMA user_version = {schema.FORMAT + 1}"
    ).connection.close()
    (tmp_path / "damaged").write_text("not a database, " * 99)
    for name in ("newer", "damaged"):
        with pytest.raises(ValueError, match=f"is (from a )?{name}"):
            Store(tmp_path / name)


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
    room.store.change(1, revealed=("colour", "table", "some", "result"))
    assert "75/216 : Right!" in text(wake(pupil))
    assert "Wait for the teacher" in text(pupil)
