"""The trials that an experiment has had so far, from one pupil or from a whole room."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain

from tasban.dice import OrderedThrow
from tasban.lessons.entries import Source, Trials
from tasban.lessons.experiments.trials import Trial
from tasban.text import Words


def batch(
    trial: Trial,
    source: Source,
    size: int,
    outcomes: tuple[str, ...],
    made: Sequence[tuple[Sequence[OrderedThrow], int]],
) -> Trials:
    """Some trials, each as its throws and its outcome."""
    results = tuple(result for _throws, result in made)
    counts = tuple(map(results.count, range(len(outcomes))))
    throws = tuple(trial.written(throws) for throws, _result in made)
    return Trials(source, size, outcomes, counts, results, throws)


@dataclass(frozen=True)
class Results:
    trial: Trial
    labels: Sequence[Words]
    say: Callable[[str], Words]
    """Fills in the numbers of the lesson's text."""
    made: Sequence[tuple[int, Trials]]
    """Each batch, with its pupil."""
    seed: int
    pooled: bool = False

    @cached_property
    def batches(self) -> list[Trials]:
        return [trials for _pupil, trials in self.made]

    def counts(self, batches: Iterable[Trials] | None = None) -> list[int]:
        counted = [trials.counts for trials in (self.batches if batches is None else batches)]
        return list(map(sum, zip([0] * len(self.labels), *counted, strict=True)))

    @cached_property
    def total(self) -> int:
        return sum(self.counts())

    def exact(self, size: int | None = None) -> list[Fraction]:
        return self.trial.exact(size or self.trial.sizes[0], self.seed)

    @cached_property
    def by_pupil(self) -> list[list[Trials]]:
        found: dict[int, list[Trials]] = {}
        for pupil, trials in self.made:
            found.setdefault(pupil, []).append(trials)
        return list(found.values())

    @cached_property
    def sequences(self) -> list[list[int]]:
        """Each pupil's outcomes in order. Tallies have no order, and are not in them."""
        return [[*chain.from_iterable(trials.results for trials in own)] for own in self.by_pupil]
