"""The strategy lab: build a rule of thumb, or bring a function, and see how good it is."""

from functools import partial

from tasban.engine import games
from tasban.engine.advice import solver_for
from tasban.engine.games import GAMES
from tasban.engine.notation import split_query
from tasban.engine.play.bots import BOTS, Rule, Strategy
from tasban.engine.play.scoring import Loss, StrategyScore
from tasban.engine.position import WIN, Position
from tasban.text import Percent, Words, _
from tasban.ui.games.display import display_of
from tasban.ui.markup import Child, Element, el
from tasban.ui.parts.links import explorer_link
from tasban.ui.parts.tournament import Entrants, Tournaments, sliders
from tasban.ui.screen import Screen
from tasban.ui.view import Arrival, View
from tasban.ui.wording.values import points, value_words

_MOST_LOSSES = 4


class StrategyLabView(View):
    """A strategy's score against best play, and its tournaments against bots."""

    def __init__(self, position: str | Position, strategy: Strategy | None, *, lang: str) -> None:
        super().__init__(lang)
        self._function, self._rival = strategy, "best"
        self._tournaments = Tournaments(self.jobs)
        self._rules: dict[str, Rule] = {}
        self._set_table(games.position(position))

    def _set_table(self, table: Position) -> None:
        """Go to the start of a table's turn, with the usual goal and the most cautious rule."""
        game = table.game
        self._table: Position = game.turn_start(table).but(goal=game.usual_goal)
        self._set_rule(Rule(tuple(dial.cautious for dial in game.dials)))

    def _pick_game(self, name: str) -> None:
        """Switch to another game, and remember each game's rule for a return to it."""
        if name != self._table.game.name:
            self._rules[self._table.game.name] = self._rule
            self._set_table(games.position(f"game={name}"))
            self._set_rule(self._rules.get(name, self._rule))

    def _pick_rival(self, name: str) -> None:
        self._rival = name

    def _set_rule(self, rule: Rule) -> None:
        """Change the rule, drop its tournaments, and start to score the strategy again."""
        self._rule = rule
        self._tournaments.clear()
        self._score = StrategyScore(self._table, self._function or rule)
        self.jobs["score"] = self._score.work()

    def arrive(self, arrival: Arrival) -> None:
        """Take the game and the rule from the page's link, as far as they are valid."""
        fields = dict(split_query(arrival.query or ""))
        name = fields.get("game")
        if name not in (*GAMES, self._table.game.name):
            return
        self._set_table(games.read_near(f"game={name}", self._table))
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
        rivals = [(BOTS[self._rival], self._rival)] * (self._table.players - 1)
        entrants: Entrants = [(_("Your strategy"), self._function or self._rule), *rivals]
        return [
            el("h2", _("Tournament")),
            el("div.tb-row.tb-tools", rival_buttons),
            self._tournaments.draw(screen, "contest", self._table, entrants),
        ]

    def _amount(self, value: float) -> Words:
        """Word a value as a chance or in the game's unit, whichever the goal is measured in."""
        exact = solver_for(self._table).exact
        return value_words(value, self._table, exact=exact)

    def _scored(self) -> Child:
        """Draw the strategy's score and its worst losses, or a note while they are computed."""
        score = self._score
        if not score.done:
            return "score" in self.jobs and el("p", _("Working it out…"), role="status")
        whole_game = score.whole_game is not None and _(
            "Over whole games, taking turns to start, it beats best play with chance {chance}.",
            chance=Percent(score.whole_game or 0),
        )
        turn = _(
            "Used for the first turn alone, it is worth {own}, against {best} for best play.",
            own=self._amount(score.value),
            best=self._amount(score.best),
        )
        losses = [self._loss(loss) for loss in score.losses[:_MOST_LOSSES]]
        heading = el("h3", _("Where it loses most"))
        if not losses:
            heading = el("p", _("It makes no slip in this turn."))
        return [el("p.tb-verdict", whole_game, " ", turn, role="status"), heading, losses]

    def _loss(self, loss: Loss) -> Element:
        """Draw a card for one decision at which the strategy does worse than best play."""
        game = loss.position.game
        cost = points(loss.cost) if loss.position.goal == WIN else self._amount(loss.cost)
        sentence = _(
            "It chooses “{chosen}”, but “{better}” is better by {cost}. This comes up in {reach} "
            "of turns.",
            chosen=loss.chosen,
            better=loss.better,
            cost=cost,
            reach=Percent(loss.reach),
        )
        return el(
            "div.tb-card",
            display_of(game).dice_tray(loss.position),
            el("p", sentence),
            explorer_link(loss.position, self.lang),
        )
