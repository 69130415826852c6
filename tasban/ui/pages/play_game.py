"""A whole game, for people at one screen and bots, with its review."""

import contextlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from tasban.engine import games
from tasban.engine.advice import Advice, advise, quick_advice
from tasban.engine.payoff import payoff
from tasban.engine.play import records
from tasban.engine.play.bots import BOTS, bot, decide
from tasban.engine.play.match import MOST_TURNS, Match
from tasban.engine.play.mistakes import mistake
from tasban.engine.play.review import Reviewer
from tasban.engine.position import WIN, Move, Position
from tasban.text import InputError, Words, _
from tasban.text.numbers import Numeral
from tasban.text.typed_json import NewerFormatError, to_json
from tasban.ui.markup import Child, Element, el
from tasban.ui.pages.new_game import NewGame
from tasban.ui.pages.review import ReviewPanel
from tasban.ui.pages.saved_games import SavedGames
from tasban.ui.parts import verdict, why
from tasban.ui.parts.board import RECENT, about_estimates, announcement, chances_to_win, table
from tasban.ui.parts.choices import OnDice, choices
from tasban.ui.parts.throwing import TappedDice, Thrower
from tasban.ui.protocol import Download
from tasban.ui.screen import CloseFold, Form, Reveal, Screen
from tasban.ui.view import Arrival, View

_PREFERENCES: dict[str, tuple[Words, Mapping[str, Words]]] = {
    "dice": (_("Roll with:"), {"virtual": _("Virtual dice"), "real": _("Real dice")}),
    "hints": (_("Hints:"), {"request": _("On request"), "coach": _("Coach"), "off": _("Off")}),
    "pace": (_("Bots:"), {"1300": _("Steady"), "2500": _("Slow"), "300": _("Fast")}),
}


@dataclass
class _Here(TappedDice):
    """The state of the position shown, which is dropped when it changes."""

    actions: int = 0
    """The number of actions played before this position."""
    hinted: bool = False
    block: int | None = None
    doubted: str = ""
    """The id of a move that the coach has asked about."""

    def show_hint(self) -> None:
        self.hinted = True

    def choose_block(self, block: int | None) -> None:
        self.block = block


@dataclass(frozen=True)
class _Tab:
    """What one browser tab keeps over a reload."""

    game: str
    in_setup: bool
    new_table: str
    here: _Here


def _advised(position: Position) -> Move:
    """Return the best bot's move. It uses the whole search, so a review finds no fault in it."""
    return advise(position).options[0].move


def _is_costly(position: Position, move: Move) -> bool:
    """Return whether the review would grade a move as a mistake."""
    advice = advise(position)
    error = mistake(advice, next(option for option in advice.options if option.move == move))
    return bool(error and error.grade)


