"""One game in progress: who plays, what has happened, and the dice that come next."""

from dataclasses import dataclass, field
from hashlib import blake2b
from random import Random
from typing import NamedTuple

from tasban.dice import Cup, Throw
from tasban.engine.position import WIN, Move, Played, Position
from tasban.text import Words
from tasban.ui.markup import el

MOST_TURNS = 1000
"""Poor players can make a game last for ever."""


def keyed_throw(seed: object, turn: int, roll: int, cup: Cup) -> Throw:
    """The same for a seed, a turn and a roll, whatever was thrown or chosen before."""
    number = int.from_bytes(blake2b(f"{seed}:{turn}:{roll}".encode(), digest_size=16).digest())
    if cup.total > 2**96 or not cup.replace:  # Digits would be unfair, or draw a counter twice.
        return cup.roll(Random(number))
    faces = []
    for die in cup.contents:
        number, side = divmod(number, die.sides)
        faces.append(die.face_on(side))
    return cup.arranged(faces)


class Player(NamedTuple):
    name: str = ""
    bot: str | None = None


@dataclass
class Match:
    start: Position
    players: tuple[Player, ...]
    """By seat."""
    seed: int | None = None
    played: list[Played] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.start = self.start.but(goal=WIN)

    @property
    def position(self) -> Position:
        return self.played[-1].step.position if self.played else self.start

    def actor_after(self, actions: int) -> int:
        """The seat that moves or throws next. Whoever chose to throw also throws."""
        if not actions:
            return self.start.chooser
        before, action, (position, ending) = self.played[actions - 1]
        chose_to_throw = position.dice_to_throw and isinstance(action, Move) and not ending
        return before.chooser if chose_to_throw else position.chooser

    @property
    def actor(self) -> int:
        return self.actor_after(len(self.played))

    @property
    def turn(self) -> int:
        return sum(bool(played.step.ending) for played in self.played)

    def name(self, seat: int) -> Words:
        given = self.players[seat - 1].name
        return el("bdi", given) if given else self.start.game.seat_name(seat)

    def play(self, action: Move | str | Throw) -> None:
        self.played.append(self.position.follow(action))

    def roll(self) -> None:
        rolls = 0
        for played in reversed(self.played):
            if played.step.ending:
                break
            rolls += not isinstance(played.action, Move)
        self.play(keyed_throw(self.seed, self.turn, rolls, self.position.cup))
