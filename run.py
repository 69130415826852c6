#!/usr/bin/env python3
"""Set Tasban up on first use, and start it.

python run.py [FLAGS]   open the dashboards; FLAGS go to `tasban serve`
python run.py class     open the teacher's page of a live class
python run.py lab       open JupyterLab
python run.py test      run every check; with --quick, those that need no browser or server
python run.py bundle    gather a folder that installs without internet
python run.py COMMAND   any other `tasban` command, such as advise
"""

# This file must be readable by an old Python too, so that it can say that it needs a newer one.
import hashlib
import json
import os
import platform
import re
import subprocess
import sys
import sysconfig
import tempfile
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WHEELS = ROOT / "wheels"
TARGET = WHEELS / "target.txt"
CONSTRAINTS = ROOT / "constraints.txt"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
ENVIRONMENT = dict(os.environ, PYTHONUTF8="1", PIP_DISABLE_PIP_VERSION_CHECK="1")
COMMANDS = ("serve", "lab", "export", "advise", "homework", "rolls", "review", "tournament")
CHECKS = (
    ["-m", "ruff", "check", "."],
    ["-m", "ruff", "format", "--check", "."],
    ["-m", "mypy"],
    ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"],
)
# Each worker takes whole files, in the order that conftest.py gives them.
WHOLE_FILES = ["--dist", "loadfile", "--no-loadscope-reorder"]
SYSTEMS = {
    "win-amd64": "windows",
    "darwin-arm64": "macos",
    "darwin-x86_64": "macos-intel",
    "linux-x86_64": "linux",
}
NOT_SET_UP = 3  # On this status, the launchers open docs/help.html.
FORWARDER = """\
# Written by run.py. Importing this package gives the one in Tasban's own folder.
import importlib.util
import sys
from pathlib import Path

source = (Path(__file__).parent / {!r}).resolve()
spec = importlib.util.spec_from_file_location(__name__, source)
sys.modules[__name__] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
"""


class SetUpError(Exception):
    pass


def call(*command, **streams):
    command = [str(part) for part in command]
    return subprocess.call(command, cwd=str(ROOT), env=ENVIRONMENT, **streams)


def pip(*arguments):
    """Whether `pip install` worked. It takes wheels only, for a teacher has no compiler."""
    return not call(PYTHON, "-m", "pip", "install", "--quiet", "--only-binary=:all:", *arguments)


def read_pins():
    return dict(re.findall(r"(?m)^([\w.-]+)==([\w.!+]+)", CONSTRAINTS.read_text(encoding="utf-8")))


def numbers(version):
    return [int(number) for number in re.findall(r"\d+", version)]


def pins_without_a_wheel(wanted):
    """None are blamed unless other versions can be had: the network may be down."""
    report, pins = VENV / "newest.json", read_pins()
    if not pip("--dry-run", "--ignore-installed", "--report", report, *wanted):
        return {}
    newest = {
        re.sub("[-_.]+", "-", found["metadata"]["name"]).lower(): found["metadata"]["version"]
        for found in json.loads(report.read_bytes())["install"]
    }
    # Where pip chose an older one, the pinned one or something that it needs has no wheel.
    return {
        name: pin
        for name, pin in pins.items()
        if newest.get(name, pin) != pin
        and (
            numbers(newest[name]) < numbers(pin)
            or not pip("--dry-run", "--no-deps", "-qq", name + "==" + pin)
        )
    }


def install(wanted):
    """Whether it worked: with the tested versions, or as many of them as suit this computer."""
    if pip("--constraint", CONSTRAINTS, *wanted):
        return True
    print("The tested versions could not be installed. Looking for the reason.", flush=True)
    lacking = pins_without_a_wheel(wanted)
    if not lacking:
        return False
    print(
        "Tasban was tested with " + ", ".join(map(" ".join, lacking.items())) + ", not made for"
        " this Python or this system. Taking other versions of those, which are untested.",
        flush=True,
    )
    kept = VENV / "kept.txt"
    kept.write_text("\n".join("==".join(pin) for pin in read_pins().items() - lacking.items()))
    if pip("--constraint", kept, *wanted):
        return True
    print("They do not fit the rest. Taking the newest of everything, untested.", flush=True)
    return pip(*wanted)


def requirements(for_tests):
    import tomllib

    recipe = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    tools = recipe["project"]["optional-dependencies"]["dev"] if for_tests else []
    return recipe["build-system"]["requires"] + recipe["project"]["dependencies"] + tools


def this_python():
    """Its version and its system, as a bundle names them."""
    kind = sysconfig.get_platform() if os.name == "nt" else sys.platform + "-" + platform.machine()
    return [".".join(map(str, sys.version_info[:2])), SYSTEMS.get(kind, kind)]


