"""`tasban homework` and `tasban rolls`."""

import argparse
from pathlib import Path

from tasban.cli.common import (
    AddCommand,
    add_output_flags,
    print_json,
    print_table,
    read_at_most,
    say,
    whole_number,
)
from tasban.text import LANGUAGES, InputError, Percent, _, n_


def add_commands(add: AddCommand) -> None:
    homework = add("homework", help="write a different sheet for each pupil, and one key")
    homework.add_argument("lesson", help="a lesson's number, or a notebook of your own")
    homework.add_argument("--versions", type=whole_number(1, 200), default=35, metavar="N")
    homework.add_argument("--seed", type=whole_number(0, 10**18), default=1, metavar="N")
    homework.add_argument("--lang", choices=LANGUAGES, default="en")
    homework.add_argument("--out", type=Path, default=Path("homework"), metavar="FOLDER")
    homework.set_defaults(run=_homework)
    rolls = add(
        "rolls", help="count the faces in a file of real throws, and test them for fairness"
    )
    rolls.add_argument("file", type=Path, help="CSV, TSV, xlsx or text, with one throw in each row")
    add_output_flags(rolls)
    rolls.set_defaults(run=_rolls)


def _homework(arguments: argparse.Namespace) -> None:
    from tasban.lessons import loading, paper
    from tasban.notebooks import Notebook, Shelf

    path, out = Path(arguments.lesson), arguments.out
    own = path.suffix == ".ipynb"
    lesson = (
        loading.load(Notebook(path.resolve(), 0))
        if own
        else loading.find(Shelf(), arguments.lesson, arguments.lang)
    )
    files = {
        out / name: html.encode()
        for name, html in paper.homework(lesson, arguments.versions, arguments.seed).items()
    }
    # Sheets that were handed out must not lose their key.
    for earlier in [*out.glob("sheet-*.html"), *out.glob("key.html")]:
        if files.get(earlier) != earlier.read_bytes():
            raise InputError(
                _(
                    "{folder} holds other homework. Choose another folder with --out.",
                    folder=str(out),
                )
            )
    out.mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        file.write_bytes(content)
    print(f"Wrote {arguments.versions} sheets and key.html to {out}")


def _rolls(arguments: argparse.Namespace) -> None:
    from tasban.exercises import fairness
    from tasban.exercises.rolls import read_rolls
    from tasban.exercises.spreadsheet import MOST_MEGABYTES

    rolls, lang = read_rolls(read_at_most(arguments.file, MOST_MEGABYTES)), arguments.lang
    counts, notes = rolls.counts, [note.text(lang) for note in rolls.notes]
    strayed = fairness.straying(counts)
    if arguments.json:
        fair = {"share": strayed.share, "samples": fairness.SAMPLES, "exact": False}
        by_face = {str(face): count for face, count in enumerate(counts, start=1)}
        print_json(
            {
                "throws": rolls.throws,
                "counts": by_face,
                "score": strayed.score,
                "as_far": fair,
                "notes": notes,
            }
        )
        return
    say(n_("{n} throw was read.", "{n} throws were read.", len(rolls.throws)).text(lang))
    heads = [head.text(lang) for head in (_("face"), _("Total"), _("Share"))]
    print_table(
        [
            heads,
            *(
                [str(face), str(n), Percent(n / sum(counts)).text(lang)]
                for face, n in enumerate(counts, start=1)
            ),
        ]
    )
    estimate = _(
        "An estimate: simulated fair dice strayed at least as far {n} times in {samples} "
        "({share}).",
        n=strayed.as_far,
        samples=fairness.SAMPLES,
        share=Percent(strayed.share),
    )
    say("\n".join([estimate.text(lang), *notes]))
