"""One pupil's score for a lesson or a homework, from all that they handed in of it."""

from collections.abc import Sequence
from typing import NamedTuple

from tasban.app.markbook.book import Work
from tasban.lessons.hand_in import Task
from tasban.lessons.marking.marks import counted_try
from tasban.text import Words, _


class Source(NamedTuple):
    """Where a question's mark comes from."""

    work: Work
    place: int

    @property
    def task(self) -> Task:
        return self.work.hand_in.tasks[self.place]


def sources(works: Sequence[Work]) -> list[Source]:
    """Return, for each question that counts, the first of a pupil's works that answers it.

    The works come oldest first. So handing in early loses nothing, and starting again gains
    nothing on a question whose mark the pupil has been told.
    """
    by_question: dict[str, Source] = {}
    for work in works:
        for place, task in enumerate(work.hand_in.tasks):
            is_answered = task.step in by_question and by_question[task.step].task.tries
            if task.counts and not is_answered:
                by_question[task.step] = Source(work, place)
    return list(by_question.values())


class Marks(NamedTuple):
    right: int
    total: int
    is_checked: bool
    """Whether every mark in it was given by the lesson as it now stands."""

    @classmethod
    def of(cls, *works: Work) -> "Marks":
        """Return the score of one pupil's works, oldest first, merged question by question."""
        questions = sources(works)
        marks = filter(None, (counted_try(source.task.tries) for source in questions))
        is_checked = not any(source.place in source.work.unchecked for source in questions)
        return cls(sum(answer.right for answer in marks), len(questions), is_checked)

    @property
    def words(self) -> Words:
        return _("{right} of {total}", right=self.right, total=self.total)


def later(works: Sequence[Work]) -> list[Words]:
    """Return a note of the newest score, if the pupil started again and did better."""
    newest = Marks.of(*(work for work in works if work.hand_in.seed == works[-1].hand_in.seed))
    if works[-1].room or newest.right <= Marks.of(*works).right:
        return []
    return [_("Later: {score}", score=newest.words)]
