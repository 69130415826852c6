"""How run.py chooses versions, with real pip and tiny wheels."""

import os
import subprocess
import sys
import tarfile
import venv
from importlib import metadata
from pathlib import Path

import pytest
from fake_wheels import only_from, wheel

import run

FOR_AN_OLD_PYTHON = "cp39-cp39-any"


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    (tmp_path / "pins.txt").write_text("app==1\nfast-part==1 ; os_name != 'other'\n")
    variables = only_from(tmp_path / "shelf") | {"PIP_TARGET": str(tmp_path / "site")}
    monkeypatch.setattr(run, "ENVIRONMENT", os.environ | variables)
    monkeypatch.setattr(run, "PYTHON", Path(sys.executable))
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "CONSTRAINTS", tmp_path / "pins.txt")
    for version in "12":
        wheel(tmp_path / "shelf", "app", version, "fast-part")
    return tmp_path / "shelf"


def installed(shelf):
    return {d.name: d.version for d in metadata.distributions(path=[str(shelf.parent / "site")])}


def test_the_tested_versions_are_taken_though_there_are_newer(shelf, capfd):
    for version in "12":
        wheel(shelf, "fast_part", version)
    assert run.install(["app"])
    assert installed(shelf) == {"app": "1", "fast_part": "1"}
    assert not capfd.readouterr().out


def test_only_a_pin_without_a_wheel_gives_way_and_nothing_is_compiled(shelf, tmp_path, capfd):
    (tmp_path / "setup.py").write_text(f"open({str(tmp_path / 'compiled')!r}, 'w')")
    (tmp_path / "pyproject.toml").write_text(
        "[build-system]\nrequires = []\nbuild-backend = 'setup'\nbackend-path = ['.']"
    )
    with tarfile.open(shelf / "fast_part-1.tar.gz", "w:gz") as source:
        for name in ("setup.py", "pyproject.toml"):
            source.add(tmp_path / name, f"fast_part-1/{name}")
    wheel(shelf, "fast_part", "1", tag=FOR_AN_OLD_PYTHON)
    wheel(shelf, "fast_part", "2")
    assert run.install(["app"])
    assert installed(shelf) == {"app": "1", "fast_part": "2"}
    assert "tested with fast-part 1, not made for this Python" in capfd.readouterr().out
    assert not (tmp_path / "compiled").exists()


def test_all_pins_give_way_if_the_newer_wheel_needs_that(shelf, capfd):
    wheel(shelf, "fast_part", "2", "app>=2")
    assert run.install(["app"])
    assert installed(shelf) == {"app": "2", "fast_part": "2"}
    assert "newest of everything" in capfd.readouterr().out


def test_a_pin_gives_way_if_what_it_needs_has_no_wheel_at_all(shelf, capfd):
    wheel(shelf, "fast_part", "1", "absent")
    wheel(shelf, "fast_part", "0.9")
    assert run.install(["app"])
    assert installed(shelf) == {"app": "1", "fast_part": "0.9"}
    assert "tested with fast-part 1," in capfd.readouterr().out


def test_no_pin_is_blamed_when_nothing_can_be_had(shelf, capfd):
    assert not run.install(["app"])
    assert "untested" not in capfd.readouterr().out
    assert not installed(shelf)


def test_new_pins_or_a_python_that_is_gone_set_it_up_again(shelf, monkeypatch, capfd):
    def sets_up(python_starts=True):
        monkeypatch.setattr(run, "call", lambda *command: "-c" in command and not python_starts)
        run.set_up(for_tests=False)
        return "Setting Tasban up" in capfd.readouterr().out

    assert [sets_up(), sets_up(), sets_up(python_starts=False)] == [True, False, True]
    run.CONSTRAINTS.write_text("app==2")
    assert [sets_up(), sets_up()] == [True, False]


def test_tasban_is_found_with_no_path_file(tmp_path, monkeypatch):
    """Python would skip one that iCloud had marked as hidden."""
    venv.create(environment := tmp_path / "پوشهٔ من" / ".venv", symlinks=os.name != "nt")
    (packages,) = environment.glob("[Ll]ib/**/site-packages")
    (packages / "_tasban.pth").write_text(str(run.ROOT), encoding="utf-8")
    python = environment / run.PYTHON.relative_to(run.VENV)
    monkeypatch.setattr(run, "VENV", environment)
    run.replace_path_file()
    assert not list(packages.glob("*.pth"))

    # This lends it the dependencies. They come later on the path, so it finds its own Tasban.
    (packages / "lent.pth").write_text(str(Path(pytest.__file__).parent.parent), encoding="utf-8")

    def output(*arguments):
        variables = os.environ | {"PYTHONUTF8": "1"}
        return subprocess.check_output([python, *arguments], cwd=tmp_path, env=variables).decode()

    assert "fire" in output("-m", "tasban", "advise", "game=tasban&held=55&left=3").lower()
    where = output("-c", "from tasban.notebooks import OURS; print(OURS)")
    assert Path(where.strip()) == run.ROOT / "notebooks"
