"""Bundles for other computers, gathered by real pip from tiny wheels."""

import shutil
import zipfile

import pytest
from fake_wheels import only_from, wheel

import run
from tools import bundle


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    """Where the wheels lie, for a project that needs `app`."""
    (root := tmp_path / "project").mkdir()
    (root / "pyproject.toml").write_text(
        "[build-system]\nrequires = []\n[project]\ndependencies = ['app']"
    )
    (root / "constraints.txt").write_text("app==1\nfast==2\nplain==1\n")
    for name in set(bundle.COPIED) - {"pyproject.toml", "docs"}:
        (root / name).touch()
    (root / "docs").mkdir()
    shutil.copy(run.ROOT / "docs" / "help.html", root / "docs")
    (fetched := root / "fetched").mkdir()
    (fetched / "pyodide.mjs").touch()
    monkeypatch.setattr(bundle.runtime, "folder", lambda _tell: fetched)
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "CONSTRAINTS", root / "constraints.txt")
    for name, value in only_from(tmp_path / "shelf").items():
        monkeypatch.setenv(name, value)
    return tmp_path / "shelf"


def make(out, system):
    return bundle.main(["--platform", system, "--python", "3.13", "--out", str(out)])


def pinned(out):
    pins = (out / "constraints.txt").read_text().split()
    assert len(pins) == len(list(out.glob("wheels/*.whl")))
    assert (out / bundle.runtime.IN_A_BUNDLE / "pyodide.mjs").exists()
    return pins


@pytest.mark.parametrize(("system", "own"), [("windows", "console"), ("macos", "nap")])
def test_markers_and_extras_are_judged_for_the_target(shelf, tmp_path, system, own):
    # `here` has no wheel, and is what pip would want on this computer.
    here = "here; sys_platform == 'linux' or python_version < '3.13'"
    wheel(shelf, "app", "1", "plain", "middle", here)
    wheel(shelf, "app", "2")
    wheel(shelf, "middle", "1", "plain[Long_Name]")
    wheel(
        shelf,
        "plain",
        "1",
        "console; os_name == 'nt' and extra == 'long-name'",
        "nap; platform_system == 'Darwin' and extra == 'long-name'",
        "unasked; extra == 'docs'",
    )
    wheel(shelf, "console", "1", tag="cp313-cp313-win_amd64")
    wheel(shelf, "nap", "1", "app")
    assert make(tmp_path / "out", system) == 0
    assert set(pinned(tmp_path / "out")) == {"app==1", "middle==1", "plain==1", f"{own}==1"}


@pytest.mark.parametrize(("system", "chip"), [("macos", "arm64"), ("macos-intel", "x86_64")])
def test_macos_13_gets_an_older_wheel_where_it_must(shelf, tmp_path, capsys, system, chip):
    wheel(shelf, "app", "1", "fast", "plain")
    wheel(shelf, "fast", "1", tag=f"cp313-cp313-macosx_11_0_{chip}")
    wheel(shelf, "fast", "2", tag=f"cp313-cp313-macosx_14_0_{chip}")
    for version in "12":
        wheel(shelf, "plain", version)
    assert make(tmp_path / "out", system) == 0
    assert pinned(tmp_path / "out") == ["app==1", "fast==1", "plain==1"]
    assert f"tested fast 2 for Python 3.13 on {system}. Took 1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("need", "told"),
    [
        ("absent", "Could not fetch absent for Python 3.13 on windows"),
        ("app>=2", "there is app 1, but app>=2 is needed"),
    ],
)
def test_a_failure_says_why_and_leaves_nothing(shelf, tmp_path, capsys, need, told):
    wheel(shelf, "app", "1", need)
    assert make(tmp_path / "out", "windows") == 1
    assert told in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"project", "shelf"}


def test_a_folder_in_use_is_left_alone(shelf, capsys):
    own = wheel(shelf, "app", "1")
    assert make(shelf, "windows") == 1
    assert "is in use" in capsys.readouterr().err
    assert list(shelf.iterdir()) == [own]


def test_a_zip_makes_a_macs_launchers_executable(shelf, tmp_path):
    wheel(shelf, "app", "1")
    assert make(tmp_path / "school.zip", "macos") == 0
    assert {path.name for path in tmp_path.iterdir()} == {"project", "shelf", "school.zip"}
    with zipfile.ZipFile(tmp_path / "school.zip") as archive:
        assert "school/wheels/app-1-py3-none-any.whl" in archive.namelist()
        executable = {e.filename for e in archive.infolist() if e.external_attr >> 16 & 0o100}
    assert executable == {"school/Tasban.command"}


def test_a_bundle_says_which_python_it_needs(shelf, tmp_path):
    wheel(shelf, "app", "1")
    out = tmp_path / "out"
    assert bundle.main(["--platform", "macos", "--python", "3.12.4", "--out", str(out)]) == 0
    assert (out / "wheels" / "target.txt").read_text() == "3.12 macos\n"
    page = (out / "docs" / "help.html").read_text(encoding="utf-8")
    assert page.count("<bdi>macos</bdi>") == 2
    assert "3.12" in page
    assert "3.13" not in page
    assert " hidden" not in page
