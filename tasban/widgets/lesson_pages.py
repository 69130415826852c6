"""How a lesson, and each step as it is added, shows itself in a notebook."""

import os
from typing import Any

from IPython.display import display

from tasban.kernel import IN_CLASS, PLACE_OF_THE_LESSON
from tasban.lessons import Lesson, authoring, loading
from tasban.lessons.preview import StepPreview
from tasban.lessons.steps.step import Step
from tasban.lessons.view import LoneLessonView
from tasban.text import DIRECTION
from tasban.ui.markup import el
from tasban.widgets.host import Page


def show_lesson(lesson: Lesson, **options: Any) -> Any:
    """Return a lesson's MIME bundle. `options` are those of IPython's `_repr_mimebundle_`."""
    if IN_CLASS in os.environ:
        return {PLACE_OF_THE_LESSON: {}}
    if authoring.is_in_an_editor() and (mismatch := loading.mismatch(lesson)):
        notice = el("p.tb-notice", mismatch)
        authoring.show(
            el("div.tb", notice, lang=lesson.lang, dir=DIRECTION[lesson.lang]), lesson.lang
        )
    return Page(LoneLessonView(lesson, loading.translator(lesson)))._repr_mimebundle_(**options)


def show_step(lesson: Lesson, step: Step) -> None:
    """Display a preview of one step in the running cell's output."""
    display(Page(StepPreview(lesson, step)))
