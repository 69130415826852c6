"""Random games, for the tests that hold everything to the rules."""

import random
from itertools import combinations

import tasban
from tasban.engine.games import GAMES


def tables(game):
    if game == "heckmeck":
        return [f"stacks={','.join(['none'] * n)}" for n in range(2, 8)]
    return [
        f"ships={','.join([ship] * n)}" for ship in ("8.12345.2", "8.12345.2.4") for n in (2, 3, 4)
    ]


def switches(game):
    """Each switch alone, and none, and all."""
    others = [switch.other for switch in GAMES[game].switches]
    return ["", *others, "&".join(others)]


def every_switch_set(game):
    others = [switch.other for switch in GAMES[game].switches]
    return ["&".join(some) for n in range(len(others) + 1) for some in combinations(others, n)]


def lucky_throw(position, rng):
    """Often a throw with many alike, so that rare decisions come up too."""
    if rng.random() < 0.7:
        return [rng.randint(1, 6) for _ in range(position.dice_to_throw)]
    faces = [rng.randint(1, 6), rng.randint(4, 6)]
    return rng.choices(faces, k=position.dice_to_throw)


def wander(notation, seed, most=1500):
    """The positions of one random game."""
    rng, position = random.Random(seed), tasban.position(notation)
    for _ in range(most):
        yield position
        if position.over:
            return
        action = (
            lucky_throw(position, rng) if position.decider is None else rng.choice(position.moves)
        )
        position = position.play(action)


def after(notation, *actions):
    """The position after some move ids, and throws written as digits."""
    position = tasban.position(notation)
    for action in actions:
        position = position.play(list(map(int, action)) if action.isdigit() else action)
    return position


def move_ids(position):
    return sorted(move.id for move in tasban.position(position).moves)


def values(notation):
    return {option.move.id: option.value for option in tasban.advise(notation).options}
