"""`tasban rolls`."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from tasban.app.cli.common import (
    AddCommand,
    add_output_flags,
    print_json,
    print_table,
    read_at_most,
    say,
)
from tasban.rolls import notes
from tasban.rolls.blocks import Block, Dice, Form, tally_in
from tasban.rolls.candidates import Candidate
from tasban.rolls.choice import Choice, NamedDice
from tasban.rolls.text import read_file
from tasban.spreadsheets import Spreadsheet, letter, limits
from tasban.text import InputError, Listing, Number, Percent, Words, _, normalise, quoted
from tasban.text.messages import Lines


def _numbers(typed: str) -> list[range]:
    """Read a list such as 2-9,12."""
    parts = [part.split("-") for part in normalise(typed).split(",")]
    if any(len(ends) > 2 or not re.fullmatch("[0-9]{1,7}", end) for ends in parts for end in ends):
        raise argparse.ArgumentTypeError("use a list such as 2-9,12")
    return [range(int(ends[0]), int(ends[-1]) + 1) for ends in parts]


def _column(typed: str) -> int:
    """Read a spreadsheet column's letters as its index: A is 0, and AA is 26."""
    if not re.fullmatch("[a-z]{1,3}", letters := normalise(typed)):
        raise argparse.ArgumentTypeError("name columns by their letters, as in B-G,I")
    number = 0
    for character in letters:
        number = 26 * number + ord(character) - ord("a") + 1
    return number - 1


def _columns(typed: str) -> list[range]:
    """Read a list such as B-G,I as ranges of column indexes."""
    parts = [part.split("-", 1) for part in normalise(typed).split(",")]
    return [range(_column(ends[0]), _column(ends[-1]) + 1) for ends in parts]


def add_commands(add: AddCommand) -> None:
    parser = add("rolls", help="count the faces in a file of real dice, and test them for fairness")
    flag = parser.add_argument
    flag("file", type=Path, help="CSV, TSV, xlsx or text, with throws or a tally")
    flag(
        "--reading",
        type=_numbers,
        action="extend",
        metavar="1,3",
        help="which of the listed parts are dice; each gets a verdict",
    )
    flag("--together", action="store_true", help="add the parts up, for one verdict")
    flag("--by", type=_column, metavar="A", help="the column that says which die each row is")
    flag("--sheet", metavar="NAME", help="read only this sheet of a workbook")
    flag("--columns", type=_columns, metavar="B-G", help="read these columns, as one part")
    flag("--rows", type=_numbers, metavar="2-31", help="read these rows")
    flag("--tally", action="store_true", help="the cells are faces and their counts")
    add_output_flags(parser)
    parser.set_defaults(run=_rolls)


def _within(number: int, spans: Sequence[range]) -> bool:
    return any(number in span for span in spans)


def _only_the_named_sheet(file: Spreadsheet, arguments: argparse.Namespace) -> Spreadsheet:
    """Return a workbook with only the sheet that --sheet names, or all of it without that flag."""
    if arguments.sheet is None:
        return file
    if arguments.sheet not in file.sheets:
        names = Listing(map(quoted, file.sheets or [""]))
        raise InputError(_("--sheet: this file's sheets are {names}.", names=names))
    return Spreadsheet({arguments.sheet: file.sheets[arguments.sheet]}, file.notes)


def _marked(file: Spreadsheet, arguments: argparse.Namespace) -> Choice:
    """Choose the cells that --columns names. Without --rows, they reach as far as their dice do."""
    candidates = [] if arguments.rows else Choice.surveyed(file).candidates
    choice = Choice(file, [])
    for name, sheet in file.sheets.items():
        width = len(next(iter(sheet.values())))
        columns = tuple(column for column in range(width) if _within(column, arguments.columns))
        on_sheet = (candidate.block for candidate in candidates if candidate.block.sheet == name)
        overlapping = [block for block in on_sheet if set(block.columns) & set(columns)]
        of_that_form = [block for block in overlapping if block.is_tally == arguments.tally]
        with_dice = {row for block in of_that_form or overlapping for row in block.rows}
        rows = tuple(row for row in sheet if row in with_dice or _within(row, arguments.rows or []))
        if rows and columns:
            block = Block(name, rows, columns, Form.THROWS)
            choice.add(tally_in(sheet, block) if arguments.tally else block)
    return choice


def _question(choice: Choice, indices: Sequence[int]) -> Words:
    """Ask which of some candidates are dice, with the flag that picks each."""

    def option(index: int, candidate: Candidate) -> Words:
        place = notes.place(choice.file, candidate.block)
        if candidate.heading:
            place = _(
                "{heading}, {place}", heading=quoted(candidate.heading, limit=80), place=place
            )
        flag, contents = f"--reading {index + 1}", notes.contents(candidate)
        return _("  {flag}: {place}. {contents}", flag=flag, place=place, contents=contents)

    lines: list[Words] = [_("Which of these are dice? Add the flag of each that is.")]
    lines += (option(index, choice.candidates[index]) for index in indices)
    if len(indices) > 1:
        lines.append(_("Each gets its own verdict, unless you add {flag}.", flag="--together"))
    return Lines([*lines, *choice.file.notes])


