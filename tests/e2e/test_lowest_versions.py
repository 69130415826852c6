"""The lower bounds in pyproject.toml are true. This installs them, and so needs the internet."""

import os
import subprocess
import sys

import run

TEST_TOOLS = ["axe-playwright-python", "hypothesis", "nbval", "playwright", "pytest"]
TESTS = [
    "tests/ui/test_formulas.py",
    "tests/e2e/test_jupyterlab.py::test_a_duplicated_cell_is_refused_until_its_original_is_deleted",
    "tests/e2e/test_laptops.py",
    "tests/e2e/test_markbook_served.py::test_only_the_teacher_opens_it_with_or_without_a_class",
    "tests/e2e/test_markbook_served.py::test_its_socket_answers_pings_and_hangs_up_on_a_flood_of_them",
    "tests/e2e/test_own_dashboards.py::test_a_dashboard_works_and_looks_as_in_stock_voila",
    "tests/e2e/test_own_dashboards.py::test_a_callbacks_error_is_told_to_the_servers_window_alone",
    "tests/e2e/test_own_dashboards.py::test_nothing_is_served_but_published_pages_and_their_pictures",
    "tests/e2e/test_own_notebooks.py::test_a_lab_only_cell_runs_and_nothing_of_it_is_published",
    "tests/e2e/test_plain_figures.py",
    "tests/lessons/test_uploads.py",
    "tests/widgets/test_widget_handlers.py",
    "tests/e2e/test_browser_teaching.py::test_a_class_from_the_teachers_link_through_a_killed_server",
]
"""These lean hardest on other packages: Jupyter, the server, formulas and spreadsheets."""


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--no-config", *arguments], check=True)


def test_tasban_works_with_the_oldest_of_each_dependency(tmp_path):
    environment, oldest = tmp_path / "venv", tmp_path / "oldest.txt"
    python = environment / run.PYTHON.relative_to(run.VENV)
    uv("venv", "--python", sys.executable, environment)
    flags = ["--python", python, "--only-binary", ":all:"]
    recipe = run.ROOT / "pyproject.toml"
    uv("pip", "compile", *flags, "--resolution", "lowest-direct", recipe, "--output-file", oldest)
    uv("pip", "install", *flags, "--requirements", oldest, *TEST_TOOLS)
    # uv compiles nothing, so the first process that imports a module must keep its bytecode.
    variables = {"PYTHONPATH": str(run.ROOT), "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(
        [python, "-m", "pytest", "-q", "--basetemp", tmp_path / "tests", *TESTS],
        cwd=run.ROOT,
        env=os.environ | variables | {"TASBAN_FAIL_ON_SKIP": "1"},
    )
    assert done.returncode == 0
