import json
import os
import socket
import subprocess
import sys

import pytest
from browsing import running

from tasban.app.cli import main


def command(*arguments, **env):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, env=os.environ | env, check=False
    )


def test_advise_prints_json_under_the_contracts_names(capsys):
    assert main(["advise", "game=tasban&held=555&left=2&goal=alike:4", "--json"]) == 0
    advice = json.loads(capsys.readouterr().out)
    assert (advice["player"], advice["exact"], advice["chances"]) == (1, True, None)
    best = advice["options"][0]
    assert (best["move"]["id"], best["value"]) == ("roll", pytest.approx(11 / 36))
    assert (
        best["outcomes"][1].items()
        >= {"id": "alike:4", "ways": 10, "total": 36, "chance": "5/18"}.items()
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["advise", "game=tasban&roll=1\n2"],
        ["advise"],
        ["serve", "--port", "x"],
        ["serve", "no-such-folder"],
    ],
)
def test_bad_input_is_one_line_and_exit_2(arguments):
    done = command("-m", "tasban", *arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@pytest.mark.parametrize("lang", ["en", "fa"])
def test_a_console_that_is_not_utf8(lang):
    notation = "game=tasban&ships=8.12345.2,3.24.1&held=۵۵&left=3"
    done = command("-m", "tasban", "advise", notation, "--lang", lang, PYTHONIOENCODING="cp1252")
    assert done.returncode == 0
    assert b"0.933321" in done.stdout


def test_a_busy_port_gets_a_helpful_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        done = command("-m", "tasban", "serve", "--port", port, "--data", str(tmp_path))
    assert done.returncode == 2
    assert b"pick another with --port" in done.stderr


def test_a_missing_browser_gets_a_helpful_line():
    code = (
        "import webbrowser, tasban.app.cli; webbrowser.open = lambda url: False;"
        "tasban.app.cli.main()"
    )
    with running("-c", code, "serve", "--port", 0) as server:
        assert server.teachers_link in server.printed("Open one yourself.*\n")


def test_a_missing_file_is_named_without_an_error_number(capsys):
    assert main(["review", "no-such-game.txt"]) == 2
    assert capsys.readouterr().err == "tasban: no-such-game.txt: No such file or directory\n"
