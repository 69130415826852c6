"""The worker's jobs for printing. Each takes a lesson's notebook, and gives plain data."""

import io
import zipfile
from typing import NamedTuple

from tasban.app.website.rendered import Rendered
from tasban.lessons import loading, plan
from tasban.lessons.homework import practice_of
from tasban.lessons.homework_sheets import ClassSet
from tasban.notebooks import Notebook
from tasban.text import Words


class HomeworkPreview(NamedTuple):
    title: Words
    has_practice: bool
    alike_warning: Words | None
    """What to tell the teacher, if some of the sheets have the same questions."""


def sheet(notebook: Notebook, kind: str) -> str:
    """Return the plan, the worksheet or the key as HTML."""
    _label, write = plan.SHEETS[kind]
    return write(loading.load(notebook))


def homework_preview(notebook: Notebook, count: int, seed: int) -> HomeworkPreview:
    lesson = loading.load(notebook)
    alike_warning = ClassSet.of(lesson, count, seed).alike_warning
    has_practice = practice_of(lesson) is not None
    return HomeworkPreview(
        Rendered.of(lesson.title), has_practice, alike_warning and Rendered.of(alike_warning)
    )


def homework_sheets(notebook: Notebook, count: int, seed: int) -> str:
    return ClassSet.of(loading.load(notebook), count, seed).sheets()


def homework_key(notebook: Notebook, count: int, seed: int) -> str:
    return ClassSet.of(loading.load(notebook), count, seed).key()


def homework_zip(notebook: Notebook, count: int, seed: int) -> bytes:
    """Return a zip with a file for each sheet, and the key."""
    files = ClassSet.of(loading.load(notebook), count, seed).files()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, html in files.items():
            archive.writestr(name, html)
    return packed.getvalue()
