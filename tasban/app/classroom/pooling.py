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
"""How many of a room's first batches, and at most of its newest, are not joined."""


def _one(entries: Sequence[Entry]) -> Entry:
    """Return one entry that holds the trials of several."""
    batches = values(entries, Trials)
    joined = replace(
        batches[0],
        counts=tuple(map(sum, zip(*(trials.counts for trials in batches), strict=True))),
        results=tuple(chain.from_iterable(trials.results for trials in batches)),
        throws=tuple(chain.from_iterable(trials.throws for trials in batches)),
    )
    return replace(entries[0], value=joined)


def _joined(entries: Sequence[Entry]) -> list[Entry]:
    """Join each pupil's neighbouring batches of one kind, so that their order is kept."""
    by_pupil: dict[int, list[Entry]] = {}
    for entry in entries:
        by_pupil.setdefault(entry.pupil, []).append(entry)

    def kind(entry: Entry) -> object:
        return [(t.source, t.size, bool(t.results)) for t in values([entry], Trials)]

    return [
        _one(list(run)) for batches in by_pupil.values() for _kind, run in groupby(batches, kind)
    ]


@dataclass
class _Pool:
    revision: int
    taken: int
    """How many of the step's stored entries are kept apart or joined already."""
    joined: list[Entry] = field(default_factory=list)


class Pools:
    """Each step's entries with their batches joined, so that no draw joins them again."""

    def __init__(self, store: Store) -> None:
        self._store, self._pools = store, dict[tuple[Step, Translate], _Pool]()

    def entries(self, room: int, translate: Translate, step: Step) -> list[Entry]:
        """Return a step's entries in a room: the first ones, the joined middle, and the newest."""
        revision, stored = self._store.revision(room), self._store.stored(room, step)
        pool = self._pools.get((step, translate))
        if pool is None or pool.revision != revision:
            pool = self._pools[step, translate] = _Pool(revision, _KEPT_APART)
        newest = counted(stored[pool.taken :], step, translate)
        if len(newest) > _KEPT_APART and isinstance(step, Experiment):
            pool.joined = _joined([*pool.joined, *newest])
            pool.taken = len(stored)
            newest = []
        return [*counted(stored[:_KEPT_APART], step, translate), *pool.joined, *newest]
