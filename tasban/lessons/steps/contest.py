"""The step in which pupils' rules of thumb meet in a tournament."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from random import Random

from tasban.engine import games
from tasban.engine.play.bots import BOTS, Rule, described
from tasban.engine.position import Position
from tasban.lessons.entries import Entry, RuleOfThumb, Value
from tasban.lessons.steps.step import Learner, Step, Wall, first_values, ruled_lines, tally, values
from tasban.text import InputError, _
from tasban.ui.markup import Child, el
from tasban.ui.parts.tournament import Entrants, sliders

_MOST_ENTRIES = 30
_FEWEST_ENTRANTS = 4


def rule_of_thumb(game: str, dials: tuple[int, ...], lang: str) -> RuleOfThumb:
    """Return a rule to store, with its description if its game is known."""
    definition = games.find_game(game)
    fits = definition and len(definition.dials) == len(dials)
    words = described(Rule(dials), definition).text(lang) if definition and fits else str(dials)
    return RuleOfThumb(game, dials, words)


@dataclass(eq=False, kw_only=True)
class Contest(Step):
    """A step in which each pupil sets the dials of a rule of thumb, and enters it to play."""

    table: Position
    """Where every game of the tournament starts."""

    takes_answers = True
    layout = "charts"

    def _allows(self, dials: tuple[int, ...]) -> bool:
        """Return whether some settings suit the game's dials, in their number and their values."""
        game_dials = self.table.game.dials
        if len(dials) != len(game_dials):
            return False
        return all(value in dial.values for value, dial in zip(dials, game_dials, strict=True))

    def current_value(self, entry: Entry) -> Value | None:
        """Return a stored rule if it is for this game and its settings are still allowed."""
        value = entry.value
        if isinstance(value, RuleOfThumb) and value.game == self.table.game.name:
            return value if self._allows(value.dials) else None
        return None

    def _enter(self, learner: Learner, rule: Rule) -> None:
        """Store a pupil's rule, and drop the tournament that their last rule played."""
        if len(learner.entries(self)) >= _MOST_ENTRIES:
            raise InputError(_("That is as many trials as one experiment can hold."))
        learner.tournaments.clear()
        learner.record(self, rule_of_thumb(self.table.game.name, rule.dials, self.lang))

    def _with_bots(self, entrants: Entrants) -> Entrants:
        """Return the entrants and enough bots to fill every table, with one to measure them by."""
        empty_seats = -(len(entrants) + 1) % self.table.players
        bots = 1 + empty_seats
        if len(entrants) + bots < _FEWEST_ENTRANTS:
            bots += self.table.players
        names = ["best", "cautious", "greedy", "random"] * bots
        return [*entrants, *((BOTS[name], name) for name in names[:bots])]

    def work(self, learner: Learner) -> Child:
        """Draw the rule's sliders. A pupil without a class also sees it play against bots."""
        game, screen, dials = self.table.game, learner.screen, learner.progress(self).dials
        middle = tuple(dial.values[len(dial.values) // 2] for dial in game.dials)
        rule = Rule(dials if self._allows(dials) else middle)
        rules_sent = values(learner.entries(self), RuleOfThumb)
        is_entered = bool(rules_sent) and rules_sent[-1].dials == rule.dials
        enter = screen.button(
            _("Enter this rule"),
            f"enter:{self.id}",
            None if is_entered else partial(self._enter, learner, rule),
            class_="tb-primary",
        )
        editor = el(
            "div.tb-column",
            sliders(screen, game, rule, lambda new: learner.update(self, dials=new.dials)),
            el("div", enter),
        )
        if learner.room.pace.step is not None:
            notice = el("p.tb-verdict", _("Your rule is in. Watch the wall."), role="status")
            return [editor, is_entered and notice]
        entrants = self._with_bots([(_("Your strategy"), rule)])
        return el(
            "div.tb-split",
            editor,
            is_entered
            and learner.tournaments.draw(screen, f"contest:{self.id}", self.table, entrants),
        )

    def _latest_dials(self, wall: Wall) -> Counter[tuple[int, ...]]:
        """Count the pupils by the last rule that each has entered."""
        return Counter(
            rule.dials for rule in first_values(reversed(wall.entries(self)), RuleOfThumb)
        )

    def on_wall(self, wall: Wall) -> Child:
        """Draw the tournament between the pupils' latest rules."""
        # Equal rules are one entrant, and none carries a name.
        latest = self._latest_dials(wall)
        entrants = [(described(rule, self.table.game), rule) for rule in map(Rule, sorted(latest))]
        name = f"contest:{self.id}"
        field = self._with_bots(entrants)
        return el("div.tb-loose", wall.tournaments.draw(wall.screen, name, self.table, field))

    def in_results(self, wall: Wall) -> Child:
        """Draw how many pupils have each rule as their latest."""
        latest = self._latest_dials(wall)
        return tally(dict(latest.most_common()), lambda d: described(Rule(d), self.table.game))

    def on_paper(self, *, solved: bool) -> Child:
        """Draw lines for a pupil's rule and its wins. The key has nothing to add."""
        return not solved and [
            el("p", _("Write your rule, and its wins in 1, 10 and 1,000 games.")),
            ruled_lines(3),
        ]

    def pretend(self, rng: Random, seed: int) -> RuleOfThumb:
        """Return a pretend pupil's rule, with each dial at its second, third or fourth setting."""
        dials = tuple(rng.choice(dial.values[1:4]) for dial in self.table.game.dials)
        return rule_of_thumb(self.table.game.name, dials, self.lang)
