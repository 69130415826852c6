"""The form that starts a whole game."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial

from tasban.engine import games
from tasban.engine.games import GAMES
from tasban.engine.play import records
from tasban.engine.play.bots import BOTS
from tasban.engine.play.match import Match, Player
from tasban.engine.position import WIN, Position
from tasban.text import Listing, Words, _
from tasban.ui.games.display import display_of
from tasban.ui.markup import Child, Element, el
from tasban.ui.pages import setup
from tasban.ui.screen import Form, Screen


class NewGame:
    """The form for a new game. `table` is the position that it would start from."""

    def __init__(self, table: Position) -> None:
        self.table = table
        self._rolled: list[Words] = []

    def _set_table(self, table: Position) -> None:
        self.table = table

    def _tap(self, screen: Screen, table: Position) -> dict[str, str]:
        return screen.offer(f"table:{table}", partial(self._set_table, table))

    def _roll_for_start(self) -> None:
        """Roll a die for each seat. The highest starts, and those tied for it roll again."""
        table = self.table
        seats = list(range(1, table.players + 1))
        self._rolled = []
        while len(seats) > 1:
            dice = {seat: 1 + secrets.randbelow(6) for seat in seats}
            self._rolled.append(
                Listing(
                    _("{name}: {value}", name=table.game.seat_name(seat_number), value=face)
                    for seat_number, face in dice.items()
                )
            )
            seats = [seat for seat in seats if dice[seat] == max(dice.values())]
        self.table = table.game.with_mover(table, seats[0])

    def forget_starting_roll(self) -> None:
        if self._rolled:
            self.table, self._rolled = self.table.game.with_mover(self.table, 1), []

    def _seat(self, seat: int, before: Sequence[Player]) -> Element:
        """Draw a seat's name box and its choice of a person or a bot."""
        name = self.table.game.seat_name(seat)
        player = (
            before[seat - 1] if seat <= len(before) else Player("", "best" if seat > 1 else None)
        )
        kinds = {"": _("A person"), **BOTS}
        options = (
            el("option", words, value=kind, selected=kind == (player.bot or ""))
            for kind, words in kinds.items()
        )
        return el(
            "div.tb-row",
            el(
                "input",
                type="text",
                name=f"name{seat}",
                value=player.name,
                placeholder=name,
                aria_label=name,
                maxlength=records.MOST_NAME,
                autocomplete="off",
            ),
            el("select", options, name=f"bot{seat}", aria_label=_("Who plays {name}", name=name)),
            data_key=f"seat{seat}",
        )

    def _match(self, form: Form) -> Match:
        seats = range(1, self.table.players + 1)
        players = (
            Player(
                records.clean_name(form[f"name{seat}"]),
                form[f"bot{seat}"] if form[f"bot{seat}"] in BOTS else None,
            )
            for seat in seats
        )
        seed = records.read_seed(form["seed"]) if form["seed"].strip() else None
        return Match(self.table, tuple(players), seed)

    def draw(
        self, screen: Screen, begin: Callable[[Match], object], before: Sequence[Player]
    ) -> Child:
        """Draw the form, filled in with the players of the game `before`."""
        table, tap = self.table, partial(self._tap, screen)
        pick_game = (
            el(
                "button",
                game.title,
                type="button",
                aria_pressed=game is table.game,
                **tap(table if game is table.game else games.position(f"game={name}")),
            )
            for name, game in GAMES.items()
            if WIN.kind in game.goals and table.game.name in GAMES
        )
        seed = el(
            "input.tb-answer", name="seed", inputmode="numeric", dir="ltr", autocomplete="off"
        )
        rolled = el("div", (el("p.tb-small", line) for line in self._rolled), role="status")
        return el(
            "form.tb-card",
            el("div.tb-row", pick_game),
            el(
                "div.tb-split",
                el(
                    "div.tb-column",
                    setup.setting_rows(display_of(table.game).settings(table), table, tap),
                    el(
                        "div",
                        screen.button(
                            _("Roll to see who starts"), "who-starts", self._roll_for_start
                        ),
                    ),
                    rolled,
                ),
                el(
                    "div.tb-column",
                    (self._seat(seat, before) for seat in range(1, table.players + 1)),
                    el(
                        "label.tb-row",
                        el("span", _("Seed, to replay the same dice (optional)")),
                        seed,
                    ),
                ),
            ),
            el("div", el("button.tb-primary", _("Start the game"))),
            bool(table.game.switches)
            and screen.fold(
                "switches",
                _("Rule switches"),
                lambda: setup.setting_rows(setup.switch_settings(table), table, tap),
            ),
            **screen.offer_form("begin", lambda form: begin(self._match(form))),
        )
