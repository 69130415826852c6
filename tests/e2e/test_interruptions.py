"""A live class through a lost link, a restart, and a pupil who has been removed."""

import pytest
from browsing import PROJECTOR, free_port, serving
from notebooks_of_users import LESSON, write_notebook
from teaching import Class, teaching
from visiting import Visitor, run_async
from widgets import frame, offered, press, send, text, wake

from tasban.app.classroom.state import RoomState
from tasban.app.classroom.store import Store
from tasban.ui.protocol import Tap

STEPS = """
from tasban.lessons import OneDie, Wrong
lesson.predict('guess', 'Which face?', ['One', 'Six'])
lesson.experiment('one', 'Roll.', OneDie())
lesson.experiment('two', 'Roll on.', OneDie())
lesson.ask('faces', 'How many faces?', 6, solution='Six.')
lesson.ask('edges', 'How many edges?', 12, solution='Twelve.')
lesson.check('fair', 'Is it fair?', 'Yes', wrong=[Wrong('No', 'Doubts', '')], solution='')
lesson.summary('summary', 'So.')
lesson
"""


def class_at(folder, step, mode="paced"):
    write_notebook(folder / "mine.ipynb", LESSON, STEPS)
    room = Class(folder, "mine", mode, own=folder)
    room.go(step)
    return room


def send_late(room, place, name, **fields):
    """A tap that waited on the first pupil's phone, and meets a new view."""
    page = room.pupil(number=1)
    return page, send(page, Tap(name, name, fields, late=True, place=place))


@pytest.mark.parametrize(
    "meanwhile",
    [{"step": "edges"}, {"paused": True}, {"vote": "game=tasban&held=55&left=3", "votes": 1}],
)
def test_a_kept_answer_counts_for_its_own_step(tmp_path, meanwhile):
    room = class_at(tmp_path, "faces")
    place = frame(room.pupil()).place
    room.store.change(1, **meanwhile)
    page, reply = send_late(room, place, "answer:faces", answer="6")
    assert not reply.refused
    assert "has arrived, and counts" in text(page)
    assert [row[2:6] for row in room.answers()] == [["faces", "1", "6", "1"]]


def test_one_that_cannot_be_read_says_so(tmp_path):
    (room := class_at(tmp_path, "edges")).pupil()
    page, _reply = send_late(room, "faces", "answer:faces", answer="many")
    assert "could not be read" in text(page)


@pytest.mark.parametrize("now", ["faces", "edges"])
def test_it_does_not_once_the_answer_has_been_shown(tmp_path, now):
    (room := class_at(tmp_path, "faces")).pupil()
    press(wake(room.desk), "reveal:faces")
    room.go(now)
    page, reply = send_late(room, "faces", "answer:faces", answer="6")
    assert reply.refused
    assert "The answer was shown before your tap arrived" in text(page)
    assert not room.answers()


def test_a_checks_answers_are_shown_by_its_summary(tmp_path):
    room = class_at(tmp_path, "fair")
    press(room.pupil(), "pick:fair:0")
    room.go("summary")
    press(wake(room.desk), "reveal:summary")
    assert send_late(room, "fair", "lock:fair")[1].refused


def test_a_real_die_goes_to_the_experiment_that_it_was_thrown_for(tmp_path):
    page = (room := class_at(tmp_path, "one")).pupil()
    for step in ("one", "two"):
        room.go(step)
        press(wake(page), f"source:{step}:real")
    send_late(room, "one", "face:6")
    assert [entry.step for entry in room.store.entries(1)] == ["one"]


@pytest.mark.parametrize("end", ["removed", "closed"])
def test_no_kept_tap_reaches_a_room_that_the_pupil_has_left(tmp_path, end):
    page = (room := class_at(tmp_path, "edges")).pupil()
    if end == "removed":
        room.store.remove(room.store.pupils(1)[0], removed=True)
    else:
        room.store.set_open(None)
    assert send(page, Tap("1", "answer:faces", {"answer": "6"}, True, "faces")).refused


def test_a_notice_goes_with_its_step(tmp_path):
    (room := class_at(tmp_path, "edges")).pupil()
    page, _reply = send_late(room, "faces", "answer:faces", answer="6")
    room.go("fair")
    assert "has arrived" not in text(wake(page))


def test_a_reveal_that_waited_through_a_lost_link_overtakes_no_answer(tmp_path):
    desk = wake(class_at(tmp_path, "faces").desk)
    assert send(desk, Tap("1", "reveal:faces", late=True)).refused
    assert "reveal:faces" in offered(desk)


def test_at_their_own_pace_reveal_changes_only_the_wall(tmp_path):
    page = (room := class_at(tmp_path, "guess", "self")).pupil()
    press(wake(room.desk), "reveal:guess")
    assert "step:one" not in offered(wake(page))
    press(page, "pick:guess:0", "lock:guess")
    assert "Your prediction is locked" in text(page)


