"""Programs that some tests need, and where .ci/run puts those that Debian lacks."""

import shutil
from pathlib import Path

import pytest

TOOLS = Path.home() / ".cache" / "tasban-tests"


def program(name, *other_places):
    found = next(filter(None, map(shutil.which, (name, *other_places))), None)
    return str(found) if found else pytest.skip(f"This test needs {name}: see .ci/run.")
