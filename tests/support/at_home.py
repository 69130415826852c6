"""A pupil who works at home, and hands in."""

import json

from learning import is_done, lesson, work
from widgets import arrive, press

from tasban.lessons import loading
from tasban.lessons.at_home import HomeLessonView, HomeworkView
from tasban.lessons.steps.colour import Colour
from tasban.lessons.steps.marked import Marked
from tasban.ui.session import Session


def at_home(made, view=HomeworkView, seed=1):
    page = Session(view(made, loading.translator(made)))
    arrive(page, stored=json.dumps(json.loads(page.view.stored()) | {"seed": seed}))
    return page


def go(page, step):
    page.view.room.go_to(step.id)
    page.redraw()


def hand_in(page, name=""):
    go(page, page.view.steps[-1])
    press(page, "hand-in", pupil=name)
    sent = press(page, "save").download.content.decode("utf-8-sig")
    press(page, "rename")
    return sent


def do(page, slips=(), upto=None):
    """Every step, with a known wrong answer first at the places of `slips`."""
    for place, step in enumerate(page.view.steps[:-1][:upto]):
        go(page, step)
        if isinstance(step, Colour) or (isinstance(step, Marked) and place in slips):
            work(page, step, right=False)  # On the grid, the right try builds on the wrong one.
        if not (step.takes_answers and is_done(page, step)):  # A slip may be right by chance.
            work(page, step)
    return page


def homework(name, number=2, lang="en", seed=1, slips=(), upto=None):
    return hand_in(do(at_home(lesson(number, lang), seed=seed), slips, upto), name)


def whole_lesson(name, number=2, lang="en", slips=()):
    return hand_in(do(at_home(lesson(number, lang), HomeLessonView), slips), name)
