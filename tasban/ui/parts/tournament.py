"""Sliders for a rule of thumb, and a tournament that runs while the page stays alive."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tasban.engine.game import Game
from tasban.engine.play.bots import Rule, Strategy
from tasban.engine.play.tournament import Standings, play_part
from tasban.engine.position import Position
from tasban.text import Words, _, n_
from tasban.ui.jobs import Jobs
from tasban.ui.markup import Child, Element, el
from tasban.ui.screen import Form, Screen
from tasban.ui.wording.standings import games_without_a_winner, record_of

_GAMES, _SECONDS_A_PART = (1, 10, 1000), 0.1

Entrants = Sequence[tuple[Words, str | Strategy]]


def sliders(screen: Screen, game: Game[Any], rule: Rule, change: Callable[[Rule], object]) -> Child:
    """Draw a slider for each of a game's dials. Moving one calls `change` with the new rule."""

    def turn(at: int, form: Form) -> None:
        if form["value"] in map(str, game.dials[at].values):
            change(Rule((*rule.dials[:at], int(form["value"]), *rule.dials[at + 1 :])))

    return [
        el(
            "label",
            el("b", dial.words(value)),
            el(
                "input",
                type="range",
                min=dial.values[0],
                max=dial.values[-1],
                value=value,
                dir="ltr",
                aria_valuetext=dial.words(value),
                data_labels="|".join(dial.words(n).text(screen.lang) for n in dial.values),
                **screen.offer_form(f"dial:{at}", partial(turn, at), adds_up=True),
            ),
        )
        for at, (dial, value) in enumerate(zip(game.dials, rule.dials, strict=True))
    ]


@dataclass
class Run:
    """One tournament, of whose `games` so many are `done`. A tab can keep it over a reload."""

    games: int
    seed: int
    standings: Standings
    done: int = 0

    def is_sound(self, entrants: int) -> bool:
        """Return whether its counts make sense, which those that a browser sends may not."""
        wins, played = self.standings.wins, self.standings.played
        if not len(wins) == len(played) == entrants or self.games not in _GAMES:
            return False
        pairs = zip(wins, played, strict=True)
        return all(0 <= won <= games <= self.done <= self.games for won, games in pairs)


def _standing(name: Words, standings: Standings, entrant: int) -> Element:
    """Draw one entrant's share of wins as a bar, with a whisker for its interval."""
    wins, played = standings.wins[entrant], standings.played[entrant]
    low, high = standings.intervals[entrant]
    whisker = el("s", style=f"inset-inline-start:{100 * low:.1f}%;width:{100 * (high - low):.1f}%")
    bar = el("div.tb-hands", el("i", style=f"width:{100 * wins / played:.1f}%"), whisker)
    heading = el("div", el("b", name), " ", el("small", record_of(standings, entrant)))
    return el("div", heading, bar)


def _standings(run: Run, names: Sequence[Words]) -> Element:
    """Draw the entrants that have played so far, the best first."""
    standings = run.standings
    entrants = [entrant for entrant, played in enumerate(standings.played) if played]
    entrants.sort(key=lambda entrant: -standings.wins[entrant] / standings.played[entrant])
    rows = (_standing(names[entrant], standings, entrant) for entrant in entrants)
    method = _(
        "Estimates, from games with shared throws and rotated seats. The lines are 95% intervals."
    )
    undecided = standings.draws + standings.unfinished > 0 and games_without_a_winner(standings)
    return el("div.tb-column", rows, el("p.tb-small", method, " ", undecided))


class Tournaments:
    """A view's tournaments, by name."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._runs: dict[str, Run] = {}
        self._entrants: dict[str, Entrants] = {}

    def latest(self, name: str) -> tuple[Run, Entrants] | None:
        """Return the last tournament of a name, finished or not, and who played in it."""
        return (self._runs[name], self._entrants[name]) if name in self._runs else None

    def restore(self, name: str, run: Run, entrants: Entrants) -> None:
        """Show a tournament that a tab has kept. If it was still running, it stays stopped."""
        if run.is_sound(len(entrants)):
            self._runs[name], self._entrants[name] = run, entrants

    def clear(self) -> None:
        """Cancel every tournament, and forget its standings."""
        for name in self._runs:
            self._jobs.pop(name, None)
        self._runs.clear()

    def _start(self, name: str, start: Position, entrants: Entrants, games: int) -> None:
        """Start a tournament as a job. A repeat under the same name gets new dice."""
        seed = self._runs[name].seed + 1 if name in self._runs else 1
        strategies = tuple(strategy for _name, strategy in entrants)
        run = Run(games, seed, Standings.empty(len(entrants)))

        def work() -> Iterator[None]:
            size = 1
            while rounds := range(games)[run.done : run.done + size]:
                started = time.monotonic()
                run.standings.add(self._jobs.worker(play_part, start, strategies, rounds, seed))
                run.done = rounds.stop
                if time.monotonic() - started < _SECONDS_A_PART / 2:
                    size *= 2  # Parts grow until each takes about its share of time.
                yield

        self._runs[name], self._entrants[name], self._jobs[name] = run, entrants, work()

    def draw(self, screen: Screen, name: str, start: Position, entrants: Entrants) -> Element:
        """Draw a tournament's standings, with buttons that start or cancel it."""
        run = self._runs.get(name)
        if run and name in self._jobs:
            controls = [
                screen.button(_("Cancel"), f"cancel:{name}", partial(self._jobs.pop, name)),
                el("progress", value=run.done, max=run.games, aria_label=_("Games played")),
            ]
        else:
            controls = [
                screen.button(
                    n_("Play {n} game", "Play {n} games", n),
                    f"{name}:{n}",
                    partial(self._start, name, start, entrants, n),
                )
                for n in _GAMES
            ]
        results = self._results(name, run) if run else None
        return el("div.tb-column", el("div.tb-row", controls), results)

    def _results(self, name: str, run: Run) -> Child:
        """Draw the standings, under a note if the tournament was stopped before its end."""
        is_stopped = run.done < run.games and name not in self._jobs
        note = _("Stopped after {done} of {games} games.", done=run.done, games=run.games)
        names = [words for words, _strategy in self._entrants[name]]
        return [is_stopped and el("p", el("b", note), role="status"), _standings(run, names)]
