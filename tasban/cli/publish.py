"""`tasban serve` and `tasban lab`."""

import argparse
import os
import sys
from pathlib import Path

from tasban.cli.common import AddCommand, whole_number
from tasban.notebooks import copy_missing


def add_commands(add: AddCommand) -> None:
    serve = add("serve", help="publish the dashboards")
    serve.add_argument("folder", nargs="?", type=Path, help="notebooks of your own to publish too")
    serve.add_argument("--listen", metavar="ADDRESS", help="the address to listen on")
    serve.set_defaults(run=_serve)
    lab = add("lab", help="open JupyterLab on your own copy of the notebooks")
    lab.add_argument("folder", nargs="?", type=Path, help="where the copy is (default: ~/Tasban)")
    lab.set_defaults(run=_lab)
    for parser in (serve, lab):
        parser.add_argument("--port", type=whole_number(0, 65535), metavar="N")
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def _serve(arguments: argparse.Namespace) -> None:
    from tasban.server.app import serve
    from tasban.server.site import Options

    serve(
        Options(
            folder=arguments.folder,
            listen=arguments.listen,
            port=arguments.port,
            browser=not arguments.no_browser,
        )
    )


def _lab(arguments: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp

    folder = (arguments.folder or Path.home() / "Tasban").resolve()
    copy_missing(folder)
    print(f"Your notebooks are in {folder}", flush=True)
    flags = [
        f"--ServerApp.root_dir={folder}",
        "--ServerApp.allow_root=True",
        "--LabApp.default_url=/lab/tree/tasban.ipynb",
        # JupyterLab would otherwise ask the internet for news, updates and extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    flags += [f"--port={arguments.port}"] * (arguments.port is not None)
    flags += ["--no-browser"] * arguments.no_browser
    # Its kernel is started as plain "python", which must be this one.
    os.environ["PATH"] = os.pathsep.join(
        [str(Path(sys.executable).parent), os.environ.get("PATH", "")]
    )
    LabApp.launch_instance(flags)
