"""On a shared computer, the teacher is whoever has the secret, and nobody else can read it."""

import os
import stat

import psutil
import pytest
from browsing import PROJECTOR, running, serving
from visiting import Visitor, run_async

from tasban.app.publishing.secret import load_secret, redirect_file
from tasban.text import InputError

posix_only = pytest.mark.skipif(os.name == "nt", reason="It needs the permissions of POSIX.")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@run_async
async def test_another_account_gets_pages_and_sheets_and_nothing_of_the_teachers(site):
    stranger = Visitor(site.url, stranger=True)
    stranger.cookies["tasban-teacher"] = "a-guess"
    assert (await stranger.fetch("teacher", {"secret": ""})).code == 403
    for path in ("class", "edit/lesson-2", "api/edit/lesson-2", "export", "api/export"):
        refusal = await stranger.fetch(path, {})
        assert refusal.code == 403
        assert b"For the teacher" in refusal.body
    assert (await stranger.fetch("markbook")).headers["Location"] == "/teacher?lang=en"
    home, teachers_home = [(await who.fetch("")).body for who in (stranger, Visitor(site.url))]
    for words in (b"Start a class", b"Markbook", b"Copy and edit", b"Publish without a server"):
        assert words in teachers_home
        assert words not in home
    for path in ("", "teacher", "sheet/lesson-1/key", "homework/lesson-1?versions=1&show=key"):
        reply = await stranger.fetch(path)
        assert reply.code == 200
        assert site.secret.encode() not in reply.body
    assert "Step 1 of" in (await stranger.open("lesson-1")).frame.html


def test_the_browser_that_tasban_opens_is_signed_in_by_a_private_file(tab, tmp_path):
    code = (
        "import webbrowser, tasban.app.cli;"
        "webbrowser.open = lambda url: print('Opening', url, flush=True) or True;"
        "tasban.app.cli.main()"
    )
    data = tmp_path / "داده های من #1"
    with running("-c", code, "serve", "--port", 0, "--data", data) as server:
        opened = server.printed(r"(?<=Opening )\S+(?=\n)")
        assert server.secret not in opened
        teacher = tab(PROJECTOR, stranger=True)
        for _visit in ("signing in", "signed in"):
            teacher.page.goto(opened, wait_until="commit")
            teacher.sees("Start a class")
            assert server.secret not in teacher.page.url
        teacher.page.get_by_text("Markbook").click()
        teacher.settle()
        process = psutil.Process(server.process.pid)
        assert server.secret not in str([process.cmdline(), process.environ()])
    if os.name != "nt":  # There the test can only kill it.
        assert not (data / "open-tasban.html").exists()


def test_another_browser_gets_in_by_typing_the_secret(site, tab):
    teacher = tab(stranger=True)
    teacher.page.goto(site.url)
    teacher.page.get_by_text("For the teacher").click()
    for typed, told in [("wrong", "not the secret"), (f" {site.secret.upper()}", "Markbook")]:
        teacher.sees("black window")
        assert teacher.flaws() == []
        teacher.page.fill("[name=secret]", typed)
        teacher.page.keyboard.press("Enter")
        teacher.page.get_by_text(told).first.wait_for()
    teacher.sees("Start a class")


def test_a_secret_of_ones_own_may_be_persian_and_saved_by_notepad(tab, tmp_path):
    (tmp_path / "teacher-secret").write_text("رمز بسیار بلند من; 100%\r\n", encoding="utf-8-sig")
    with serving("--data", tmp_path) as server:
        teacher = tab(stranger=True)
        teacher.page.goto(server.teachers_link)
        teacher.sees("Start a class")


@pytest.mark.parametrize("content", [b"", b"short", b"\xff\xfe" * 20])
def test_an_unfit_secret_is_replaced_once(tmp_path, content):
    (tmp_path / "teacher-secret").write_bytes(content)
    assert len(secret := load_secret(tmp_path)) == 19
    assert load_secret(tmp_path) == secret


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "a file").touch()
    with pytest.raises(InputError, match=r"cannot keep its data in .*a file"):
        load_secret(tmp_path / "a file")


@posix_only
@pytest.mark.parametrize("was_open", [False, True], ids=["new", "left open by a release"])
def test_the_data_folder_and_its_secrets_are_the_owners_alone(tmp_path, was_open):
    data = tmp_path / "data"
    if was_open:
        data.mkdir()
        data.chmod(0o755)
    with redirect_file(data, load_secret(data)) as redirect:
        assert [mode(p) for p in (data, data / "teacher-secret", redirect)] == [0o700, 0o600, 0o600]


@posix_only
def test_a_folder_for_everybody_is_left_open_with_a_warning(tmp_path, caplog):
    tmp_path.chmod(0o1777)
    load_secret(tmp_path)
    assert (mode(tmp_path), mode(tmp_path / "teacher-secret")) == (0o1777, 0o600)
    assert "Other accounts can open" in caplog.text
