"""`tasban export`."""

import argparse
import sys
from functools import partial
from pathlib import Path

from tasban.cli.common import AddCommand
from tasban.notebooks import Notebook, Shelf
from tasban.text import LANGUAGES, InputError, _, quoted, tidy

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
    export.add_argument("--lang", choices=LANGUAGES, help="of one file, or of a site's index.html")
    export.add_argument("--homework", action="store_true", help="the lesson's homework instead")
    export.add_argument("--keys", action="store_true", help="add lesson plans and worked keys")
    export.add_argument("--source", action="store_true", help="leave compiling to each visitor")
    export.set_defaults(run=_export)


def _find(arguments: argparse.Namespace) -> tuple[Shelf, Notebook]:
    path, lang = Path(arguments.page), arguments.lang or "en"
    if path.suffix == ".ipynb" and path.is_file():
        path, own = path.resolve(), arguments.own and arguments.own.resolve()
        return Shelf(own if own in path.parents else path.parent), Notebook(path, 0)
    shelf = Shelf(arguments.own)
    if found := shelf.find(arguments.page, lang) or shelf.find(f"lesson-{tidy(path.name)}", lang):
        return shelf, found
    known = ", ".join(name.removeprefix("lesson-") for name in shelf.pages())
    raise InputError(
        _("There is no page {name}. There are: {known}.", name=quoted(arguments.page), known=known)
    )


def _export(arguments: argparse.Namespace) -> int:
    from tasban.export import writing
    from tasban.export.parts import Parts
    from tasban.export.site import Export, Site

    shelf, notebook = _find(arguments) if arguments.page else (Shelf(arguments.own), None)
    usual = (
        f"{Path(notebook.name).name}{'-homework' * arguments.homework}.html" if notebook else "site"
    )
    out = (arguments.out or Path(usual)).resolve()
    is_zip, is_page = out.suffix.lower() == ".zip", out.suffix.lower() in (".html", ".htm")
    if is_page != bool(notebook) or (arguments.homework and not notebook):
        raise InputError(
            _("One page or homework goes into a .html file, and the whole site into a folder.")
        )
    writing.refuse_if_in_use(out, is_file=is_zip or is_page)
    parts = Parts(partial(print, flush=True))
    if not arguments.source:
        parts.compile_with_node()
    export, left_out = Export(shelf, parts, bytecode=not arguments.source), []
    if notebook:
        lang = notebook.lang or arguments.lang or "en"
        writing.write_file(out, export.one_file(notebook, lang, homework=arguments.homework))
    else:
        site = Site(export, arguments.lang or "en", keys=arguments.keys)
        (writing.write_zip if is_zip else writing.write_folder)(out, site.files())
        left_out = site.left_out
    for error in left_out:
        print(f"tasban: left out: {error}", file=sys.stderr)
    if export.beside:
        print("It holds these files too:", *sorted(path.name for path in export.beside))
    print(f"Wrote {out}")
    return SOME_LEFT_OUT if left_out else 0
