"""The step in which pupils' rules of thumb meet in a tournament."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from random import Random

from tasban.games.protocol import Position
from tasban.lessons.room import Data
from tasban.lessons.step import Seat, Step, Wall, firsts, ruled
from tasban.play.bots import BOTS, Rule, described
from tasban.text import Child, InputError, _, el
from tasban.ui.contest import Entrants, contest, sliders

_MOST_ENTRIES = 30


@dataclass(eq=False, kw_only=True)
class Contest(Step):
    table: Position

    takes_answers = True

    def done(self, seat: Seat) -> bool:
        return bool(seat.work(self))

    def _enter(self, seat: Seat, rule: Rule) -> None:
        if len(seat.work(self)) >= _MOST_ENTRIES:
            raise InputError(_("That is as many trials as one experiment can hold."))
        seat.scratch.pop(f"contest:{self.id}", None)
        seat.page.chores.clear()
        seat.record(self, {"dials": list(rule.dials)})

    def _field(self, entrants: Entrants) -> Entrants:
        """With bots, so that there is a mark to measure by and nobody sits out."""
        bots = 1 + -(len(entrants) + 1) % self.table.players
        bots += self.table.players * (len(entrants) + bots < 4)
        names = ["best", "cautious", "greedy", "random"] * bots
        return [*entrants, *((BOTS[name], name) for name in names[:bots])]

    def work(self, seat: Seat) -> Child:
        game, page, room, key = self.table.game, seat.page, seat.room, f"{self.id}:dials"
        rule = Rule(
            tuple(room.note(key) or [dial.values[len(dial.values) // 2] for dial in game.dials])
        )
        entered = seat.work(self)[-1:] == [{"dials": list(rule.dials)}]
        enter = page.button(
            _("Enter this rule"),
            f"enter:{self.id}",
            None if entered else partial(self._enter, seat, rule),
            class_="tb-primary",
        )
        making = el(
            "div.tb-column",
            sliders(page, game, rule, lambda new: room.set_note(key, new.dials)),
            el("div", enter),
        )
        if room.pace.step is not None:
            return [
                making,
                entered
                and el("p.tb-verdict", _("Your rule is in. Watch the wall."), role="status"),
            ]
        field = self._field([(_("Your strategy"), rule)])
        return el(
            "div.tb-split",
            making,
            entered and contest(page, f"contest:{self.id}", self.table, field),
        )

    def on_wall(self, wall: Wall) -> Child:
        # Equal rules are one entrant, and none carries a name.
        rules = Counter(
            Rule(tuple(data["dials"])) for data in firsts(reversed(wall.entries(self.id)))
        )
        entrants = [
            (described(rule, self.table.game), rule)
            for rule in sorted(rules, key=lambda r: r.dials)
        ]
        return contest(wall.page, f"contest:{self.id}", self.table, self._field(entrants))

    def said(self, data: Data) -> Child:
        return described(Rule(tuple(data["dials"])), self.table.game)

    def on_paper(self, *, solved: bool) -> Child:
        return not solved and [
            el("p", _("Write your rule, and its wins in 1, 10 and 1,000 games.")),
            ruled(3),
        ]

    def pretend(self, rng: Random, seed: int) -> Data:
        return {"dials": [rng.choice(dial.values[1:4]) for dial in self.table.game.dials]}
