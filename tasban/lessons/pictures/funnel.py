"""The long run: a relative frequency wanders, inside a range that narrows."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil

from tasban.dice import Counted
from tasban.lessons.pictures.canvas import block, canvas, dots, label, line
from tasban.lessons.pictures.picture import Controls, Drawn, Picture
from tasban.lessons.pictures.running_share import MOST, STOPS, Axes, checked, place, runs, usual
from tasban.text import Percent, Words, _, n_
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, el
from tasban.ui.parts.grids import chip
from tasban.ui.prose import formula

_FIRST, _MANY, _TOP, _BOTTOM = 10, 20, 24, 204
_STOPS = STOPS[STOPS.index(_FIRST) :]


def _percent(count: int, trials: int) -> Words:
    return Percent(count / trials, 0, marked=False)


class Funnel(Picture):
    """Simulated runs of an event called `what`. Unless it is `known`, its chance is not drawn."""

    def __init__(
        self, chance: float | Fraction, what: str, *, start: int = _FIRST, known: bool = True
    ) -> None:
        self._chance, self._start = checked(chance), place(start, _STOPS)
        self._what, self._known = what, known
        highest = usual(self._chance, _FIRST, 0.001)[1]
        self._axes = Axes(_FIRST, ceil(5 * highest / _FIRST) / 5 if known else 1, _TOP, _BOTTOM)

    def _theory(self, trials: int) -> Iterator[Child]:
        axes = self._axes
        (x, low), (_x, high) = (axes.at(trials, k / trials) for k in usual(self._chance, trials))
        yield axes.funnel(self._chance, "gain2")
        yield block(x - 3, high, 6, low - high, "gain2")

    def _runs(self, shown: Sequence[Sequence[int]], trials: int) -> Iterator[Child]:
        axes, (first, *others) = self._axes, shown
        for run in others:
            yield line(axes.path(run, trials, _STOPS), opacity=0.3)
        yield dots(
            (axes.at(trials, run[trials] / trials) for run in others), 5, "currentColor", 0.6
        )
        if self._known:
            yield axes.level(self._chance, 1.5, stroke_dasharray="6 4")
        yield line(axes.path(first, trials), PALETTE["harm"], 2.2)
        yield dots([axes.at(trials, first[trials] / trials)], 9, PALETTE["harm"])

    def _legend(self, controls: Controls) -> Child:
        value: Child = controls.with_numbers and [" ", Percent(self._chance)]
        return self._known and el(
            "p.tb-keys",
            el("span", el("i.tb-dashes"), el("span", _("the probability"), value)),
            el("span", chip("gain1"), _("the funnel")),
        )

    def _reading(self, counts: Sequence[int], trials: int) -> Iterator[Child]:
        if len(counts) == 1:
            share = Percent(counts[0] / trials, 0)
            sign = "= " if share.text()[0].isdigit() else ""
            law = formula("{p} " + sign + "{share}", p=Counted(counts[0], trials), share=share)
            yield el("p", el("b", _("This run: {share}", share=law)))
        else:
            low, high = _percent(min(counts), trials), _percent(max(counts), trials)
            told = _("These {n} runs: from {low} to {high}.", n=len(counts), low=low, high=high)
            yield el("p", el("b", told))
        if self._known:
            low, high = (_percent(count, trials) for count in usual(self._chance, trials))
            told = _(
                "The funnel holds 95 or more runs in 100: about {low} to {high}.",
                low=low,
                high=high,
            )
            yield el("p", told)

    def draw(self, controls: Controls) -> Drawn:
        trials, is_many, seed = MOST, True, 0
        if controls.screen:
            labels = [n_("{n} trial", "{n} trials", n) for n in _STOPS]
            trials = _STOPS[controls.slide("trials", labels, self._start)]
            is_many = bool(controls.pick("many", [_("One run"), _("{n} runs", n=_MANY)]))
            seed = controls.again("again", _("New runs"))
            controls.shown[-2:] = [el("div.tb-run-tools", controls.shown[-2:])]
        shown = runs(self._chance, seed, _MANY)[: _MANY if is_many else 1]
        title = _("Share of “{what}”, simulated", what=controls.say(self._what))
        figure = canvas(
            _BOTTOM + 32,
            title,
            [
                self._axes.grid(),
                el("g", self._known and self._theory(trials)),
                *self._runs(shown, trials),
            ],
            [
                label(title, 0, 7, "start", look="tb-strong"),
                *self._axes.labels(_("number of trials")),
            ],
            look="tb-run-grid",
        )
        reading = list(self._reading([run[trials] for run in shown], trials))
        return Drawn(figure, self._legend(controls), reading)
