"""A lesson in two languages: reading work done in the other, and where the two differ."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from numbers import Real

from tasban.engine.position import Move
from tasban.lessons.entries import Answer, Entry
from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.choose import Choose
from tasban.lessons.steps.marked import Marked
from tasban.lessons.steps.predict import Predict
from tasban.lessons.steps.step import Step
from tasban.lessons.steps.talk import Talk
from tasban.text import Listing, Words, _, n_, quoted

EDITIONS = {"en": _("the English edition"), "fa": _("the Persian edition")}


class Translator:
    """Reads work that was done in a lesson's other edition, which lists its choices in one order.

    That edition says whether the work still fits, and marks it. So a pupil's phone and the
    teacher's pages agree, even while only one of the two has been edited.
    """

    def __init__(self, edition: Callable[[str], Lesson | None] = lambda _lang: None) -> None:
        self._edition = cache(edition)
        self._dictionary = lru_cache(maxsize=256)(self._make_dictionary)

    def _twin(self, step: Step, lang: str) -> Step | None:
        """Return the step of the same name in the edition of another language."""
        edition = self._edition(lang)
        return (
            next((twin for twin in edition.steps if twin.id == step.id), None) if edition else None
        )

    def _make_dictionary(self, step: Step, lang: str) -> dict[str, str]:
        """Map each phrase of a step's twin in another language to the step's own phrase."""
        twin = self._twin(step, lang) or step
        if len(twin.phrases()) != len(step.phrases()):
            return {twin.prompt.text(lang): step.question}
        pairs = zip(twin.phrases(), step.phrases(), strict=True)
        return {theirs.text(lang): ours.text(step.lang) for theirs, ours in pairs}

    def worded(self, step: Step, entry: Entry) -> Entry:
        """Return an entry in a step's own words, as far as its other edition still has them."""
        if entry.lang == step.lang or entry.lang not in EDITIONS:
            return entry
        dictionary = self._dictionary(step, entry.lang)
        return entry.reworded(lambda words: dictionary.get(words, words), step.lang)

    def __call__(self, step: Step, entry: Entry) -> Entry | None:
        """Return an entry from another edition in a step's words, or None if it does not fit."""
        twin = self._twin(step, entry.lang) if entry.lang in EDITIONS else None
        if twin is None:  # Practice questions are in both languages at once.
            return step.current_entry(self.worded(step, entry))
        if (marked_by_twin := twin.current_entry(entry)) is None:
            return None
        worded = replace(self.worded(step, marked_by_twin), question=step.question)
        if isinstance(worded.value, Answer) and isinstance(step, Marked):
            is_of_its_kind = step.marked_again(worded.value) is not None
            return worded if is_of_its_kind else None
        return step.current_entry(worded)


def _have_one_answer(step: Step, twin: Step) -> bool:
    """Return whether two editions of a step agree on the right answer, as far as can be told."""
    if isinstance(step, Predict) and isinstance(twin, Predict):
        return step.right == twin.right
    if isinstance(step, Choose) and isinstance(twin, Choose) and isinstance(step.answer, Move):
        return step.answer == twin.answer
    if isinstance(step, Marked) and isinstance(twin, Marked):
        # Numbers must be equal. Sentences are in two languages, and cannot be compared.
        our_words, their_words = step.texts(step.phrases()), twin.texts(twin.phrases())
        return len(step.key) == len(twin.key) and all(
            ours == theirs or (ours in our_words and theirs in their_words)
            for ours, theirs in zip(step.key, twin.key, strict=True)
        )
    return True


def _wrong_answers(step: Step) -> list[object]:
    """Return a step's known wrong answers, with None for each that is not a number."""
    wrong = step.wrong if isinstance(step, Marked) else ()
    return [each.answer if isinstance(each.answer, Real) else None for each in wrong]


def _step_differences(step: Step, twin: Step) -> Iterator[Words]:
    """Yield a sentence for each way in which two editions of a step differ beyond their words."""
    name = quoted(step.id)
    if type(step) is not type(twin):
        yield _("Step {name} is another kind of step.", name=name)
        return
    if step.part != twin.part:
        yield _("Step {name} is in another part of the lesson.", name=name)
    if step.minutes != twin.minutes:
        yield _("Step {name} has other minutes.", name=name)
    if not _have_one_answer(step, twin):
        yield _("Step {name} has another right answer.", name=name)
    if _wrong_answers(step) != _wrong_answers(twin):
        yield _("Step {name} has other wrong answers.", name=name)
    elif len(step.phrases()) != len(twin.phrases()):
        yield _("Step {name} has another number of choices or outcomes.", name=name)
    if (
        isinstance(step, Talk)
        and isinstance(twin, Talk)
        and len(step.questions) != len(twin.questions)
    ):
        yield _("Step {name} has another number of questions.", name=name)


def differences(lesson: Lesson, other: Lesson) -> list[Words]:
    """Describe how two editions differ in more than words. If they do not, a class can mix them."""
    ours, theirs = ({step.id: step for step in edition.steps} for edition in (lesson, other))
    messages: list[Words] = []
    for edition, steps, other_steps in ((lesson, ours, theirs), (other, theirs, ours)):
        if only := [name for name in steps if name not in other_steps]:
            messages.append(
                n_(
                    "Step {names} is only in {edition}.",
                    "Steps {names} are only in {edition}.",
                    len(only),
                    names=Listing(map(quoted, only)),
                    edition=EDITIONS[edition.lang],
                )
            )
    shared = [name for name in ours if name in theirs]
    in_the_same_part = [name for name in shared if ours[name].part == theirs[name].part]
    if in_the_same_part != [name for name in theirs if name in in_the_same_part]:
        messages.append(_("The steps come in another order."))
    for name in shared:
        messages += _step_differences(ours[name], theirs[name])
    for name, value in lesson._numbers.items():
        twin = other._numbers.get(name, value)
        if isinstance(value, Real) and isinstance(twin, Real) and value != twin:
            messages.append(_("The number {name} has another value.", name=name))
    return messages
