"""The files in deploy/, against a real JupyterHub and a real nginx on loopback."""

import contextlib
import getpass
import gzip
import json
import shutil
import socket
import subprocess

import pytest
from browsing import PROJECTOR, SCHOOL_HOST, free_port, running, serving, wait_until
from exports import runtime_or_skip
from file_hosts import self_signed
from places import ROOT
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect
from visiting import run_async

from tasban.app.export import packs

DEPLOY = ROOT / "deploy"


def needs(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"This test needs {program}, which is not installed.")


def start_room(teacher):
    teacher.settle()
    teacher.submit("start")
    return teacher.page.inner_text(".tb-code").replace(" ", "")


def join(pupil, url, code):
    pupil.page.goto(f"{url}join/{code}")
    pupil.page.get_by_text("Join in English").click()
    pupil.sees("You are")


def listens(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextlib.contextmanager
def behind_nginx(tmp_path, **options):
    """Serve a class behind the shipped file, and yield the server and nginx's port."""
    needs("nginx", "openssl")
    outer, inner = free_port(), free_port()
    self_signed(tmp_path)
    recipe = (DEPLOY / "nginx.conf").read_text().replace("/etc/ssl/tasban", str(tmp_path))
    recipe = recipe.replace("listen 443", f"listen 127.0.0.1:{outer}").replace("8866", str(inner))
    temporary = "".join(
        f"{kind}_temp_path {tmp_path};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    user = f"user {getpass.getuser()};"
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; {user} pid {tmp_path}/pid; events {{}} http "
        f"{{ access_log off; {temporary}\n{recipe} }}"
    )
    flags = ["--class", "--data", tmp_path / "data", "--port", inner]
    with serving(*flags, "--public-url", f"https://{SCHOOL_HOST}:{outer}/", **options) as server:
        nginx = subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"])
        try:
            wait_until(lambda: listens(outer))
            yield server, outer
        finally:
            nginx.terminate()
            nginx.wait()


def test_behind_nginx_with_tls(tab, tmp_path):
    with behind_nginx(tmp_path) as (server, port):
        url = f"https://{SCHOOL_HOST}:{port}/"
        teacher, pupil = (tab(PROJECTOR, ignore_https_errors=True) for _ in range(2))
        teacher.page.goto(url + server.printed(r"teacher#\S+(?=\n)"))
        join(pupil, url, start_room(teacher))
        teacher.sees(f"{SCHOOL_HOST}:{port}")
        secure = {cookie["name"]: cookie["secure"] for cookie in pupil.context.cookies()}
        assert secure["tasban-pupils"]


@run_async
async def test_nginx_passes_every_kind_of_upload(tmp_path):
    shutil.copytree(kept := runtime_or_skip(), tmp_path / "cache" / "runtime")
    # The server checks only the names in a compiled pack.
    names = packs.names(packs.of_code(kept)["numpy"])
    pack = packs.zipped((f"{n}c" if n.endswith(".py") else n, bytes(60_000)) for n in names)
    large = bytes(8_000_000)
    assert len(pack) > len(large)
    with behind_nginx(tmp_path, env={"TASBAN_CACHE": str(tmp_path / "cache")}) as (server, port):

        def request(path, scheme="https", **options):
            return HTTPRequest(
                f"{scheme}://127.0.0.1:{port}/{path}",
                headers={"Cookie": f"tasban-teacher={server.secret}"},
                ca_certs=str(tmp_path / "fullchain.pem"),
                request_timeout=180,
                **options,
            )

        client = AsyncHTTPClient()
        await client.fetch(request("api/export/numpy", method="POST", body=pack))
        (taken,) = tmp_path.glob("cache/parts/numpy-*.compiled")
        assert gzip.decompress(taken.read_bytes()) == pack
        for action in ("check", "restore"):
            reply = await client.fetch(request(f"api/backup/{action}", method="POST", body=large))
            assert "backup" in json.loads(reply.body)["html"]  # Tasban's own refusal.
        # Hand-ins, rolls and saved games go up a websocket, after a line of JSON.
        link = await websocket_connect(request("api/markbook", "wss"))
        await link.write_message(b'{"kind": "arrive"}\n' + large, binary=True)
        assert "Markbook" in await link.read_message()
        link.close()


def test_two_teachers_on_jupyterhub_stay_apart(tab, tmp_path):
    needs("configurable-http-proxy")
    port = free_port()
    url = f"http://127.0.0.1:{port}/"
    # Stand-ins for the machine's accounts, and free ports; all else is the shipped file.
    (tmp_path / "config.py").write_text(
        f"""{(DEPLOY / "jupyterhub_config.py").read_text()}
c.JupyterHub.authenticator_class, c.JupyterHub.spawner_class = "dummy", "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {str(tmp_path / "{username}")!r}
c.JupyterHub.bind_url, c.JupyterHub.hub_port = {url!r}, {free_port()}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{free_port()}"
"""
    )
    env = {"TASBAN_PUBLIC_URL": url, "TASBAN_TEACHERS": "one two"}
    with running("-m", "jupyterhub", "-f", "config.py", env=env, cwd=tmp_path) as hub:
        hub.printed("JupyterHub is now running")
        teachers, codes = {}, {}
        for name in ("one", "two"):
            teachers[name] = teacher = tab(PROJECTOR)
            teacher.page.goto(url)
            teacher.page.fill("[name=username]", name)
            teacher.page.fill("[name=password]", "any")
            teacher.page.keyboard.press("Enter")
            codes[name] = start_room(teacher)
        pupil = tab()
        join(pupil, f"{url}user/one/", codes["one"])
        teachers["one"].sees("1 pupil is here")
        teachers["two"].sees("0 pupils are here")
        pupil.page.goto(f"{url}user/two/join/{codes['one']}")
        pupil.sees("No open room has that code")
        assert teachers["one"].page.goto(f"{url}user/two/page/teacher").status == 403
        assert pupil.page.goto(f"{url}user/one/sheet/lesson-1/key").status == 403
        assert len(list(tmp_path.glob("*/**/rooms.sqlite"))) == 2
