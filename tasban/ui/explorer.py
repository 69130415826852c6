"""The turn explorer: step through decisions, and see the odds behind each."""

import random
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar, NamedTuple

import traitlets

from tasban import dice, games
from tasban.advice import Advice, Option, advise, solver_for
from tasban.dice import Throw
from tasban.games.protocol import ROLL, Move, Played, Position
from tasban.text import Child, Element, InputError, Ratio, Words, _, el, n_
from tasban.ui import setup, verdict, working
from tasban.ui.charts import bars
from tasban.ui.choices import choices
from tasban.ui.links import read_link
from tasban.ui.page import Arrival, Page
from tasban.ui.table import DicePad, announcement, odds, table

_MOST_HISTORY = 1000
_TRIES = (1, 100, 10_000)


class _Visit(NamedTuple):
    position: Position
    played: Played | None = None


class Explorer(Page):
    position = traitlets.Any()
    """The position shown. Set it to another, or to notation."""

    more_tools: ClassVar[Callable[["Explorer"], Child] | None] = None
    """Set in a live class's kernels, which add a button."""

    def __init__(self, position: str | Position, *, lang: str, seed: int | None) -> None:
        self._home = games.position(position)
        super().__init__(lang)
        self._rng = random.Random(seed)
        self._history, self._at = [_Visit(self._home)], 0
        self._real_dice = self._guess_first = False
        self._go_to(0)

    # Moving through positions

    @traitlets.validate("position")
    def _read_position(self, proposal: Mapping[str, Any]) -> Position:
        return games.position(proposal["value"])

    @traitlets.observe("position")
    def _position_set(self, change: Mapping[str, Any]) -> None:
        if change["new"] != self._history[self._at].position:
            self._visit(change["new"])

    def _go_to(self, at: int) -> None:
        self._at = at
        self._pad, self._tries = DicePad(), Counter[str]()
        self._guess: Move | None = None
        self._charted: Move | None = None
        self._imagining = False
        self.position = self._history[at].position
        self.redraw()

    def _visit(self, position: Position, played: Played | None = None) -> None:
        self._history = [*self._history[: self._at + 1], _Visit(position, played)][-_MOST_HISTORY:]
        self._go_to(len(self._history) - 1)

    def _play(self, action: Move | Throw) -> None:
        before = self.position
        action = action if isinstance(action, Move) else tuple(sorted(action))
        step = before.step(action)
        self._visit(step.position, Played(before, action, step))

    def _choose(self, move: Move) -> None:
        if self._hiding:
            self._guess = move
            return
        if not self.position.dice_to_throw:
            self._play(move)
        if move == ROLL and not self._real_dice:
            self._play(dice.roll(self.position.dice_to_throw, self._rng))

    def _is_passing(self, at: int) -> bool:
        """Whether a position lasts only from a tap on "roll again" to the virtual dice landing."""
        played = self._history[at].played
        inside = 0 < at < len(self._history) - 1
        return inside and not self._real_dice and played is not None and played.action == ROLL

    def _shift(self, by: int) -> None:
        self._go_to(self._at + by * (2 if self._is_passing(self._at + by) else 1))

    def _last_throw(self) -> int | None:
        """Where the history stood before its latest throw."""
        for at in range(self._at, 0, -1):
            played = self._history[at].played
            if played is None:
                return None
            if not isinstance(played.action, Move):
                return at - 1
        return None

    def _imagine(self, at: int) -> None:
        self._go_to(at)
        self._imagining = True

    def _tap(self, position: Position) -> dict[str, str]:
        return self.offer(f"go:{position}", partial(setattr, self, "position", position))

    @property
    def _hiding(self) -> bool:
        return self._guess_first and self._guess is None and len(self.position.moves) > 1

    def arrive(self, arrival: Arrival) -> None:
        if arrival.query is not None:
            linked = read_link(self.take_language(arrival.query), self._home)
            if linked != self.position:
                self._history = [_Visit(linked)]
                self._go_to(0)

    def browser_state(self) -> dict[str, object]:
        played = self._history[self._at].played
        return {
            "address": f"{self.position}&lang={self.lang}",
            "announce": el(
                "p", announcement(played, self.position.game.seat_name), " ", self._verdict
            ),
        }

    # Drawing

    def draw(self) -> Child:
        position: Position = self.position
        game, trouble = position.game, None
        try:
            advice = advise(position)
        except InputError as error:
            advice, trouble = None, error.words
        shown = None if self._hiding or position.over else advice
        self._verdict = self._judge(shown)
        rules = el("a.tb-served", _("Rules"), data_href=f"page/{game.name}-rules?lang={self.lang}")
        deciding = el(
            "div.tb-column",
            table(
                position,
                self._history[self._at].played,
                game.seat_name,
                shown and odds(shown, game.seat_name),
                on_board=self.offer("board", partial(self.reveal, "setup")),
            ),
            el("h2", self._question()),
            self._controls(shown),
            trouble
            and [
                el("p.tb-verdict.tb-warn", trouble),
                setup.goal_picker(self, position, self._visit),
            ],
            self._verdict and el("p.tb-verdict", self._verdict),
            self._other_reading(),
        )
        charts = advice and not position.over and self._charts_of(advice)
        return [
            self.header(game.title, rules),
            el(
                "div.tb-explorer",
                deciding,
                el("div.tb-column", charts and charts[0]),
                el(
                    "div.tb-column",
                    self._tools(),
                    shown and len(shown.options) > 1 and setup.other_goals(position, self._tap),
                ),
                el("div.tb-column", charts and charts[1]),
            ),
            el("div.tb-folds", shown and self._study_folds(shown), self._setup_folds()),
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

    def _judge(self, advice: Advice | None) -> Child:
        if advice is None:
            return self._hiding and _("Make your guess. Then you will see the values.")
        guesses = [verdict.on_guess(advice, o) for o in advice.options if o.move == self._guess]
        return [
            [[el("b", guess), " "] for guess in guesses],
            verdict.verdict(advice, self.position.game.seat_name),
        ]

    def _controls(self, advice: Advice | None) -> Child:
        position: Position = self.position
        if position.over:
            again = self._tap(position.game.new_game(position))
            return el("button.tb-primary", _("New game"), type="button", data_first=True, **again)
        if position.dice_to_throw and (self._real_dice or self._imagining):
            pad = self._pad.draw(self, position.game, position.dice_to_throw, self._play)
            return [pad, self._imagining and advice and self._other_throws()]
        return choices(self, position, advice, self._choose)

    def _other_throws(self) -> Element:
        position = self.position
        total = 6**position.dice_to_throw
        buttons = (
            self.button(
                [b.words, " ", Ratio(b.ways, total)], f"throw:{n}", partial(self._play, b.example)
            )
            for n, b in enumerate(solver_for(position).branches(position))
        )
        return el("div.tb-row.tb-tools", el("span", _("Or pick a result:")), buttons)

    def _other_reading(self) -> Child:
        other = self.position.game.other_reading(self.position)
        return other and el("button", other.words, type="button", **self._tap(other.position))

    def _tools(self) -> Element:
        def toggle(label: Words, name: str) -> Element:
            now = getattr(self, name)
            return self.button(
                label, name.strip("_"), partial(setattr, self, name, not now), aria_pressed=now
            )

        thrown_at, later = self._last_throw(), self._at < len(self._history) - 1
        return el(
            "div.tb-row.tb-tools",
            self.button(_("Undo"), "undo", partial(self._shift, -1) if self._at else None),
            self.button(_("Redo"), "redo", partial(self._shift, 1) if later else None),
            self.button(
                _("What if it had come up otherwise?"),
                "what-if",
                None if thrown_at is None else partial(self._imagine, thrown_at),
            ),
            toggle(_("Real dice"), "_real_dice"),
            toggle(_("Guess first"), "_guess_first"),
            Explorer.more_tools(self) if Explorer.more_tools else None,
            el(
                "button",
                _("Copy link") if self.published else _("Copy notation"),
                type="button",
                data_copy="" if self.published else str(self.position),
            ),
        )

    def _charted_option(self, advice: Advice) -> Option:
        """The option picked for the charts, or else rolling, or else the best."""
        by_move = {option.move: option for option in advice.options}
        return by_move.get(self._charted or ROLL) or advice.options[0]

    def _pick_charted(self, move: Move) -> None:
        self._charted, self._tries = move, Counter()

    def _charts_of(self, advice: Advice) -> tuple[Child, Child]:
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
            rolled = self.chart("next", bars(title, throwing.outcomes, counted=True))
        if self._hiding:
            return rolled, None
        firsts = verdict.distinct(advice.options)
        picker = len(firsts) > 1 and el(
            "div.tb-row.tb-tools",
            el("span", _("Charts for:")),
            (
                self.button(
                    o.move,
                    f"chart:{o.move.id}",
                    partial(self._pick_charted, o.move),
                    aria_pressed=o is option,
                )
                for o in firsts
            ),
        )
        title = _("How the turn ends after “{move}”, with best play", move=option.move)
        return rolled, [self.chart("endings", bars(title, option.endings)), picker]

    def _study_folds(self, advice: Advice) -> Child:
        option = self._charted_option(advice)
        throwing, plan = option.next_roll, self.position.game.decision_map(self.position)
        return [
            throwing
            and self.fold(
                "working",
                _("Show the working"),
                lambda: working.working(throwing.after.position, advice.player),
            ),
            self.fold("try", _("Try it"), partial(self._try_it, option)),
            plan
            and self.fold(
                "map", plan.title, partial(working.decision_map, plan, self.position, self._tap)
            ),
        ]

    def _try_it(self, option: Option) -> Child:
        def run(turns: int) -> None:
            self._tries.update(option.sample(turns, self._rng))

        buttons = (
            self.button(n_("{n} try", "{n} tries", n), f"try:{n}", partial(run, n)) for n in _TRIES
        )
        tried = self._tries.total()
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
                self.button(_("Clear"), "try:clear", self._tries.clear if tried else None),
            ),
            self.chart("tries", bars(title, option.endings, tries=self._tries)),
        ]

    def _setup_folds(self) -> Child:
        position = self.position

        def rules() -> Child:
            switches = setup.setting_rows(setup.switch_settings(position), position, self._tap)
            return [setup.goal_picker(self, position, self._visit), switches]

        return [
            self.fold(
                "setup",
                _("Set up a position"),
                partial(setup.pieces, self, position, self._tap, self._visit),
            ),
            self.fold("rules", _("Goal and rule switches"), rules),
        ]
