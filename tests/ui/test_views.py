"""What the protocol promises of every view."""

import json
import random

import pytest
from learning import alone, lesson
from teaching import Class
from widgets import arrive, frame, offered, press, send, session, stored, tap, text, wake

import tasban
from tasban.ui.pages.saved_games import MOST_GAMES
from tasban.ui.protocol import Tap

START = "game=tasban&ships=8.12345.2,3.24.1&held=55&left=3"
PAGES = {
    "explorer": lambda: tasban.explore(START, seed=1),
    "heckmeck": lambda: tasban.explore("game=heckmeck", seed=1),
    "game": tasban.play_game,
    "lab": tasban.strategy_lab,
    "rules": tasban.rules,
    "lesson-4": lambda: alone(lesson(4), "openings"),
    "lesson-6": lambda: alone(lesson(6), "attempts"),
}


def snapshot(value, depth=5):
    """All that a view holds, but for the lesson, whose steps remember their own words."""
    if isinstance(value, dict):
        return {key: snapshot(item, depth) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [snapshot(item, depth) for item in value]
    if isinstance(value, set):
        return set(value)
    if depth and hasattr(value, "__dict__") and not hasattr(value, "steps"):
        return id(value), snapshot(vars(value), depth - 1)
    return value


def wander(page, rng, taps):
    for _ in range(taps):
        names = [
            name for name in offered(page) if not name.startswith(("contest", "clear", "lang"))
        ]
        if not names:
            return
        press(page, rng.choice(names), notation=START, value="3", count0="1", bot2="")
        yield


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.sweep
def test_drawing_changes_nothing(name):
    page = session(PAGES[name]())
    arrive(page)
    for _ in wander(page, random.Random(1), 40):
        before, drawn = snapshot(page.view), page.frame
        assert page.redraw() == drawn
        assert snapshot(page.view) == before


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["explorer", "heckmeck", "game", "lesson-4", "lesson-6"])
@pytest.mark.sweep
def test_what_the_browser_keeps_brings_back_the_same_page_in_a_new_kernel(name, seed):
    page = PAGES[name]()
    arrive(page)
    for _ in wander(page, random.Random(seed), 30):
        if session(page).notice is None and "who-starts" not in offered(page):
            drawn, again = frame(page), PAGES[name]()
            arrive(again, drawn.address, stored(page) or "", drawn.tab)
            assert text(again) == text(page)


def test_a_tap_that_comes_twice_counts_once():
    page = tasban.explore("game=heckmeck")
    press(page, "real_dice")
    for _ in range(2):
        tap(page, "face:5", tap_id="same")
    assert json.loads(frame(page).tab)["view"]["here"]["entered"] == [5]


def test_a_tap_whose_reply_was_lost_counts_once_in_the_same_kernel():
    page = alone(lesson(4), "invented")
    arrive(page)
    kept = stored(page), frame(page).tab
    for _ in range(2):
        arrive(page, "", *kept)
        tap(page, "invent:invented:0", tap_id="same")
    assert "1 of 20" in text(page)


def test_in_a_class_taps_count_once_and_half_a_throw_outlasts_its_kernel(tmp_path):
    room = Class(tmp_path, 4)
    room.go("invented")
    room.pupil()
    for tap_id in "aabab":
        tap(page := room.pupil(number=1), "invent:invented:0", tap_id=tap_id)
    assert "2 of 20" in text(page)
    room.go("openings")
    press(wake(page), "source:openings:real")
    for tap_id, face in zip("uvwxyzz", "1234566", strict=True):
        tap(page := room.pupil(number=1), f"face:{face}", tap_id=tap_id)
    assert [entry.value.throws for entry in room.store.entries(1, "openings")] == [("123456",)]
    assert "erase" not in offered(page)


def test_a_late_tap_that_no_longer_fits_is_refused_in_words():
    page = tasban.explore(START)
    assert send(page, Tap("1", "play:hold:5", late=True)).refused
    assert "The page changed before your tap arrived" in text(page)


def test_a_fault_shows_no_traceback_and_does_not_come_back_with_the_reload(monkeypatch, caplog):
    page = session(tasban.explore(START))
    monkeypatch.setattr(page.view, "draw", lambda _screen: 1 / 0)
    reply = page.reply_to(Tap("1", "play:fire"))
    assert text(page) == "Something went wrong. Reload the page to go on."
    assert (reply.id, reply.frame.tab) == ("1", "")
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("tab", ["{", '{"format": 9}', '{"format": 1, "view": {"history": 3}}'])
def test_a_tabs_damaged_state_is_passed_over(tab):
    page = tasban.explore()
    arrive(page, START, tab=tab)
    assert str(page.position) == START


def test_another_link_keeps_the_modes_and_starts_a_new_history():
    page = tasban.explore(START)
    press(page, "real_dice", "play:fire")
    arrive(page, "game=heckmeck", tab=frame(page).tab)
    assert "face:6" in offered(page)
    assert "undo" not in offered(page)


def test_a_new_or_an_opened_game_keeps_the_running_one():
    page = tasban.play_game()
    press(page, "begin", "play:roll", name1="First", seed="1")
    running = text(page)
    press(page, "new", "begin", name1="Second")
    press(page, "new", "load", upload=b"tasban record 1\nstart: game=heckmeck")
    press(page, "new")
    resumes = [name for name in offered(page) if name.startswith("resume:")]
    assert len(resumes) == 3
    press(page, resumes[-1])
    assert text(page) == running


def test_only_a_finished_game_makes_room_and_deleting_asks_first():
    page = tasban.play_game()
    press(page, "load", "new", upload=b"tasban record 1\nstart: game=tasban&ships=1.1.1,sunk")
    for _ in range(MOST_GAMES):
        press(page, "begin", "new")
    assert "(finished)" not in text(page)
    full = stored(page)
    assert press(page, "begin").refused
    assert stored(page) == full
    ask = next(name for name in offered(page) if name.startswith("fold:delete:"))
    assert ask.removeprefix("fold:") not in offered(page)
    assert not press(page, ask, ask.removeprefix("fold:"), "begin").refused
