"""One game in progress: who plays, what has happened, and the dice that come next."""

from dataclasses import dataclass, field
from hashlib import blake2b
from random import Random
from typing import NamedTuple

from tasban.dice import Cup, Throw
from tasban.engine.position import WIN, Move, Played, Position
from tasban.text import Words
from tasban.text.joining import Isolated

MOST_TURNS = 1000
"""Poor players can make a game last for ever."""


def keyed_throw(seed: object, turn: int, roll: int, cup: Cup) -> Throw:
    """Return a throw that depends on the seed, the turn and the roll, and on no earlier play."""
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
    """The kind of bot that plays this seat, or None for a person."""


@dataclass
class Match:
    """A whole game so far. Its goal is always to win."""

    start: Position
    players: tuple[Player, ...]
    """One for each seat."""
    seed: int | None = None
    played: list[Played] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.start = self.start.but(goal=WIN)

    @property
    def position(self) -> Position:
        return self.played[-1].step.position if self.played else self.start

    def actor_after(self, actions: int) -> int:
        """Return the seat that acts after so many actions. Whoever chose to throw also throws."""
        if not actions:
            return self.start.chooser
        before, action, (position, ending) = self.played[actions - 1]
        chose_to_throw = position.dice_to_throw and isinstance(action, Move) and not ending
        return before.chooser if chose_to_throw else position.chooser

    @property
    def actor(self) -> int:
        """The seat that moves or throws next."""
        return self.actor_after(len(self.played))

    @property
    def turn(self) -> int:
        """How many turns have ended."""
        return sum(bool(played.step.ending) for played in self.played)

    def name(self, seat: int) -> Words:
        """Return the name that a seat's player gave, or else the game's own name for that seat."""
        given = self.players[seat - 1].name
        return Isolated(given) if given else self.start.game.seat_name(seat)

    def play(self, action: Move | str | Throw) -> None:
        self.played.append(self.position.follow(action))

    def roll(self) -> None:
        """Throw the dice in the air, as the seed has them for this roll of this turn."""
        rolls = 0
        for played in reversed(self.played):
            if played.step.ending:
                break
            if not isinstance(played.action, Move):
                rolls += 1
        self.play(keyed_throw(self.seed, self.turn, rolls, self.position.cup))