def check_python():
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SetUpError("Tasban needs Python 3.11 or newer. Get it from python.org.")
    if TARGET.exists() and TARGET.read_text().split() != this_python():
        raise SetUpError(
            "This folder was packed for Python {} ({}), and this is Python {} ({}). Install that"
            " one. Or, if you have the internet, delete the folder named wheels.".format(
                *(TARGET.read_text().split() + this_python())
            )
        )


def replace_path_file():
    """Replace the .pth file of pip's editable install with a package that forwards to this folder.

    Python skips a .pth file that is marked as hidden, and iCloud marks everything under .venv so.
    Before 3.13, it also reads that file in the system's code page, which may lack Persian.
    """
    for path_file in list(VENV.glob("[Ll]ib/**/site-packages/*tasban*.pth")):
        package = path_file.with_name("tasban")
        package.mkdir(exist_ok=True)
        source = os.path.relpath(ROOT / "tasban" / "__init__.py", package.resolve())
        (package / "__init__.py").write_text(FORWARDER.format(source), encoding="utf-8")
        path_file.unlink()


def set_up(for_tests):
    """Install whatever is missing. A second start finds the stamp, and needs no network."""
    # An environment does not survive a move, so the folder's name is part of the stamp.
    recipe = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + os.fsencode(ROOT)
    stamp = VENV / ("tasban-" + hashlib.sha256(recipe).hexdigest()[:16])
    # On Windows it outlives the Python that made it, but no longer starts.
    usable = stamp.exists() and PYTHON.exists() and not call(PYTHON, "-S", "-c", "pass")
    if usable and (not for_tests or stamp.read_text() == "dev"):
        return
    print("Setting Tasban up. This takes a few minutes, and only once.", flush=True)
    if not usable and call(sys.executable, "-m", "venv", "--clear", VENV):
        raise SetUpError("Could not make a virtual environment. On Debian, install python3-venv.")
    offline = ["--no-index", "--find-links", WHEELS] if WHEELS.is_dir() and not for_tests else []
    # Built in isolation, Tasban itself would take the newest build tools.
    itself = ["--no-index", "--no-deps", "--no-build-isolation", "--editable", "."]
    if not (install(offline + requirements(for_tests)) and pip(*itself)):
        raise SetUpError(
            "Installing failed; the lines above say why. The first start needs the internet, or a"
            " bundle (see docs/teachers/installing.md). If this Python is very new, install"
            " Python 3.13 too. On Windows, a short folder such as C:\\Tasban avoids the limit on"
            " the length of paths."
        )
    replace_path_file()
    stamp.write_text("dev" if for_tests else "")


def lint():
    """Return whether any check of style, types or imports failed, and all that they printed."""
    with tempfile.TemporaryFile() as log:
        failed = [check for check in CHECKS if call(PYTHON, *check, stdout=log, stderr=log)]
        log.seek(0)
        return bool(failed), log.read().decode("utf-8", "replace")


def test(arguments):
    """Run the tests, with lint beside them, and return an exit status."""
    from concurrent.futures import ThreadPoolExecutor

    # End-to-end tests often wait, and a third worker keeps two cores busy meanwhile.
    workers = 2 if "--quick" in arguments else 3
    with ThreadPoolExecutor(1) as thread:
        linting = thread.submit(lint)
        status = call(PYTHON, "-m", "pytest", "-n", workers, *WHOLE_FILES, *arguments)
        lint_failed, lint_output = linting.result()
    print(lint_output, end="")
    return status or lint_failed


def start(arguments, stay):
    first = arguments[0] if arguments else None
    if first in ("-h", "--help"):
        print(__doc__)
        return 0
    check_python()
    if first == "fits":  # The launchers ask this of each Python that they find.
        return 0
    set_up(for_tests=first == "test")
    if first == "test":
        return test(arguments[1:])
    environment = ENVIRONMENT
    if first == "bundle":
        environment = dict(ENVIRONMENT, PYTHONPATH=str(ROOT))  # The tool imports this file.
        command = [ROOT / "tools" / "bundle.py", *arguments[1:]]
    elif first == "class":
        command = ["-m", "tasban", "serve", "--class", *arguments[1:]]
    else:
        command = ["-m", "tasban", *([] if first in COMMANDS else ["serve"]), *arguments]
    command = [str(part) for part in [PYTHON, *command]]
    if os.name == "posix" and not stay:
        os.execve(command[0], command, environment)
    return subprocess.call(command, env=environment)


def main():
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    # A double click gives no arguments, and a window that closes when we end.
    stay = len(sys.argv) == 1 and sys.stdin is not None and sys.stdin.isatty()
    try:
        status = start(sys.argv[1:], stay)
    except KeyboardInterrupt:
        return 0
    except (SetUpError, OSError) as error:
        print(error, file=sys.stderr)
        status = NOT_SET_UP
    except Exception:
        traceback.print_exc()
        status = 1
    if status and stay:
        input("Press Enter to close this window.")
    return int(status)


if __name__ == "__main__":
    sys.exit(main())
