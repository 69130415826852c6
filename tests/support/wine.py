"""A Windows of the tests' own under Wine, with conda-forge's Python for Windows."""

import contextlib
import os
import shutil
import subprocess

import pytest
from browsing import Server
from programs import TOOLS, program

PYTHON = TOOLS / "windows-python"


class Wine:
    def __init__(self, folder):
        self.wine, self.wineserver = program("wine"), program("wineserver")
        if not (PYTHON / "python.exe").exists():
            pytest.skip(f"This test needs Python for Windows in {PYTHON}: see .ci/run.")
        self.drive, self.opened = folder / "prefix" / "drive_c", folder / "opened"
        # Wine hands a page to xdg-open. This one notes it, and opens nothing.
        (opener := folder / "xdg-open").write_text(f'#!/bin/sh\necho "$1" >>"{self.opened}"\n')
        opener.chmod(0o755)
        self.env = {
            "HOME": str(folder),
            "PATH": f"{folder}:{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            # Wine's own C library lacks what NumPy calls. Mono and Gecko would be downloaded.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
            "OPENBLAS_NUM_THREADS": "1",
            "PIP_COMPILE": "0",  # Compiling every module takes over a minute here.
        }

    def prepare(self):
        self.drive.parent.mkdir()
        self._quietly(self.wineserver, "--persistent")
        for command in ("winecfg -v win10", r"reg add HKCR\.html /ve /d htmlfile /f"):
            self._quietly(self.wine, *command.split())
        (library := self.drive / "windows" / "system32" / "ucrtbase.dll").unlink()
        shutil.copy(PYTHON / "ucrtbase.dll", library)

    def _quietly(self, *command, check=True):
        # What these leave running would hold a pipe open.
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, env=self.env, check=check, timeout=300, **nowhere)

    def switch_off(self):
        """End every program of this Windows, and of no other, without warning."""
        self._quietly(self.wineserver, "--kill", check=False)  # It may be off already.
        self._quietly(self.wineserver, "--wait")

    def start(self, script, *arguments, **env):
        return subprocess.Popen(
            [self.wine, "cmd", "/c", script.name, *map(str, arguments)],
            cwd=script.parent,
            env=self.env | env,
            # Python cannot start under Wine with a plain file as a stream.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def run(self, script, *arguments, **env):
        """The status and the output, with a key pressed for a window that waits."""
        process = self.start(script, *arguments, **env)
        output = process.communicate(b"\n", timeout=600)[0]
        return process.returncode, output.decode(errors="replace")

    @contextlib.contextmanager
    def serving(self, script, *arguments):
        """A server that ends as in a power cut."""
        log, process = self.drive / "log", self.start(script, *arguments)
        process.stdin.close()  # A failure must not wait for a key.
        with (
            log.open("wb") as file,
            process,
            subprocess.Popen("cat", stdin=process.stdout, stdout=file),
        ):
            try:
                server = Server(process, log)
                # Its first start compiles every module that it imports.
                server.url = server.printed(r"http://127\.0\.0\.1:\d+/\S*(?=\s)", seconds=300)
                yield server
            finally:
                self.switch_off()
