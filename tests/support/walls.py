"""Every wall of a lesson, and a browser that shows one after another and measures it."""

from dataclasses import replace
from pathlib import Path
from random import Random

from learning import NUMBERS
from teaching import Class
from widgets import frame, offered, press, wake

from tasban.app.classroom import vote
from tasban.app.classroom.state import Changes, RoomState
from tasban.app.publishing.assets import OURS
from tasban.app.website.frame import document, style
from tasban.engine import games
from tasban.lessons import loading
from tasban.lessons.entries import Trials
from tasban.ui.assets import joined, plotly_script, script

COURSE = [*(f"lesson-{number}" for number in NUMBERS), "check-1", "check-2"]
FULL_CLASS = 30
SMALLEST_TEXT = 14
"""Pixels, for the least of a wall's words, such as the numbers on an axis."""


class Projector:
    """Our own style and scripts, fed with frames. A server would take ten times as long."""

    def __init__(self, page):
        self.page = page
        page.set_content(document("", None, "en", None))
        page.add_style_tag(content=style())
        page.add_script_tag(path=plotly_script())
        ours = joined(OURS / "wall.js", Path(__file__).with_suffix(".js"))
        page.add_script_tag(content=f"{script()}\n{ours}")

    def forget(self):
        """Fit the next wall afresh, even if it has the last one's name and shape."""
        self.page.evaluate("void (fitted = {})")

    def show(self, shown):
        """Show a wall's frame, and return its measures."""
        self.draw(shown)
        return self.measure()

    def draw(self, shown):
        """Show the frame of any view that has a header."""
        self.page.evaluate("frame => showWall(frame)", vars(replace(shown, wake=None)))

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate("afterResizing()")
        return self.measure()

    def measure(self):
        return self.page.evaluate("measureWall()")


def faults(measures):
    """Return what is wrong with a wall that should need no second page."""
    found = [name for name in ("scrolls", "too_tall", "too_wide", "has_more") if measures[name]]
    if measures["smallest"] < SMALLEST_TEXT:
        found.append(f"text of {measures['smallest']:.0f} px")
    # A question of one or two lines has the largest type, and would gain nothing from more.
    if measures["width"] * measures["height"] < 0.5 and measures["type"] < 60:
        found.append("half empty")
    return found


def open_class(folder, name, lang, pupils, own=None):
    class_ = Class(folder, own=own)
    first = loading.find(class_.shelf, name, lang).steps[0]
    room = class_.store.start(RoomState(name, lang, first.id))
    for _pupil in range(pupils):
        class_.store.join(room, pretend=True)
    class_.wall = class_.page("wall", lang)
    return class_


def _before_and_after_reveal(class_, name):
    yield name, frame(wake(class_.wall))
    if f"reveal:{name}" in offered(class_.wall):
        press(class_.wall, f"reveal:{name}")
        yield f"{name}, revealed", frame(wake(class_.wall))


def walls_of_steps(class_, only=None):
    """Yield a name and a frame for each step, or `only` some, once every pupil has answered."""
    store, room, rng = class_.store, class_.store.open_room(), Random(1)
    for step in loading.find(class_.shelf, room.lesson, room.lang).steps:
        for pupil in store.pupils(room.id) if step.takes_answers else ():
            value = step.pretend(rng, room.seed)
            if isinstance(value, Trials) and pupil.number % 3 == 0 and not step.trial.weights(0):
                value = replace(value, source="tally", results=(), throws=())  # Real dice.
            store.save(pupil, step.id, Changes([step.entry(value, pupil.number)]))
        if only is None or step.id in only:
            store.change(room.id, step=step.id)
            yield from _before_and_after_reveal(class_, step.id)


def walls_of_a_vote(class_, position):
    store, rng = class_.store, Random(1)
    vote.begin(store, position)
    room = store.open_room()
    for pupil in store.pupils(room.id):
        entry = vote.entry(room, rng.choice(games.position(room.vote).moves), pupil.number)
        store.save(pupil, room.vote_step, Changes([entry]))
    yield from _before_and_after_reveal(class_, room.vote_step)
