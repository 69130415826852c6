"""How far off the estimates are, and how true a review's verdicts: python -m benchmarks.errors"""

import argparse
import json
import os
import zlib
from collections.abc import Callable, Iterator
from itertools import islice, product
from pathlib import Path
from random import Random
from typing import NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

from benchmarks.play_outs import Truth, truth
from tasban.engine.advice import advice_from, advise, quick_advice
from tasban.engine.games import position
from tasban.engine.play.mistakes import mistake
from tasban.engine.position import Position

TURNS_A_TABLE, MOST_TURNS, CARELESS = 6, 150, 0.3
"""A careless player makes that share of moves at random."""


class Group(NamedTuple):
    """Some tables to measure at: how their games start, which of them count, and how many."""

    start: str
    fits: Callable[[Position], bool]
    tables: int
    steered_by: int
    """The size, in tables, of the search that steers the play-outs."""
    play_outs: int


def _grill(fewest: int, most: int) -> Callable[[Position], bool]:
    return lambda table: fewest <= len(table.grill) <= most


def _is_near_a_sinking(table: Position) -> bool:
    """Return whether some ship is down to its last hull, or to two of its crew or cannons."""
    afloat = (ship for ship in table.ships if ship.afloat)
    return any(ship.hull == 1 or ship.crew <= 2 or len(ship.cannons) <= 2 for ship in afloat)


def _afloat(ships: int, near: bool) -> Callable[[Position], bool]:
    return lambda table: len(table.rivals) + 1 == ships and _is_near_a_sinking(table) == near


def groups() -> dict[str, Group]:
    by_name = {}
    stages = {
        "late": (_grill(1, 4), 36, 15_000, 200),
        "middle": (_grill(5, 8), 20, 8000, 200),
        "early": (_grill(9, 16), 10, 1, 150),
    }
    for (stage, (fits, tables, *effort)), players in product(stages.items(), (2, 3, 4)):
        start = "game=heckmeck&goal=win&stacks=" + "," * (players - 1)
        by_name[f"heckmeck {stage} {players}"] = Group(start, fits, tables, *effort)
    for name, fields in [
        ("6", "stacks=,,,,,"),
        ("bust=keep", "stacks=,,&bust=keep"),
        ("steal=any-lower", "stacks=,,&steal=any-lower"),
    ]:
        by_name[f"heckmeck other {name}"] = Group(
            f"game=heckmeck&goal=win&{fields}", _grill(1, 10), 12, 4000, 100
        )
    for ships, near in product((3, 4), (True, False)):
        start = "game=tasban&ships=" + ",".join(["8.12345.2"] * ships)
        name = f"tasban {'near' if near else 'far'} {ships}"
        by_name[name] = Group(start, _afloat(ships, near), 30 if near else 16, 8000, 150)
    start = "game=tasban&ships=" + ",".join(["8.12345.2.4"] * 3)
    by_name["tasban sails 3"] = Group(start, _afloat(3, True), 10, 500, 30)
    return by_name


def _play(here: Position, careless: bool, rng: Random) -> Iterator[tuple[Position, bool]]:
    """Play on, and yield each position with whether it starts a turn.

    The moves come from the network alone, so that a change to the search meets the same tables.
    """
    starts = True
    while here.game.deepening(here):
        yield here, starts
        if here.dice_to_throw:
            step = here.land(here.cup.roll(rng))
        else:
            options = quick_advice(here).options
            step = (
                rng.choice(options) if careless and rng.random() < CARELESS else options[0]
            ).after
        here, starts = step.position, bool(step.ending)


def table_from(group: Group, careless: bool, rng: Random) -> Position:
    """Play a new game, and return one of its tables that fits the group."""
    while True:
        tables = (p for p, starts in _play(position(group.start), careless, rng) if starts)
        if fitting := [*filter(group.fits, islice(tables, MOST_TURNS))]:
            return rng.choice(fitting)


def decisions(table: Position, careless: bool, rng: Random) -> Iterator[Position]:
    for _turn in range(TURNS_A_TABLE):
        for at, (here, starts) in enumerate(_play(table, careless, rng)):
            if at and (starts or here.game.turn_start(here) != table):
                break
            if len(here.moves) > 1:
                yield here


class Judged(NamedTuple):
    """How far off one move's value and cost are, in points, and what a review said of it."""

    error: float
    quick_error: float
    """The error without the search."""
    said_cost: float
    true_cost: float
    """What it truly costs against the move that is said to be the best."""
    regret: float
    """What it truly costs against the move that truly is the best."""
    is_blamed: bool
    is_named: bool


def judge(here: Position, true: Truth) -> Iterator[Judged]:
    solver = here.game.deepening(here).solve(true.chances)
    values = {option.move: option.value for option in advice_from(here, solver).options}
    said, quick = advise(here), {o.move: o.value for o in quick_advice(here).options}
    for option in said.options:
        value, verdict = values[option.move], mistake(said, option)
        gaps = (
            option.value - value,
            quick[option.move] - value,
            said.value - option.value,
            values[said.options[0].move] - value,
            max(values.values()) - value,
        )
        yield Judged(*(100 * gap for gap in gaps), bool(verdict), bool(verdict and verdict.grade))


def measured(
    name: str, kept: dict[str, list], seed: int = 0
) -> Iterator[tuple[Position, bool, Truth]]:
    """Yield a group's tables with their true chances. Every other one comes from careless play."""
    group = groups()[name]
    for number in range(group.tables):
        careless = bool(number % 2)
        table = table_from(group, careless, Random(f"{name} {number + 1000 * seed}"))
        if str(table) not in kept:
            rng = np.random.default_rng(zlib.crc32(str(table).encode()))
            played_out = truth(table, group.steered_by, group.play_outs, rng)
            kept[str(table)] = [part.tolist() for part in played_out]
        yield table, careless, Truth(*map(np.array, kept[str(table)]))


def report(name: str, moves: list[Judged], noise: list[float]) -> str:
    error, quick, said, true, regret, blamed, named = np.array(moves).T
    error, quick, gap = np.abs(error), np.abs(quick), np.abs(said - true)[said > 0]
    blamed, costly = blamed > 0, regret >= 2
    return (
        f"{name:30} {len(noise):3} tables {len(moves):6} moves, noise {np.mean(noise):.2f} | "
        f"values within 2: {np.mean(error <= 2):.1%}, worst {error.max():.1f} "
        f"(no search {np.mean(quick <= 2):.1%}, {quick.max():.1f}) | "
        f"differences: median {np.median(gap):.2f}, 99% {np.percentile(gap, 99):.1f} | "
        f"wrongly blamed {np.sum(true[blamed] < 0)} of {blamed.sum()} | "
        f"named {named[costly].mean():.1%} of {costly.sum()}, "
        f"{named[costly & (regret < 4)].mean():.1%} of those under 4"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "only", nargs="?", default="", help='the start of a name, as "heckmeck late"'
    )
    parser.add_argument("--keep", type=Path, help="a file for the play-outs, to use them again")
    parser.add_argument("--seed", type=int, default=1, help="the search was tuned on 0")
    arguments = parser.parse_args()
    file = arguments.keep
    kept = json.loads(file.read_text()) if file and file.exists() else {}
    for name in (name for name in groups() if name.startswith(arguments.only)):
        moves, noise = [], []
        for table, careless, true in measured(name, kept, arguments.seed):
            noise.append(100 * true.noise[true.chances.any(axis=1), 0].mean())
            for here in decisions(table, careless, Random(str(table))):
                moves += judge(here, true)
        print(report(name, moves, noise), flush=True)
        if file:
            file.write_text(json.dumps(kept))
