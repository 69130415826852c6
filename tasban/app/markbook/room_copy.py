"""A live room's answers as work in a class. The copy follows the room, but never back in time."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tasban.app.classroom.state import PupilsWork, RoomState, Stored
from tasban.app.markbook import marking
from tasban.app.markbook.book import Book, Work
from tasban.app.markbook.marker import Edition, Marker
from tasban.app.migrations import markbook as migrations
from tasban.lessons import loading
from tasban.lessons.editions import Translator
from tasban.lessons.entries import Entry, Vote, is_practice
from tasban.lessons.hand_in import LONGEST_TITLE, HandIn, Task, earlier_tasks
from tasban.lessons.marking.wording import is_respelt
from tasban.lessons.matching import match


class _Tasks(NamedTuple):
    present: list[Task]
    """The tasks that the lesson asks, with the marks that it gives."""
    earlier: list[Task]
    """The tasks of earlier versions of the lesson."""


def room_key(room: RoomState) -> str:
    """Return a room's name in the markbook. Another file would give its id to another room."""
    return f"{room.code}-{room.created:.0f}"


def _answers(pupils_work: PupilsWork) -> list[Stored]:
    """Return a pupil's stored entries, without their votes."""
    return [stored for stored in pupils_work.stored if not isinstance(stored.entry.value, Vote)]


def work_id(room: RoomState, pupils_work: PupilsWork, known: Collection[str]) -> str | None:
    """Return the id of a pupil's work in the markbook, or None if they have done none.

    It names their first entry, since a restored room may give their alias to another pupil.
    """
    if not (answers := _answers(pupils_work)):
        return None
    in_format_1 = f"{room_key(room)}:{pupils_work.pupil.number}"
    return in_format_1 if in_format_1 in known else f"{in_format_1}-{answers[0].entry.id}"


def _tasks(entries: Sequence[Entry], room: RoomState, edition: Edition | None) -> _Tasks:
    """Sort a pupil's entries into tasks, by whether the room's lesson still asks them."""
    steps = edition.lesson.steps if edition else []
    translate = loading.translator(edition.lesson) if edition else Translator()
    matched = match(entries, steps, room.seed, translate)
    present = [Task.at(step, answers) for step, answers in matched.by_step.items() if answers]
    return _Tasks(present, earlier_tasks(matched))


def _copied_ids(work: Work, stored: Sequence[Stored]) -> set[str]:
    """Return the ids of the entries that some work holds."""
    if work.entries or not work.hand_in.tasks:
        return set(work.entries)
    return migrations.copied_ids(work.hand_in.tasks, [each.entry for each in stored])


def _has_lost_some(work: Work, pupils_work: PupilsWork) -> bool:
    """Return whether the room is older than its copy, as it is after a restore."""
    stored = _answers(pupils_work)
    return not _copied_ids(work, stored) <= {each.entry.id for each in stored}


def _is_among(task: Task, others: Sequence[Task]) -> bool:
    """Return whether one of the others is the same question, by its name or by its words."""
    return any(
        task.step == other.step or is_respelt(task.question, other.question) for other in others
    )


def _copied_anew(work: Work, tasks: _Tasks, room: RoomState) -> Work:
    """Return work with the room's present tasks in place of its own.

    In a closed room, a question that has since been rewritten keeps its last mark.
    """
    scored = (
        [] if room.open else [task for task in work.hand_in.tasks if task.counts and task.tries]
    )
    kept = [task for task in scored if not _is_among(task, tasks.present)]
    earlier = [task for task in tasks.earlier if not _is_among(task, kept)]
    every = (*tasks.present, *kept, *earlier)
    unchecked = (index for index in range(len(tasks.present), len(every)) if every[index].tries)
    return replace(work, hand_in=replace(work.hand_in, tasks=every), unchecked=tuple(unchecked))


def _with_more(work: Work, more: Sequence[Task], edition: Edition | None) -> Work:
    """Return work that keeps all its own tasks, with some more, and with its present marks."""
    begun = [task for task in work.hand_in.tasks if task.tries or task.said]
    work = replace(work, hand_in=replace(work.hand_in, tasks=(*begun, *more)))
    if edition is None:
        return marking.unmarked(work)
    return marking.marked(work, edition.lesson, edition.lesson.steps)


