"""`tasban homework`."""

import argparse
from pathlib import Path
from typing import NamedTuple

from tasban.app.cli.common import AddCommand, in_worker, whole_number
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


class _Homework(NamedTuple):
    """A class's homework, as the HTML of each file by its name."""

    apart: dict[str, str]
    """A file for each sheet, and the key."""
    together: dict[str, str]
    """One file for all the sheets, and the key."""
    alike_warning: str | None


def _is_a_notebook(lesson_name: str) -> bool:
    return Path(lesson_name).suffix == ".ipynb"


def _make(lesson_name: str, lang: str, versions: int, seed: int) -> _Homework:
    """Run a lesson's notebook in this process, and draw its sheets and their key."""
    from tasban.lessons import homework_sheets, loading
    from tasban.notebooks import Notebook, Shelf

    if _is_a_notebook(lesson_name):
        lesson = loading.load(Notebook(Path(lesson_name).resolve(), 0))
    else:
        lesson = loading.find(Shelf(), lesson_name, lang)
    class_set = homework_sheets.ClassSet.of(lesson, versions, seed)
    warning = class_set.alike_warning
    files = class_set.files(), class_set.files(together=True)
    return _Homework(*files, str(warning) if warning else None)


def _refuse_other_homework(folder: Path, homework: _Homework) -> None:
    """Raise an InputError if a folder has other sheets, which must not lose their key."""
    ours = homework.apart | homework.together
    earlier_files = list(folder.glob("sheet-*.html"))
    earlier_files += [folder / name for name in homework.together if (folder / name).exists()]
    if any(ours.get(path.name, "").encode() != path.read_bytes() for path in earlier_files):
        raise InputError(
            _(
                "{folder} holds other homework. Choose another folder with --out.",
                folder=str(folder),
            )
        )


def _homework(arguments: argparse.Namespace) -> None:
    """Write the sheets and their key into the folder that --out names."""
    request = arguments.lesson, arguments.lang, arguments.versions, arguments.seed
    homework = in_worker(_make, *request) if _is_a_notebook(arguments.lesson) else _make(*request)
    out = arguments.out
    _refuse_other_homework(out, homework)
    out.mkdir(parents=True, exist_ok=True)
    files = homework.together if arguments.together else homework.apart
    for name, html in files.items():
        (out / name).write_bytes(html.encode())
    sheets = f"{arguments.versions} sheets"
    if arguments.together:
        sheets += " in sheets.html"
    print(f"Wrote {sheets} and key.html to {out}")
    if homework.alike_warning:
        print(homework.alike_warning)
