"""Real servers on loopback: nobody gets where they do not belong, and nothing is lost."""

import asyncio
import contextlib
import functools
import io
import re
import shutil
import zipfile

import psutil
import pytest
from browsing import running, serving, wait_until
from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClosedError
from visiting import Visitor
from widgets import text

from tasban.classroom.store import RoomState, Store
from tasban.notebooks import OURS


def run_async(test):
    @functools.wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


def kernels(server):
    return [p for p in psutil.Process(server.process.pid).children() if p.status() != "zombie"]


def open_room(folder, step="openings"):
    store = Store(folder / "rooms.sqlite")
    store.start(RoomState("lesson-1", "en", step, size=2))
    return store, store.open_room().code


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    store, code = open_room(folder)
    with serving("--class", "--data", folder) as server:
        yield server, store, code
        assert "Traceback" not in server.output()


def test_without_a_flag_it_listens_on_loopback_only():
    with running("-m", "tasban", "serve", "--no-browser", "--port", 0) as server:
        listening = [
            c for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"
        ]
        assert {c.laddr.ip for c in listening} == {"127.0.0.1"}


@run_async
async def test_without_the_code_there_is_no_kernel(room):
    stranger = Visitor(room[0].url)
    for page in ("lesson-1", "tasban", "teacher", "wall"):
        assert (await stranger.fetch(f"page/{page}")).code == 302
        assert (await stranger.fetch(f"api/claim/{page}", {})).code == 403
    assert room[2].encode() not in (await stranger.fetch("")).body


@run_async
async def test_a_pupil_gets_no_key_file_source_or_teachers_page(room):
    server, store, code = room
    pupil = await Visitor(server.url).join(code)
    for path in (
        "sheet/lesson-1/key",
        "sheet/lesson-1/plan",
        "homework/lesson-1?versions=1",
        "check",
    ):
        assert (await pupil.fetch(path)).code == 403
    for page in ("teacher", "wall", "lesson-2", "tasban"):
        assert (await pupil.fetch(f"api/claim/{page}", {})).code == 403
    for path in (
        *("api/contents", "api/kernels", "voila/files/tasban.ipynb", "voila/render/tasban.ipynb"),
        *(
            "assets/x/site/../access.py",
            "assets/x/site/%2e%2e/access.py",
            "assets/x/site//etc/hostname",
        ),
    ):
        assert (await pupil.fetch(path)).code == 404
    store.change(1, explorers=True)
    await pupil.open("tasban")
    assert "Put to a vote" not in text(pupil)
    store.change(1, explorers=False)
    with pytest.raises(ConnectionError):
        await pupil.until(lambda _data: False)


@run_async
async def test_the_teacher_gets_keys_and_the_wall_no_secret(room):
    server = room[0]
    teacher = await Visitor(server.url).sign_in(server)
    assert b"Worked key" in (await teacher.fetch("sheet/lesson-1/key")).body
    assert b"firewall" in (await teacher.fetch("check")).body
    packed = (await teacher.fetch("homework/lesson-1?versions=3&seed=1")).body
    assert len(zipfile.ZipFile(io.BytesIO(packed)).namelist()) == 4
    await teacher.open("wall")
    assert teacher.cookies["tasban-teacher"].value not in str(teacher.heard)
    await teacher.open("heckmeck")
    assert "Put to a vote" in text(teacher)


@run_async
async def test_a_pupil_can_run_no_code_and_be_nobody_else(room, tmp_path):
    server, store, code = room
    first, second = [await Visitor(server.url).join(code, "lesson-1") for _ in range(2)]
    own = text(second).partition("You are")[2][:20]
    await second.send(
        "execute_request", {"code": f"open({str(tmp_path / 'ran')!r}, 'w')", "silent": False}
    )
    await second.send("shutdown_request", {"restart": False}, channel="control")
    await second.socket.write_message(b"\xff" * 20, binary=True)
    other = store.pupil(first.cookies["tasban-pupils"].value)
    await second.tell({"tasban_visitor": {"pupil": str(other.id)}}, kind="arrive", query="")
    await second.press("roll:openings:1")
    assert own in text(second)
    assert store.own_entries(other, "openings") == []
    assert not (tmp_path / "ran").exists()
    assert not any("is_dud" in content for _kind, content in second.heard)
    assert (await second.fetch(f"api/kernels/{first.kernel}")).code == 404
    assert (await second.fetch(f"api/kernels/{first.kernel}", method="DELETE")).code == 405
    await second.fetch(f"voila/api/shutdown/{first.kernel}", {})
    with pytest.raises(HTTPClientError, match="403"):
        await second.connect(first.kernel)
    await first.wake()


