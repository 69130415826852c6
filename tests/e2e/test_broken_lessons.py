"""Only the teacher sees why a lesson is broken, and its pages come back by themselves."""

import psutil
import pytest
from browsing import PROJECTOR, serving, wait_until
from notebooks_of_users import LESSON, write_notebook
from teaching import Class, teaching
from visiting import Visitor, run_async
from widgets import text, wake

ASK = "lesson.ask('q', 'How many faces?', 6, solution='Six.')\nlesson"
MARK = "Sara has 17"
BROKEN = f"int({MARK!r})"
"""Python's error quotes the value."""
WAIT = "Wait for your teacher"


@pytest.mark.parametrize("mode", ["paced", "rehearsal"])
def test_the_desk_names_the_cause_and_the_wall_does_not(tmp_path, mode):
    write_notebook(tmp_path / "mine.ipynb", LESSON, ASK)
    class_ = Class(tmp_path, "mine", mode, own=tmp_path)
    write_notebook(tmp_path / "mine.ipynb", LESSON, BROKEN, ASK)
    assert MARK in text(wake(class_.desk))
    for wall in (wake(class_.wall), class_.page("wall")):
        assert "The teacher's desk says why" in text(wall)
        assert MARK not in text(wall)
    write_notebook(tmp_path / "mine.ipynb", LESSON, ASK)
    assert "How many faces?" in text(wake(class_.wall))
    assert MARK not in text(class_.wall)


@run_async
async def test_no_page_of_a_stranger_quotes_the_cell(tmp_path):
    write_notebook(tmp_path / "mine.ipynb", LESSON, BROKEN, ASK)
    with serving(tmp_path) as server:
        teacher, stranger = Visitor(server.url), Visitor(server.url, stranger=True)
        sheets = [f"sheet/mine/{kind}" for kind in ("plan", "worksheet", "key")]
        requests = [(path, None) for path in ("", *sheets, "homework/mine")]
        for path, form in [*requests, ("api/claim/mine", {})]:
            assert MARK.encode() in (await teacher.fetch(path, form)).body
            assert MARK.encode() not in (await stranger.fetch(path, form)).body

        def kernels():
            children = psutil.Process(server.process.pid).children()
            return [child for child in children if child.cwd() == str(tmp_path)]

        for _asking_again in range(2):
            assert (await stranger.fetch("api/claim/mine", {})).code == 409
        assert len(kernels()) == 2  # The teacher's, and the stranger's first.


@run_async
async def test_a_strangers_own_slip_is_still_named(site):
    stranger = Visitor(site.url, stranger=True)
    for query, told in [("versions=0", b"Ask for 1 to"), ("versions=1&seed=x", b"whole numbers")]:
        assert told in (await stranger.fetch(f"homework/lesson-1?{query}")).body
    assert (await stranger.fetch("sheet/no-such-lesson/worksheet")).code == 404


def worksheet_is_served(teacher):
    return teacher.page.evaluate("fetch('/sheet/mine/worksheet').then((reply) => reply.ok)")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: write_notebook(path, LESSON, BROKEN, ASK),
        lambda path: write_notebook(path, BROKEN),
        lambda path: path.write_text("{"),
        lambda path: path.unlink(),
    ],
    ids=["a cell fails", "no lesson", "unreadable", "gone"],
)
def test_a_pupil_who_reloads_waits_and_comes_back(tab, tmp_path, spoil):
    write_notebook(path := tmp_path / "mine.ipynb", LESSON, ASK)
    with teaching(tmp_path, tmp_path, lesson="mine", step="q") as room:
        phone, wall, heard = tab(), tab(PROJECTOR), []
        phone.page.on(
            "websocket", lambda link: link.on("framereceived", lambda got: heard.append(got))
        )
        phone.page.goto(f"{room.server.url}join/{room.state.code}-{room.state.key}")
        phone.page.get_by_text("Join in English").click()
        phone.page.fill("[name=answer]", "6")
        wall.open(room.server.teachers_link).open(f"{room.server.url}page/wall")
        assert worksheet_is_served(wall)
        spoil(path)
        wall.sees("The teacher's desk says why")
        wait_until(lambda: not worksheet_is_served(wall))  # The server reads the folder by itself.
        phone.page.reload()
        phone.sees(WAIT)
        assert MARK not in phone.page.content() + wall.page.content() + str(heard)
        assert phone.flaws() == []
        write_notebook(path, LESSON, ASK)
        for page in (phone, wall):
            page.sees("How many faces?")
        assert phone.page.input_value("[name=answer]") == "6"
        assert phone.page.is_hidden("#tasban-status")


def test_without_a_class_a_lesson_and_its_worksheet_come_back_too(tab, tmp_path):
    write_notebook(tmp_path / "mine.ipynb", LESSON, BROKEN, ASK)
    with serving(tmp_path, "--share") as server:
        pages = {"page/mine": tab(), "sheet/mine/worksheet": tab()}
        for path, visitor in pages.items():
            visitor.page.goto(server.url + path)
            visitor.sees(WAIT)
        assert MARK in server.output()
        write_notebook(tmp_path / "mine.ipynb", LESSON, ASK)
        for visitor in pages.values():
            visitor.sees("How many faces?")
