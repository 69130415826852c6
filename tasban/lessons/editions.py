"""Reading work that was done in a lesson's other language."""

from collections.abc import Callable

from tasban.lessons.entries import Entry
from tasban.lessons.lesson import Lesson
from tasban.lessons.steps.step import Step


class Translator:
    """Puts an entry into a step's own words. Editions list their choices in the same order."""

    def __init__(self, edition: Callable[[str], Lesson | None] = lambda _lang: None) -> None:
        self._edition = edition
        self._known: dict[tuple[str, str, str], dict[str, str]] = {}

    def _dictionary(self, step: Step, lang: str) -> dict[str, str]:
        own, edition = step.phrases(), self._edition(lang)
        twins = [s.phrases() for s in (edition.steps if edition else ()) if s.id == step.id]
        theirs = twins[0] if twins and len(twins[0]) == len(own) else own
        return {a.text(lang): b.text(step.lang) for a, b in zip(theirs, own, strict=True)}

    def __call__(self, step: Step, entry: Entry) -> Entry:
        if entry.lang == step.lang:
            return entry
        if (key := (step.id, step.question, entry.lang)) not in self._known:
            self._known[key] = self._dictionary(step, entry.lang)
        return entry.reworded(lambda words: self._known[key].get(words, words), step.lang)
