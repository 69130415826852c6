"""Finding the step that each piece of stored work answers, in the lesson as it now stands."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tasban.lessons.entries import Entry, is_practice
from tasban.lessons.steps.ask import Practice
from tasban.lessons.steps.step import Step, Translate


@dataclass
class Matched:
    """Stored entries, sorted by the steps that they answer."""

    by_step: dict[Step, list[Entry]] = field(default_factory=dict)
    """Each step's entries with their present marks. Practice questions follow the other steps."""
    earlier: list[Entry] = field(default_factory=list)
    """The entries that answer an earlier version of the lesson, as they were stored."""


def steps_for(name: str, steps: Sequence[Step], seed: int, pupil: int = 0) -> list[Step]:
    """Return the steps that work under a name may answer, as one pupil met them."""
    candidates = [step for step in steps if step.may_own(name)]
    if candidates or not is_practice(name):
        return candidates
    drawn = (step.named(name, seed, pupil) for step in steps if isinstance(step, Practice))
    return [ask for ask in drawn if ask]


def match(
    entries: Iterable[Entry], steps: Sequence[Step], seed: int, translate: Translate
) -> Matched:
    """Sort entries by the steps that they answer. `seed` is that of the room which holds them."""
    matched = Matched({step: [] for step in steps})
    for entry in entries:
        for step in steps_for(entry.step, steps, seed, entry.pupil):
            if fitting := step.fitting([entry], translate):
                matched.by_step.setdefault(step, []).extend(fitting)
                break
        else:
            matched.earlier.append(entry)
    return matched
