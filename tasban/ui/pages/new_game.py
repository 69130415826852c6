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
        """A line for each round of the roll that decided who starts."""

    def _set_table(self, table: Position) -> None:
        self.table = table

    def _tap(self, screen: Screen, table: Position) -> dict[str, str]:
        """Return the attributes that make a tap on an element choose this starting table."""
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
        """Give the first move back to seat 1, if a roll had decided who starts."""
        if self._rolled:
            self.table, self._rolled = self.table.game.with_mover(self.table, 1), []

    def _seat(self, seat: int, before: Sequence[Player]) -> Element:
        """Draw a seat's name box and its choice of a person or a bot."""
        name = self.table.game.seat_name(seat)
        newcomer = Player("", "best" if seat > 1 else None)
        player = before[seat - 1] if seat <= len(before) else newcomer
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
        """Return the match that the filled-in form describes."""
        players = []
        for seat in range(1, self.table.players + 1):
            name, bot = records.clean_name(form[f"name{seat}"]), form[f"bot{seat}"]
            players.append(Player(name, bot if bot in BOTS else None))
        seed = records.read_seed(form["seed"]) if form["seed"].strip() else None
        return Match(self.table, tuple(players), seed)

    def _game_buttons(self, screen: Screen) -> list[Element]:
        """Draw a button for each of our games. A user's game is the only one on its page."""
        if self.table.game.name not in GAMES:
            return []
        buttons = []
        for name, game in GAMES.items():
            if WIN.kind in game.goals:
                is_chosen = game is self.table.game
                tap = self._tap(screen, self.table if is_chosen else games.position(f"game={name}"))
                buttons.append(
                    el("button", game.title, type="button", aria_pressed=is_chosen, **tap)
                )
        return buttons

    def _table_column(self, screen: Screen) -> Element:
        """Draw the table's settings, and the roll for who starts."""
        settings = display_of(self.table.game).settings(self.table)
        roll = screen.button(_("Roll to see who starts"), "who-starts", self._roll_for_start)
        return el(
            "div.tb-column",
            setup.setting_rows(settings, self.table, partial(self._tap, screen)),
            el("div", roll),
            el("div", (el("p.tb-small", line) for line in self._rolled), role="status"),
        )

    def _players_column(self, before: Sequence[Player]) -> Element:
        """Draw a row for each seat, and the box for a seed."""
        seed = el(
            "input.tb-answer", name="seed", inputmode="numeric", dir="ltr", autocomplete="off"
        )
        return el(
            "div.tb-column",
            (self._seat(seat, before) for seat in range(1, self.table.players + 1)),
            el("label.tb-row", el("span", _("Seed, to replay the same dice (optional)")), seed),
        )

    def draw(
        self, screen: Screen, begin: Callable[[Match], object], before: Sequence[Player]
    ) -> Child:
        """Draw the form, filled in with the players of the game `before`."""
        table, tap = self.table, partial(self._tap, screen)
        return el(
            "form.tb-card",
            el("div.tb-row", self._game_buttons(screen)),
            el("div.tb-split", self._table_column(screen), self._players_column(before)),
            el("div", el("button.tb-primary", _("Start the game"))),
            bool(table.game.switches)
            and screen.fold(
                "switches",
                _("Rule switches"),
                lambda: setup.setting_rows(setup.switch_settings(table), table, tap),
            ),
            **screen.offer_form("begin", lambda form: begin(self._match(form))),
        )
