"""The turn explorer: step through decisions, and see the odds behind each."""

import contextlib
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from tasban import dice, games
from tasban.advice import Advice, Option, advise, solver_for
from tasban.dice import OrderedThrow
from tasban.games.drawing import TapTo
from tasban.games.protocol import ROLL, Move, Position
from tasban.text import Child, Element, InputError, Ratio, Words, _, el, n_
from tasban.views import setup, verdict, working
from tasban.views.board import announcement, odds, table
from tasban.views.charts.chance_bars import bars
from tasban.views.choices import choices
from tasban.views.dice_pad import dice_pad
from tasban.views.history import History
from tasban.views.links import read_link
from tasban.views.screen import Reveal, Screen
from tasban.views.view import Arrival, View

_TRIES = (1, 100, 10_000)


@dataclass
class _Modes:
    real_dice: bool = False
    guess_first: bool = False


@dataclass
class _Here:
    """What belongs to the position shown, and goes when that does. Moves are named by id."""

    entered: OrderedThrow = ()
    guess: str = ""
    charted: str = ROLL.id
    imagining: bool = False
    tries: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class _Tab:
    history: tuple[str, ...]
    at: int
    modes: _Modes
    here: _Here


class ExplorerView(View):
    def __init__(
        self,
        position: str | Position,
        *,
        lang: str,
        seed: int | None = None,
    ) -> None:
        super().__init__(lang)
        self._home = games.position(position)
        self.put_to_vote: Callable[[Position], object] | None = None
        """For the teacher of a live class."""
        self._rng = random.Random(seed)
        self._history, self._modes, self._here = History(self._home), _Modes(), _Here()

    @property
    def position(self) -> Position:
        return self._history.position

    # The browser

    def address(self) -> str:
        return str(self.position)

    def announcement(self) -> Child:
        told = announcement(self._history.recent, self.position.game.seat_name)
        return [told, " ", self._verdict(self._advice()[0])]

    def tab_state(self) -> _Tab:
        return _Tab(self._history.write(), self._history.at, self._modes, self._here)

    def arrive(self, arrival: Arrival) -> None:
        if arrival.query is None:
            return
        tab = arrival.tab_state(_Tab)
        self._modes = tab.modes if tab else _Modes()
        self._history, self._here = History(self._home), _Here()  # In case the link is bad.
        self._history = History(read_link(arrival.query, self._home))
        with contextlib.suppress(InputError):
            if tab and (kept := History.read(tab.history, tab.at)).position == self.position:
                self._history, self._here = kept, tab.here

    # Moving through positions

    def visit(self, position: Position) -> None:
        if position != self.position:
            self._history.jump(position)
            self._here = _Here()

    def _go_to(self, at: int, *, imagining: bool = False) -> None:
        self._history.at, self._here = at, _Here(imagining=imagining)

    def _play(self, action: Move | OrderedThrow) -> None:
        self._history.play(action)
        self._here = _Here()

    def _choose(self, move: Move) -> None:
        if self._hiding:
            self._here.guess = move.id
            return
        if not self.position.dice_to_throw:
            self._play(move)
        if move == ROLL and not self._modes.real_dice:
            self._play(dice.roll(self.position.dice_to_throw, self._rng))

    def _shift(self, by: int) -> None:
        at = self._history.at + by
        passing = not self._modes.real_dice and self._history.is_in_the_air(at)
        self._go_to(at + by if passing else at)

    def _tap_to(self, screen: Screen) -> TapTo:
        return lambda position: screen.offer(f"go:{position}", partial(self.visit, position))

    @property
    def _hiding(self) -> bool:
        return self._modes.guess_first and not self._here.guess and len(self.position.moves) > 1

    def _advice(self) -> tuple[Advice | None, Words | None]:
        """The advice, or why there is none."""
        try:
            return (None if self.position.over else advise(self.position)), None
        except InputError as error:
            return None, error.words

    # Drawing

    def draw(self, screen: Screen) -> Child:
        position = self.position
        game, (advice, trouble) = position.game, self._advice()
        shown, told = None if self._hiding else advice, self._verdict(advice)
        rules = el("a.tb-served", _("Rules"), data_href=f"page/{game.name}-rules?lang={self.lang}")
        deciding = el(
            "div.tb-column",
            table(
                position,
                self._history.recent,
                game.seat_name,
                shown and odds(shown, game.seat_name),
                on_board=screen.offer("board", partial(Reveal, "setup")),
            ),
            el("h2", self._question()),
            self._controls(screen, shown),
            trouble
            and [
                el("p.tb-verdict.tb-warn", trouble),
                setup.goal_picker(screen, position, self.visit),
            ],
            told and el("p.tb-verdict", told),
            self._other_reading(screen),
        )
        charts = advice and self._charts_of(screen, advice)
        return [
            screen.header(game.title, rules),
            el(
                "div.tb-explorer",
                deciding,
                el("div.tb-column", charts and charts[0]),
                el(
                    "div.tb-column",
                    self._tools(screen),
                    shown
                    and len(shown.options) > 1
                    and setup.other_goals(position, self._tap_to(screen)),
                ),
                el("div.tb-column", charts and charts[1]),
            ),
            el(
                "div.tb-folds",
                shown and self._study_folds(screen, shown),
                self._setup_folds(screen),
            ),
        ]

    def _question(self) -> Words:
        position, names = self.position, self.position.game.seat_name
        if position.over:
            return verdict.result(position, names)
        return _(
            "{name}: {question}",
            name=names(position.chooser),
            question=position.game.question(position),
        )

    def _verdict(self, advice: Advice | None) -> Child:
        if advice is None or self._hiding:
            return self._hiding and _("Make your guess. Then you will see the values.")
        guesses = [
            verdict.on_guess(advice, o) for o in advice.options if o.move.id == self._here.guess
        ]
        return [
            [[el("b", guess), " "] for guess in guesses],
            verdict.verdict(advice, self.position.game.seat_name),
        ]

    def _controls(self, screen: Screen, advice: Advice | None) -> Child:
        position = self.position
        if position.over:
            again = self._tap_to(screen)(position.game.new_game(position))
            return el("button.tb-primary", _("New game"), type="button", data_first=True, **again)
        if position.dice_to_throw and (self._modes.real_dice or self._here.imagining):
            entered, enter = self._here.entered, partial(setattr, self._here, "entered")
            pad = dice_pad(
                screen, position.game, position.dice_to_throw, entered, enter, self._play
            )
            return [pad, self._here.imagining and advice and self._other_throws(screen)]
        return choices(screen, position, advice, self._choose)

    def _other_throws(self, screen: Screen) -> Element:
        position = self.position
        total = 6**position.dice_to_throw
        buttons = (
            screen.button(
                [b.words, " ", Ratio(b.ways, total)], f"throw:{n}", partial(self._play, b.example)
            )
            for n, b in enumerate(solver_for(position).branches(position))
        )
        return el("div.tb-row.tb-tools", el("span", _("Or pick a result:")), buttons)

    def _other_reading(self, screen: Screen) -> Child:
        other = self.position.game.other_reading(self.position)
        return other and el(
            "button", other.words, type="button", **self._tap_to(screen)(other.position)
        )

    def _tools(self, screen: Screen) -> Element:
        def toggle(label: Words, mode: str) -> Element:
            now = getattr(self._modes, mode)
            flip = partial(setattr, self._modes, mode, not now)
            return screen.button(label, mode, flip, aria_pressed=now)

        history, thrown_at = self._history, self._history.before_last_throw()
        undo = partial(self._shift, -1) if history.at else None
        redo = partial(self._shift, 1) if history.has_later else None
        imagine = None if thrown_at is None else partial(self._go_to, thrown_at, imagining=True)
        vote = self.put_to_vote and screen.button(
            _("Put to a vote"),
            "vote",
            partial(self.put_to_vote, self.position) if len(self.position.moves) > 1 else None,
        )
        return el(
            "div.tb-row.tb-tools",
            screen.button(_("Undo"), "undo", undo, adds_up=True),
            screen.button(_("Redo"), "redo", redo, adds_up=True),
            screen.button(_("What if it had come up otherwise?"), "what-if", imagine),
            toggle(_("Real dice"), "real_dice"),
            toggle(_("Guess first"), "guess_first"),
            vote,
            el(
                "button",
                _("Copy link") if screen.published else _("Copy notation"),
                type="button",
                data_copy="" if screen.published else str(self.position),
            ),
        )

    def _charted_option(self, advice: Advice) -> Option:
        """The option picked for the charts, or else rolling, or else the best."""
        by_move = {option.move.id: option for option in advice.options}
        return by_move.get(self._here.charted) or advice.options[0]

    def _pick_charted(self, move: Move) -> None:
        self._here.charted, self._here.tries = move.id, Counter()

    def _charts_of(self, screen: Screen, advice: Advice) -> tuple[Child, Child]:
        option = self._charted_option(advice)
        throwing = option.next_roll
        if self._hiding:
            throwing = throwing if option.move == ROLL else None
        rolled = None
        if throwing:
            count = throwing.after.position.dice_to_throw
            title = n_(
                "What the next roll brings ({n} die)", "What the next roll brings ({n} dice)", count
            )
            if throwing is not option:
                title = _("After “{move}”: {chart}", move=option.move, chart=title)
            rolled = screen.chart("next", bars(title, throwing.outcomes, counted=True))
        if self._hiding:
            return rolled, None
        firsts = verdict.distinct(advice.options)
        picker = len(firsts) > 1 and el(
            "div.tb-row.tb-tools",
            el("span", _("Charts for:")),
            (
                screen.button(
                    o.move,
                    f"chart:{o.move.id}",
                    partial(self._pick_charted, o.move),
                    aria_pressed=o is option,
                )
                for o in firsts
            ),
        )
        title = _("How the turn ends after “{move}”, with best play", move=option.move)
        return rolled, [screen.chart("endings", bars(title, option.results)), picker]

    def _study_folds(self, screen: Screen, advice: Advice) -> Child:
        option = self._charted_option(advice)
        throwing, plan = option.next_roll, self.position.game.decision_map(self.position)
        return [
            throwing
            and screen.fold(
                "working",
                _("Show the working"),
                lambda: working.working(throwing.after.position, advice.player),
            ),
            screen.fold("try", _("Try it"), partial(self._try_it, screen, option)),
            plan is not None
            and screen.fold(
                "map",
                plan.title,
                partial(working.decision_map, plan, self.position, self._tap_to(screen)),
            ),
        ]

    def _try_it(self, screen: Screen, option: Option) -> Child:
        def run(turns: int) -> None:
            self._here.tries.update(option.sample_results(turns, self._rng))

        buttons = (
            screen.button(n_("{n} try", "{n} tries", n), f"try:{n}", partial(run, n), adds_up=True)
            for n in _TRIES
        )
        tried = self._here.tries.total()
        title = n_(
            "Bars: exact chances. ◆: {n} simulated try.",
            "Bars: exact chances. ◆: {n} simulated tries.",
            tried,
        )
        return [
            el("p", _("Play out the turn after “{move}” with virtual dice.", move=option.move)),
            el(
                "div.tb-row",
                buttons,
                screen.button(_("Clear"), "try:clear", self._here.tries.clear if tried else None),
            ),
            screen.chart("tries", bars(title, option.results, tries=self._here.tries)),
        ]

    def _setup_folds(self, screen: Screen) -> Child:
        position = self.position

        def rules() -> Child:
            switches = setup.setting_rows(
                setup.switch_settings(position), position, self._tap_to(screen)
            )
            return [setup.goal_picker(screen, position, self.visit), switches]

        return [
            screen.fold(
                "setup",
                _("Set up a position"),
                partial(setup.pieces, screen, position, self._tap_to(screen), self.visit),
            ),
            screen.fold("rules", _("Goal and rule switches"), rules),
        ]
