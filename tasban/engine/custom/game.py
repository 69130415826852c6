"""What a user's game gives the rest of the package."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, reduce
from operator import or_
from typing import Any, cast

from tasban.dice import FACES, Throw
from tasban.engine.custom import notation
from tasban.engine.custom.graph import Graph
from tasban.engine.custom.position import OwnPosition
from tasban.engine.custom.solver import OwnSolver
from tasban.engine.custom.values import Values
from tasban.engine.custom.words import OwnWords, parts
from tasban.engine.game import Dial, Dice, Game, Setting
from tasban.engine.games import read_fields
from tasban.engine.notation import Fields
from tasban.engine.position import WIN, Event, Goal, Move, Names
from tasban.engine.solver import Solver
from tasban.text import InputError, Listing, Words, _
from tasban.ui.games.custom import drawing
from tasban.ui.games.drawing import InlineDice, TapTo, die
from tasban.ui.markup import Element, el

_BEST_DARING, _MARGIN_A_NOTCH = 5, 0.005


def _defined(name: str) -> Game[Any]:
    return read_fields([("game", name)]).game


class OwnGame(Game[OwnPosition]):
    fields, most_blocks = ("play",), 4
    dials = (Dial(lambda n: _("Daring: {n} of 10. Best play is 5.", n=n), range(11), 1, 9),)

    def __init__(
        self,
        name: str,
        graph: Graph,
        values: Values,
        words: OwnWords,
        draw: Callable[[Any], Any] | None,
        state_names: Sequence[str],
    ) -> None:
        self.name, self.graph, self.words, self.has_rival = name, graph, words, words.has_rival
        self._draw, self._state_names = draw, state_names
        self.title = words.say(graph.name, graph.name)
        self.goals = {"win" if self.has_rival else "points": None}
        faces = graph.faces.values
        self._symbols = dict(zip(faces, notation.tokens(faces.values(), "f"), strict=True))
        self.symbols = "".join(self._symbols.values())
        self.moves, self.rolling = cache(self._moves), cache(self._rolling)
        self.start = cast(
            OwnPosition, OwnPosition(own=self, goal=self.usual_goal).arrived().position
        )
        self._solver = OwnSolver(self, values)

    def __reduce__(self) -> tuple[Any, ...]:
        """By its name, as the graph is large. Only a process that has defined it can load it."""
        return _defined, (self.name,)

    def _moves(self, names: tuple[Any, ...]) -> tuple[Move, ...]:
        kept = [self._kept(name) for name in names]
        ids = [
            str(name) if dice is None else f"keep:{','.join(map(str, name)) or 'none'}"
            for name, dice in zip(names, kept, strict=True)
        ]
        typed = [
            name if dice is None else f"keep:{''.join(map(self.symbol, dice)) or 'none'}"
            for name, dice in zip(names, kept, strict=True)
        ]
        return tuple(
            Move(id_, self._move_words(name, dice), alias=alias, keeps=dice)
            for name, dice, id_, alias in zip(
                names, kept, ids, notation.tokens(typed, "m"), strict=True
            )
        )

    def _rolling(self, names: tuple[Any, ...]) -> tuple[Move, ...]:
        return tuple(replace(move, rolls=True) for move in self.moves(names))

    def _kept(self, name: Any) -> Throw | None:
        """A tuple of anything but faces is only a name."""
        numbers = self.graph.faces.numbered(name) if isinstance(name, tuple) else (0,)
        return None if 0 in numbers else numbers

    def _move_words(self, name: Any, dice: Throw | None) -> Words:
        if dice is None:
            return self.words.move(name) if isinstance(name, str) else self.words.value(name)
        if not dice:
            return _("Keep no dice")
        drawn = InlineDice(self.words.value(name), tuple(map(self.die, dice)))
        return _("Keep {dice}", dice=drawn)

    # Notation

    def read(self, fields: Fields, /) -> OwnPosition:
        return notation.read(self.start, fields)

    def write(self, position: OwnPosition) -> str:
        return "&".join(f"{key}={text}" for key, text in notation.write(position).items() if text)

    def symbol(self, face: int) -> str:
        return self._symbols[face]

    def face_of(self, symbol: str) -> int:
        return next((face for face, own in self._symbols.items() if own == symbol), 0)

    # Values

    def solver(self, position: OwnPosition) -> Solver[OwnPosition]:
        if position.goal != self.usual_goal:
            raise InputError(_("{game} is a game for one player.", game=self.title))
        return self._solver

    def is_chance(self, goal: Goal) -> bool:
        return self.words.is_chance

    def amount(self, value: float, /) -> Words:
        return self.words.amount(value)

    def rolls_on(self, position: OwnPosition, dials: Sequence[int]) -> bool | None:
        """Best play, leaning to one side wherever it is close."""
        values = self._solver.values(position)
        rolling, others = ([v for m, v in values.items() if m.rolls == r] for r in (True, False))
        if not (rolling and others) or dials[0] == _BEST_DARING:
            return None
        span = 1 if self.has_rival else self.words.scores[-1] - self.words.scores[0]
        return max(rolling) + (dials[0] - _BEST_DARING) * _MARGIN_A_NOTCH * span > max(others)

    def goal_words(self, goal: Goal) -> Words:
        usual = _("Reach the goal") if self.words.is_chance else _("Score the most")
        return self.words.say("goal", super().goal_words(goal) if goal == WIN else usual)

    def together(self, events: Sequence[Event], /) -> Words | None:
        is_range = len(events) > 1 and not self.words.is_chance
        return self.words.between(events[0].order, events[-1].order) if is_range else None

    def settings(self, position: OwnPosition) -> list[Setting]:
        return super().settings(position)[1:] if self.has_rival else []

    # Drawing

    def _dice_in_hand(self, position: OwnPosition) -> tuple[Throw, Any]:
        """The dice that its moves choose among, and the part of the state that holds them."""
        kept = [m.keeps for m in self.moves(position.names) if m.keeps] or [position.kept]
        pool = reduce(or_, map(Counter, kept))
        before = self.graph.labels[position.last]
        if not (pool or (position.since and isinstance(before, tuple) and () in before)):
            return (), None
        for part in [position.state, *(part for _name, part in parts(position.state))]:
            if (dice := self._kept(part)) and pool <= Counter(dice):
                return dice, part
        return tuple(sorted(pool.elements())), None

    def _counters(self, position: OwnPosition) -> list[tuple[Words, Words]]:
        _dice, part = self._dice_in_hand(position)
        shown = () if part is position.state else parts(position.state, self._state_names)
        return [
            (self.words.field(name), self._part(value))
            for name, value in shown[:20]
            if (part is None or value is not part) and value != ()
        ]

    def _part(self, value: Any) -> Words:
        words, dice = self.words.value(value), self._kept(value)
        is_hand = (
            dice
            and len(dice) <= 12
            and any(() in menu or value in menu for menu in self.graph.menus)
        )
        return InlineDice(words, tuple(map(self.die, dice))) if dice and is_hand else words

    def board(self, position: OwnPosition, names: Names, tap: TapTo | None = None, /) -> Element:
        plain = drawing.counters(self._counters(position))
        return el("div", drawing.Drawn(self._draw, position.state, plain) if self._draw else plain)

    def dice(self, position: OwnPosition, /) -> list[Dice]:
        if position.dice_to_throw:
            return [Dice("held", _("kept"), position.kept), *super().dice(position)]
        return [Dice("thrown", _("your dice"), self._dice_in_hand(position)[0])]

    def die(self, face: int, role: str = "thrown", /) -> Element:
        has_pips = face == 0 or face in FACES
        return die(face, role) if has_pips else drawing.lettered_die(self.face_name(face), role)

    def face_name(self, face: int, /) -> Words:
        return self.words.value(self.graph.faces.values[face])

    def keeps(self, position: OwnPosition, /) -> Mapping[Throw, Move]:
        moves = reversed(position.moves)
        return {tuple(sorted(move.keeps)): move for move in moves if move.keeps is not None}

    def dice_to_tap(self, position: OwnPosition, /) -> Mapping[int, Move]:
        """Where every move keeps all the dice of one face, one tap is enough."""
        keeps, hand = self.keeps(position), self._dice_in_hand(position)[0]
        if all(dice and len(dice) == hand.count(dice[0]) == dice.count(dice[0]) for dice in keeps):
            return {dice[0]: move for dice, move in keeps.items()}
        return {}

    def throws_in_words(self, throws: Sequence[Throw], after: OwnPosition) -> Words:
        """Throws that lead to one place."""
        values = self.graph.faces.values
        each = [self.words.value(tuple(values[face] for face in throw)) for throw in throws[:6]]
        if len(throws) <= (6 if len(throws[0]) == 1 else 3):
            return _("A throw of {faces}", faces=Listing(each, either=True))
        if len(throws[0]) == 1 and throws[-1][0] - throws[0][0] == len(throws) - 1:
            run = _("{low} to {high}", low=each[0], high=self.face_name(throws[-1][0]))
            return _("A throw of {faces}", faces=run)
        if after.since:
            return _("A throw like {faces}", faces=each[0])
        told = (
            el("span", bool(name) and [self.words.field(name), " "], self.words.value(part))
            for name, part in parts(after.state, self._state_names)[:6]
        )
        return Listing(told)
