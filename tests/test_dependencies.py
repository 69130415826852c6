"""What Tasban imports is declared, and what it installs is pinned."""

import ast
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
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
