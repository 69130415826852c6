"""The step in which pupils' rules of thumb meet in a tournament."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from random import Random

from tasban.engine import games
from tasban.engine.play.bots import BOTS, Rule, described
from tasban.engine.position import Position
from tasban.lessons.entries import Entry, RuleOfThumb, Value
from tasban.lessons.steps.step import Learner, Step, Wall, firsts, ruled, tally, values
from tasban.text import InputError, _
from tasban.ui.markup import Child, el
from tasban.ui.parts.tournament import Entrants, sliders

_MOST_ENTRIES = 30


def rule_of_thumb(game: str, dials: tuple[int, ...], lang: str) -> RuleOfThumb:
    """Return a rule to store, with its description if its game is known."""
    known = games.find_game(game)
    fits = known and len(known.dials) == len(dials)
    words = described(Rule(dials), known).text(lang) if known and fits else str(dials)
    return RuleOfThumb(game, dials, words)


@dataclass(eq=False, kw_only=True)
class Contest(Step):
    table: Position
    """Where every game of the tournament starts."""

    takes_answers = True

    def _allows(self, dials: tuple[int, ...]) -> bool:
        game_dials = self.table.game.dials
        if len(dials) != len(game_dials):
            return False
        return all(value in dial.values for value, dial in zip(dials, game_dials, strict=True))

    def fit(self, entry: Entry) -> Value | None:
        value = entry.value
        if isinstance(value, RuleOfThumb) and value.game == self.table.game.name:
            return value if self._allows(value.dials) else None
        return None

    def _enter(self, learner: Learner, rule: Rule) -> None:
        if len(learner.entries(self)) >= _MOST_ENTRIES:
            raise InputError(_("That is as many trials as one experiment can hold."))
        learner.tournaments.clear()
        learner.record(self, rule_of_thumb(self.table.game.name, rule.dials, self.lang))

    def _field(self, entrants: Entrants) -> Entrants:
        """Return the entrants and enough bots to fill every table, with one to measure them by."""
        bots = 1 + -(len(entrants) + 1) % self.table.players
        if len(entrants) + bots < 4:
            bots += self.table.players
        names = ["best", "cautious", "greedy", "random"] * bots
        return [*entrants, *((BOTS[name], name) for name in names[:bots])]

    def work(self, learner: Learner) -> Child:
        game, screen, dials = self.table.game, learner.screen, learner.progress(self).dials
        middle = tuple(dial.values[len(dial.values) // 2] for dial in game.dials)
        rule = Rule(dials if self._allows(dials) else middle)
        sent = values(learner.entries(self), RuleOfThumb)
        entered = bool(sent) and sent[-1].dials == rule.dials
        enter = screen.button(
            _("Enter this rule"),
            f"enter:{self.id}",
            None if entered else partial(self._enter, learner, rule),
            class_="tb-primary",
        )
        making = el(
            "div.tb-column",
            sliders(screen, game, rule, lambda new: learner.update(self, dials=new.dials)),
            el("div", enter),
        )
        if learner.room.pace.step is not None:
            notice = el("p.tb-verdict", _("Your rule is in. Watch the wall."), role="status")
            return [making, entered and notice]
        field = self._field([(_("Your strategy"), rule)])
        return el(
            "div.tb-split",
            making,
            entered and learner.tournaments.draw(screen, f"contest:{self.id}", self.table, field),
        )

    def _latest_dials(self, wall: Wall) -> Counter[tuple[int, ...]]:
        """Count the pupils by the last rule that each has entered."""
        return Counter(rule.dials for rule in firsts(reversed(wall.entries(self)), RuleOfThumb))

    def on_wall(self, wall: Wall) -> Child:
        # Equal rules are one entrant, and none carries a name.
        latest = self._latest_dials(wall)
        entrants = [(described(rule, self.table.game), rule) for rule in map(Rule, sorted(latest))]
        name = f"contest:{self.id}"
        field = self._field(entrants)
        return el("div.tb-loose", wall.tournaments.draw(wall.screen, name, self.table, field))

    def in_results(self, wall: Wall) -> Child:
        latest = self._latest_dials(wall)
        return tally(dict(latest.most_common()), lambda d: described(Rule(d), self.table.game))

    def on_paper(self, *, solved: bool) -> Child:
        return not solved and [
            el("p", _("Write your rule, and its wins in 1, 10 and 1,000 games.")),
            ruled(3),
        ]

    def pretend(self, rng: Random, seed: int) -> RuleOfThumb:
        dials = tuple(rng.choice(dial.values[1:4]) for dial in self.table.game.dials)
        return rule_of_thumb(self.table.game.name, dials, self.lang)
