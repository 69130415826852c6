"""A class's term as pupils by lessons, and the misconceptions that run through it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tasban.app.classroom.aliases import alias
from tasban.app.markbook.book import Book, Work
from tasban.lessons.entries import Answer
from tasban.lessons.hand_in import Task
from tasban.text import Words, _

WAYS = {"live": _("In class"), "lesson": _("At home"), "homework": _("Homework")}
NOT_AGAIN = _("Not marked again")


class Column(NamedTuple):
    """One lesson, done in one of the `WAYS`."""

    lesson: str
    way: str

    @classmethod
    def of(cls, work: Work) -> "Column":
        return cls(work.hand_in.lesson, "live" if work.room else work.hand_in.kind)

    @property
    def id(self) -> str:
        return f"{self.way}:{self.lesson}"

    @property
    def missing(self) -> Words:
        """The words for a pupil who has no work in this column."""
        return _("No answers") if self.way == "live" else _("Not handed in")


@dataclass(eq=False)
class Row:
    """A pupil on the list, or a name or an alias that is not placed yet."""

    id: str
    name: str
    is_listed: bool
    cells: dict[Column, list[Work]] = field(default_factory=dict)
    """The works in each column, oldest first."""

    @property
    def works(self) -> list[Work]:
        return [work for works in self.cells.values() for work in works]


class Slip(NamedTuple):
    """One answer that shows a known misconception."""

    row: Row
    column: Column
    task: Task
    answer: Answer


def who(work: Work, lang: str) -> str:
    """Return the name or the alias that some work came under."""
    if work.room:
        return alias(work.alias).text(lang)
    return work.hand_in.name or _("No name").text(lang)


def pupils_in(slips: Iterable[Slip]) -> int:
    """Count the different pupils who gave some wrong answers."""
    return len({slip.row for slip in slips})


class Grid:
    """A class laid out in `rows` of pupils and `columns` of lessons, in one language."""

    def __init__(self, book: Book, lang: str) -> None:
        self.book, self.lang = book, lang
        rows = {
            pupil.id: Row(pupil.id, pupil.name or _("Pupil {n}", n=n).text(lang), True)
            for n, pupil in enumerate(book.pupils, start=1)
        }
        self.titles = {
            work.hand_in.lesson: book.say(work.hand_in.title, lang) for work in book.works
        }
        """Each lesson's title, in the order in which the lessons first came in."""
        unlisted = book.unlisted_names()
        for work in sorted(book.works, key=lambda work: work.hand_in.time):
            unnamed = work.id if work.room else work.hand_in.seed  # One seed is one pupil's work.
            name = work.pupil or f"?{unlisted.get(work.id, unnamed)}"
            row = rows.setdefault(name, Row(work.id, who(work, lang), False))
            row.cells.setdefault(Column.of(work), []).append(work)
        self.rows, used = list(rows.values()), set(map(Column.of, book.works))
        every = (Column(lesson, way) for lesson in self.titles for way in WAYS)
        self.columns = [column for column in every if column in used]

    def heading(self, column: Column) -> str:
        return f"{self.titles[column.lesson]} ({WAYS[column.way].text(self.lang)})"

    def without_work(self, column: Column) -> list[Row]:
        """Return the pupils on the list who have nothing in a column."""
        return [row for row in self.rows if row.is_listed and column not in row.cells]

    def _slips(self) -> Iterator[tuple[str, Slip]]:
        """Yield each wrong answer that shows a known misconception, after that one's name."""
        for row in self.rows:
            seen = set()  # A later hand-in repeats the tries of the first.
            tasks = ((Column.of(work), task) for work in row.works for task in work.hand_in.tasks)
            for column, task in tasks:
                for answer in task.tries:
                    identity = column, task.step, answer.key, answer.given
                    if answer.misconception and not answer.right and identity not in seen:
                        seen.add(identity)
                        idea = self.book.say(answer.misconception.idea, self.lang)
                        yield idea, Slip(row, column, task, answer)

    def ideas(self, column: Column | None = None, row: Row | None = None) -> dict[str, list[Slip]]:
        """Return the answers that show each misconception. Those of most pupils come first."""
        by_idea: dict[str, list[Slip]] = {}
        for idea, slip in self._slips():
            if column in (None, slip.column) and row in (None, slip.row):
                by_idea.setdefault(idea, []).append(slip)
        return dict(sorted(by_idea.items(), key=lambda item: (-pupils_in(item[1]), -len(item[1]))))
