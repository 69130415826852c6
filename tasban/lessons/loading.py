"""Getting the lesson out of a notebook without a kernel, for its sheets and for the wall.

Each version of a notebook is run once, and that run tells which lesson it holds and what else it
publishes. Its text is searched only to choose which notebooks to run, in `_mentions`.
"""

import re
import time
from collections.abc import Iterator
from functools import lru_cache, partial

from tasban.engine.slow_work import one_at_a_time
from tasban.lessons import copies
from tasban.lessons.editions import EDITIONS, Translator, differences
from tasban.lessons.lesson import Lesson
from tasban.lessons.running import Run, is_running, run
from tasban.notebooks import OURS, Notebook, Shelf, notebooks_in
from tasban.text import InputError, Listing, Words, _, normalise, quoted
from tasban.ui.markup import el

_NAMES_A_LESSON = re.compile(
    r"\bLesson\(|^from tasban\.lessons import (\([^)]*|.*)\bLesson\b", re.M
)
_SECONDS_TO_REMIND = 7 * 24 * 3600
"""A mended slip needs nothing in the other edition, so a rewording is not told for ever."""
_MOST_TOLD = 4


def _mentions(notebook: Notebook, pattern: str | re.Pattern[str]) -> bool:
    """Return whether a notebook's code has some pattern in it, and so may be worth running.

    A teacher's folder may hold any notebook. Those that are slow, or that overwrite files, must
    not be run merely because a page lists the lessons.
    """
    try:
        code = [cell["source"] for cell in notebook.cells if cell["cell_type"] == "code"]
    except InputError:
        return False
    return any(re.search(pattern, source) for source in code)


def is_lesson(notebook: Notebook) -> bool:
    """Return whether a notebook is meant to hold a lesson. It may be too broken to run."""
    return _mentions(notebook, _NAMES_A_LESSON)


@one_at_a_time(maxsize=64)  # Also because a run changes the whole process's folder.
def _run(notebook: Notebook) -> Run | InputError:
    try:
        return run(notebook)
    except InputError as error:
        return error


def try_out(notebook: Notebook) -> None:
    """Run a notebook, only to see that this process survives it."""
    _run(notebook)


def _loaded(notebook: Notebook) -> Lesson | InputError:
    if isinstance(ran := _run(notebook), InputError):
        return ran
    lessons = (value for value in ran.names.values() if isinstance(value, Lesson) and value.steps)
    return next(lessons, None) or InputError(_("{name} holds no lesson.", name=notebook.path.name))


def shows_more(notebook: Notebook) -> bool:
    """Whether its code publishes anything but the lesson, such as another library's widget."""
    ran = _run(notebook)
    return isinstance(ran, Run) and not all(isinstance(shown, Lesson) for shown in ran.shown)


def load(notebook: Notebook) -> Lesson:
    """Runs the notebook's code, as publishing it does."""
    if isinstance(loaded := _loaded(notebook), InputError):
        raise InputError(loaded.words)
    return loaded


def course(shelf: Shelf, lang: str) -> dict[Notebook, Lesson]:
    """Every lesson on a shelf that loads, and then the checks."""
    loaded = {notebook: _loaded(notebook) for notebook in filter(is_lesson, shelf.all(lang))}
    found = [(notebook, made) for notebook, made in loaded.items() if isinstance(made, Lesson)]
    return dict(sorted(found, key=lambda pair: pair[1].is_check))


def failures(shelf: Shelf, lang: str) -> dict[Notebook, InputError]:
    """Every lesson on a shelf that does not, with its cell and the reason."""
    loaded = {notebook: _loaded(notebook) for notebook in filter(is_lesson, shelf.all(lang))}
    return {notebook: error for notebook, error in loaded.items() if isinstance(error, InputError)}


def define_games(shelf: Shelf) -> None:
    """Run the notebooks that define games, so that their notation can be read."""
    if is_running():  # A notebook that names an unknown game would run itself again.
        return
    for notebook in shelf.all("en"):
        if _mentions(notebook, r"\bdice_game\("):
            _run(notebook)


