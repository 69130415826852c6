"""Two pupils in two tabs of one phone: each tab stays its own pupil, or else asks."""

import contextlib

from browsing import free_port
from notebooks_of_users import LESSON, write_notebook
from teaching import teaching
from visiting import Visitor, run_async

from tasban.app.classroom.aliases import alias
from tasban.app.classroom.store import Store

FIRST, SECOND = (alias(number).text("en") for number in (1, 2))
QUESTION = {"lesson": "lesson-2", "step": "some"}
NO_STORAGE = 'Object.defineProperty(window, "sessionStorage", { get() { throw new Error(); } })'


def scan(tab, room):
    tab.page.goto(f"{room.server.url}join/{room.state.code}-{room.state.key}")
    return tab


def choose(tab, words):
    tab.page.get_by_text(words).click()
    tab.sees("You are")
    tab.settle()
    return tab


def two_pupils(phone, room):
    first = choose(scan(phone, room), "Join in English")
    return first, choose(scan(phone.another_tab(), room), "Add another pupil")


def who(tab):
    return tab.page.inner_text(".tb-who .tb-badge").removeprefix("You are ")


def answers(folder):
    store = Store(folder / "rooms.sqlite")
    with contextlib.closing(store.database):
        return sorted((entry.pupil, *entry.value.given) for entry in store.entries(1))


@run_async
async def test_a_tab_is_never_taken_for_a_pupil_whom_it_does_not_name(tmp_path):
    async def is_asked(tab):
        await tab.sit("lesson-1")
        return await tab.socket.read_message() is None and tab.socket.close_code == 4002

    with teaching(tmp_path) as room:
        first, classmate, desk = await room.pupil(), await room.pupil(), await room.teacher()
        earlier_name, first.pupil = first.pupil, classmate.pupil
        assert await is_asked(first)
        # In the next room, somebody else is the first pupil, and the only one of this browser.
        await desk.press("close")
        await desk.press("start", lesson="lesson-1", mode="paced", lang="en")
        other_tab = Visitor(room.server.url)
        other_tab.cookies = first.cookies
        await other_tab.join(desk.frame.html.split('tb-code">')[1][:7])
        first.pupil = earlier_name
        assert await is_asked(first)


def test_each_tab_keeps_its_pupil_over_a_reload_a_link_and_another_language(tab, tmp_path):
    with teaching(tmp_path, **QUESTION) as room:
        first, second = two_pupils(tab(), room)
        first.page.reload()
        first.submit("answer:some", answer="11/36")
        second.page.reload()
        second.submit("answer:some", answer="1/3")
        assert (who(first), who(second)) == (FIRST, SECOND)
        first.page.get_by_text("فارسی").click()
        first.sees(alias(1).text("fa"))
        assert (
            who(first.open(f"{room.server.url}page/heckmeck")) == FIRST
        )  # It leads to the lesson.
        assert "pupil" not in first.page.url
    assert answers(tmp_path) == [(1, "11/36"), (2, "1/3")]


def test_taps_that_are_kept_over_a_restart_count_for_their_own_pupil(tab, tmp_path):
    flags = ["--port", free_port()]
    with teaching(tmp_path, *flags, **QUESTION) as room:
        first, second = two_pupils(tab(), room)
    for pupil, answer in [(first, "11/36"), (second, "1/3")]:
        pupil.sees("Reconnecting")
        pupil.page.fill("[name=answer]", answer)
        pupil.page.click("form button")
        pupil.sees("Your taps are kept")
    first.page.goto("about:blank")  # This tap must come from the tab's storage.
    with teaching(tmp_path, *flags):
        first.page.go_back()
        for pupil in (first, second):
            pupil.sees("Your answer is saved")
        assert (who(first), who(second)) == (FIRST, SECOND)
    assert answers(tmp_path) == [(1, "11/36"), (2, "1/3")]


def test_a_new_tab_is_the_only_pupil_and_stays_so_or_else_asks(tab, tmp_path):
    with teaching(tmp_path, **QUESTION) as room:
        phone, lesson = tab(), f"{room.server.url}page/lesson-2"
        choose(scan(phone, room), "Join in English").submit("answer:some", answer="11/36")
        phone.page.close()
        back = phone.another_tab().open(lesson)
        back.sees("Your answer is saved")
        choose(scan(phone.another_tab(), room), "Add another pupil")
        back.page.reload()
        assert who(back) == FIRST
        either = phone.another_tab()
        either.page.goto(lesson)
        either.sees("Who are you?")
        either.sees(f"Go on as {SECOND}")
        assert either.flaws() == []
        choose(either, f"Go on as {FIRST}").sees("Your answer is saved")


def test_two_tabs_that_both_scanned_before_either_joined(tab, tmp_path):
    with teaching(tmp_path, **QUESTION) as room:
        first = scan(tab(), room)
        second = scan(first.another_tab(), room)
        choose(first, "Join in English")
        second.page.get_by_text("Join in English").click()
        assert who(choose(second, "Add another pupil")) == SECOND


def test_without_storage_a_tab_keeps_its_pupil_until_a_reload_and_then_asks(tab, tmp_path):
    with teaching(tmp_path, **QUESTION) as room:
        phone = tab()
        phone.context.add_init_script(NO_STORAGE)
        first, _second = two_pupils(phone, room)
        room.processes()[0].kill()
        first.submit("answer:some", answer="11/36")
        first.page.reload()
        first.sees("Who are you?")
    assert answers(tmp_path) == [(1, "11/36")]


def test_each_tab_has_its_own_pupils_kernel(tab, tmp_path):
    slider = "import ipywidgets\nipywidgets.IntSlider(3)"
    write_notebook(tmp_path / "mine.ipynb", LESSON, "lesson.tell('a', 'Hello.')\nlesson", slider)
    with teaching(tmp_path, tmp_path, lesson="mine", step="a") as room:
        first, second = two_pupils(tab(), room)
        first.page.locator(".noUi-handle").press("ArrowRight")
        second.page.wait_for_selector(".widget-readout:text('3')")
        first.page.reload()
        first.page.wait_for_selector(".widget-readout:text('4')")