@run_async
async def test_host_origin_protocol_size_and_rate(room):
    server, _store, code = room
    pupil = await Visitor(server.url).join(code, "lesson-1")
    for headers in ({"Host": "rebound.example.com"}, {"Origin": "http://other.example.com"}):
        assert (await pupil.fetch("api/claim/lesson-1", {}, headers)).code == 403
        with pytest.raises(HTTPClientError, match="403"):
            await pupil.connect(pupil.kernel, headers)
    with pytest.raises(HTTPClientError, match="400"):
        await pupil.connect(pupil.kernel, subprotocols=())
    with pytest.raises((ConnectionError, WebSocketClosedError)):
        await pupil.tell(kind="tap", name="x" * 6_000_000)
    await pupil.open("lesson-1")
    with contextlib.suppress(WebSocketClosedError):
        for _ in range(400):
            await pupil.send("comm_close", {})
    with pytest.raises(ConnectionError, match="1008"):
        await pupil.until(lambda _data: False)


@run_async
async def test_a_pupil_holds_two_kernels_at_most_and_a_device_can_be_shared(room):
    server, _store, code = room
    tabs = [await Visitor(server.url).join(code), Visitor(server.url), Visitor(server.url)]
    for tab in tabs:
        tab.cookies = tabs[0].cookies
        await tab.open("lesson-1")
    assert len({tab.kernel for tab in tabs}) == 2
    device, name = tabs[2], text(tabs[2]).partition("You are")[2][:20]
    await device.join(code, "lesson-1")
    assert name in text(device)
    await device.fetch("join", {"who": "new"})
    assert name not in text(await device.open("lesson-1"))


@run_async
async def test_a_form_sent_twice_makes_one_pupil(room):
    server, store, code = room
    before = len(store.pupils(store.open_room().id))
    form = (await Visitor(server.url).fetch(f"join/{code}")).body.decode()
    fields = {"code": code, "ticket": re.search('name="ticket" value="(.+?)"', form)[1]}
    for _tap in range(2):  # The second leaves before the first one's cookie comes.
        await Visitor(server.url).fetch("join", fields)
    assert len(store.pupils(store.open_room().id)) == before + 1


@run_async
async def test_nothing_is_lost_to_a_dead_kernel_or_a_killed_server(tmp_path):
    _store, code = open_room(tmp_path)
    with serving("--class", "--data", tmp_path) as server:
        pupil = await Visitor(server.url).join(code, "lesson-1")
        for _ in range(2):
            await pupil.press("roll:openings:10", message_id="sent-twice")
        before = text(pupil)
        assert "after 10 trials" in before
        for kernel in kernels(server):
            kernel.kill()
        with pytest.raises(ConnectionError):
            await pupil.until(lambda _data: False)
        assert text(await pupil.open("lesson-1")) == before
        await pupil.press("roll:openings:1")
        before, orphans = text(pupil), kernels(server)
        server.process.kill()
    with serving("--class", "--data", tmp_path) as server:
        pupil.url = server.url
        assert text(await pupil.open("lesson-1")) == before
        wait_until(lambda: not any(p.is_running() and p.status() != "zombie" for p in orphans))
        guesses = [
            (await Visitor(server.url).fetch("join", {"code": "000000"})).code for _ in range(25)
        ]
        assert (guesses[0], guesses[-1]) == (403, 429)
        assert (await Visitor(server.url).fetch(f"join/{code}")).code == 429
        await pupil.wake()


@run_async
async def test_sharing_has_a_cap_reclaims_kernels_and_publishes_a_folder(tmp_path):
    (own := tmp_path / "درس های من").mkdir()
    shutil.copy(OURS / "lessons" / "lesson-2.en.ipynb", own / "mine.ipynb")
    (own / "broken.ipynb").write_text("{")
    with serving(own, "--share", "--data", tmp_path, "--max-kernels", 1, "--grace", 2) as server:
        first, second = await Visitor(server.url).open("mine"), Visitor(server.url)
        home = (await second.fetch("")).body.decode()
        assert all(
            words in home
            for words in ("QR code", "this network only", "page/mine", "mine/worksheet")
        )
        assert (await second.fetch("sheet/mine/key")).code == 403
        assert b"cannot be read" in (await second.fetch("page/broken")).body
        await second.fetch("page/tasban")
        assert (await second.fetch("api/claim/tasban", {})).code == 503
        (used,) = kernels(server)
        first.leave()
        await asyncio.sleep(0.2)
        wait_until(lambda: not used.is_running())
        await second.open("tasban")
        assert "Traceback" not in server.output()
