"""`tasban homework`."""

import argparse
from pathlib import Path

from tasban.app.cli.common import AddCommand, whole_number
from tasban.text import LANGUAGES, InputError, _


def add_commands(add: AddCommand) -> None:
    homework = add("homework", help="write a sheet for each pupil, and one key")
    homework.add_argument("lesson", help="a lesson's number, or a notebook of your own")
    homework.add_argument("--versions", type=whole_number(1, 200), default=35, metavar="N")
    homework.add_argument("--seed", type=whole_number(0, 10**18), default=1, metavar="N")
    homework.add_argument("--lang", choices=LANGUAGES, default="en")
    homework.add_argument("--out", type=Path, default=Path("homework"), metavar="FOLDER")
    homework.add_argument(
        "--together", action="store_true", help="put all sheets in one file, to print a class set"
    )
    homework.set_defaults(run=_homework)


def _homework(arguments: argparse.Namespace) -> None:
    from tasban.lessons import homework_sheets, loading
    from tasban.notebooks import Notebook, Shelf

    path, out = Path(arguments.lesson), arguments.out
    is_a_file = path.suffix == ".ipynb"
    lesson = (
        loading.load(Notebook(path.resolve(), 0))
        if is_a_file
        else loading.find(Shelf(), arguments.lesson, arguments.lang)
    )
    class_set = homework_sheets.ClassSet.of(lesson, arguments.versions, arguments.seed)
    apart, together = class_set.files(), class_set.files(together=True)
    # Sheets that were handed out must not lose their key.
    for earlier in [*out.glob("sheet-*.html"), *filter(Path.exists, (out / n for n in together))]:
        if (apart | together).get(earlier.name, "").encode() != earlier.read_bytes():
            raise InputError(
                _(
                    "{folder} holds other homework. Choose another folder with --out.",
                    folder=str(out),
                )
            )
    out.mkdir(parents=True, exist_ok=True)
    for name, html in (together if arguments.together else apart).items():
        (out / name).write_bytes(html.encode())
    sheets = f"{arguments.versions} sheets"
    if arguments.together:
        sheets += " in sheets.html"
    print(f"Wrote {sheets} and key.html to {out}")
    if alike_warning := class_set.alike_warning:
        print(alike_warning)
