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
        game = table.game
        self._table: Position = game.turn_start(table).but(goal=game.usual_goal)
        self._set_rule(Rule(tuple(dial.cautious for dial in game.dials)))

    def _pick_game(self, name: str) -> None:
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
        fields = dict(split_query(arrival.query or ""))
        if (name := fields.get("game")) in (*GAMES, self._table.game.name):
            self._set_table(games.read_near(f"game={name}", self._table))
            wanted = fields.get("rule", "").split(".")
            dials = self._table.game.dials
            if len(wanted) == len(dials) and all(
                text in map(str, dial.values) for text, dial in zip(wanted, dials, strict=True)
            ):
                self._set_rule(Rule(tuple(map(int, wanted))))

    def address(self) -> str:
        rule = ".".join(map(str, self._rule.dials))
        return f"game={self._table.game.name}&rule={rule}"

    def draw(self, screen: Screen) -> Child:
        table, strategy = self._table, self._function or self._rule
        pick_game = (
            screen.button(
                game.title,
                f"game:{name}",
                partial(self._pick_game, name),
                aria_pressed=game is table.game,
            )
            for name, game in GAMES.items()
            if game.dials and table.game.name in GAMES
        )
        editor = (
            el("p", _("Your function is the strategy."))
            if self._function
            else [
                el("div.tb-row", pick_game),
                sliders(screen, table.game, self._rule, self._set_rule),
                el(
                    "p.tb-small",
                    _("The rule says when to roll again. The engine makes the other choices."),
                ),
            ]
        )
        pick_rival = (
            screen.button(
                words,
                f"rival:{name}",
                partial(self._pick_rival, name),
                aria_pressed=name == self._rival,
            )
            for name, words in BOTS.items()
        )
        entrants: Entrants = [
            (_("Your strategy"), strategy),
            *[(BOTS[self._rival], self._rival)] * (table.players - 1),
        ]
        return [
            screen.header(_("Strategy lab")),
            el(
                "div.tb-split",
                el(
                    "div.tb-column",
                    el("h2", _("Your strategy")),
                    editor,
                    table.players > 1
                    and [
                        el("h2", _("Tournament")),
                        el("div.tb-row.tb-tools", pick_rival),
                        self._tournaments.draw(screen, "contest", table, entrants),
                    ],
                ),
                el("div.tb-column", el("h2", _("Against best play")), self._scored()),
            ),
        ]

    def _amount(self, value: float) -> Words:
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
            own=self._amount(score.own),
            best=self._amount(score.best),
        )
        losses = [self._loss(loss) for loss in score.losses[:_MOST_LOSSES]]
        heading = (
            el("h3", _("Where it loses most"))
            if losses
            else el("p", _("It makes no slip in this turn."))
        )
        return [el("p.tb-verdict", whole_game, " ", turn, role="status"), heading, losses]

    def _loss(self, loss: Loss) -> Element:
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
