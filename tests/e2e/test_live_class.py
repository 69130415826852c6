"""A class on a real server on loopback: who gets in, what is pushed, and what outlasts a crash."""

import asyncio
import contextlib
import io
import os
import re
import shutil
import signal
import sqlite3
import zipfile

import psutil
import pytest
from browsing import running, serving, wait_until
from notebooks_of_users import LESSON, write_notebook
from teaching import teaching
from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClosedError
from visiting import Visitor, run_async
from widgets import text

from tasban.app.classroom.state import RoomState
from tasban.app.classroom.store import MOST_ON_ONE_DEVICE, Store

posix_only = pytest.mark.skipif(os.name == "nt", reason="It needs signals and limits of POSIX.")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with teaching(tmp_path_factory.mktemp("data")) as opened:
        yield opened


def name_of(pupil):
    return re.search("You are (.+?) My code", text(pupil))[1]


async def is_hung_up(visitor, why):
    with pytest.raises(ConnectionError, match=why):
        await visitor.until(lambda _data: False)


@run_async
async def test_without_the_code_there_is_no_page(room):
    stranger = Visitor(room.server.url)
    stranger.cookies["tasban-pupils"] = "made-up"
    for page in ("lesson-1", "tasban", "teacher", "wall"):
        assert (await stranger.fetch(f"page/{page}")).code == 302
        assert (await stranger.fetch(f"api/claim/{page}", {})).code in (403, 404)
        await stranger.sit(page)
        await is_hung_up(stranger, "4003")
    assert room.state.code.encode() not in (await stranger.fetch("")).body
    assert (await stranger.fetch("class", {})).code == 403


@run_async
async def test_a_pupil_gets_no_key_file_source_kernel_or_teachers_page(room):
    pupil, desk = await room.pupil(), await room.teacher()
    assert not any("is_dud" in heard for heard in pupil.heard)
    for path in (
        "sheet/lesson-1/key",
        "sheet/lesson-1/plan",
        "homework/lesson-1?versions=1",
        "homework/lesson-1?versions=1&show=key",
        "check",
    ):
        assert (await pupil.fetch(path)).code == 403
    for page in ("lesson-1", "lesson-2", "tasban", "play"):
        assert (await pupil.fetch(f"api/claim/{page}", {})).code == 403
    for page in ("teacher", "wall", "lesson-2", "tasban", "play"):
        await pupil.sit(page)
        await is_hung_up(pupil, "4003")
    for path in (
        *("api/contents", "api/kernels", "voila/files/tasban.ipynb", "voila/render/tasban.ipynb"),
        *("assets/x/site/../access.py", "assets/x/site/%2e%2e/access.py"),
        "assets/x/site//etc/hostname",
    ):
        assert (await pupil.fetch(path)).code == 404
    await desk.press("fold:vote")
    await desk.press("explorers:1")
    assert "Put to a vote" not in text(await pupil.open("tasban"))
    await desk.press("explorers:0")
    await is_hung_up(pupil, "4003")
    assert "page/lesson-1" in (await pupil.fetch("page/tasban")).headers["Location"]
    assert room.processes("launch") == []


@run_async
async def test_the_teacher_gets_keys_and_the_wall_no_secret(room):
    teacher = await room.teacher("wall")
    assert teacher.cookies["tasban-teacher"].value not in str(teacher.heard)
    assert b"Worked key" in (await teacher.fetch("sheet/lesson-1/key")).body
    assert b"firewall" in (await teacher.fetch("check")).body
    packed = (await teacher.fetch("homework/lesson-1?versions=3&seed=1")).body
    assert len(zipfile.ZipFile(io.BytesIO(packed)).namelist()) == 4
    sheets = (await teacher.fetch("homework/lesson-1?versions=3&seed=1&show=sheets")).body
    key = (await teacher.fetch("homework/lesson-1?versions=3&seed=1&show=key")).body
    assert (sheets.count(b"Name:"), sheets.count(b"<b>Answer"), key.count(b"<b>Answer")) == (
        3,
        0,
        18,
    )
    assert "Put to a vote" in text(await teacher.open("heckmeck"))
    assert "Step 1 of" in text(await teacher.open("lesson-2"))


