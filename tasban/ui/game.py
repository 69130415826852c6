"""A whole game, for people at one screen and bots, with its review."""

import json
import secrets
from collections.abc import Mapping
from functools import partial

from tasban import games
from tasban.advice import advise
from tasban.games.protocol import ROLL, WIN, Move, Position
from tasban.play import records
from tasban.play.bots import BOTS, bot, decide
from tasban.play.match import MOST_TURNS, Match
from tasban.play.review import Review, grade, review
from tasban.text import Child, Element, InputError, Words, _, el
from tasban.ui import verdict
from tasban.ui.choices import choices
from tasban.ui.new_game import NewGame
from tasban.ui.page import Arrival, Form, Page
from tasban.ui.reviewing import reviewed
from tasban.ui.table import DicePad, announcement, odds, table

FORMAT = 1
"""Of what the browser keeps: a record, and the preferences."""

_PREFERENCES: dict[str, tuple[Words, Mapping[str, Words]]] = {
    "dice": (_("Roll with:"), {"virtual": _("Virtual dice"), "real": _("Real dice")}),
    "hints": (_("Hints:"), {"request": _("On request"), "coach": _("Coach"), "off": _("Off")}),
    "pace": (_("Bots:"), {"1300": _("Steady"), "2500": _("Slow"), "300": _("Fast")}),
}


