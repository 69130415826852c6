"""Gather Tasban and every wheel that it needs into a folder that installs without internet."""

import argparse
import email
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from packaging.markers import default_environment
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parent.parent
COPIED = [
    "tasban",
    "notebooks",
    "docs",
    "deploy",
    "run.py",
    "pyproject.toml",
    "README.md",
    "LICENSE",
]
_LINUX = ["manylinux_2_28", "manylinux_2_27", "manylinux_2_17", "manylinux2014"]
SYSTEMS = {
    "windows": (["win_amd64"], "nt", "win32", "Windows", "AMD64"),
    "macos": (["macosx_14_0_arm64"], "posix", "darwin", "Darwin", "arm64"),
    "macos-intel": (["macosx_14_0_x86_64"], "posix", "darwin", "Darwin", "x86_64"),
    "linux": ([f"{name}_x86_64" for name in _LINUX], "posix", "linux", "Linux", "x86_64"),
}


def target(system: str | None, python: str) -> tuple[list[str], dict[str, str]]:
    """pip's flags for a system, and what environment markers say there."""
    flags = ["--only-binary=:all:", "--python-version", python]
    markers = {
        **default_environment(),
        "python_version": python,
        "python_full_version": f"{python}.0",
    }
    if system:
        platforms, *names = SYSTEMS[system]
        flags += [f"--platform={platform}" for platform in platforms]
        markers |= zip(
            ("os_name", "sys_platform", "platform_system", "platform_machine"), names, strict=True
        )
    return flags, markers


def missing(wheels: Path, markers: dict[str, str]) -> set[str]:
    """What the wheels need on the target and lack: pip judges markers by this computer."""
    have, needs = set(), []
    for wheel in wheels.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            name = min(
                (n for n in archive.namelist() if n.endswith(".dist-info/METADATA")), key=len
            )
            metadata = email.message_from_bytes(archive.read(name))
        have.add(canonicalize_name(metadata["Name"]))
        needs += map(Requirement, metadata.get_all("Requires-Dist", []))
    return {
        f"{need.name}{need.specifier}"
        for need in needs
        if canonicalize_name(need.name) not in have
        and (not need.marker or need.marker.evaluate({**markers, "extra": ""}))
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="run.py bundle", description=__doc__)
    parser.add_argument(
        "--platform", choices=SYSTEMS, help="the school's system (default: this one)"
    )
    parser.add_argument(
        "--python", default="{}.{}".format(*sys.version_info), help="its Python, such as 3.12"
    )
    parser.add_argument("--out", type=Path, default=Path("tasban-offline"), metavar="FOLDER")
    arguments = parser.parse_args()
    out, (flags, markers) = arguments.out, target(arguments.platform, arguments.python)
    if out.exists() and any(out.iterdir()):
        parser.exit(2, f"{out} is not empty. Choose another folder with --out.\n")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wanted = {
        *project["project"]["dependencies"],
        *project["build-system"]["requires"],
        "editables",
    }
    while wanted:
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", out / "wheels"]
        if subprocess.call([*download, *flags, *sorted(wanted)]):
            parser.exit(1, "Could not fetch the wheels; the lines above say why.\n")
        wanted = missing(out / "wheels", markers)
    for name in COPIED:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, out / name, ignore=shutil.ignore_patterns("__pycache__", ".*")
            )
        else:
            shutil.copy(ROOT / name, out)
    print(f"Copy {out} to a computer with Python {arguments.python}, and start run.py there.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
