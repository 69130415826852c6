"""The trials that an experiment has had so far, from one pupil or from a whole room."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from tasban.dice import Throw
from tasban.lessons.room import Data, Entry
from tasban.lessons.trials import Trial
from tasban.text import Words


def batch(
    source: str, size: int, outcomes: int, trials: Sequence[tuple[Sequence[Throw], int]]
) -> Data:
    """An entry's data for some trials. A tally has the counts alone."""
    results = [result for _throws, result in trials]
    return {
        "source": source,
        "size": size,
        "counts": [results.count(outcome) for outcome in range(outcomes)],
        "results": "".join(chr(ord("a") + result) for result in results),
        "throws": " ".join(
            "-".join("".join(map(str, t)) for t in throws) for throws, _result in trials
        ),
    }


def in_order(data: Data) -> list[int]:
    return [ord(letter) - ord("a") for letter in data.get("results", "")]


@dataclass(frozen=True)
class Results:
    trial: Trial
    labels: Sequence[Words]
    entries: Sequence[Entry]
    seed: int
    pooled: bool = False

    def counts(self, entries: Iterable[Entry] | None = None) -> list[int]:
        batches = [entry.data["counts"] for entry in (self.entries if entries is None else entries)]
        return [sum(counts[n] for counts in batches) for n in range(len(self.labels))]

    @cached_property
    def total(self) -> int:
        return sum(self.counts())

    def exact(self, size: int | None = None) -> list[Fraction]:
        return self.trial.exact(size or self.trial.sizes[0], self.seed)

    def by(self, key: str) -> dict[int, list[Entry]]:
        """The entries of each "pupil", or of each "size"."""
        found: dict[int, list[Entry]] = {}
        for entry in self.entries:
            found.setdefault(entry.pupil if key == "pupil" else entry.data[key], []).append(entry)
        return found

    @cached_property
    def sequences(self) -> list[list[int]]:
        """Each pupil's outcomes in order. Tallies have no order, and are not in them."""
        return [
            [r for entry in own for r in in_order(entry.data)] for own in self.by("pupil").values()
        ]

    def rows(self) -> Iterator[tuple[Entry, str, int]]:
        """Each trial's entry, dice and outcome. A tallied trial has no dice."""
        for entry in self.entries:
            if results := in_order(entry.data):
                yield from (
                    (entry, *trial)
                    for trial in zip(entry.data["throws"].split(), results, strict=True)
                )
            else:
                for outcome, count in enumerate(entry.data["counts"]):
                    yield from [(entry, "", outcome)] * count
