"""A class's term as a spreadsheet."""

from collections.abc import Iterator, Sequence

from tasban.app.markbook.grid import NOT_AGAIN, Column, Grid, Row, pupils_in
from tasban.app.markbook.score import Marks, later, sources
from tasban.lessons.marking.marks import counted_place
from tasban.text import DIRECTION, Words, _
from tasban.text.dates import date_and_time
from tasban.text.files import as_workbook

Cells = Iterator[Sequence[object]]


def _cell(grid: Grid, row: Row, column: Column) -> list[object]:
    """Return a score, what it is out of, and a note. Numbers stay numbers, for sums."""
    if not (works := row.cells.get(column)):
        return ["", "", column.missing if row.is_listed else ""]
    score, notes = Marks.of(*works), later(works)
    if not score.is_checked:
        notes.append(NOT_AGAIN)
    return [score.right, score.total, " — ".join(note.text(grid.lang) for note in notes)]


def _marks(grid: Grid) -> Cells:
    """Yield the sheet of marks: a row for each pupil, with three cells for each lesson."""
    heads = ((grid.heading(column), _("Out of"), _("Note")) for column in grid.columns)
    yield [_("Pupil"), *(head for three in heads for head in three)]
    for row in grid.rows:
        yield [row.name, *(cell for column in grid.columns for cell in _cell(grid, row, column))]


def _ideas(grid: Grid) -> Cells:
    """Yield the sheet of misconceptions: a row for each, with the pupils who showed it."""
    yield [_("Misconception"), _("Pupils"), _("Who")]
    for idea, slips in grid.ideas().items():
        yield [idea, pupils_in(slips), " — ".join(dict.fromkeys(s.row.name for s in slips))]


def _answers(grid: Grid) -> Cells:
    """Yield the sheet of answers: a row for each try, and for each thing that a pupil said."""
    yield [
        *(_("Pupil"), _("Lesson"), _("Date"), _("Question"), _("Attempt"), _("Answer")),
        *(_("Right"), _("Right answer"), _("Misconception"), _("Hints"), _("Note"), _("Counted")),
    ]
    cells = (works for row in grid.rows for works in row.cells.values())
    counted = {
        (source.work.id, source.place, counted_place(source.task.tries) + 1)
        for works in cells
        for source in sources(works)
    }
    for row, work in ((each, work) for each in grid.rows for work in each.works):
        about = row.name, grid.heading(Column.of(work)), date_and_time(work.hand_in.time, grid.lang)
        for place, task in enumerate(work.hand_in.tasks):
            yield from ([*about, task.question, "", said] for said in task.said)
            for attempt, answer in enumerate(task.tries, start=1):
                idea = answer.misconception and grid.book.say(answer.misconception.idea, grid.lang)
                yield [
                    *(*about, task.question, attempt, str(answer), int(answer.right)),
                    *(" | ".join(answer.key), idea, task.hints),
                    NOT_AGAIN if place in work.unchecked else "",
                    int((work.id, place, attempt) in counted),
                ]


def workbook(grid: Grid) -> bytes:
    """Return an xlsx file with a sheet each for marks, misconceptions and answers."""

    def in_words(rows: Cells) -> Cells:
        return ([c.text(grid.lang) if isinstance(c, Words) else c for c in row] for row in rows)

    sheets = {_("Marks"): _marks, _("Misconceptions"): _ideas, _("Answers"): _answers}
    by_title = {title.text(grid.lang): in_words(rows(grid)) for title, rows in sheets.items()}
    return as_workbook(by_title, width=22, rtl=DIRECTION[grid.lang] == "rtl")