@run_async
async def test_changes_are_pushed_to_those_whom_they_concern(room):
    wall, first, second = await room.teacher("wall"), await room.pupil(), await room.pupil()
    tab = Visitor(first.url)
    tab.cookies = first.cookies
    await tab.open("lesson-1")
    await first.press("roll:openings:10")
    for page in (wall, tab):
        await page.sees("after 10 trials")
    await wall.press("pause")
    await second.sees("Paused")
    await wall.press("resume")
    assert len(second.heard) == 2
    assert wall.frame.wake is second.frame.wake is None


@run_async
async def test_host_origin_size_rate_and_nonsense(room):
    pupil = await room.pupil()
    for headers in ({"Host": "rebound.example.com"}, {"Origin": "http://other.example.com"}):
        with pytest.raises(HTTPClientError, match="403"):
            await pupil.sit("lesson-1", headers=headers)
    for size in (2_000_000, 6_000_000):
        await pupil.open("lesson-1")
        with pytest.raises((ConnectionError, WebSocketClosedError)):
            await pupil.tell(kind="tap", name="x" * size)
    for nonsense in (
        b"\xff\x80",
        b"[" * 100_000,
        b'{"kind": "sit"}',
        rb'{"kind":"tap","id":"\ud800","name":""}',
    ):
        await pupil.open("lesson-1")
        await pupil.socket.write_message(nonsense, binary=True)
        await is_hung_up(pupil, "went wrong")
    await pupil.open("lesson-1")
    with pytest.raises(ConnectionError, match="1008"):
        for _ in range(100_000):
            await pupil.wake()


@run_async
async def test_a_device_is_shared_within_limits_and_a_pupil_has_three_tabs(room):
    device = await room.pupil()
    name, tabs = name_of(device), [Visitor(device.url) for _ in range(3)]
    for tab in tabs:
        tab.cookies = device.cookies
        await tab.open("lesson-1")
    await is_hung_up(device, "4001")
    again = await device.fetch("join", {"code": room.state.code})
    assert f"Go on as {name}" in again.body.decode()
    replies = await asyncio.gather(*(device.fetch("join", {"who": "new"}) for _ in range(30)))
    assert [reply.code for reply in replies].count(303) == MOST_ON_ONE_DEVICE - 1
    assert name_of(await device.open("lesson-1")) != name


@run_async
async def test_a_form_sent_twice_makes_one_pupil(room):
    form = (await Visitor(room.server.url).fetch(f"join/{room.state.code}")).body.decode()
    fields = dict(re.findall('name="(ticket|code)" value="(.+?)"', form))
    taps = Visitor(room.server.url), Visitor(room.server.url)
    await asyncio.gather(*(tap.fetch("join", fields) for tap in taps))
    assert len({tap.cookies["tasban-pupils"].value for tap in taps}) == 1
    with_the_cookie = await taps[0].fetch("join", fields)
    assert with_the_cookie.headers["Location"].endswith(f"#pupil={taps[1].pupil}")


