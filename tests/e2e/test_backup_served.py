"""Backup and Restore behind a real server, and one server to a data folder."""

import asyncio
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from browsing import serving, wait_until
from teaching import teaching
from visiting import Visitor, run_async


@run_async
async def test_it_is_for_the_teacher_alone_and_a_broken_upload_leaves_nothing(tmp_path):
    with teaching(tmp_path) as room:
        pupil = await room.pupil()
        for path in ("backup", "backup/file"):
            assert (await pupil.fetch(path)).code == 403
        for path in ("backup", "api/backup/check", "api/backup/restore"):
            assert (await pupil.fetch(path, {})).code == 403
        teacher = await Visitor(room.server.url).sign_in(room.server)
        assert (await teacher.fetch("backup/file?name=../rooms.sqlite")).code == 404
        foreign = {"Origin": "http://elsewhere.test"}
        assert (await teacher.fetch("api/backup/restore", {}, foreign)).code == 403

        address = urlsplit(room.server.url)
        _reader, upload = await asyncio.open_connection(address.hostname, address.port)
        headers = teacher._headers({"Host": address.netloc, "Content-Length": 10**6})
        lines = ["POST /api/backup/restore HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items())]
        upload.write("\r\n".join([*lines, "", "PK"]).encode())
        await asyncio.to_thread(wait_until, lambda: any(tmp_path.glob(".scratch-*")))
        upload.close()
        await asyncio.to_thread(wait_until, lambda: not any(tmp_path.glob(".scratch-*")))


@pytest.mark.parametrize("flags", [(), ("--class",)])
def test_a_second_server_is_told_where_the_first_is_until_that_is_killed(tmp_path, flags):
    command = [sys.executable, "-m", "tasban", "serve", "--no-browser", "--data", tmp_path]
    with serving("--data", tmp_path, *flags) as first:
        second = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert second.returncode == 2
        assert f"already running at {first.url} " in second.stderr
        first.process.kill()
        first.process.wait()
        with serving("--data", tmp_path) as third:
            assert asyncio.run(Visitor(third.url).fetch("api/ping")).code == 204