def _followed(
    work: Work, pupils_work: PupilsWork, room: RoomState, edition: Edition | None
) -> Work:
    """Return a pupil's work as the room has it, with whatever the room has lost since."""
    stored = _answers(pupils_work)
    copied, entries = _copied_ids(work, stored), [each.entry for each in stored if not each.struck]
    if edition and not _has_lost_some(work, pupils_work):
        work = _copied_anew(work, _tasks(entries, room, edition), room)
    else:
        newer = _tasks([entry for entry in entries if entry.id not in copied], room, edition)
        work = _with_more(work, [*newer.present, *newer.earlier], edition)
    return replace(work, entries=tuple(sorted(copied | {each.entry.id for each in stored})))


def _blank(name: str, pupils_work: PupilsWork, room: RoomState, edition: Edition | None) -> Work:
    """Return a pupil's work with nothing copied into it yet."""
    lesson, title, lang = room.lesson, room.lesson, room.lang
    if edition:
        lesson, lang = edition.lesson.name, edition.lesson.lang
        title = edition.lesson.title.text(lang)
    hand_in = HandIn(
        lesson, title[:LONGEST_TITLE], lang, "lesson", room.seed, (), "", int(room.created)
    )
    return Work(
        name, hand_in, room=room_key(room), alias=pupils_work.pupil.number, notebook=room.lesson
    )


def _scored(
    works: Sequence[Work], before: Collection[Work], room: RoomState, edition: Edition | None
) -> list[Work]:
    """Score each pupil out of the questions that the room reached: those that anybody answered."""
    present, earlier = set[str](), dict[str, str]()
    for work in works:
        for index, task in enumerate(work.hand_in.tasks):
            if index in work.unchecked:
                earlier.setdefault(task.step, task.question)
            elif task.tries:
                present.add(task.step)
    was_scored = {name for work in before for name in marking.scored_names(work)}
    if edition is None:
        unscored = {task.step for work in before for task in work.hand_in.tasks} - was_scored
        reached, kept = {}, {name for name in earlier if not is_practice(name)} - unscored
    else:
        in_lesson = marking.questions_in(edition.lesson.steps)
        reached = {name: question for name, question in in_lesson.items() if name in present}
        # In mid-class, an edit replaces a question. Afterwards, it is for the next class.
        kept = set() if room.open else was_scored - present
    changed = {name: question for name, question in earlier.items() if name in kept}
    return [marking.out_of(work, reached | changed, changed) for work in works]


def _signed(work: Work, edition: Edition) -> Work:
    """Return work that says which lesson has marked it."""
    hand_in = replace(work.hand_in, lesson=edition.lesson.name)
    page = edition.notebook.name
    return replace(work, hand_in=hand_in, notebook=page, lesson_version=edition.version)


def edition_for(book: Book, room: RoomState, marker: Marker) -> Edition | None:
    """Return a room's lesson. Its copy knows the lesson by name, should its file be renamed."""
    copies = (work for work in book.works if work.room == room_key(room) and work.notebook)
    known = (edition for work in islice(copies, 1) for edition in marker.editions_for(work))
    return marker.edition(room.lesson, room.lang) or next(known, None)


def with_room(book: Book, room: RoomState, pupils: Sequence[PupilsWork], marker: Marker) -> Book:
    """Return a class with a room's answers as they now stand.

    Work leaves the copy only if the teacher has removed its pupil, or struck it out.
    """
    key, edition = room_key(room), edition_for(book, room, marker)
    before = {work.id: work for work in book.works if work.room == key}
    works, removed = dict[str, Work](), dict(book.removed)
    known = {*before, *book.deleted, *removed}
    for pupils_work in pupils:
        name = work_id(room, pupils_work, known)
        if name is None or name in book.deleted:
            continue
        work = before.get(name) or _blank(name, pupils_work, room, edition)
        if pupils_work.pupil.removed and not _has_lost_some(work, pupils_work):
            removed.setdefault(name, work.pupil)
        else:
            work = replace(work, pupil=removed.pop(name, work.pupil))
            works[name] = _followed(work, pupils_work, room, edition)
    for name in before.keys() - works.keys() - removed.keys():  # The room has lost these pupils.
        works[name] = _with_more(before[name], [], edition)
    scored = _scored(list(works.values()), before.values(), room, edition)
    if edition:
        scored = [_signed(work, edition) for work in scored]
        for work in scored:
            marker.learn(work)
    kept = tuple(work for work in book.works if work.id not in removed)
    return replace(book, works=kept, removed=removed).with_works(scored, marker.phrases)
