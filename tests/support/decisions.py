"""Seeded decisions of every kind: both our games under each goal, and users' games."""

import random
from functools import cache, partial

from own_games import RULES, defined
from playing import tables, wander

from benchmarks import games
from tasban import dice_game

GOALS = {
    "tasban": ["win", "alike:3", "alike:5"],
    "heckmeck": ["worms", "lead", "win", "at-least:25", "exactly:26"],
}
MORE_GAMES = {
    "small farkle": (partial(games.farkle, enough=600), (0, 6)),
    "shut nine": (games.shut_the_box, frozenset(range(1, 10))),
    "middling hog": (partial(games.hog, target=30, most_dice=5), (0, 0)),
    "small skunk": (partial(games.skunk, most=12), (2, 0, 0)),
}
OWN = [*RULES, *MORE_GAMES]


def decisions(game, goal, switched="", count=14):
    """From random games, and of as many kinds as they have."""
    rng, kinds = random.Random(f"{game}{goal}{switched}"), {}
    for table in rng.sample(tables(game), 4):
        for position in wander(f"game={game}&{table}&goal={goal}&{switched}", rng.random(), 150):
            if len(position.moves) > 1:
                kinds.setdefault(position.phase, []).append(position)
    return [p for own in kinds.values() for p in rng.sample(own, min(len(own), count // 3))]


@cache
def own_game(name):
    return dice_game(name, *MORE_GAMES[name]) if name in MORE_GAMES else defined(name)


def own_decisions(name, count):
    """From random play of a user's game. A game of pure chance has none."""
    rng, position, found = random.Random(name), own_game(name), {}
    for _step in range(120):
        if position.over:
            position = own_game(name)
        if position.dice_to_throw:
            position = position.roll(rng)
            continue
        if len(position.moves) > 1:
            found[position] = None
        position = position.play(rng.choice(position.moves))
    return rng.sample(list(found), min(count, len(found)))
