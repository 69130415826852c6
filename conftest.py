import os
import tempfile

import pytest
from hypothesis import settings

os.environ["OPENBLAS_NUM_THREADS"] = "1"
_NOT_THE_USERS = tempfile.TemporaryDirectory()  # Their own lessons would join every test's course.
os.environ["TASBAN_FOLDER"] = _NOT_THE_USERS.name

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

pytest_plugins = ["browsing"]
# tests/labs/test_labs.py runs the blank labs, without a kernel.
collect_ignore_glob = ["notebooks/labs/[0-9]*.ipynb"]


def pytest_configure(config):
    config.option.nbval_sanitize_with = config.rootpath / "tests" / "support" / "nbval.cfg"


@pytest.fixture(scope="module", autouse=True)
def _own_games_stay_in_their_file():
    yield
    from tasban.engine.games import OWN_GAMES

    OWN_GAMES.clear()


@pytest.fixture(scope="module", autouse=True)
def _searches_are_short(request):
    """A whole one takes half a second, and tests wander over thousands of tables."""
    from tasban.engine.heckmeck import estimate as heckmeck
    from tasban.engine.tasban import estimate as tasban

    with pytest.MonkeyPatch.context() as patch:
        for game in (heckmeck, tasban):
            game.deepening.cache_clear()
            for name, stage in game.STAGES.items():
                if request.path.name != "test_search.py":
                    patch.setitem(game.STAGES, name, stage._replace(tables=min(stage.tables, 3)))
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TASBAN_FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", f"A skip is a failure here: {report.longrepr}"
    return report
