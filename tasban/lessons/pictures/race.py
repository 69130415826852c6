"""Luck and skill: two rivals' shares of the wins overlap at first, and then part."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from tasban.engine.position import Tone
from tasban.lessons.arguments import listed
from tasban.lessons.pictures.picture import Controls, Picture, PictureParts
from tasban.lessons.pictures.simulated_runs import (
    MOST_TRIALS,
    STOPS,
    binomial,
    checked_chance,
    index_of_stop,
    run_points,
    runs,
    usual_shares,
)
from tasban.text import InputError, Percent, Words, _, n_
from tasban.ui.charts.axes import Axes
from tasban.ui.charts.canvas import BLUE, ORANGE, WIDTH, block, dots, line
from tasban.ui.charts.running import funnel, share_axis, trials_axis
from tasban.ui.markup import Child, el
from tasban.ui.parts.grids import chip

_AXES = Axes(trials_axis(1, MOST_TRIALS, _("number of games")), share_axis(), bottom=181)
_TONES: tuple[Tone, ...] = ("gain3", "none", "loss")
_EPSILON = 1e-12
"""Chances are kept this far from 0 and 1, so that rounding makes none look certain."""


def standings(chance: float, games: int) -> tuple[float, float, float]:
    """Return the chances of being ahead, level and behind after a number of games.

    What can happen is kept just off 0 and 1, so that it is never shown as impossible or certain.
    """
    by_wins = binomial(chance, games)
    ahead, behind = sum(by_wins[games // 2 + 1 :]), sum(by_wins[: (games + 1) // 2])
    ahead, behind = (min(max(p, _EPSILON), 1 - _EPSILON) for p in (ahead, behind))
    level = 0 if games % 2 else max(by_wins[games // 2], _EPSILON)
    return ahead, level, behind


class Race(Picture):
    """Two rivals' shares of the wins in a simulated match, as a slider adds games.

    Args:
        chance: The chance that the first rival wins a game, from 0.01 to 0.99. No game is drawn.
        names: The names of the two rivals.
        start: The number of games at which the slider starts, such as 1, 10 or 100.

    Raises:
        InputError: If the chance is out of range, there are not two names, or the slider has no
            stop at `start`.

    Examples:
        >>> picture = Race(0.55, ["Careful", "Bold"], start=10)
    """

    def __init__(self, chance: float | Fraction, names: Sequence[str], *, start: int = 1) -> None:
        names = listed(names)
        if len(names) != 2:
            raise InputError(_("A Race needs the names of two rivals."))
        self._chance, self._names = checked_chance(chance), names
        self._start = index_of_stop(start, STOPS)

    def _shapes(self, wins: Sequence[int], games: int) -> Iterator[Child]:
        """Draw each rival's usual range and their run. `wins` is the first's after each game."""
        yield funnel(_AXES, usual_shares(1 - self._chance, STOPS), "loss", stroke_dasharray="3 2")
        yield funnel(_AXES, usual_shares(self._chance, STOPS), "gain2")
        yield block(_AXES.x(games) - 1, _AXES.top, 2, _AXES.bottom - _AXES.top, "none")
        losses = [played - won for played, won in enumerate(wins)]
        first, second = run_points(_AXES, wins, games), run_points(_AXES, losses, games)
        yield line(second, ORANGE, 2, stroke_dasharray="4 2")
        yield line(first, BLUE, 2.2)
        yield dots(second[-1:], 9, ORANGE)
        yield dots(second[-1:], 4.5, "#fff")
        yield dots(first[-1:], 9, BLUE)

    def _key(self, names: Sequence[Words]) -> Child:
        """Name the rivals outside the chart, since lines can pass anywhere within it."""
        marks = (el("i.tb-first"), el("i.tb-second"))
        keys = (el("span", mark, el("b", name)) for mark, name in zip(marks, names, strict=True))
        return el("p.tb-keys", keys)

    def _reading(self, name: Words, won: int, games: int) -> Iterator[Child]:
        """Give the simulated score, and the exact chances of being ahead, level and behind."""
        chances = standings(self._chance, games)
        starts = (0, chances[0], chances[0] + chances[1])
        parts = (
            block(WIDTH * x, 0, WIDTH * p, 12, tone)
            for x, p, tone in zip(starts, chances, _TONES, strict=True)
        )
        yield el("p", _("This simulated match: {won} to {lost}.", won=won, lost=games - won))
        yield el("p", el("b", _("The exact chance that “{name}” is:", name=name)))
        yield el("svg.tb-standings", parts, viewBox=f"0 0 {WIDTH} 12", aria_hidden="true")
        keys = (
            el("span", chip(tone), el("bdi", words, " ", el("b", Percent(p, 0))))
            for words, p, tone in zip(
                (_("ahead"), _("level"), _("behind")), chances, _TONES, strict=True
            )
        )
        yield el("p.tb-keys", keys, dir="ltr")

    def draw(self, controls: Controls) -> PictureParts:
        """Draw a simulated match up to the slider's number of games, or on paper to its end."""
        names, games, seed = [*map(controls.to_words, self._names)], MOST_TRIALS, 0
        if controls.screen:
            labels = [n_("After {n} game", "After {n} games", n) for n in STOPS]
            games = STOPS[controls.slider("games", labels, self._start)]
            seed = controls.reseed_button("again", _("New match"))
            controls.join_last_two()
        (wins,) = runs(self._chance, seed, 1)
        figure = _AXES.draw(
            _("Each rival's share of the wins, as games are added"),
            list(self._shapes(wins, games)),
            look="tb-run-grid",
        )
        note = _("Lines: shares of the wins, simulated. A band holds 95 or more matches in 100.")
        reading = list(self._reading(names[0], wins[games], games))
        return PictureParts(figure, el("div", self._key(names), el("p.tb-small", note)), reading)
