"""A visitor without a browser, who speaks the real websocket protocol to a server on loopback."""

import asyncio
import functools
import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from http.cookies import SimpleCookie
from urllib.parse import quote, urlencode

from browsing import cookies_by_default
from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

from tasban.ui.protocol import Frame

PROTOCOL = "v1.kernel.websocket.jupyter.org"


def run_async(test):
    @functools.wraps(test)
    def run(*arguments, **named):
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:  # Once a test of the same file has opened a browser, Playwright's loop is here.
            with ThreadPoolExecutor(1) as thread:
                return thread.submit(asyncio.run, test(*arguments, **named)).result()
        return asyncio.run(test(*arguments, **named))

    return run


class Visitor:
    def __init__(self, url, *, stranger=False):
        """A stranger is never signed in by default."""
        assert url.startswith("http://127.0.0.1:")
        self.url, self.cookies = url, SimpleCookie({} if stranger else cookies_by_default(url))
        self.socket = self.kernel = self.widget = self.frame = self.needs_kernel = None
        self.heard, self._session = [], uuid.uuid4().hex
        self.pupil = ""
        """Which of its browser's pupils this tab is."""

    def _headers(self, more):
        return {
            "Cookie": "; ".join(f"{k}={v.value}" for k, v in self.cookies.items()),
            **(more or {}),
        }

    async def fetch(self, path, form=None, headers=None, method=None):
        client = AsyncHTTPClient(force_instance=True)
        reply = await client.fetch(
            self.url + path,
            method=method or ("GET" if form is None else "POST"),
            body=None if form is None else urlencode(form),
            headers=self._headers(headers),
            follow_redirects=False,
            raise_error=False,
            request_timeout=180,
        )
        client.close()
        for cookie in reply.headers.get_list("Set-Cookie"):
            self.cookies.load(cookie)
        self.pupil = reply.headers.get("Location", "").partition("#pupil=")[2] or self.pupil
        return reply

    async def sit(self, page, lang="en", headers=None):
        """Open a page's link to the room's process."""
        self.kernel = None
        address = f"ws{self.url[4:]}api/room/{quote(page)}?lang={lang}&pupil={self.pupil}"
        request = HTTPRequest(address, headers=self._headers(headers), request_timeout=180)
        self.socket = await websocket_connect(request, compression_options={})

    async def connect(self, kernel, headers=None, subprotocols=(PROTOCOL,)):
        self.kernel, self._session = kernel, uuid.uuid4().hex
        address = f"ws{self.url[4:]}api/kernels/{kernel}/channels?session_id={self._session}"
        request = HTTPRequest(address, headers=self._headers(headers), request_timeout=180)
        self.socket = await websocket_connect(
            request, subprotocols=list(subprotocols), max_message_size=10**8
        )

    async def send(self, kind, content, metadata=None, channel="shell"):
        header = {
            "msg_id": uuid.uuid4().hex,
            "msg_type": kind,
            "session": self._session,
            "version": "5.3",
        }
        parts = [json.dumps(part).encode() for part in (header, {}, metadata or {}, content)]
        await self.socket.write_message(serialize_msg_to_ws_v1(parts, channel), binary=True)
        return header["msg_id"]

    async def until(self, wanted):
        """Read on until a message is the wanted one."""
        while True:
            raw = await asyncio.wait_for(self.socket.read_message(), 120)
            if raw is None:
                raise ConnectionError(self.socket.close_code, self.heard[-1:])
            if not self.kernel:
                self.heard, data = [*self.heard[-200:], raw], json.loads(raw)
                self.frame = Frame(**data["frame"]) if data.get("frame") else self.frame
                self.needs_kernel = self.needs_kernel or data.get("kernel")
                self.pupil = data.get("pupil", self.pupil)
                if wanted(data):
                    return data
                continue
            _channel, (header, _parent, _metadata, content, *_) = deserialize_msg_from_ws_v1(raw)
            self.heard = [*self.heard[-200:], (json.loads(header)["msg_type"], content.decode())]
            data = json.loads(content).get("data", {})
            if frame := data.get("content", {}).get("frame"):
                self.frame = Frame(**frame)
            if wanted(data):
                return data

    async def sees(self, words):
        """In its markup, and without asking: the room must push it."""
        if words not in self.frame.html:
            await self.until(lambda _data: words in self.frame.html)

    async def widget_states(self):
        """What Voilà's front end asks for first."""
        comm = {"comm_id": uuid.uuid4().hex}
        await self.send("kernel_info_request", {})
        await self.send(
            "comm_open",
            {**comm, "target_name": "jupyter.widget.control", "data": {}},
            {"version": "1.0.0"},
        )
        await self.send("comm_msg", {**comm, "data": {"method": "request_states"}})
        return (await self.until(lambda data: data.get("method") == "update_states"))["states"]

    async def tell(self, upload=None, **content):
        content = {"id": uuid.uuid4().hex, **content}
        if not self.kernel:
            sent = json.dumps(content).encode() + (b"\n" + upload if upload else b"")
            await self.socket.write_message(sent, binary=bool(upload))
            return await self.until(lambda data: data.get("id") == content["id"])
        await self.send(
            "comm_msg",
            {"comm_id": self.widget, "data": {"method": "custom", "content": content}},
        )
        return await self.until(lambda data: data.get("content", {}).get("id") == content["id"])

    async def open(self, page, lang="en"):
        self.leave()
        if b"api/room/" in (await self.fetch(f"page/{page}?lang={lang}")).body:
            await self.sit(page, lang)
            await self.tell(kind="arrive", query=f"lang={lang}")
            return self
        claimed = await self.fetch(f"api/claim/{page}?lang={lang}&pupil={self.pupil}", {})
        assert claimed.code == 200, claimed.code
        await self.connect(json.loads(claimed.body)["config"]["kernelId"])
        states = await self.widget_states()
        self.widget = next(name for name, s in states.items() if "_frame" in s["state"])
        await self.tell(kind="arrive", query=f"lang={lang}")
        return self

    async def press(self, name, message_id=None, **fields):
        return await self.tell(
            kind="tap", name=name, fields=fields, **({"id": message_id} if message_id else {})
        )

    async def wake(self):
        await self.tell(kind="wake")

    async def join(self, code, page=None, lang="en"):
        assert (await self.fetch("join", {"code": code, "lang": lang})).code == 303
        return await self.open(page, lang) if page else self

    async def sign_in(self, server):
        await self.fetch("teacher", {"secret": server.secret})
        return self

    def leave(self):
        if self.socket:
            self.socket.close()
        self.socket = None
