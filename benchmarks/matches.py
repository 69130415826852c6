"""Many whole games at once, played with the shipped weights, for strength.py."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tasban.estimate import network, ships, tiles
from tasban.estimate.network import Array, Network
from tasban.games.heckmeck.notation import SWITCHES
from tasban.games.tasban.table import solved
from tools.training import heckmeck, tasban

TABLES_AT_ONCE = 2000


class Match(NamedTuple):
    won: Array
    """Games × seats."""
    stated: Array
    """Every chance that a search stated before a turn…"""
    came_true: Array
    """…and whether that player won."""


def _fast(name: str) -> Network:
    return Network([p.astype(np.float32) for p in network.shipped(name).parameters])


def _match(won: Array, said: list[tuple[Array, Array, Array]]) -> Match:
    games, seats, stated = map(np.concatenate, zip(*said, strict=True))
    return Match(won, stated, won[games, seats])


def in_parts(play: Callable[[int], Match], games: int) -> Match:
    parts = [play(min(TABLES_AT_ONCE, games - done)) for done in range(0, games, TABLES_AT_ONCE)]
    return Match(*map(np.concatenate, zip(*parts, strict=True)))


def heckmeck_games(players: int, switch: str, alone: bool, rng, games: int) -> Match:
    """Seat 0 plays to win. If it is `alone`, the others play `goal=lead`. Seats rotate."""
    name, served = next(item for item in tiles.NETWORKS.items() if players in item[1])
    net, slots = _fast(name), served[-1]
    switched = np.tile([s.other == switch for s in SWITCHES], (games, 1))
    tables = heckmeck.new_tables(np.full(games, players), switched)
    game = np.arange(games)
    seat, won, said = game % players, np.zeros((games, players)), []
    for _turn in range(heckmeck.MOST_TURNS):
        values, to_win = heckmeck.lead_values(tables), (seat == 0) | (not alone)
        if to_win.any():
            values[to_win] = heckmeck.winning_values(heckmeck.rows_of(tables, to_win), net, slots)
        expected, tables = heckmeck.play_turn(tables, values, rng)
        said.append((game[to_win], seat[to_win], expected[to_win]))
        seat, over = (seat + 1) % players, heckmeck.is_over(tables)
        if over.any():
            final = tiles.chances(heckmeck.rows_of(tables, over), net, slots)[:, :players]
            won[game[over, None], (seat[over, None] + np.arange(players)) % players] = final
        tables, game, seat = heckmeck.rows_of(tables, ~over), game[~over], seat[~over]
        if not len(game):
            break
    return _match(won, said)


def sea(sails: bool, switch: str = "") -> ships.Sea:
    name = next(name for name, with_sails in ships.NETWORKS.items() if with_sails == sails)
    return ships.Sea(solved(sails, frozenset([switch] if switch else [])), _fast(name))


def tasban_games(waters: ships.Sea, players: int, liking: Array | None, rng, games: int) -> Match:
    """Seat 0 plays to win. With a liking, the others pick a target by it and duel that ship."""
    whole, slots, start = waters.fleet.size - 1, np.arange(4), waters.table.start
    fleet = np.tile(whole * (slots < players), (games, 1))
    game = np.arange(games)
    seats = np.where(slots < players, (game[:, None] + slots) % players, 0)
    won, said = np.zeros((games, players)), []
    while len(game):
        targets, by_rule = tasban.any_rival(fleet), None
        if liking is not None:
            by_rule = seats[:, 0] > 0
            targets[by_rule] = tasban.favourite(fleet, liking[fleet], rng)[by_rule]
        turn = tasban.play_turn(waters, fleet, targets, rng, by_rule)
        rows, places = np.nonzero(fleet)
        said.append((game[rows], seats[rows, places], turn.searched[rows, places]))
        fleet, seats = turn.after, np.take_along_axis(seats, turn.slots.argsort(axis=1), axis=1)
        two = fleet[:, 2] == 0
        # Two ships' chances are exact, so one draw settles the rest of the game.
        second_wins = rng.random(two.sum()) >= start[fleet[two, 0], fleet[two, 1]]
        won[game[two], seats[two, second_wins.astype(np.intp)]] = 1
        fleet, game, seats = fleet[~two], game[~two], seats[~two]
    return _match(won, said)
