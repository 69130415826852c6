"""Many games between strategies, with shared throws and rotated seats."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt
from random import Random

from tasban.engine import games as all_games
from tasban.engine.play.bots import Strategy, bot, decide
from tasban.engine.play.match import MOST_TURNS, keyed_throw
from tasban.engine.position import WIN, Position
from tasban.text import InputError, Percent, Words, _

MOST_GAMES, _MOST_ACTIONS = 1_000_000, 30 * MOST_TURNS


@dataclass
class Standings:
    wins: list[int]
    """In the order of the strategies."""
    played: list[int] = field(repr=False)
    draws: int = 0
    unfinished: int = 0

    @classmethod
    def empty(cls, entrants: int) -> "Standings":
        return cls([0] * entrants, [0] * entrants)

    @property
    def intervals(self) -> list[tuple[float, float]]:
        """Wilson's 95% interval for each one's share of wins."""
        found = []
        for wins, n in zip(self.wins, self.played, strict=True):
            middle, reach = wins + 1.92, 1.96 * sqrt(wins * (n - wins) / max(n, 1) + 0.96)
            found.append(
                (max(0.0, (middle - reach) / (n + 3.84)), min(1.0, (middle + reach) / (n + 3.84)))
            )
        return found

    def told(self, at: int) -> Words:
        low, high = (Percent(bound, 0, marked=False) for bound in self.intervals[at])
        return _(
            "won {wins} of {played}; true share probably {low} to {high}",
            wins=self.wins[at],
            played=self.played[at],
            low=low,
            high=high,
        )

    @property
    def left_over(self) -> Words:
        return _(
            "Draws: {draws}. Not finished: {unfinished}.",
            draws=self.draws,
            unfinished=self.unfinished,
        )

    def add(self, other: "Standings") -> None:
        self.wins = [a + b for a, b in zip(self.wins, other.wins, strict=True)]
        self.played = [a + b for a, b in zip(self.played, other.played, strict=True)]
        self.draws += other.draws
        self.unfinished += other.unfinished


def play_game(
    position: Position, by_seat: Sequence[Strategy], dice_seed: object
) -> tuple[int, ...] | None:
    """The winner's seat, none for a draw, or None if it is not over after the most turns."""
    turn = roll = 0
    for _action in range(_MOST_ACTIONS):  # In some games a turn can go on for ever.
        if turn == MOST_TURNS:
            break
        if position.dice_to_throw:
            position, ending = position.land(keyed_throw(dice_seed, turn, roll, position.cup))
            roll += 1
        elif choices := position.choices():
            position, ending = choices[
                decide(by_seat[position.chooser - 1], position, tuple(choices))
            ]
        else:
            break
        if ending:
            turn, roll = turn + 1, 0
    return position.winners


def play_part(
    start: Position, entrants: Sequence[str | Strategy], rounds: range, seed: int
) -> Standings:
    """Play some of a tournament's rounds.

    A round depends on its number alone. Each set of throws is met once from every seat. With more
    entrants than seats, they are drawn into groups anew for each set.
    """
    start, seats = start.but(goal=WIN), start.players
    standings = Standings.empty(len(entrants))
    for number in rounds:
        dice_seed, order = (seed, number // seats), list(range(len(entrants)))
        if len(entrants) > seats:
            Random(repr(dice_seed)).shuffle(order)
        for at in range(0, len(order) - seats + 1, seats):
            seated = [order[at + (seat + number) % seats] for seat in range(seats)]
            strategies = [
                bot(e, (seed, number, n)) if isinstance(e := entrants[n], str) else e
                for n in seated
            ]
            winners = play_game(start, strategies, dice_seed)
            for seat, entrant in enumerate(seated, start=1):
                standings.played[entrant] += 1
                standings.wins[entrant] += winners == (seat,)
            standings.draws += winners == ()
            standings.unfinished += winners is None
    return standings


def table_for(position: str | Position, entrants: int) -> Position:
    """A new game for two stands for a new game for however many are to play."""
    start = all_games.position(position)
    game = start.game
    if start.players == 1:
        raise InputError(_("{game} is a game for one player.", game=game.title))
    if start.over:
        raise InputError(_("The game is over."))
    if start.players == 2 and start == game.new_game(start) and entrants in game.seats:
        start = game.with_players(start, entrants)
    if start.players != entrants:
        raise InputError(
            _(
                "bots: this table has {seats} seats, so name {seats}; found {n}.",
                seats=start.players,
                n=entrants,
            )
        )
    return start


def tournament(
    position: str | Position, bots: Sequence[str | Strategy], games: int = 1000, seed: int = 1
) -> Standings:
    """Play games between bots, named or given as functions from a position to a move."""
    if not isinstance(games, int) or not 1 <= games <= MOST_GAMES:
        raise InputError(_("games: use a whole number from 1 to {most}.", most=MOST_GAMES))
    return play_part(table_for(position, len(bots)), bots, range(games), seed)
