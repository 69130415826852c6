"""A test of fairness: how far dice stray from an even spread, against how far fair dice do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tasban.text import Percent, Words, _, quoted
from tasban.ui.markup import el

SAMPLES = 20_000
_UNUSUAL = 0.05


def name_of_dice(name: str, *, is_virtual: bool) -> Words:
    """Return what a verdict calls some dice. `name` is from a user's file, and may be empty."""
    if name:
        return _("The dice of {name}", name=el("bdi", quoted(name)))
    return _("The virtual die") if is_virtual else _("The real dice")


class Straying(NamedTuple):
    """How unevenly some dice fell, beside the same score for simulated fair dice."""

    score: float
    fair_scores: NDArray["np.float64"]
    """The scores of as many throws of simulated fair dice."""

    @property
    def as_far(self) -> int:
        """The number of simulated fair samples that stray at least as far as these dice."""
        return int((self.fair_scores >= self.score - 1e-9).sum())

    @property
    def share(self) -> float:
        """An estimate of how often fair dice stray at least as far."""
        return self.as_far / SAMPLES

    def verdict(self, which: Words, dice: int) -> Words:
        """Say whether the dice are unusual. `which` names them, and `dice` is their number."""
        # A simulation cannot show that something never happens, or always does.
        share = Percent(min(max(self.share, 1 / SAMPLES), 1 - 1 / SAMPLES), 0)
        unusual = self.share < _UNUSUAL
        return _(
            "{which}, {n} results: fair dice would be at least this uneven in {share} of such "
            "tests (an estimate). {meaning}",
            which=which,
            n=dice,
            share=share,
            meaning=_("That is unusual.") if unusual else _("That is nothing unusual."),
        )


def stray_score(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Add up the squared gaps from an even share. This ranks samples as chi-squared does."""
    gaps = counts - counts.mean(axis=-1, keepdims=True)
    return np.asarray((gaps**2).sum(axis=-1))


def straying(counts: Sequence[int]) -> Straying:
    """Compare some counts with those of as many throws of a fair die, simulated 20,000 times.

    The simulation is seeded, so the same counts always get the same verdict.

    Args:
        counts: How often each face came up.

    Returns:
        The `score` of these counts, which is the sum of their squared gaps from an even spread,
            and the estimated `share` of fair samples that score at least as much.

    Examples:
        >>> loaded = straying([5, 5, 5, 5, 5, 35])
        >>> loaded.score, loaded.share < 0.01
        (750.0, True)
    """
    fair = np.random.default_rng(0).multinomial(
        sum(counts), [1 / len(counts)] * len(counts), SAMPLES
    )
    return Straying(float(stray_score(np.array(counts, dtype=np.int64))), stray_score(fair))
