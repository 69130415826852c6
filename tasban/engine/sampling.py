"""Playing a chain at random, where its totals may be too many to count."""

from collections import Counter
from typing import Any

import numpy as np

from tasban.engine.chain import Chain
from tasban.engine.position import Ending
from tasban.engine.totals import Worth, common_unit

_TURNS_A_BATCH = 100_000


def sampled_totals(
    chain: Chain, worth: Worth, turns: int, rng: np.random.Generator
) -> Counter[Any]:
    """Play many turns side by side, one link at a time, and count their totals."""
    if isinstance(chain.start, Ending):
        return Counter({worth(chain.start): turns})
    index_of = {node: index for index, node in enumerate(chain.links)}
    # Node n's links share the numbers from n to n + 1, so one search serves every turn at once.
    bounds, leads_to, added = [], [], []
    for node, links in chain.links.items():
        ways_so_far = 0
        for ways, later, points in links:
            bounds.append(index_of[node] + ways_so_far / chain.totals[node])
            leads_to.append(index_of.get(later, -1))
            added.append(points + worth(later) if isinstance(later, Ending) else points)
            ways_so_far += ways
    unit = common_unit(set(added))
    in_units = {points: int(points / unit) for points in set(added)}
    is_huge = max(map(abs, in_units.values())) > 2**31
    units = np.array([in_units[points] for points in added], "object" if is_huge else "int64")
    starts, targets, counts = np.array(bounds), np.array(leads_to), Counter[Any]()
    for done in range(0, turns, _TURNS_A_BATCH):
        at = np.zeros(min(_TURNS_A_BATCH, turns - done))
        so_far = np.zeros(len(at), units.dtype)
        while len(at):
            drawn = np.minimum(at + rng.random(len(at)), np.nextafter(at + 1.0, 0))
            link = np.searchsorted(starts, drawn, side="right") - 1
            at, so_far = targets[link], so_far + units[link]
            if (has_ended := at < 0).any():
                counts.update(so_far[has_ended].tolist())
                at, so_far = at[~has_ended], so_far[~has_ended]
    return Counter({total * unit: count for total, count in counts.items()})
