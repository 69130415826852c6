"""An explorer, a lesson and a live class in WebKit, which is Safari's engine, and in Firefox."""

import asyncio
import re

import pytest
from browsing import serving
from other_browsers import Window, firefox, webkit
from visiting import Visitor
from widgets import text

from tasban.app.publishing.secret import redirect_file


@pytest.fixture(scope="module", params=[webkit, firefox])
def window(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as browser:
        browser.set_window_size(500, 1000)
        yield Window(browser)


def test_an_explorer_answers_a_tap_with_a_chart(window, site):
    window.open(f"{site.url}page/tasban?lang=en")
    window.tap("real_dice", *(f"face:{n}" for n in "655123"), "throw", "dice:hold:5", "play:roll")
    window.tap("face:5", "face:6", "face:1", "throw")
    window.sees("Backfire: 1 of 6", within="[data-chart=next] text")
    bars = "[...document.querySelectorAll('[data-chart=next] .point path')]"
    assert max(window.run(f"return {bars}.map(bar => bar.getBoundingClientRect().width)")) > 20
    assert "held=555" in window.browser.current_url
    assert window.flaws() == []


def test_a_lesson_in_persian_is_kept_through_a_reload(window, site):
    window.open(f"{site.url}page/lesson-1?lang=fa")
    window.tap("step:guess", "pick:guess:1", "lock:guess", "step:openings", "roll:openings:10")
    window.sees("۱۰ آزمایش")
    assert (
        window.run("return getComputedStyle(arguments[0]).direction", window.find(".tb")) == "rtl"
    )
    assert window.flaws() == []
    window.open(f"{site.url}page/lesson-1?lang=en")
    window.sees("after 10 trials")


def test_the_file_that_tasban_opens_signs_the_teacher_in(window, site, tmp_path):
    with redirect_file(tmp_path, site.teachers_link) as redirect:
        window.browser.get(redirect.as_uri())
        assert window.find("a[href^='/markbook']").text == "Markbook"


def test_a_pupil_joins_a_class_and_rolls(window, tmp_path):
    async def teach(server):
        desk = await (await Visitor(server.url).sign_in(server)).open("teacher")
        await desk.press("start", lesson="lesson-1", mode="paced", lang="en", size="1")
        code = "".join(re.search(r"code (\d+) (\d+)", text(desk)).groups())
        await desk.press("move:guess")
        await desk.press("move:openings")
        window.browser.get(server.url)
        window.find("[name=code]").send_keys(code)
        window.click("[name=lang][value=en]")
        window.tap("roll:openings:10")
        window.sees("after 10 trials")
        assert window.flaws() == []
        assert "after 10 trials" in text(await desk.open("wall"))

    with serving("--class", "--data", tmp_path) as server:
        asyncio.run(teach(server))
        assert "Traceback" not in server.output()
