"""Charts that test whether dice are fair."""

from tasban.dice import FACES
from tasban.lessons.entries import Trials
from tasban.lessons.experiments.results import Results
from tasban.rolls.fairness import name_of_dice, straying
from tasban.text import Number, Words, _
from tasban.ui.charts.axes import captioned
from tasban.ui.charts.columns import column_chart
from tasban.ui.charts.stray_pile import MOST_DOTS, pile_axes, stray_pile
from tasban.ui.markup import Child, Element, el


def _kinds_of_dice(results: Results) -> list[tuple[Words, list[int]]]:
    """Return the name and counts of the real dice, of each that a file named, and of virtual ones.

    The wall pools a class's real dice, and shows no name from a pupil's file.
    """
    batches: dict[tuple[bool, str], list[Trials]] = {}
    for trials in results.batches:
        name = "" if results.pooled else trials.name
        batches.setdefault((trials.source == "virtual", name), []).append(trials)
    kinds = []
    for is_virtual, name in sorted(batches):
        if is_virtual and results.trial.weights(0):
            which: Words = _("The secret virtual die")
        else:
            which = name_of_dice(name, is_virtual=is_virtual)
        counts = results.counts(batches[is_virtual, name])
        if any(counts):
            kinds.append((which, counts))
    return kinds


def _face_chart(which: Words, counts: list[int]) -> Element:
    """Draw a column for each face's count. `which` names the dice."""
    title = _("{which}: each face's count. The line is an even share.", which=which)
    return column_chart(title, _("face"), dict(zip(FACES, counts, strict=True)), even_line=True)


def _verdict_chart(which: Words, counts: list[int]) -> Element:
    """Give the verdict, which rests on all the simulated samples, over a pile of the first few."""
    test, throws = straying(counts), sum(counts)
    score = _("Stray score: {score}.", score=Number(test.score, 0, marked=True))
    verdict = el("span", test.verdict(which, throws), " ", score)
    axes = pile_axes(throws, top=4)
    shapes, labels = stray_pile(axes, test.fair_scores[:MOST_DOTS].tolist(), test.score)
    return captioned(verdict, axes.draw(verdict, shapes, labels, stretch=True))


def fairness(results: Results, exact: bool) -> Child:
    """Draw the counts and a verdict for each kind of dice, since real and virtual ones differ."""
    return [[_face_chart(*kind), _verdict_chart(*kind)] for kind in _kinds_of_dice(results)]


def faces(results: Results, exact: bool) -> Child:
    """Draw the counts for each kind of dice, with no verdict."""
    return [_face_chart(*kind) for kind in _kinds_of_dice(results)]
