"""Keeping an open room at its step, and what is revealed true, while its lesson is edited."""

from tasban.app.classroom.store import Store
from tasban.lessons import loading
from tasban.lessons.marking.wording import is_respelt
from tasban.lessons.steps.marked import Marked
from tasban.lessons.steps.step import Step
from tasban.notebooks import Shelf
from tasban.text import InputError


def _asked(step: Step) -> list[str]:
    """Return a step's question, followed by its key if it is marked."""
    return [step.question, *(step.key if isinstance(step, Marked) else ())]


def _is_the_same(step: Step, name: str, asked: list[str]) -> bool:
    """Return whether a step is the one that was asked under some name.

    As with a pupil's answer, other words with another key make another question.
    """
    question, *key = asked
    is_one_change = key == _asked(step)[1:] or is_respelt(question, step.question)
    return step.asks(name, question) and is_one_change


def follow_edits(store: Store, shelf: Shelf) -> None:
    """Carry the room's step and its reveals over to renamed steps, and hide a rewritten answer."""
    room = store.open_room()
    notebook = shelf.find(room.lesson, room.lang) if room and shelf.own else None
    if room is None or notebook is None or notebook.is_ours:
        return
    try:
        steps = loading.load(notebook).steps
    except InputError:
        return  # The desk says what is wrong with it.
    asked = {step.id: _asked(step) for step in steps}
    if asked == room.asked:
        return
    new_names = {
        name: step.id
        for name, was in room.asked.items()
        for step in steps
        if _is_the_same(step, name, was)
    }
    # A step that is gone stays revealed, in case it comes back.
    rewritten = {name for name in room.asked if name in asked and name not in new_names}
    revealed = [new_names.get(name, name) for name in room.revealed if name not in rewritten]
    store.change(room.id, asked=asked, step=new_names.get(room.step, room.step), revealed=revealed)
