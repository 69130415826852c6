"""Copy and edit: where a teacher's copy goes, who may make one, and JupyterLab."""

import asyncio
import socket
import sys
from urllib.parse import urlsplit

import nbformat
import pytest
from browsing import PROJECTOR, serving
from notebooks_of_users import replace_in
from visiting import Visitor, run_async

from tasban.app.publishing import lab_process
from tasban.lessons import copies, loading
from tasban.notebooks import Shelf, copy_missing, my_lessons
from tasban.text import InputError

LESSONS = [notebook.name for notebook in Shelf().all("en") if loading.is_lesson(notebook)]


def copy(name, folder):
    return copies.make([*Shelf().pages()[name].values()], folder)


def as_a_user(folder):
    kept = ("JUPYTER_DATA_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR")
    return {"TASBAN_FOLDER": str(folder), **{name: str(folder / f".{name}") for name in kept}}


@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_can_be_copied(name, tmp_path):
    made = copy(name, tmp_path)
    assert len(made) == 2
    for path in made:
        nbformat.validate(nbformat.read(path, as_version=4))
    for lang in ("en", "fa"):
        ours, mine = (Shelf(tmp_path).find(page, lang) for page in (name, f"my-{name}"))
        assert ours.is_ours
        assert (mine.name, mine.lang, mine.title) == (f"my-{name}", lang, ours.title)
        assert mine.is_lab_only(0)
        assert not any(copies.is_reworded(mine).values())


def test_a_copy_has_its_own_name_and_is_never_made_again(tmp_path):
    english, persian = copy("lesson-2", tmp_path / "a")
    copy("lesson-2", tmp_path / "b")
    one, twin, other = (
        loading.find(Shelf(tmp_path / folder), "my-lesson-2", lang)
        for folder, lang in (("a", "en"), ("a", "fa"), ("b", "en"))
    )
    assert one.name == twin.name
    assert len({one.name, other.name, "lesson-2"}) == 3
    assert loading.mismatch(one) is None
    replace_in(english, "(my version)", "for 9B")
    persian.unlink()
    assert copy("lesson-2", tmp_path / "a") == []
    assert [*english.parent.iterdir()] == [english]
    assert b"for 9B" in english.read_bytes()


def test_the_rest_of_the_users_folder_stays_out_of_the_course(tmp_path, monkeypatch):
    monkeypatch.setenv("TASBAN_FOLDER", str(tmp_path))
    copy_missing(tmp_path)
    shelf = Shelf(my_lessons())
    copy("lesson-2", shelf.own)
    assert [nb.name for nb in shelf.all("en") if not nb.is_ours] == ["my-lesson-2"]
    assert Shelf(tmp_path).find("my-lesson-2", "en") == shelf.find("my-lesson-2", "en")


@run_async
async def test_only_the_teacher_at_this_computer_edits_and_is_told(tmp_path):
    with serving("--share", "--data", tmp_path / ".data", env=as_a_user(tmp_path)) as server:
        visitor, teacher = Visitor(server.url), await Visitor(server.url).sign_in(server)
        refused = [
            (visitor, {}),
            (teacher, {"Origin": "http://school.test"}),
            (teacher, {"Host": "laptop.local"}),
            (teacher, {"X-Forwarded-For": "127.0.0.1"}),
        ]
        for who, headers in refused:
            for path in ("edit/lesson-2", "api/edit/lesson-2"):
                assert (await who.fetch(path, {}, headers)).code == 403
        assert (await teacher.fetch("edit/lesson-2")).code == 302
        assert (await teacher.fetch("edit/play", {})).code == 404
        folder = tmp_path / "my-lessons"
        assert not folder.exists()

        folder.touch()
        assert b"could not be saved" in (await teacher.fetch("edit/lesson-2", {})).body
        folder.unlink()
        taps = await asyncio.gather(*(teacher.fetch("edit/lesson-2", {}) for _tap in range(2)))
        assert [reply.code for reply in taps] == [200, 200]
        replace_in(english := folder / "my-lesson-2.en.ipynb", "(my version)", "for 9B")
        seen, public = [(await who.fetch("")).body for who in (teacher, visitor)]
        assert b"for 9B" in public
        for words in (b"Copy and edit", b"Edit your copy", b"Your own", b"no longer match"):
            assert words in seen
            assert words not in public

        replace_in(english, 'for 9B"', "a lost mark")
        mending = (await teacher.fetch("")).body.partition(b"need mending")[2]
        assert b"edit/my-lesson-2" in mending


@run_async
async def test_a_lab_that_fails_is_told_and_tried_again(tmp_path, monkeypatch):
    lab, notebook = lab_process.LabProcess(tmp_path), tmp_path / "a b.ipynb"
    monkeypatch.setattr(lab_process, "_COMMAND", (sys.executable, "-c", "pass"))
    with pytest.raises(InputError, match="did not start"):
        await lab.address_of(notebook)
    stand_in = (
        "import os; from tasban.app.publishing.children import Parent;"
        "parent = Parent(); parent.send(('lab/', os.getpid())); parent.wait()"
    )
    monkeypatch.setattr(lab_process, "_COMMAND", (sys.executable, "-c", stand_in))
    first, second = await asyncio.gather(lab.address_of(notebook), lab.address_of(notebook))
    assert first == second == await lab.address_of(notebook)
    assert first.startswith("lab/doc/tree/a%20b.ipynb?token=")
    await lab.stop()


def test_a_teacher_changes_a_lesson_in_jupyterlab(tab, tmp_path):
    with serving(env=as_a_user(tmp_path)) as server:
        teacher = tab(PROJECTOR)
        teacher.page.goto(server.url)
        with teacher.context.expect_page() as opened:
            teacher.page.locator('form[action^="/edit/lesson-2?"] button').click()
        lab = opened.value
        lab.locator(".cm-line", has_text="(my version)").click()
        for key in ("End", "ArrowLeft", "ArrowLeft"):
            lab.keyboard.press(key)
        lab.keyboard.type(" for 9B")
        with lab.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
            lab.evaluate("dispatchEvent(new Event('blur'))")  # The teacher goes to another window.
        assert not lab.get_by_text("Jupyter news").count()
        port = urlsplit(lab.url).port
        assert tab().context.request.get(f"http://127.0.0.1:{port}/api/contents").status == 403
        teacher.page.reload()
        teacher.sees("(my version) for 9B")
        teacher.sees("Only in the English edition")
        assert teacher.flaws() == []
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.1", port))
