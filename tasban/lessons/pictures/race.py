"""Luck and skill: two rivals' shares of the wins overlap at first, and then part."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from tasban.engine.position import Tone
from tasban.lessons.arguments import listed
from tasban.lessons.pictures.canvas import WIDTH, block, canvas, dots, label, line
from tasban.lessons.pictures.picture import Controls, Drawn, Picture
from tasban.lessons.pictures.running_share import MOST, STOPS, Axes, binomial, checked, place, runs
from tasban.text import InputError, Percent, Words, _, n_
from tasban.ui.games.drawing import PALETTE
from tasban.ui.markup import Child, el
from tasban.ui.parts.grids import chip

_AXES = Axes(1, 1, 8, 184)
_TONES: tuple[Tone, ...] = ("gain3", "none", "loss")
_HAIR = 1e-12


def standings(chance: float, games: int) -> tuple[float, float, float]:
    """The chances of being ahead, level and behind. Rounding must not make one look certain."""
    each = binomial(chance, games)
    ahead, behind = sum(each[games // 2 + 1 :]), sum(each[: (games + 1) // 2])
    ahead, behind = (min(max(p, _HAIR), 1 - _HAIR) for p in (ahead, behind))
    return ahead, 0 if games % 2 else max(each[games // 2], _HAIR), behind


class Race(Picture):
    """Two rivals play each other, with no draws. The first wins each game with `chance`."""

    def __init__(self, chance: float | Fraction, names: Sequence[str], *, start: int = 1) -> None:
        names = listed(names)
        if len(names) != 2:
            raise InputError(_("A Race needs the names of two rivals."))
        self._chance, self._names, self._start = checked(chance), names, place(start, STOPS)

    def _shapes(self, wins: Sequence[int], games: int) -> Iterator[Child]:
        yield _AXES.grid()
        yield _AXES.funnel(1 - self._chance, "loss", stroke_dasharray="3 2")
        yield _AXES.funnel(self._chance, "gain2")
        x, top = _AXES.at(games, 1)
        yield block(x - 1, top, 2, _AXES.bottom - top, "none")
        own = _AXES.path(wins, games)
        other = _AXES.path([n - won for n, won in enumerate(wins)], games)
        yield line(other, PALETTE["harm"], 2, stroke_dasharray="4 2")
        yield line(own, PALETTE["gain3"], 2.2)
        yield dots(other[-1:], 9, PALETTE["harm"])
        yield dots(other[-1:], 4.5, "#fff")
        yield dots(own[-1:], 9, PALETTE["gain3"])

    def _name_labels(self, names: Sequence[Words]) -> Iterator[Child]:
        """Each on its own side of the middle, and clear of its funnel."""
        high = 0.88 if abs(self._chance - 0.5) < 0.27 else 0.6
        heights = (high, 1 - high) if self._chance >= 0.5 else (1 - high, high)
        for name, mark, height in zip(names, ("tb-first", "tb-second"), heights, strict=True):
            x, y = _AXES.at(MOST, height)
            yield label([el(f"i.{mark}"), name], x - 5, y, "end", look="tb-strong")

    def _reading(self, name: Words, won: int, games: int) -> Iterator[Child]:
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

    def draw(self, controls: Controls) -> Drawn:
        names, games, seed = [*map(controls.say, self._names)], MOST, 0
        if controls.screen:
            labels = [n_("After {n} game", "After {n} games", n) for n in STOPS]
            games = STOPS[controls.slide("games", labels, self._start)]
            seed = controls.again("again", _("New match"))
            controls.shown[-2:] = [el("div.tb-run-tools", controls.shown[-2:])]
        (wins,) = runs(self._chance, seed, 1)
        figure = canvas(
            _AXES.bottom + 32,
            _("Each rival's share of the wins, as games are added"),
            list(self._shapes(wins, games)),
            [*self._name_labels(names), *_AXES.labels(_("number of games"))],
            look="tb-run-grid",
        )
        told = _("Lines: shares of the wins, simulated. A band holds 95 or more matches in 100.")
        reading = list(self._reading(names[0], wins[games], games))
        return Drawn(figure, el("p.tb-small", told), reading)