def _naming(lesson: Lesson, lang: str) -> Iterator[Notebook]:
    """Yield the notebooks beside a lesson that may be its edition in a language."""
    name_in_quotes = f"[\"']{re.escape(lesson.name)}[\"']"
    for notebook in filter(is_lesson, notebooks_in(lesson.folder, "*.ipynb")):
        if notebook.lang in (lang, None) and _mentions(notebook, name_in_quotes):
            yield notebook


def _edition(lesson: Lesson, lang: str) -> Lesson | None:
    for found in map(_loaded, _naming(lesson, lang)):
        if isinstance(found, Lesson) and (found.name, found.lang) == (lesson.name, lang):
            return found
    return None


@lru_cache(maxsize=16)
def _translator(lesson: Lesson, _neighbours: tuple[Notebook, ...]) -> Translator:
    return Translator(partial(_edition, lesson))


def translator(lesson: Lesson) -> Translator:
    """Return what reads work from a lesson's other edition. It is a new one once that is edited.

    It runs that edition only if it meets work from there.
    """
    is_ours = lesson.folder.is_relative_to(OURS)
    return _translator(lesson, () if is_ours else tuple(notebooks_in(lesson.folder, "*.ipynb")))


def _reworded_alone(lesson: Lesson, notebook: Notebook, other: Notebook) -> Iterator[Words]:
    if time.time() - notebook.modified / 1e9 > _SECONDS_TO_REMIND:
        return
    here, there = copies.is_reworded(notebook), copies.is_reworded(other)
    names = [copies.HEADING, *(step.id for step in lesson.steps)]
    if alone := [name for name in names if here.get(name) and there.get(name) is False]:
        yield _(
            "Only in {edition} have you changed the words of {names}.",
            edition=EDITIONS[lesson.lang],
            names=Listing(quoted(name) if name else _("the title or the plan") for name in alone),
        )


def _mismatches(lesson: Lesson, notebook: Notebook, twin: Notebook) -> list[Words]:
    other = _loaded(twin)
    if isinstance(other, InputError):
        return [other.words]
    if other.name != lesson.name:
        return [
            _(
                "The lesson's name is {one} in one, and {other} in the other.",
                one=lesson.name,
                other=other.name,
            )
        ]
    reworded = [*_reworded_alone(lesson, notebook, twin), *_reworded_alone(other, twin, notebook)]
    try:
        return differences(lesson, other) + reworded
    except InputError as error:  # A mistyped {number} must not take the home page with it.
        return [error.words]


def mismatch(lesson: Lesson) -> Words | None:
    """For its author alone: how the edition saved beside a lesson differs. It runs that edition."""
    if is_running():  # Each edition would run the other.
        return None
    files = sorted(_naming(lesson, lesson.lang), key=lambda notebook: notebook.lang is None)
    found = [
        told
        for notebook in files[:1]
        for twin in filter(is_lesson, notebooks_in(lesson.folder, "*.ipynb"))
        if twin.name == notebook.name and twin.path != notebook.path
        for told in _mismatches(lesson, notebook, twin)
    ]
    if not found:
        return None
    lines: list[Words | str] = [*found[:_MOST_TOLD], *["…"] * (len(found) > _MOST_TOLD)]
    return el(
        "span",
        el("b", _("The two editions no longer match.")),
        [[" ", el("br"), line] for line in lines],
    )


def notebook_named(shelf: Shelf, name: str, lang: str) -> Notebook | None:
    """By its page's name, or by its number in our course."""
    return shelf.find(name, lang) or shelf.find(f"lesson-{normalise(name)}", lang)


def find(shelf: Shelf, name: str, lang: str) -> Lesson:
    notebook = notebook_named(shelf, name, lang)
    if notebook is None:
        known = ", ".join(
            other.name.removeprefix("lesson-") for other in shelf.all(lang) if is_lesson(other)
        )
        raise InputError(
            _("There is no lesson {name}. There are: {known}.", name=quoted(name), known=known)
        )
    return load(notebook)