class GameView(View):
    """The setup of a new game, or the game under way. The browser keeps the saved games."""

    store_key = "tasban:game"

    def __init__(self, position: str | Position, *, lang: str) -> None:
        super().__init__(lang)
        start = games.position(position)
        if start.game.name not in games.GAMES:
            quick_advice(start.but(goal=WIN))  # A game for one is refused at once.
            # Other pages cannot read the records of a user's game, so they are kept apart.
            self.store_key = f"tasban:game:{start.game.name}"
        self._new = NewGame(start.game.turn_start(start))
        self._saved, self._name = SavedGames(), ""
        self._stores = True
        """Whether to save. It is false if a newer Tasban saved the browser's games."""
        self._in_setup = True
        self.match: Match | None = None
        self._here, self._reviewed_seat, self._reviewer = _Here(), 0, Reviewer()

    def _prefers(self, name: str) -> str:
        """Return the value of a preference, which is its first option until one is chosen."""
        chosen, options = self._saved.preferences.get(name, ""), _PREFERENCES[name][1]
        return chosen if chosen in options else next(iter(options))

    def _prefer(self, name: str, value: str) -> None:
        self._saved.preferences[name] = value

    def _open_setup(self) -> None:
        self._in_setup = True

    def _close_setup(self) -> None:
        self._in_setup = False

    def _review_seat(self, seat: int) -> None:
        self._reviewed_seat = seat

    def _moved(self, match: Match) -> _Here:
        """Save the game after a change, and return the new position's fresh state."""
        self._here = _Here(actions=len(match.played))
        self._saved.put(self._name, records.write(match))
        return self._here

    def _show(self, name: str, match: Match) -> None:
        """Show a match that is saved under a name, and give it a seed if it has none."""
        match.seed = secrets.randbelow(10**6) if match.seed is None else match.seed
        self._name, self.match, self._in_setup = name, match, False
        self._here, self._reviewed_seat = _Here(actions=len(match.played)), 0

    def _begin(self, match: Match) -> CloseFold:
        """Save a match as a new game, and show it."""
        quick_advice(match.start)  # Report missing weights now, not in the middle of a game.
        self._show(self._saved.add(records.write(match)), match)
        self._moved(match)
        self._new.forget_starting_roll()
        return CloseFold("review")

    def _load(self, form: Form) -> Reveal:
        """Start from an uploaded record, and open its review."""
        self._begin(records.read(form.upload, self._new.table))
        return Reveal("review")

    def _try_again(self, match: Match, actions: int) -> Reveal:
        """Start a copy of the game after its first `actions`, with the same dice to come."""
        self._begin(replace(match, played=match.played[:actions]))
        return Reveal("game", closing="review")

    def _resume(self, name: str) -> CloseFold:
        """Go on with one of the saved games."""
        try:
            self._show(name, records.read(self._saved.games[name].encode(), self._new.table))
        except InputError as error:
            raise InputError(_("Your saved game could not be read.")) from error
        return CloseFold("review")

    # The browser

    def stored(self) -> str | None:
        return to_json(self._saved) if self._stores else None

    def tab_state(self) -> _Tab:
        return _Tab(self._name, self._in_setup, str(self._new.table), self._here)

    def arrive(self, arrival: Arrival) -> None:
        """Read the browser's saved games, and go on with this tab's or the last one played."""
        # In a notebook, a game under way outlasts the widget being shown again.
        current_tab = self.tab_state() if self._name and arrival.query is None else None
        tab = arrival.tab_state(_Tab) or current_tab
        if arrival.stored:
            self._stores = True
            try:
                self._saved = SavedGames.read(arrival.stored)
            except NewerFormatError:
                self._stores = False
                raise
        name = tab.game if tab else next(reversed(self._saved.games), "")
        self._name, self.match, self._in_setup = "", None, True
        if name in self._saved.games:
            self._resume(name)
        if tab:
            self._take_up(tab)
        elif self.match and arrival.query is None:
            # A notebook that asks for another table gets it, with the saved game one tap away.
            self._in_setup = self.match.start != self._new.table.but(goal=WIN)

    def _take_up(self, tab: _Tab) -> None:
        """Restore what this tab kept, as far as it still fits the game."""
        self._in_setup |= tab.in_setup
        if tab.here.actions == self._here.actions:
            self._here = tab.here
        with contextlib.suppress(InputError):
            self._new.table = games.read_near(tab.new_table, self._new.table)

    def announcement(self) -> Child:
        if not (match := self.match) or self._in_setup:
            return None
        return [announcement(match.played[-RECENT:], match.name), " ", self._question(match)]

    def wake_in(self) -> int | None:
        """Return the pause in milliseconds before a bot acts, or None if no bot is to."""
        bot_to_play = self.match and not self._in_setup and self._bot(self.match)
        return int(self._prefers("pace")) if bot_to_play else None

    # Playing

    def _bot(self, match: Match) -> str | None:
        """Return the name of the bot that is to act, or None if no bot is."""
        is_running = not match.position.over and match.turn < MOST_TURNS
        return match.players[match.actor - 1].bot if is_running else None

    def wake(self) -> bool:
        """Let the bot whose turn it is make one move or throw, and return whether one did."""
        match = self.match
        if not match or self._in_setup or not (name := self._bot(match)):
            return False
        position = match.position
        if position.dice_to_throw:
            match.roll()
        else:
            strategy = _advised if name == "best" else bot(name, (match.seed, len(match.played)))
            match.play(decide(strategy, position, position.moves))
        self._moved(match)
        return True

    def _thrower(self, match: Match) -> Thrower:
        """Return the controls that move, throw and undo in a match, with the preferred dice."""
        real_dice = self._prefers("dice") == "real"
        return Thrower(match, self._here, real_dice, match.roll, partial(self._moved, match))

    def _choose(self, match: Match, move: Move) -> Reveal | None:
        """Play a tapped move. The coach first asks about a costly one, which a second tap plays."""
        position = match.position
        is_coached = self._prefers("hints") == "coach" and self._here.doubted != move.id
        if is_coached and not position.dice_to_throw and _is_costly(position, move):
            self._here.doubted = move.id
            return None
        return self._thrower(match).make_move(move)

    def _undo_point(self, match: Match) -> int | None:
        """Return how many actions stand before the last thing that a person did, if any."""
        for kept in reversed(range(len(match.played))):
            rolling_on = kept > 0 and match.played[kept - 1].rolls
            by_bot = match.players[match.actor_after(kept) - 1].bot
            if not by_bot and not (rolling_on and self._prefers("dice") == "virtual"):
                return kept
        return None

    def _cut_back(self, match: Match, kept: int) -> None:
        """Undo all but the first `kept` moves and throws of a match."""
        del match.played[kept:]

    # Drawing

    def draw(self, screen: Screen) -> Child:
        """Draw the game under way, or the form for a new one."""
        match = self.match
        loader = screen.upload(
            _("Open a saved game:"), "load", records.MOST_MEGABYTES * 1_000_000, self._load
        )
        if match is None or self._in_setup:
            return self._setup_page(screen, loader)
        position = match.position
        hint = screen.advise(position) if self._here.hinted and not position.over else None
        decision = self._decision_column(screen, match, hint)
        self._search_ahead(screen, match)
        return [
            screen.header(position.game.title),
            el("div.tb-split", self._table(screen, match, hint), decision, data_key="game"),
            el(
                "div.tb-folds",
                self._review_fold(screen, match),
                self._settings_fold(screen, match, loader),
            ),
        ]

    def _setup_page(self, screen: Screen, loader: Element) -> Element:
        """Draw the form for a new game, above the games that can be opened or resumed."""
        back = None
        if self._name in self._saved.games:
            back = screen.button(_("Back to the game"), "resume", self._close_setup)
        return el(
            "div.tb-column",
            screen.header(_("Play a game")),
            self._new.draw(screen, self._begin, self.match.players if self.match else ()),
            self._preferences(screen),
            loader,
            el("div", back),
            self._saved.draw(screen, self._resume),
        )

    def _table(self, screen: Screen, match: Match, hint: Advice | None) -> Element:
        """Draw the board and the dice, which only a person may tap."""
        on_dice = None if self._bot(match) else OnDice(screen, partial(self._choose, match))
        chances = [chances_to_win(hint, match.name), about_estimates(hint)] if hint else None
        return table(match.position, match.played[-RECENT:], match.name, chances, on_dice=on_dice)

    def _decision_column(self, screen: Screen, match: Match, hint: Advice | None) -> Element:
        """Draw the question and its moves, the hint's picture if one was asked for, and tools."""
        return el(
            "div.tb-column",
            el(
                "div.tb-question.tb-tools",
                el("h2", self._question(match)),
                self._thrower(match).real_dice_button(screen, self._use_real_dice),
            ),
            self._controls(screen, match),
            self._hint_picture(screen, match, hint) if hint else None,
            self._tools(screen, match),
        )

    def _hint_picture(self, screen: Screen, match: Match, hint: Advice) -> Child:
        """Draw why the best move is best, if there are moves to compare."""
        if (picture := payoff(hint)) is None:
            return None
        here, sentence = self._here, el("p.tb-verdict", why.sentence(picture, match.name))
        return why.picture(screen, picture, match.name, here.block, here.choose_block, sentence)

    def _tools(self, screen: Screen, match: Match) -> Element:
        """Draw the buttons for a hint, for undoing, for saving and for a new game."""
        record = self._saved.games[self._name].encode()
        save = partial(Download, f"{match.position.game.name}-game.txt", record)
        kept = self._undo_point(match)
        step_back = None if kept is None else partial(self._cut_back, match, kept)
        return el(
            "div.tb-group.tb-tools",
            self._may_hint(match) and screen.button(_("Hint"), "hint", self._here.show_hint),
            self._thrower(match).undo_button(screen, step_back),
            screen.button(_("Save the game"), "save", save),
            screen.button(_("New game"), "new", self._open_setup),
        )

    def _review_fold(self, screen: Screen, match: Match) -> Element | None:
        """Draw the fold with the review. With hints off, it waits until the game is over."""
        if self._prefers("hints") == "off" and not match.position.over:
            return None
        try_again = partial(self._try_again, match)
        review = ReviewPanel(screen, match, self._reviewed_seat, self._review_seat, try_again)
        content = partial(review.draw, self._reviewer)
        return screen.fold("review", _("Review: luck and choice"), content)

    def _settings_fold(self, screen: Screen, match: Match, loader: Element) -> Element:
        seed = el("p.tb-small", _("The dice's seed is {seed}.", seed=Numeral(str(match.seed))))
        return screen.fold(
            "settings", _("Dice, hints and pace"), lambda: [self._preferences(screen), seed, loader]
        )

    def _search_ahead(self, screen: Screen, match: Match) -> None:
        """Start the search that the best bot or the coach will need, while the page is idle."""
        position, name = match.position, self._bot(match)
        is_needed = name == "best" if name else self._prefers("hints") == "coach"
        if is_needed and (search := position.game.deepening(position)) and not search.is_done:
            screen.work.append(search.work())

    def _use_real_dice(self, is_on: bool) -> None:
        self._saved.preferences["dice"] = "real" if is_on else "virtual"

    def _may_hint(self, match: Match) -> bool:
        """Return whether to offer a hint: a person is to choose, and has had no hint yet."""
        return (
            self._prefers("hints") != "off"
            and not (self._here.hinted or self._bot(match))
            and len(match.position.moves) > 1
        )

    def _question(self, match: Match) -> Words:
        return verdict.question(match.position, match.name, match.actor)

    def _controls(self, screen: Screen, match: Match) -> Child:
        """Draw what goes on from here: the review, a wait for a bot, the dice pad, or the moves."""
        position = match.position
        if position.over:
            return el(
                "div",
                screen.button(
                    _("Review: luck and choice"),
                    "show-review",
                    partial(Reveal, "review"),
                    class_="tb-primary",
                    data_first=True,
                ),
            )
        if match.turn >= MOST_TURNS:
            return el("p.tb-verdict", _("The game stops here, after {n} turns.", n=MOST_TURNS))
        if name := self._bot(match):
            return el("p.tb-waiting-for", _("{bot} is playing…", bot=BOTS[name]))
        if position.dice_to_throw and self._prefers("dice") == "real":
            return self._thrower(match).pad(screen)
        doubted = next((move for move in position.moves if move.id == self._here.doubted), None)
        coach = doubted and el(
            "p.tb-verdict.tb-warn",
            _(
                "Coach: there may be a better move than “{move}”. Take a hint, or tap it again to "
                "play it.",
                move=doubted.words_with(match.name),
            ),
            role="status",
        )
        return [
            choices(
                screen,
                position,
                screen.advise(position) if self._here.hinted else None,
                partial(self._choose, match),
                names=match.name,
            ),
            coach,
        ]

    def _preferences(self, screen: Screen) -> list[Element]:
        """Draw a row of buttons for each preference, with its present value pressed."""
        return [
            el(
                "div.tb-row.tb-tools",
                el("span", label),
                (
                    screen.button(
                        words,
                        f"{name}:{value}",
                        partial(self._prefer, name, value),
                        aria_pressed=self._prefers(name) == value,
                    )
                    for value, words in options.items()
                ),
                role="group",
                aria_label=label,
            )
            for name, (label, options) in _PREFERENCES.items()
        ]
