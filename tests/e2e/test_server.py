"""Real servers on loopback: nobody gets where they do not belong, and nothing is lost."""

import asyncio
import contextlib
import shutil

import psutil
import pytest
from browsing import running, serving, wait_until
from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClosedError
from visiting import Visitor, run_async

from tasban.notebooks import OURS


def kernels(server):
    children = psutil.Process(server.process.pid).children()
    return [p for p in children if p.status() != "zombie" and not is_worker(p)]


def is_worker(process):
    with contextlib.suppress(psutil.Error):
        return "worker_host" in " ".join(process.cmdline())


def test_without_a_flag_it_listens_on_loopback_only():
    with running("-m", "tasban", "serve", "--no-browser", "--port", 0) as server:
        listening = [
            c for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"
        ]
        assert {c.laddr.ip for c in listening} == {"127.0.0.1"}


@run_async
async def test_a_visitor_can_run_no_code_and_use_no_others_kernel(site, tmp_path):
    first, second = [await Visitor(site.url).open("lesson-1") for _ in range(2)]
    await second.send(
        "execute_request", {"code": f"open({str(tmp_path / 'ran')!r}, 'w')", "silent": False}
    )
    await second.send("shutdown_request", {"restart": False}, channel="control")
    await second.socket.write_message(b"\xff" * 20, binary=True)
    await second.press("step:guess")
    assert not (tmp_path / "ran").exists()
    assert not any("is_dud" in content for _kind, content in second.heard)
    assert (await second.fetch(f"api/kernels/{first.kernel}")).code == 404
    assert (await second.fetch(f"api/kernels/{first.kernel}", method="DELETE")).code == 405
    await second.fetch(f"voila/api/shutdown/{first.kernel}", {})
    with pytest.raises(HTTPClientError, match="403"):
        await second.connect(first.kernel)
    await first.wake()


@run_async
async def test_a_kernels_host_origin_protocol_size_and_rate(site):
    visitor = await Visitor(site.url).open("lesson-1")
    for headers in ({"Host": "rebound.example.com"}, {"Origin": "http://other.example.com"}):
        for path in ("api/claim/lesson-1", "class"):
            assert (await visitor.fetch(path, {}, headers)).code == 403
        with pytest.raises(HTTPClientError, match="403"):
            await visitor.connect(visitor.kernel, headers)
    with pytest.raises(HTTPClientError, match="400"):
        await visitor.connect(visitor.kernel, subprotocols=())
    with pytest.raises((ConnectionError, WebSocketClosedError)):
        await visitor.tell(kind="tap", name="x" * 6_000_000)
    await visitor.open("lesson-1")
    with contextlib.suppress(WebSocketClosedError):
        for _ in range(400):
            await visitor.send("comm_close", {})
    with pytest.raises(ConnectionError, match="1008"):
        await visitor.until(lambda _data: False)


@run_async
async def test_sharing_has_a_cap_reclaims_kernels_and_publishes_a_folder(tmp_path):
    (own := tmp_path / "درس های من").mkdir()
    shutil.copy(OURS / "lessons" / "lesson-2.en.ipynb", own / "mine.ipynb")
    (own / "broken.ipynb").write_text("{")
    flags = ["--share", "--data", tmp_path, "--max-kernels", 1, "--grace", 2]
    with serving(own, *flags, warm_explorers=True) as server:
        first, second = await Visitor(server.url).open("mine"), Visitor(server.url)
        home = (await second.fetch("")).body.decode()
        assert all(
            words in home
            for words in ("QR code", "this network only", "page/mine", "mine/worksheet")
        )
        assert (await second.fetch("sheet/mine/key")).code == 403
        assert (await second.fetch("class", {})).code == 403
        assert b"not ready" in (await second.fetch("page/broken")).body
        await second.fetch("page/tasban")
        assert (await second.fetch("api/claim/tasban", {})).code == 503
        (used,) = kernels(server)
        first.leave()
        # In a thread, since closing the socket needs the event loop.
        await asyncio.to_thread(wait_until, lambda: not used.is_running())
        await second.open("tasban")
        assert "Traceback" not in server.output()
