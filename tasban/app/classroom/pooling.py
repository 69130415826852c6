"""A step's entries for the wall, which is drawn again several times a second.

A large class soon has tens of thousands of batches of trials. Each pupil's are joined into one, but
for the room's first, whose order a running chart shows, and its newest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby

from tasban.app.classroom.state import counted
from tasban.app.classroom.store import Store
from tasban.lessons.entries import Entry, Trials
from tasban.lessons.steps.experiment import Experiment
from tasban.lessons.steps.step import Step, Translate, values

_KEPT_APART = 400


def _one(run: Sequence[Entry]) -> Entry:
    made = values(run, Trials)
    whole = replace(
        made[0],
        counts=tuple(map(sum, zip(*(trials.counts for trials in made), strict=True))),
        results=tuple(chain.from_iterable(trials.results for trials in made)),
        throws=tuple(chain.from_iterable(trials.throws for trials in made)),
    )
    return replace(run[0], value=whole)


def _joined(entries: Sequence[Entry]) -> list[Entry]:
    """Each pupil's stay in their order, so only neighbours of one kind are joined."""
    by_pupil: dict[int, list[Entry]] = {}
    for entry in entries:
        by_pupil.setdefault(entry.pupil, []).append(entry)

    def kind(entry: Entry) -> object:
        return [(t.source, t.size, bool(t.results)) for t in values([entry], Trials)]

    return [_one(list(run)) for own in by_pupil.values() for _kind, run in groupby(own, kind)]


@dataclass
class _Pool:
    revision: int
    taken: int
    joined: list[Entry] = field(default_factory=list)


class Pools:
    def __init__(self, store: Store) -> None:
        self._store, self._pools = store, dict[tuple[Step, Translate], _Pool]()

    def entries(self, room: int, translate: Translate, step: Step) -> list[Entry]:
        revision, stored = self._store.revision(room), self._store.stored(room, step)
        pool = self._pools.get((step, translate))
        if pool is None or pool.revision != revision:
            pool = self._pools[step, translate] = _Pool(revision, _KEPT_APART)
        newest = counted(stored[pool.taken :], step, translate)
        if len(newest) > _KEPT_APART and isinstance(step, Experiment):
            pool.joined, pool.taken, newest = _joined([*pool.joined, *newest]), len(stored), []
        return [*counted(stored[:_KEPT_APART], step, translate), *pool.joined, *newest]