class GamePage(Page):
    def __init__(self, position: str | Position, *, lang: str) -> None:
        start = games.position(position)
        super().__init__(lang)
        self._new = NewGame(start.game.turn_start(start))
        self._prefers = {
            name: next(iter(options)) for name, (_label, options) in _PREFERENCES.items()
        }
        self._stores = self._in_setup = True
        self.match: Match | None = None
        self._moved()
        self.redraw()

    def _moved(self) -> None:
        self._pad, self._hinted = DicePad(), False
        self._doubted: Move | None = None
        self._review: Review | None = None

    def _begin(self, match: Match) -> None:
        advise(match.start)  # Missing weights are told now, not in the middle of a game.
        match.seed = secrets.randbelow(10**6) if match.seed is None else match.seed
        self.match, self._in_setup, self.scratch = match, False, {}
        self._moved()

    def _load(self, form: Form) -> None:
        self._begin(records.read(form.upload))
        self.reveal("review")

    def arrive(self, arrival: Arrival) -> None:
        self.take_language(arrival.query or "")
        # In a notebook, a game under way outlasts the widget being shown again.
        if not arrival.stored or (self.match and not self.published):
            return
        try:
            kept = json.loads(arrival.stored)
            self._stores = kept["format"] <= FORMAT
            record, prefers = kept["record"].encode(), dict(kept["preferences"])
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            record, prefers = b"", {}
        if not self._stores:
            raise InputError(_("Your saved work is from a newer Tasban. It is left as it is."))
        self._prefers |= {
            k: v for k, v in prefers.items() if k in _PREFERENCES and str(v) in _PREFERENCES[k][1]
        }
        try:
            match = records.read(record)
        except InputError as error:
            raise InputError(_("Your saved game could not be read.")) from error
        self._begin(match)
        # A notebook that asks for another table gets it, with the saved game one tap away.
        self._in_setup = not self.published and match.start != self._new.table.but(goal=WIN)

    def browser_state(self) -> dict[str, object]:
        state: dict[str, object] = {"address": f"lang={self.lang}"}
        store, match = {"key": "tasban:game"}, self.match
        if match and self._stores:
            store["text"] = json.dumps(
                {"format": FORMAT, "record": records.write(match), "preferences": self._prefers}
            )
        if match and not self._in_setup:
            last = match.played[-1] if match.played else None
            state["announce"] = el("p", announcement(last, match.name), " ", self._question(match))
            state["wake"] = int(self._prefers["pace"]) if self._bot(match) else None
        return state | {"store": store}

    # Playing

    def _bot(self, match: Match) -> str | None:
        is_running = not match.position.over and match.turn < MOST_TURNS
        return match.players[match.actor - 1].bot if is_running else None

    def wake(self) -> bool:
        match = self.match
        if not match or self._in_setup or not (name := self._bot(match)):
            return False
        position = match.position
        if position.dice_to_throw:
            match.roll()
        else:
            match.play(decide(bot(name, (match.seed, len(match.played))), position, position.moves))
        self._moved()
        return True

    def _choose(self, match: Match, move: Move) -> None:
        position = match.position
        if not position.dice_to_throw:
            advice = advise(position)
            costly = any(grade(advice, option) for option in advice.options if option.move == move)
            if costly and self._prefers["hints"] == "coach" and self._doubted != move:
                self._doubted = move
                return
            match.play(move)
        if move == ROLL and self._prefers["dice"] == "virtual":
            match.roll()
        self._moved()

    def _throw(self, match: Match, faces: tuple[int, ...]) -> None:
        match.play(faces)
        self._moved()

    def _undo_point(self, match: Match) -> int | None:
        """How much of the game stands before the last thing that a person did."""
        for kept in reversed(range(len(match.played))):
            rolling_on = kept > 0 and match.played[kept - 1].action == ROLL
            by_bot = match.players[match.actor_after(kept) - 1].bot
            if not by_bot and not (rolling_on and self._prefers["dice"] == "virtual"):
                return kept
        return None

    def _undo(self, match: Match, kept: int) -> None:
        del match.played[kept:]
        self._moved()

    # Drawing

    def draw(self) -> Child:
        match = self.match
        loader = self.upload(
            _("Open a saved game:"), "load", records.MOST_MEGABYTES * 1_000_000, self._load
        )
        if match is None or self._in_setup:
            back = match and self.button(
                _("Back to the game"), "resume", partial(setattr, self, "_in_setup", False)
            )
            return el(
                "div.tb-column",
                self.header(_("Play a game")),
                self._new.draw(self, self._begin),
                self._preferences(),
                loader,
                el("div", back or None),
            )
        position = match.position
        advice = advise(position) if self._hinted and not position.over else None
        last = match.played[-1] if match.played else None
        save = partial(self.download, f"{position.game_name}-game.txt", records.write(match))
        kept = self._undo_point(match)
        tools = el(
            "div.tb-row.tb-tools",
            self._may_hint(match)
            and self.button(_("Hint"), "hint", partial(setattr, self, "_hinted", True)),
            self.button(
                _("Undo"), "undo", None if kept is None else partial(self._undo, match, kept)
            ),
            self.button(_("Save the game"), "save", save),
            self.button(_("New game"), "new", partial(setattr, self, "_in_setup", True)),
        )
        side = el(
            "div.tb-column",
            el("h2", self._question(match)),
            self._controls(match),
            advice and el("p.tb-verdict", verdict.verdict(advice, match.name)),
            tools,
        )
        seed = el("p.tb-small", _("The dice's seed is {seed}.", seed=str(match.seed)))
        may_review = position.over or self._prefers["hints"] != "off"
        return [
            self.header(position.game.title),
            el(
                "div.tb-split",
                table(position, last, match.name, advice and odds(advice, match.name)),
                side,
            ),
            el(
                "div.tb-folds",
                may_review
                and self.fold(
                    "review", _("Review: luck and choice"), partial(self._reviewed, match)
                ),
                self.fold(
                    "settings",
                    _("Dice, hints and pace"),
                    lambda: [self._preferences(), seed, loader],
                ),
            ),
        ]

    def _may_hint(self, match: Match) -> bool:
        return (
            self._prefers["hints"] != "off"
            and not (self._hinted or self._bot(match))
            and len(match.position.moves) > 1
        )

    def _question(self, match: Match) -> Words:
        position = match.position
        if position.over:
            return verdict.result(position, match.name)
        return _(
            "{name}: {question}",
            name=match.name(match.actor),
            question=position.game.question(position),
        )

    def _controls(self, match: Match) -> Child:
        position = match.position
        if position.over:
            return el(
                "div",
                self.button(
                    _("Review: luck and choice"),
                    "show-review",
                    partial(self.reveal, "review"),
                    class_="tb-primary",
                    data_first=True,
                ),
            )
        if match.turn >= MOST_TURNS:
            return el("p.tb-verdict", _("The game stops here, after {n} turns.", n=MOST_TURNS))
        if name := self._bot(match):
            return el("p.tb-waiting-for", _("{bot} is playing…", bot=BOTS[name]))
        if position.dice_to_throw and self._prefers["dice"] == "real":
            return self._pad.draw(
                self, position.game, position.dice_to_throw, partial(self._throw, match)
            )
        coach = self._doubted and el(
            "p.tb-verdict.tb-warn",
            _(
                "Coach: there may be a better move than “{move}”. Take a hint, or tap it again to "
                "play it.",
                move=self._doubted,
            ),
            role="status",
        )
        return [
            choices(
                self,
                position,
                advise(position) if self._hinted else None,
                partial(self._choose, match),
            ),
            coach,
        ]

    def _preferences(self) -> list[Element]:
        return [
            el(
                "div.tb-row.tb-tools",
                el("span", label),
                (
                    self.button(
                        words,
                        f"{name}:{value}",
                        partial(self._prefers.__setitem__, name, value),
                        aria_pressed=self._prefers[name] == value,
                    )
                    for value, words in options.items()
                ),
                role="group",
                aria_label=label,
            )
            for name, (label, options) in _PREFERENCES.items()
        ]

    def _reviewed(self, match: Match) -> Child:
        self._review = self._review or review(match)
        return reviewed(self, match, self._review)
