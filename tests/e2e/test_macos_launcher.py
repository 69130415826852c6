"""The files to double-click on macOS, under this computer's sh."""

import shutil
import subprocess
import sys

import pytest
from programs import program

import run

PAUSED = "Press Enter"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It needs sh.")


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def commands(tmp_path):
    """All that is on the path: no Python, and a computer that calls itself a Mac."""
    (made := tmp_path / "bin").mkdir()
    (made / "dirname").symlink_to(program("dirname"))
    script(made / "uname", "echo Darwin")
    script(made / "open", 'echo "opened $1"')
    return made


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "تاس بان & (1)").mkdir()
    for name in ("Tasban.command", "run.py"):
        shutil.copy(run.ROOT / name, made)
    return made


def click(*command, path):
    done = subprocess.run(
        command, env={"PATH": path, "HOME": "/nowhere"}, input=b"\n", capture_output=True, cwd="/"
    )
    return done.returncode, (done.stdout + done.stderr).decode()


def pack(folder, target):
    (folder / "wheels").mkdir()
    (folder / "wheels" / "target.txt").write_text(target + "\n")


@pytest.mark.parametrize("status", [0, 1])
def test_the_window_stays_only_after_a_failure(folder, commands, status):
    script(commands / "python3.13", f'[ "$2" = fits ] && exit; echo "$@"; exit {status}')
    ended, output = click(folder / "Tasban.command", path=commands)
    assert output.startswith(f"{folder}/run.py serve\n")
    assert (ended, PAUSED in output) == (status, bool(status))


def test_a_failed_set_up_opens_the_help(folder, commands):
    script(commands / "python3.13", "exit 1")
    (commands / "python3").symlink_to(sys.executable)
    status, output = click(folder / "Tasban.command", path=commands)
    assert (status, output.count(PAUSED)) == (3, 1)
    assert "pyproject.toml" in output
    assert f"opened {folder}/docs/help.html" in output


def test_a_bundles_version_comes_first(folder, commands):
    pack(folder, "3.40 macos")
    for version in ("3", "3.13", "3.40"):
        script(commands / f"python{version}", f"echo {version}")
    assert click(folder / "Tasban.command", path=commands) == (0, "3.40\n")


def test_a_missing_version_is_named_and_apples_python_is_not_asked(folder, commands):
    pack(folder, "3.40 macos")
    (commands / "python3.40").symlink_to(sys.executable)
    path = f"{commands}:/usr/bin"
    status, output = click("/bin/sh", "-x", folder / "Tasban.command", path=path)
    assert (status, PAUSED in output) == (3, True)
    assert output.startswith("Tasban needs Python 3.40 (macos)")
    assert f"+ {commands}/python3.40 " in output
    assert "+ /usr/bin/python3 " not in output


def test_away_from_its_folder_it_says_so(folder, commands):
    (folder / "run.py").unlink()
    status, output = click(folder / "Tasban.command", path=commands)
    assert (status, PAUSED in output) == (3, True)
    assert "Unpack the whole zip" in output
