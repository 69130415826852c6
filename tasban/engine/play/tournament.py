"""Many games between strategies, with shared throws and rotated seats."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt
from random import Random

from tasban.engine import games as all_games
from tasban.engine.play.bots import Strategy, bot, decide
from tasban.engine.play.match import MOST_TURNS, keyed_throw
from tasban.engine.position import WIN, Position
from tasban.text import InputError, _

MOST_GAMES = 1_000_000
_MOST_ACTIONS = 30 * MOST_TURNS


def _wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a share. 1.96 is z, and 3.84 is its square."""
    middle = wins + 3.84 / 2
    half_width = 1.96 * sqrt(wins * (games - wins) / max(games, 1) + 3.84 / 4)
    return max(0.0, (middle - half_width) / (games + 3.84)), min(
        1.0, (middle + half_width) / (games + 3.84)
    )


@dataclass
class Standings:
    """What `tournament` returns. Its lists are in the order in which the bots were given.

    Attributes:
        wins: How many games each bot won.
        played: How many games each bot played.
        draws: How many games were drawn.
        unfinished: How many games were stopped after 1,000 turns.

    Example:
        >>> standings = Standings(wins=[60, 40], played=[100, 100])
        >>> [round(bound, 2) for bound in standings.intervals[0]]
        [0.5, 0.69]
    """

    wins: list[int]
    played: list[int] = field(repr=False)
    draws: int = 0
    unfinished: int = 0

    @classmethod
    def empty(cls, entrants: int) -> "Standings":
        """Return the standings of so many entrants before any game."""
        return cls([0] * entrants, [0] * entrants)

    @property
    def intervals(self) -> list[tuple[float, float]]:
        """Wilson's 95% interval for each bot's true share of wins."""
        return list(map(_wilson_interval, self.wins, self.played))

    def add(self, other: "Standings") -> None:
        """Add the games of another part of the same tournament."""
        self.wins = [a + b for a, b in zip(self.wins, other.wins, strict=True)]
        self.played = [a + b for a, b in zip(self.played, other.played, strict=True)]
        self.draws += other.draws
        self.unfinished += other.unfinished


def play_game(
    position: Position, by_seat: Sequence[Strategy], dice_seed: object
) -> tuple[int, ...] | None:
    """Play one game, and return its `Position.winners`: None if it had to be stopped."""
    turn = roll = 0
    for _action in range(_MOST_ACTIONS):  # In some games a turn can go on for ever.
        if turn == MOST_TURNS:
            break
        if position.dice_to_throw:
            position, ending = position.land(keyed_throw(dice_seed, turn, roll, position.cup))
            roll += 1
        elif choices := position.choices():
            move = decide(by_seat[position.chooser - 1], position, tuple(choices))
            position, ending = choices[move]
        else:
            break
        if ending:
            turn, roll = turn + 1, 0
    return position.winners


def _strategy(entrant: str | Strategy, seed: object) -> Strategy:
    return bot(entrant, seed) if isinstance(entrant, str) else entrant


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
            strategies = [_strategy(entrants[n], (seed, number, n)) for n in seated]
            winners = play_game(start, strategies, dice_seed)
            for seat, entrant in enumerate(seated, start=1):
                standings.played[entrant] += 1
                if winners == (seat,):
                    standings.wins[entrant] += 1
            if winners is None:
                standings.unfinished += 1
            elif not winners:
                standings.draws += 1
    return standings


def table_for(position: str | Position, entrants: int) -> Position:
    """Return a tournament's first position, with a seat for each entrant.

    A new game for two stands for a new game for however many are to play.
    """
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
    """Play many whole games between bots. Each set of throws is met once from every seat.

    Args:
        position: Where every game starts, or its notation. A new game for two is given as many
            seats as there are bots.
        bots: One for each seat: "random", "cautious", "greedy", "best", or a function from a
            position to a move or its id.
        games: How many games to play, up to a million.
        seed: The same seed gives the same games.

    Returns:
        The `Standings`: `wins`, `draws`, `unfinished` and `intervals`.

    Raises:
        ValueError: If the bots do not fit the seats, the game is over or is for one player, or
            a function fails or chooses a move that is not legal.

    Example:
        >>> def first_move(position):
        ...     return position.moves[0]
        >>> standings = tournament("game=tasban", ["best", first_move], games=20)
        >>> sum(standings.wins), standings.wins[0] > standings.wins[1]
        (20, True)
    """
    if not isinstance(games, int) or not 1 <= games <= MOST_GAMES:
        raise InputError(_("games: use a whole number from 1 to {most}.", most=MOST_GAMES))
    return play_part(table_for(position, len(bots)), bots, range(games), seed)