@run_async
async def test_a_pupils_own_code_leads_back_also_once_joining_is_closed(room):
    pupil, desk, other = await room.pupil(), await room.teacher(), Visitor(room.server.url)
    code = re.search(r"My code (\d+ \d+ \d+)", text(pupil))[1]
    await desk.press("fold:pupils")
    assert f"{name_of(pupil)} {code}" in text(desk)
    await desk.press("joining:0")
    assert b"closed joining" in (await other.fetch("join", {"code": room.state.code})).body
    await other.fetch("join", {"own": code.translate(str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹"))})
    await desk.press("joining:1")
    assert name_of(await other.open("lesson-1")) == name_of(pupil)


@run_async
async def test_a_guesser_locks_nobody_out_and_a_closed_room_says_so(tmp_path):
    with teaching(tmp_path) as room:
        guesser = Visitor(room.server.url)
        await guesser.fetch("")
        for _ in range(20):
            assert (await guesser.fetch("join", {"code": "000000"})).code == 403
            assert (await guesser.fetch("teacher", {"secret": "wrong"})).code == 403
        flood = await asyncio.gather(*(guesser.fetch(f"join/{n:06}") for n in range(50)))
        assert [reply.code for reply in flood].count(429) > 40
        desk, pupil = await room.teacher(), await room.pupil()
        await Visitor(room.server.url).join(f"{room.state.code}-{room.state.key}", "lesson-1")
        await desk.press("close")
        await pupil.sees("closed the room")
        onward = (await pupil.fetch("page/lesson-1")).headers["Location"]
        assert b"closed the room" in (await pupil.fetch(onward[1:])).body
        await desk.press("start", lesson="lesson-1", mode="paced", lang="en")
        await is_hung_up(pupil, "4003")


def entries_in_a_copy(folder):
    shutil.copy(folder / "rooms.sqlite", folder / "copy")
    with contextlib.closing(sqlite3.connect(folder / "copy")) as db:
        return db.execute("SELECT count(*) FROM entries").fetchone()[0]


@posix_only
@run_async
async def test_nothing_is_lost_to_a_dead_room_a_killed_server_or_a_closed_terminal(tmp_path):
    with teaching(tmp_path) as room:
        pupil = await room.pupil()
        await pupil.press("roll:openings:10", message_id="sent-twice")
        before = text(pupil)
        room.processes()[0].kill()
        await is_hung_up(pupil, "1013")
        await pupil.open("lesson-1")
        await pupil.press("roll:openings:10", message_id="sent-twice")
        assert "after 10 trials" in text(pupil) == before
        wait_until(lambda: entries_in_a_copy(tmp_path) == 1)
    for count, ending in enumerate([signal.SIGKILL, signal.SIGHUP], start=2):
        with teaching(tmp_path, start_new_session=True) as room:
            pupil.url = room.server.url
            assert text(await pupil.open("lesson-1")) == before
            await pupil.press("roll:openings:1")
            before, (orphan,) = text(pupil), room.processes()
            os.killpg(room.server.process.pid, ending)
            wait_until(lambda orphan=orphan: not orphan.is_running() or orphan.status() == "zombie")
        assert entries_in_a_copy(tmp_path) == count
        assert not (tmp_path / "rooms.sqlite-wal").exists()


@run_async
async def test_a_locked_file_stops_no_page(tmp_path):
    with (
        teaching(tmp_path) as room,
        contextlib.closing(sqlite3.connect(tmp_path / "rooms.sqlite")) as db,
    ):
        pupil = await room.pupil()
        db.execute("BEGIN EXCLUSIVE")
        await pupil.press("roll:openings:1")
        assert "has locked" in text(pupil)
        assert (
            b"has locked"
            in (await Visitor(pupil.url).fetch("join", {"code": room.state.code})).body
        )
        assert "has locked" in text(await room.teacher())
        db.rollback()
        await pupil.press("roll:openings:1")
        assert "after 1 trial" in text(pupil)


@run_async
async def test_a_damaged_file_is_reported_and_the_class_starts_once_it_is_moved(tmp_path):
    (tmp_path / "rooms.sqlite").write_text("not a database, " * 99)
    with serving("--class", "--data", tmp_path) as server:
        teacher = await Visitor(server.url).sign_in(server)
        await teacher.sit("teacher")
        await is_hung_up(teacher, f"is damaged.*{tmp_path.name}")
        assert server.output().count("is damaged") == 1
        (tmp_path / "rooms.sqlite").rename(tmp_path / "damaged")
        wait_until((tmp_path / "rooms.sqlite-wal").exists)
        assert "Start a room" in text(await teacher.open("teacher"))


@pytest.mark.parametrize(
    ("command", "told"),
    [("['no-such-python']", "cannot start"), ("[sys.executable, '-c', '1']", "keeps stopping")],
)
def test_a_process_that_cannot_start_is_tried_again_and_then_reported(tmp_path, command, told):
    flags = [
        "serve",
        "--class",
        "--no-browser",
        "--listen=127.0.0.1",
        "--port=0",
        f"--data={tmp_path}",
    ]
    code = (
        "import sys, tasban.app.cli, tasban.app.publishing.room.process as p;"
        f"p._COMMAND = {command}; tasban.app.cli.main({flags})"
    )
    with running("-c", code) as server:
        reply = asyncio.run(Visitor(server.url).fetch("join", {"code": "123456"}))
        assert told in reply.body.decode()
        assert told in server.output()
        assert "Traceback" not in server.output()


@run_async
async def test_a_tap_that_takes_long_holds_up_no_other(tmp_path):
    slow = f"""
import os, time
from tasban.lessons import Question
def waits(rng):
    open({str(tmp_path / "began")!r}, "w").close()
    while not os.path.exists({str(tmp_path / "go")!r}):
        time.sleep(0.01)
    return Question("At last?", 1)
lesson.predict("a", "Well?", ["Yes", "No"])
lesson.practice(waits)
lesson"""
    write_notebook(tmp_path / "mine.ipynb", LESSON, slow)
    Store(tmp_path / "rooms.sqlite").start(RoomState("mine", "en", "a", paced=False))
    with teaching(tmp_path, tmp_path) as room:
        first, second = await room.pupil(), await room.pupil()
        for name in ("pick:a:0", "lock:a"):
            await first.press(name)
        waiting = asyncio.create_task(first.press("step:practice"))
        await asyncio.to_thread(wait_until, (tmp_path / "began").exists)
        for name in ("pick:a:1", "lock:a"):
            await second.press(name)
        assert "is locked" in text(second)
        assert not waiting.done()
        (tmp_path / "go").touch()
        await waiting
        assert "At last?" in text(first)


@run_async
async def test_a_tournament_runs_without_being_asked_again(tmp_path):
    with teaching(tmp_path, lesson="lesson-9", step="rules-of-thumb") as room:
        wall, pupil = await room.teacher("wall"), await room.pupil()
        await pupil.press("enter:rules-of-thumb")
        await wall.press("contest:rules-of-thumb:10")
        await wall.sees("Play 10 games")
        assert "of 10;" in text(wall)
        (worker,) = room.processes()[0].children()
    wait_until(lambda: not worker.is_running() or worker.status() == "zombie")


@posix_only
@pytest.mark.parametrize("hard", [128, 1024])
@run_async
async def test_a_low_limit_on_open_files_is_raised_or_else_respected(tmp_path, hard):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, hard))

    with teaching(tmp_path, preexec_fn=limit) as room:
        port, pupils, idle = int(room.server.url.split(":")[2][:-1]), [], []

        async def come():
            idle.extend([await asyncio.open_connection("127.0.0.1", port) for _ in range(3)])
            pupils.append(await room.pupil())

        refusals = list(
            filter(None, await asyncio.gather(*(come() for _ in range(70)), return_exceptions=True))
        )
        assert len(pupils) == (70 if hard > 128 else 56)
        assert all("The room is full" in str(refusal) for refusal in refusals)
        desk, wall = await room.teacher(), await room.teacher("wall")
        await pupils[0].press("roll:openings:10")
        await wall.sees("after 10 trials")
        if refusals:
            assert (await desk.fetch("api/claim/play", {})).code == 503


@run_async
async def test_a_class_starts_from_the_home_page(tmp_path):
    """127.0.0.2 stands in for the network."""
    flags = ["serve", "--no-browser", "--port=0", f"--data={tmp_path}"]
    code = (
        "import tasban.app.cli, tasban.app.publishing.listener as l; real = l.bind_sockets;"
        "l.bind_sockets = lambda port, at, **more: [s for at in"
        " (['127.0.0.1', '127.0.0.2'] if at == '0.0.0.0' else [at])"
        " for s in real(port, at, **more)];"
        f"tasban.app.cli.main({flags})"
    )
    with running("-c", code) as server:

        def addresses():
            sockets = psutil.Process(server.process.pid).net_connections()
            return {each.laddr.ip for each in sockets if each.status == "LISTEN"}

        teacher = await Visitor(server.url).open("lesson-1")
        assert b"Start a class" in (await teacher.fetch("")).body
        assert addresses() == {"127.0.0.1"}
        assert not (tmp_path / "rooms.sqlite").exists()
        twice = await asyncio.gather(*(teacher.fetch("class", {}) for _click in range(2)))
        assert (await Visitor(server.url).fetch("class", {})).code == 403
        assert {reply.headers["Location"] for reply in twice} == {"/page/teacher?lang=en"}
        assert addresses() == {"127.0.0.1", "127.0.0.2"}
        await is_hung_up(teacher, "1012")
        assert "Start a room" in text(await teacher.open("teacher"))
        assert (await Visitor(server.url).fetch("sheet/lesson-1/key")).code == 403
