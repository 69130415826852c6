"""Whether the dice in a file are in an experiment already."""

from collections.abc import Sequence
from operator import le

from tasban.dice import FACES
from tasban.lessons.entries import Trials
from tasban.rolls.blocks import Dice
from tasban.rolls.choice import NamedDice


def _as_dice(batches: Sequence[Trials]) -> Dice:
    """Return trials of one die as the dice that a file of them would give."""
    tallies = [trials.counts for trials in batches if not trials.results]
    faces = ["".join(str(FACES[result]) for result in trials.results) for trials in batches]
    return Dice.together([Dice(faces), *(Dice(tallied=counts) for counts in tallies)])


def _are_the_same(dice: Dice, other: Dice) -> bool:
    """Return whether two sets of dice have equal counts, and one order if both know theirs."""
    is_order_unknown = not (dice.in_order and other.in_order)
    return dice.counts == other.counts and (is_order_unknown or dice.in_order == other.in_order)


def was_uploaded(new: Sequence[Dice], batches: Sequence[Trials]) -> bool:
    """Return whether any of some sets of dice came in an earlier file, of whatever form."""
    # Each earlier file is compared as a whole, under None, and by each name that it gave.
    uploads: dict[tuple[str, str | None], list[Trials]] = {}
    for trials in batches:
        if trials.file:
            uploads.setdefault((trials.file, None), []).append(trials)
            uploads.setdefault((trials.file, trials.name), []).append(trials)
    earlier = list(map(_as_dice, uploads.values()))
    return any(_are_the_same(dice, other) for dice in new for other in earlier)


def was_exported(parts: Sequence[NamedDice], batches: Sequence[Trials]) -> bool:
    """Return whether an export was saved from this experiment, which may since have grown."""

    def is_in_the_experiment(part: NamedDice) -> bool:
        same_die = [
            trials
            for trials in batches
            if (trials.source == "virtual") == part.is_virtual and trials.name == part.name
        ]
        dice = _as_dice(same_die)
        is_in_the_tallies = all(map(le, part.dice.tallied, dice.tallied))
        return is_in_the_tallies and part.dice.in_order in dice.in_order

    return all(map(is_in_the_experiment, parts))