@run_async
async def test_a_removed_pupil_stays_out_until_put_back(tmp_path):
    with teaching(tmp_path) as room:
        pupil, desk = await room.pupil(), await room.teacher()
        await desk.press("fold:pupils")
        await desk.press("remove:1:1")
        assert b"Add another pupil" not in (await pupil.fetch("join")).body
        for form in ({"who": "new"}, {"who": "new", "code": room.state.code}):
            reply = await pupil.fetch("join", form)
            assert (reply.code, b"Only the teacher can put them back" in reply.body) == (403, True)
        await desk.press("remove:1:0")
        assert (await pupil.fetch("join", {"who": "new"})).code == 303


@run_async
async def test_the_join_page_is_in_the_rooms_language(tmp_path):
    store = Store(tmp_path / "rooms.sqlite")
    state = store.room(store.start(RoomState("lesson-1", "fa", "openings")))
    store.database.close()
    with teaching(tmp_path) as room:
        phone, english = Visitor(room.server.url), {"Accept-Language": "en-GB"}
        for path in ("", "join", f"join/{state.code}-{state.key}"):
            assert b'<html lang="fa"' in (await phone.fetch(path, headers=english)).body
        assert b'<html lang="en"' in (await phone.fetch("join?lang=en")).body
        await phone.sign_in(room.server)
        assert b'<html lang="en"' in (await phone.fetch("", headers=english)).body


@run_async
async def test_after_a_restart_only_the_rooms_pupils_wait_and_only_until_it_is_closed(tmp_path):
    with teaching(tmp_path) as room:
        pupil = await room.pupil()
    with serving("--data", tmp_path) as server:
        pupil.url, teacher = server.url, Visitor(server.url)
        stranger = Visitor(server.url, stranger=True)
        for path in ("", "page/lesson-1", "join"):
            assert b"Wait for your teacher" in (await pupil.fetch(path)).body
        assert (await stranger.fetch("page/lesson-1")).code == 200
        assert b"Resume the class" not in (await stranger.fetch("")).body
        assert (await stranger.fetch("class/close", {})).code == 403
        assert b"Resume the class" in (await teacher.fetch("")).body
        await teacher.fetch("class/close", {})
        assert b"Resume the class" not in (await teacher.fetch("")).body
        assert (await pupil.fetch("page/lesson-1")).code == 200


def test_a_class_goes_on_after_a_restart(tab, tmp_path):
    port = ["--port", free_port()]
    with teaching(tmp_path, *port, lesson="lesson-2", step="some") as room:
        url, phones = room.server.url, [tab(stranger=True), tab(stranger=True)]
        for phone in phones:
            phone.page.goto(f"{url}join/{room.state.code}")
            phone.page.get_by_text("Join in English").click()
            phone.sees("You are")
        desk = tab(PROJECTOR).open(room.server.teachers_link)
    kept, reloaded = phones
    kept.page.fill("[name=answer]", "11/36")
    kept.page.click("form button")
    kept.sees("unless the answer is shown first")
    kept.sees("The teacher's computer does not answer")
    store = Store(tmp_path / "rooms.sqlite")
    store.change(1, step="exit")
    with serving(*port, "--data", tmp_path, "--listen", "127.0.0.1"):
        reloaded.page.reload()
        for phone in phones:
            phone.sees("The teacher's computer has restarted")
        desk.sees("A room was open when Tasban stopped")
        assert not desk.flaws() + reloaded.flaws()
        desk.page.get_by_text("Resume the class").click()
        desk.sees("0 of 2 have answered")
        reloaded.sees("You are")
        kept.sees("has arrived, and counts")
    store.catch_up()
    assert [(entry.step, str(entry.value)) for entry in store.entries(1)] == [("some", "11/36")]


def test_a_choice_can_be_picked_and_sent_without_a_link(tab, tmp_path):
    port = ["--port", free_port()]
    with teaching(tmp_path, *port, lesson="lesson-2", step="guess") as room:
        phone = tab(stranger=True)
        phone.page.goto(f"{room.server.url}join/{room.state.code}")
        phone.page.get_by_text("Join in English").click()
        phone.sees("You are")
    for name in ("pick:guess:0", "pick:guess:1"):
        phone.page.click(f'[data-do="{name}"]')
    phone.sees("Your taps are kept")
    picked = phone.page.inner_text("[aria-pressed=true]")
    phone.page.get_by_text("Lock my prediction").click()
    store = Store(tmp_path / "rooms.sqlite")
    store.change(1, step="exit")
    with teaching(tmp_path, *port):
        phone.sees("has arrived, and counts")
    store.catch_up()
    assert [str(entry.value) for entry in store.entries(1)] == [picked]
