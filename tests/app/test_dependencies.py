"""What Tasban imports is declared, and what it installs is pinned."""

import ast
import re
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version
from places import ROOT

import run
from tasban.app.export import runtime

RECIPE = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
NEEDED, EXTRAS = RECIPE["project"]["dependencies"], RECIPE["project"]["optional-dependencies"]


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_import_is_declared():
    declared = {canonicalize_name(Requirement(line).name) for line in NEEDED + EXTRAS["hub"]}
    providers = metadata.packages_distributions()
    modules = {name for path in (ROOT / "tasban").rglob("*.py") for name in imported(path)}
    others = modules - sys.stdlib_module_names - {"tasban"}
    assert "numpy" in others
    assert not {
        name
        for name in others
        if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))
    }


@pytest.mark.parametrize(
    ("markers", "own"),
    [
        ({"os_name": "nt", "sys_platform": "win32", "platform_system": "Windows"}, "pywinpty"),
        ({"os_name": "posix", "sys_platform": "darwin", "platform_system": "Darwin"}, "appnope"),
        ({"os_name": "posix", "sys_platform": "linux", "platform_system": "Linux"}, "jeepney"),
    ],
)
def test_every_dependency_is_pinned(markers, own):
    pins, seen = run.read_pins(), set()
    installed = {canonicalize_name(found.name): found for found in metadata.distributions()}
    needs = [*map(Requirement, run.requirements(for_tests=True))]
    while needs:
        need = needs.pop()
        name = canonicalize_name(need.name)
        assert name in pins, "Refresh constraints.txt: see docs/teachers/installing.md."
        assert pins[name] in need.specifier, need
        extras = {extra for extra in ("", *need.extras) if (name, extra) not in seen}
        seen |= {(name, extra) for extra in extras}
        # Another system's packages are not here to be asked.
        for further in map(Requirement, getattr(installed.get(name), "requires", None) or []):
            if any(
                not further.marker or further.marker.evaluate(markers | {"extra": extra})
                for extra in extras
            ):
                needs.append(further)
    assert (own, "") in seen


def test_a_pin_is_one_version_and_names_no_source():
    lines = [line for line in run.CONSTRAINTS.read_text().splitlines() if line[0] != "#"]
    assert len(lines) == len(run.read_pins())
    assert "://" not in run.CONSTRAINTS.read_text()


def test_no_pin_or_bound_is_a_pre_release():
    """Projects such as NumPy delete theirs, and every first install or export would then fail."""
    versions = [*run.read_pins().items(), ("pyodide", runtime.PYODIDE)]
    versions.append(parse_wheel_filename(runtime.NUMPY_WHEEL)[:2])
    for name in ("pyproject.toml", "environment.yml"):
        recipe = (ROOT / name).read_text(encoding="utf-8")
        versions += [(name, bound) for bound in re.findall(r"[<>=]=?(\d[\w.]*\w)", recipe)]
    assert [(name, v) for name, v in versions if Version(str(v)).is_prerelease] == []
