"""`tasban export`."""

import argparse
import sys
from functools import partial
from pathlib import Path

from tasban.cli.common import AddCommand
from tasban.text import LANGUAGES

SOME_LEFT_OUT = 1


def add_commands(add: AddCommand) -> None:
    export = add("export", help="write the pages as a static site, or one page as one file")
    export.add_argument(
        "page", nargs="?", help="a lesson's number, a page's name or a notebook (default: all)"
    )
    export.add_argument(
        "--out", type=Path, metavar="PATH", help="a folder or a .zip, or for one page a .html"
    )
    export.add_argument(
        "--from", type=Path, dest="own", metavar="FOLDER", help="notebooks of your own to add"
    )
    export.add_argument(
        "--lang", choices=LANGUAGES, default="en", help="of one file, or of a site's index.html"
    )
    export.add_argument("--homework", action="store_true", help="the lesson's homework instead")
    export.add_argument("--keys", action="store_true", help="add lesson plans and worked keys")
    export.add_argument(
        "--source", dest="bytecode", action="store_false", help="leave compiling to each visitor"
    )
    export.set_defaults(run=_export)


def _export(arguments: argparse.Namespace) -> int:
    from tasban.export.order import Order

    named = ("page", "own", "lang", "homework", "keys", "bytecode")
    order = Order(**{name: getattr(arguments, name) for name in named})
    made = order.make(arguments.out, Path(), partial(print, flush=True))
    for reason in made.left_out:
        print(f"tasban: left out: {reason}", file=sys.stderr)
    if made.beside:
        print("It holds these files too:", *made.beside)
    print(f"Wrote {made.out}")
    return SOME_LEFT_OUT if made.left_out else 0
