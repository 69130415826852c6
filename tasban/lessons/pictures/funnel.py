"""The long run: a relative frequency wanders, inside a range that narrows."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from tasban.dice import Counted
from tasban.lessons.pictures.picture import Controls, Picture, PictureParts, fraction_and_percent
from tasban.lessons.pictures.simulated_runs import (
    MOST_TRIALS,
    STOPS,
    checked_chance,
    index_of_stop,
    run_points,
    runs,
    usual,
    usual_shares,
)
from tasban.text import Percent, Words, _, n_
from tasban.ui.charts.axes import Axes
from tasban.ui.charts.canvas import ORANGE, block, dots, label, line
from tasban.ui.charts.running import funnel, share_axis, trials_axis
from tasban.ui.markup import Child, el
from tasban.ui.parts.grids import chip

_FIRST = 10
"""The number of trials at which the picture begins."""
_MANY_RUNS = 20
_STOPS = STOPS[STOPS.index(_FIRST) :]


def _percent(count: int, trials: int) -> Words:
    return Percent(count / trials, 0, marked=False)


class Funnel(Picture):
    """Simulated runs of an event, whose share of the trials settles as a slider adds more.

    Args:
        chance: The event's chance in one trial, from 0.01 to 0.99.
        what: The event's name.
        start: The number of trials at which the slider starts, such as 10, 50 or 1000.
        known: Whether to draw the chance, and the funnel that holds 95 runs in 100.

    Raises:
        InputError: If the chance is out of range, or the slider has no stop at `start`.

    Examples:
        >>> picture = Funnel(1 / 6, "A six", start=20)
    """

    def __init__(
        self, chance: float | Fraction, what: str, *, start: int = _FIRST, known: bool = True
    ) -> None:
        self._chance, self._start = checked_chance(chance), index_of_stop(start, _STOPS)
        self._what, self._known = what, known
        # An axis that is fitted to an unknown chance would give it away.
        highest = usual(self._chance, _FIRST, 0.001)[1] / _FIRST if known else 1
        across = trials_axis(_FIRST, MOST_TRIALS, _("number of trials"))
        self._axes = Axes(across, share_axis(highest), top=24, bottom=201)

    def _theory(self, trials: int) -> Iterator[Child]:
        """Draw the funnel, and a bar across it at the number of trials so far."""
        axes = self._axes
        low, high = (axes.y(count / trials) for count in usual(self._chance, trials))
        yield funnel(axes, usual_shares(self._chance, _STOPS), "gain2")
        yield block(axes.x(trials) - 3, high, 6, low - high, "gain2")

    def _runs(self, shown: Sequence[Sequence[int]], trials: int) -> Iterator[Child]:
        """Draw the first run boldly, over the others and the line of the chance."""
        axes, (first, *others) = self._axes, shown
        for run in others:
            yield line(run_points(axes, run, trials, _STOPS), opacity=0.3)
        ends = (axes.at(trials, run[trials] / trials) for run in others)
        yield dots(ends, 5, "currentColor", 0.6)
        if self._known:
            yield line(axes.level(self._chance), width=1.5, stroke_dasharray="6 4")
        yield line(run_points(axes, first, trials), ORANGE, 2.2)
        yield dots([axes.at(trials, first[trials] / trials)], 9, ORANGE)

    def _legend(self, controls: Controls) -> Child:
        """Draw the key to the dashed line and the funnel, if those are drawn."""
        value: Child = controls.with_numbers and [" ", Percent(self._chance)]
        return self._known and el(
            "p.tb-keys",
            el("span", el("i.tb-dashes"), el("span", _("the probability"), value)),
            el("span", chip("gain1"), _("the funnel")),
        )

    def _reading(self, counts: Sequence[int], trials: int) -> Iterator[Child]:
        """Say what share the runs have after some trials, given each one's count of successes."""
        if len(counts) == 1:
            share = fraction_and_percent(Counted(counts[0], trials))
            yield el("p", el("b", _("This run: {share}", share=share)))
        else:
            low, high = _percent(min(counts), trials), _percent(max(counts), trials)
            sentence = _("These {n} runs: from {low} to {high}.", n=len(counts), low=low, high=high)
            yield el("p", el("b", sentence))
        if self._known:
            low, high = (_percent(count, trials) for count in usual(self._chance, trials))
            sentence = _(
                "The funnel holds 95 or more runs in 100: about {low} to {high}.",
                low=low,
                high=high,
            )
            yield el("p", sentence)

    def draw(self, controls: Controls) -> PictureParts:
        """Draw one run or many, up to the slider's number of trials. Paper gets many, in full."""
        trials, is_many, seed = MOST_TRIALS, True, 0
        if controls.screen:
            labels = [n_("{n} trial", "{n} trials", n) for n in _STOPS]
            trials = _STOPS[controls.slider("trials", labels, self._start)]
            is_many = bool(controls.button_row("many", [_("One run"), _("{n} runs", n=_MANY_RUNS)]))
            seed = controls.reseed_button("again", _("New runs"))
            controls.join_last_two()
        shown = runs(self._chance, seed, _MANY_RUNS)[: _MANY_RUNS if is_many else 1]
        title = _("Share of “{what}”, simulated", what=controls.to_words(self._what))
        shapes = [el("g", self._known and self._theory(trials)), *self._runs(shown, trials)]
        heading = label(title, 0, 7, "start", look="tb-strong")
        figure = self._axes.draw(title, shapes, heading, look="tb-run-grid")
        reading = list(self._reading([run[trials] for run in shown], trials))
        return PictureParts(figure, self._legend(controls), reading)
