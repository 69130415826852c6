"""A terminal that is paused, as a Windows console is by a click, holds up nobody."""

import asyncio
import os
import re
import select
import subprocess
import sys

import pytest
from browsing import wait_until
from notebooks_of_users import write_notebook
from visiting import Visitor

pytestmark = pytest.mark.skipif(os.name == "nt", reason="It needs a pseudo-terminal.")

NOISY = """
import sys, tasban
print("A warning, هشدار", file=sys.stderr)
tasban.rules()"""
FLOOD = """
import pathlib, subprocess, sys
from tasban.app.publishing import console
with console.never_blocking():
    subprocess.run([sys.executable, "-c", "print('from a child')"], stdout=sys.stderr)
    for line in range(20_000):
        print("x" * 1000, file=sys.stderr)
    pathlib.Path("done").touch()"""


class Terminal:
    def __init__(self):
        self.screen, self.device = os.openpty()
        self.shown = b""

    def start(self, *arguments, **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": self.device, "stderr": self.device}
        return subprocess.Popen([sys.executable, *map(str, arguments)], **streams, **options)

    def pause(self, is_paused):
        import termios  # Windows has none.

        termios.tcflow(self.device, termios.TCOOFF if is_paused else termios.TCOON)

    def read(self):
        assert select.select([self.screen], [], [], 120)[0], self.shown[-2000:]
        self.shown = self.shown[-2000:] + os.read(self.screen, 65536)

    def shows(self, pattern):
        while not (found := re.search(pattern.encode(), self.shown)):
            self.read()
        return found[0].decode()


@pytest.fixture
def terminal():
    made = Terminal()
    yield made
    os.close(made.screen)
    os.close(made.device)


def test_the_server_goes_on_and_its_messages_come_later(terminal, tmp_path):
    write_notebook(tmp_path / "own" / "noisy.ipynb", NOISY)
    flags = ["--no-browser", "--listen", "127.0.0.1", "--port", 0, "--data", tmp_path / "data"]
    server = terminal.start("-m", "tasban", "serve", tmp_path / "own", *flags)

    async def teach(url, secret):
        teacher = Visitor(url)
        await teacher.fetch("teacher", {"secret": secret})
        await teacher.open("noisy")  # This logs a warning.
        await teacher.fetch("class", {})  # This prints the address for the class.
        assert (await teacher.open("teacher")).frame.html

    try:
        link = terminal.shows(r"http\S+/teacher#\S+(?=\s)")
        terminal.pause(True)
        asyncio.run(teach(*link.split("teacher#")))
        terminal.pause(False)
        terminal.shows("noisy.ipynb: A warning, هشدار")
        terminal.shows("Others open")
    finally:
        terminal.pause(False)
        server.terminate()
        server.wait(60)


def test_a_flood_is_cut_short_and_said_to_be(terminal, tmp_path):
    terminal.pause(True)
    writer = terminal.start("-c", FLOOD, cwd=tmp_path)
    try:
        wait_until((tmp_path / "done").exists)
        terminal.pause(False)
        terminal.shows("from a child")
        terminal.shows("Some messages were left out")
        assert writer.wait(60) == 0
    finally:
        writer.kill()
