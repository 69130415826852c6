"""The strategy lab: build a rule of thumb, or bring a function, and see how good it is."""

from dataclasses import dataclass
from functools import partial

from tasban.engine import games
from tasban.engine.advice import is_chance, solver_for
from tasban.engine.games import GAMES
from tasban.engine.notation import split_query
from tasban.engine.play.bots import BOTS, Rule, Strategy
from tasban.engine.position import Position
from tasban.engine.strategy_score import SAMPLED_GAMES, StrategyScore
from tasban.text import Percent, _
from tasban.ui.charts.distribution import distribution_chart
from tasban.ui.markup import Child, el
from tasban.ui.parts.losses import loss_cards, worst_losses
from tasban.ui.parts.tournament import Entrants, Run, Tournaments, sliders
from tasban.ui.screen import Screen
from tasban.ui.view import Arrival, View
from tasban.ui.wording.values import value_words

_CONTEST = "contest"


@dataclass(frozen=True)
class _Tab:
    """What one browser tab keeps over a reload: its last tournament."""

    address: str
    """The game and the rule that it was played with."""
    rival: str
    run: Run


class StrategyLabView(View):
    """A strategy's score against best play, and its tournaments against bots."""

    def __init__(self, position: str | Position, strategy: Strategy | None, *, lang: str) -> None:
        super().__init__(lang)
        self._function, self._rival = strategy, "best"
        self._tournaments = Tournaments(self.jobs)
        self._rules: dict[str, Rule] = {}
        self._home = games.position(position)
        self._set_table(self._home)

    def _table_of(self, name: str) -> Position:
        """Return the lab's first table if it is of this game, or else a new game's."""
        return self._home if name == self._home.game.name else games.position(f"game={name}")

    def _set_table(self, table: Position) -> None:
        """Go to the start of a table's turn, with the usual goal and the first rule."""
        game = table.game
        self._table: Position = game.turn_start(table).but(goal=game.usual_goal)
        self._set_rule(Rule.to_start_from(game))

    def _pick_game(self, name: str) -> None:
        """Switch to another game, and remember each game's rule for a return to it."""
        if name != self._table.game.name:
            self._rules[self._table.game.name] = self._rule
            self._set_table(self._table_of(name))
            self._set_rule(self._rules.get(name, self._rule))

    def _pick_rival(self, name: str) -> None:
        self._rival = name

    def _set_rule(self, rule: Rule) -> None:
        """Change the rule, drop its tournaments, and start to score the strategy again."""
        self._rule = rule
        self._tournaments.clear()
        self._score = StrategyScore(self._table, self._function or rule)
        self.jobs["score"] = self._score.work()

    def tab_state(self) -> _Tab | None:
        if (latest := self._tournaments.latest(_CONTEST)) is None:
            return None
        run, (*_others, (_name, rival)) = latest
        return _Tab(self.address(), str(rival), run)

    def arrive(self, arrival: Arrival) -> None:
        """Follow the page's link, and bring back the tab's tournament if it was played there."""
        if arrival.query is None:
            return
        self._follow_link(arrival.query)
        tab = arrival.tab_state(_Tab)
        if tab and tab.address == self.address() and tab.rival in BOTS:
            self._rival = tab.rival
            self._tournaments.restore(_CONTEST, tab.run, self._entrants)

    def _follow_link(self, query: str) -> None:
        """Take the game and the rule from a link, as far as they are valid."""
        fields = dict(split_query(query))
        name = fields.get("game")
        if name is None or name not in (*GAMES, self._home.game.name):
            return
        self._set_table(self._table_of(name))
        settings, dials = fields.get("rule", "").split("."), self._table.game.dials
        if len(settings) != len(dials):
            return
        if all(text in map(str, dial.values) for text, dial in zip(settings, dials, strict=True)):
            self._set_rule(Rule(tuple(map(int, settings))))

    def address(self) -> str:
        rule = ".".join(map(str, self._rule.dials))
        return f"game={self._table.game.name}&rule={rule}"

    def draw(self, screen: Screen) -> Child:
        strategy_column = el(
            "div.tb-column",
            el("h2", _("Your strategy")),
            self._editor(screen),
            self._tournament(screen) if self._table.players > 1 else None,
        )
        score_column = el("div.tb-column", el("h2", _("Against best play")), self._scored())
        return [screen.header(_("Strategy lab")), el("div.tb-split", strategy_column, score_column)]

    def _editor(self, screen: Screen) -> Child:
        """Draw the choice of game and the rule's sliders, unless a function is the strategy."""
        if self._function:
            return el("p", _("Your function is the strategy."))
        chosen_game = self._table.game
        game_buttons = (
            screen.button(
                game.title,
                f"game:{name}",
                partial(self._pick_game, name),
                aria_pressed=game is chosen_game,
            )
            for name, game in GAMES.items()
            if game.dials and chosen_game.name in GAMES
        )
        note = _("The rule says when to roll again. The engine makes the other choices.")
        return [
            el("div.tb-row", game_buttons),
            sliders(screen, chosen_game, self._rule, self._set_rule),
            el("p.tb-small", note),
        ]

    @property
    def _entrants(self) -> Entrants:
        rivals = [(BOTS[self._rival], self._rival)] * (self._table.players - 1)
        return [(_("Your strategy"), self._function or self._rule), *rivals]

    def _tournament(self, screen: Screen) -> Child:
        """Draw the choice of a bot, and the strategy's games with that bot in every other seat."""
        rival_buttons = (
            screen.button(
                words,
                f"rival:{name}",
                partial(self._pick_rival, name),
                aria_pressed=name == self._rival,
            )
            for name, words in BOTS.items()
        )
        return [
            el("h2", _("Tournament")),
            el("div.tb-row.tb-tools", rival_buttons),
            self._tournaments.draw(screen, _CONTEST, self._table, self._entrants),
        ]

    def _verdict(self, value: float, *, exact: bool) -> Child:
        """Say what the strategy is worth, beside best play."""
        score, table = self._score, self._table
        own = value_words(value, table, exact=exact)
        best = value_words(score.best, table, exact=exact)
        if score.is_sampled:
            return _(
                "It is worth about {own}, against {best} for best play. The game is too large to "
                "follow whole, so this is estimated from {n} games.",
                own=value_words(round(value, 2 if is_chance(table) else 0), table),
                best=best,
                n=SAMPLED_GAMES,
            )
        if table.players == 1:
            return _("It is worth {own}, against {best} for best play.", own=own, best=best)
        whole_game = score.whole_game is not None and _(
            "Over whole games, taking turns to start, it beats best play with chance {chance}.",
            chance=Percent(score.whole_game or 0),
        )
        turn = _(
            "Used for the first turn alone, it is worth {own}, against {best} for best play.",
            own=own,
            best=best,
        )
        return [whole_game, " ", turn]

    def _scored(self) -> Child:
        """Draw the strategy's score, its distribution and its worst losses, as far as known."""
        score = self._score
        working = "score" in self.jobs and el("p", _("Working it out…"), role="status")
        if score.value is None:
            return working
        exact = solver_for(self._table).exact
        chart: Child = working
        if score.distributions:
            names = _("Your strategy"), _("Best play")
            chart = distribution_chart(list(zip(names, score.distributions, strict=True)))
        losses: Child = el("p", _("It makes no slip in this turn."))
        if worst := worst_losses(score.losses):
            cards = loss_cards(worst, self._table, self.lang, exact=exact)
            losses = [el("h3", _("Where it loses most")), cards]
        verdict = el("p.tb-verdict", self._verdict(score.value, exact=exact), role="status")
        return [verdict, chart, losses]