def _tick_readings(choice: Choice, readings: Sequence[range]) -> None:
    """Tick the candidates that --reading numbers from 1, or say why they cannot be."""
    count = len(choice.candidates)
    if any(not span or span[0] < 1 or span[-1] > count for span in readings):
        raise InputError(_("--reading: use a number from 1 to {n}.", n=count))
    choice.ticked = {index for index in range(count) if _within(index + 1, readings)}
    if any(map(choice.conflicting, choice.ticked)):
        raise InputError(_("--reading: two of those read the same cells in different ways."))


def _narrow_to_rows(choice: Choice, spans: Sequence[range]) -> None:
    """Have each ticked candidate read the rows that --rows names, in its own columns."""
    for index in choice.ticked:
        block = choice.candidates[index].block
        rows = (row for row in choice.file.sheets[block.sheet] if _within(row, spans))
        choice.mark(index, rows, block.columns)


def _picked(file: Spreadsheet, arguments: argparse.Namespace) -> Choice:
    """Choose among the parts of a file that could be dice, by --reading, --tally and --rows.

    Where those leave a doubt, raise an InputError that lists the parts to pick from.
    """
    choice = Choice.surveyed(file)
    blocks = [candidate.block for candidate in choice.candidates]
    fitting = [
        index
        for index, block in enumerate(blocks)
        if block.is_tally or not arguments.tally
        if not arguments.rows or any(_within(row, arguments.rows) for row in block.rows)
    ]
    if arguments.reading:
        _tick_readings(choice, arguments.reading)
    elif not fitting:
        raise InputError(
            _("Nothing there could be dice. Name the cells with --columns and --rows.")
        )
    elif len(fitting) == 1 and (arguments.tally or arguments.rows):
        choice.ticked = set(fitting)
    elif not choice.ticked:
        raise InputError(_question(choice, fitting))
    if arguments.rows:
        _narrow_to_rows(choice, arguments.rows)
    return choice


def _split(choice: Choice, column: int) -> None:
    """Split the chosen throws into dice by the labels in a column, as --by asks."""
    if column not in choice.label_columns():
        raise InputError(_("--by: that column does not put one part's throws into a few groups."))
    choice.split(column)


def _hint_to_split(column: int) -> Words:
    """Suggest --by, for a column that may say which die each row is."""
    flag = f"--by {letter(column)}"
    return _("If column {at} names dice, add {flag}.", at=letter(column), flag=flag)


def _verdict(named: NamedDice, lang: str) -> dict[str, object]:
    """Test some dice for fairness, and return the result in the form that `--json` prints."""
    from tasban.rolls import fairness  # NumPy is slow to import.

    counts = named.dice.counts
    strayed = fairness.straying(counts)
    which = fairness.name_of_dice(named.name, is_virtual=named.is_virtual)
    return {
        "dice": "virtual" if named.is_virtual else "real",
        "name": named.name,
        "counts": _by_face(counts),
        "score": strayed.score,
        "as_far": {"share": strayed.share, "samples": fairness.SAMPLES, "exact": False},
        "text": strayed.verdict(which, sum(counts)).text(lang),
    }


def _by_face(counts: Sequence[int]) -> dict[str, int]:
    return {str(face): count for face, count in enumerate(counts, start=1)}


def _print_counts(parts: Sequence[NamedDice], total: Sequence[int], lang: str) -> None:
    """Print a row for each face: its count in each named part, its total and its share."""
    named = [part for part in parts if part.name]
    headings = [_("face").text(lang), *(quoted(part.name, limit=16) for part in named)]
    rows = [[*headings, _("Total").text(lang), _("Share").text(lang)]]
    for index, count in enumerate(total):
        numbers = [index + 1, *(part.dice.counts[index] for part in named), count]
        cells = [*map(Number, numbers), Percent(count / sum(total))]
        rows.append([cell.text(lang) for cell in cells])
    print_table(rows)


@limits.time_limit()
def _rolls(arguments: argparse.Namespace) -> None:
    """Read the dice that the flags pick out of a file, and print their counts and verdicts."""
    file = read_file(read_at_most(arguments.file, limits.MOST_MEGABYTES))
    file, lang = _only_the_named_sheet(file, arguments), arguments.lang
    choice = (_marked if arguments.columns else _picked)(file, arguments)
    if arguments.by is not None:
        _split(choice, arguments.by)
    is_one_part = bool(arguments.columns) and arguments.by is None
    parts = choice.dice(together=arguments.together or is_one_part)
    dice = Dice.together([part.dice for part in parts])
    verdicts = [_verdict(part, lang) for part in parts]

    blocks = [candidate.block for candidate in choice.chosen]
    read = _("Read: {what}.", what=Listing(notes.place(file, block) for block in blocks))
    remarks = [*notes.not_read(file, blocks), *map(_hint_to_split, choice.label_columns())]
    if arguments.json:
        print_json(
            {
                "read": read.text(lang),
                "throws": [list(map(int, throw)) for throw in dice.throws],
                "counts": _by_face(dice.counts),
                **{key: verdicts[0][key] for key in ("score", "as_far")},
                "verdicts": verdicts,
                "notes": [remark.text(lang) for remark in remarks],
            }
        )
        return
    say(Lines([read, *remarks]).text(lang))
    _print_counts(parts, dice.counts, lang)
    say("\n".join(str(verdict["text"]) for verdict in verdicts))
