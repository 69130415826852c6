"""Many whole games at once, played with the shipped weights, for strength.py."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tasban.engine.estimates.lookahead import Lookahead
from tasban.engine.estimates.network import Array
from tasban.engine.heckmeck import estimate, features
from tasban.engine.heckmeck.notation import SWITCHES
from tasban.engine.heckmeck.rules import HeckmeckPosition
from tasban.engine.heckmeck.search import HeckmeckTurns
from tasban.engine.heckmeck.tiles import TILES
from tasban.engine.tasban import search
from tasban.engine.tasban.win_chances import solved
from tools.training import heckmeck, tasban

TABLES_AT_ONCE = 2000


class Match(NamedTuple):
    won: Array
    """Each seat's share of the win in each game: games × seats."""
    earned: Array
    """`won` less the luck of the dice. It has the same mean, and far less noise."""
    stated: Array
    """Every chance that a search stated before a turn."""
    came_true: Array
    """For each stated chance, whether that player won."""
    came_earned: Array
    """`came_true` less the luck of the dice from then on."""
    said_in: Array
    """The game that each chance was stated in."""


class _Ledger:
    """A turn's luck is the chance that it reached, less the search's exact mean of that chance.

    So luck averages zero, however wrong the network is.
    """

    def __init__(self, games: int, players: int) -> None:
        self.won, self.luck = np.zeros((2, games, players))
        self.said: list[tuple[Array, ...]] = []

    def note(self, games: Array, seats: Array, searched: Array, reached: Array) -> None:
        self.said.append((games, seats, searched, self.luck[games, seats]))
        self.luck[games, seats] += reached - searched

    def match(self) -> Match:
        games, seats, stated, luck_before = map(np.concatenate, zip(*self.said, strict=True))
        earned = self.won - self.luck
        came_earned = earned[games, seats] + luck_before
        return Match(self.won, earned, stated, self.won[games, seats], came_earned, games)


def in_parts(play: Callable[[int], Match], games: int) -> Match:
    parts = []
    for done in range(0, games, TABLES_AT_ONCE):
        part = play(min(TABLES_AT_ONCE, games - done))
        parts.append(part._replace(said_in=part.said_in + done))
    return Match(*map(np.concatenate, zip(*parts, strict=True)))


def _search(tables: features.Tables, row: int, chances: Array) -> None:
    """Put a search's chances in place of the network's."""
    grill = tuple(np.array(TILES)[tables.owner[row] == features.GRILL].tolist())
    like = HeckmeckPosition(grill=grill, stacks=((),) * int(tables.players[row]))
    if (most := estimate.stage(like).tables) > 1:
        turns = HeckmeckTurns(like)
        turns.start = np.hstack([tables.owner[row], tables.depth[row]])
        lookahead = Lookahead(turns)
        list(lookahead.grow(most))
        chances[row, :, : like.players] = lookahead.endings


def heckmeck_games(
    players: int, switch: str, alone: bool, rng, games: int, searches: bool = False
) -> Match:
    """Seat 0 plays to win. If it is `alone`, the others play `goal=lead`. Seats rotate."""
    network, slots = features.network_for(players)
    net, ledger = network.fast, _Ledger(games, players)
    switched = np.tile([s.other == switch for s in SWITCHES], (games, 1))
    tables = heckmeck.new_tables(np.full(games, players), switched)
    game = np.arange(games)[:, None]
    seats = (game + np.arange(players)) % players
    for _turn in range(heckmeck.MOST_TURNS):
        chances = heckmeck.ending_chances(tables, net, slots)
        to_win = (seats[:, :1] == 0) | (not alone)
        for row in np.flatnonzero(to_win) if searches else ():
            _search(tables, row, chances)
        values = np.where(to_win, chances[..., 0], heckmeck.lead_values(tables))
        searched, reached, tables = heckmeck.play_turn(tables, chances, values, rng)
        games_by_seat = np.broadcast_to(game, seats.shape)
        ledger.note(
            *(part[:, :players].ravel() for part in (games_by_seat, seats, searched, reached))
        )
        over = heckmeck.is_over(tables)
        ledger.won[game[over], seats[over]] = reached[over, :players]
        tables, game = heckmeck.rows_of(tables, ~over), game[~over]
        seats = np.roll(seats[~over], -1, axis=1)
        if not len(game):
            break
    return ledger.match()


def evaluator_for(sails: bool, switch: str = "") -> search.Evaluator:
    table = solved(sails, frozenset([switch] if switch else []))
    return search.Evaluator(table, search.network_for(sails).fast)


def tasban_games(
    evaluator: search.Evaluator, players: int, liking: Array | None, rng, games: int
) -> Match:
    """Seat 0 plays to win. With a liking, the others pick a target by it and duel that ship."""
    whole, slots, start = evaluator.fleet.size - 1, np.arange(4), evaluator.table.start
    fleet = np.tile(whole * (slots < players), (games, 1))
    game = np.arange(games)
    seats = np.where(slots < players, (game[:, None] + slots) % players, 0)
    ledger = _Ledger(games, players)
    while len(game):
        targets, by_rule = tasban.any_rival(fleet), None
        if liking is not None:
            by_rule = seats[:, 0] > 0
            targets[by_rule] = tasban.favourite(fleet, liking[fleet], rng)[by_rule]
        turn = tasban.play_turn(evaluator, fleet, targets, rng, by_rule)
        rows, places = np.nonzero(fleet)
        ledger.note(game[rows], *(part[rows, places] for part in (seats, *turn[:2])))
        fleet, seats = turn.after, np.take_along_axis(seats, turn.slots.argsort(axis=1), axis=1)
        two = fleet[:, 2] == 0
        # Two ships' chances are exact, so one draw settles the rest of the game.
        first = start[fleet[two, 0], fleet[two, 1]]
        first_wins = rng.random(len(first)) < first
        for place, won, chance in [(0, first_wins, first), (1, ~first_wins, 1 - first)]:
            ledger.won[game[two], seats[two, place]] = won
            ledger.luck[game[two], seats[two, place]] += won - chance
        fleet, game, seats = fleet[~two], game[~two], seats[~two]
    return ledger.match()
