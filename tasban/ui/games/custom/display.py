"""How pages draw and explain a user's game, from its states and the names of its moves."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tasban.dice import FACES, Throw
from tasban.engine.custom.game import OwnGame
from tasban.engine.custom.position import OwnPosition
from tasban.engine.custom.shapes import Menu
from tasban.engine.custom.words import parts
from tasban.engine.dice_in_text import DiceInText
from tasban.engine.position import WIN, Event, Goal, Move, Names, Tone
from tasban.engine.solver import Branch, Solver
from tasban.text import Number, Words, _
from tasban.ui.games.custom import drawing
from tasban.ui.games.display import Dice, GameDisplay, Setting
from tasban.ui.games.drawing import TapTo, die
from tasban.ui.markup import Element, el

_MOST_COUNTERS = 20
_MOST_DICE_ON_A_COUNTER = 12


class OwnDisplay(GameDisplay[OwnPosition]):
    game: OwnGame

    def board(self, position: OwnPosition, names: Names, tap: TapTo | None = None, /) -> Element:
        counters = drawing.counters(self._counters(position))
        if self.game.draw is None:
            return el("div", counters)
        return el("div", drawing.Drawn(self.game.draw, position.state, counters))

    def _counters(self, position: OwnPosition) -> list[tuple[Words, Words]]:
        """Return the name and the value of each part of the state that the tray does not show."""
        _dice, hand = self._dice_in_hand(position)
        if hand is position.state:
            return []
        return [
            (self.game.words.field(name), self._counter_value(value))
            for name, value in parts(position.state, self.game.state_names)[:_MOST_COUNTERS]
            if (hand is None or value is not hand) and value != ()
        ]

    def _counter_value(self, value: Any) -> Words:
        """Show a tuple of faces as dice, if the game has moves that keep dice."""
        words, dice = self.game.words.value(value), self.game.as_dice(value)
        if not dice or len(dice) > _MOST_DICE_ON_A_COUNTER:
            return words
        menus = (shape.names for shape in self.game.graph.shapes if isinstance(shape, Menu))
        is_hand = any(() in menu or value in menu for menu in menus)
        return DiceInText(words, self.game, dice) if is_hand else words

    def _dice_in_hand(self, position: OwnPosition) -> tuple[Throw, Any]:
        """Return the dice that the moves choose among, and the part of the state that holds them.

        The part is None if none holds them.
        """
        if position.thrown and position.names:
            return position.thrown, None
        keepable = [move.keeps for move in self.game.moves(position.names) if move.keeps]
        pool: Counter[int] = Counter()
        for dice in keepable or [position.kept]:
            pool |= Counter(dice)
        last = self.game.graph.shape_of(position.last)
        may_have_kept_none = position.since and isinstance(last, Menu) and () in last.names
        if not pool and not may_have_kept_none:
            return (), None
        for part in [position.state, *(part for _name, part in parts(position.state))]:
            hand = self.game.as_dice(part)
            if hand and pool <= Counter(hand):
                return hand, part
        return tuple(sorted(pool.elements())), None

    def dice(self, position: OwnPosition, /) -> list[Dice]:
        if position.dice_to_throw:
            return [
                Dice("held", _("kept"), position.kept),
                Dice("waiting", _("to roll"), (0,) * position.dice_to_throw),
            ]
        return [Dice("thrown", _("your dice"), self._dice_in_hand(position)[0])]

    def die(self, face: int, role: str = "thrown", /) -> Element:
        if face == 0 or face in FACES:
            return die(face, role)
        return drawing.lettered_die(self.game.face_name(face), role)

    def keeps(self, position: OwnPosition, /) -> Mapping[Throw, Move]:
        return self.game.keeps(position)

    def dice_to_tap(self, position: OwnPosition, /) -> Mapping[int, Move]:
        """One tap is enough only where every move keeps all the dice of one face."""
        keeps, hand = self.keeps(position), self._dice_in_hand(position)[0]

        def is_all_of_one_face(dice: Throw) -> bool:
            return bool(dice) and len(dice) == dice.count(dice[0]) == hand.count(dice[0])

        if all(map(is_all_of_one_face, keeps)):
            return {dice[0]: move for dice, move in keeps.items()}
        return {}

    def countable(self, position: OwnPosition, solver: Solver[OwnPosition], /) -> Sequence[Branch]:
        """Make one pile of the throws of each colour, so that a pile's dots can be counted."""
        by_tone: dict[Tone, list[Branch]] = {}
        for branch in solver.branches(position):
            by_tone.setdefault(branch.event.tone, []).append(branch)
        return [self._pile(position, branches) for branches in by_tone.values()]

    def _pile(self, position: OwnPosition, branches: Sequence[Branch]) -> Branch:
        event = branches[0].event
        if any(branch.event != event for branch in branches):
            event = replace(event, words=self.game.name_throws(position, branches))
        throws = {throw: ways for branch in branches for throw, ways in branch.throws.items()}
        return Branch(event, event, throws, cases=position.cup.total)

    def settings(self, position: OwnPosition) -> list[Setting]:
        if not self.game.has_rival:
            return []
        _players, whose_turn = super().settings(position)
        return [whose_turn]

    def amount(self, value: float, /) -> Words:
        return self.game.words.amount(value)

    def goal_words(self, goal: Goal) -> Words:
        if goal == WIN:
            usual = _("Win the game")
        elif self.game.words.is_chance:
            usual = _("Reach the goal")
        else:
            usual = _("Score the most")
        return self.game.words.say("goal", usual)

    def happens(self, event: Event, /) -> Words | None:
        is_a_score = event.id.startswith("score:") and not self.game.words.is_chance
        return _("you end with {score}", score=event) if is_a_score else None

    def together(self, events: Sequence[Event], /) -> Words | None:
        """Name several scores as a range. An ending's `order` is its score times the sign."""
        kinds = {event.id.partition(":")[0] for event in events}
        if len(events) < 2 or len(kinds) > 1 or self.game.words.is_chance:
            return None
        low, high = sorted(self.game.sign * event.order for event in (events[0], events[-1]))
        return _("{low} to {high}", low=Number(low, marked=True), high=self.amount(high))


DISPLAY = OwnDisplay
