"""How well `goal=win` plays, and how true its chances are: python -m benchmarks.strength"""

import argparse
import os
from functools import partial
from itertools import product

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

from benchmarks.matches import Match, evaluator_for, heckmeck_games, in_parts, tasban_games
from tasban.engine.estimates.network import Array
from tasban.engine.games import GAMES
from tasban.engine.tasban.search import Evaluator, Search
from tasban.engine.tasban.win_chances import solved
from tools.training import recipes, tasban

SEED = 2_000_000
"""Far from any training seed, so these games are new to the networks."""


def _mean(shares: Array) -> str:
    return f"{shares.mean():.2%} ± {196 * shares.std() / len(shares) ** 0.5:.2f}"


def share(match: Match) -> str:
    return (
        f"{_mean(match.won[:, 0])} of {len(match.won):,} games; "
        f"without luck {_mean(match.earned[:, 0])}"
    )


def _worst_gap(match: Match, outcomes: Array) -> str:
    tenths, errors = np.clip((match.stated * 10).astype(int), 0, 9), outcomes - match.stated
    gaps = np.bincount(tenths, errors) / np.maximum(np.bincount(tenths), 1)
    worst = np.abs(gaps).argmax()
    # One game's statements stand or fall together, so the interval counts games.
    within = tenths == worst
    by_game = np.bincount(match.said_in[within], errors[within] - gaps[worst])
    interval = 196 * np.linalg.norm(by_game) / within.sum()
    return f"{100 * gaps[worst]:+.1f} ± {interval:.1f} at {10 * worst}–{10 * worst + 10}%"


def calibration(match: Match) -> str:
    """Give the worst gap between stated chance and share of wins, over the tenths of the scale."""
    return (
        f"{_worst_gap(match, match.came_true)} in {len(match.won):,} games; "
        f"without luck {_worst_gap(match, match.came_earned)}"
    )


def heckmeck_strength(scale: float, rng) -> None:
    for players, games in [(2, 100_000), (3, 20_000), (4, 20_000), (7, 10_000), (4, 100_000)]:
        match = in_parts(partial(heckmeck_games, players, "", True, rng), round(games * scale))
        print(f"Heckmeck, one of {players} against goal=lead: {share(match)}", flush=True)


def heckmeck_calibration(scale: float, rng) -> None:
    usual = [(players, "", 12_000) for players in range(2, 8)]
    others = [(n, s.other, 5000) for s in GAMES["heckmeck"].switches for n in (2, 4, 7)]
    for players, switch, games in usual + others:
        match = in_parts(partial(heckmeck_games, players, switch, False, rng), round(games * scale))
        print(f"Heckmeck, {players} players {switch}: off by {calibration(match)}", flush=True)


def tasban_strength(scale: float, rng) -> None:
    for sails, players in product((False, True), (3, 4)):
        evaluator = evaluator_for(sails)
        for rule, liking in tasban.likings(evaluator).items():
            play = partial(tasban_games, evaluator, players, liking, rng)
            match = in_parts(play, round((4000 if sails else 12_000) * scale))
            print(
                f"Tasban, sails {sails}, one of {players} against {rule}: {share(match)}",
                flush=True,
            )


def tasban_calibration(scale: float, rng) -> None:
    usual = [
        (False, 3, "", 30_000),
        (False, 4, "", 30_000),
        (True, 3, "", 12_000),
        (True, 4, "", 12_000),
    ]
    others = [(False, 4, switch.other, 10_000) for switch in GAMES["tasban"].switches]
    for sails, players, switch, games in usual + others:
        play = partial(tasban_games, evaluator_for(sails, switch), players, None, rng)
        gap = calibration(in_parts(play, round(games * scale)))
        print(f"Tasban, sails {sails}, {players} ships {switch}: off by {gap}", flush=True)


def two_ships(scale: float, rng) -> None:
    for sails in (False, True):
        table = solved(sails, frozenset())
        evaluator = Evaluator(
            table, recipes.tasban(sails, 2, {}, round(200 * scale), rng), exact_duels=False
        )
        ships, errors = np.full((1000, 2), evaluator.fleet.size - 1), []
        while len(ships):
            results = evaluator.ending_chances(evaluator.endings(ships))
            said = Search(evaluator, ships, results).run(tasban.any_rival(ships)).opening[:, 0]
            errors.append(np.abs(said - table.start[ships[:, 0], ships[:, 1]]))
            ships = tasban.play_turn(evaluator, ships, tasban.any_rival(ships), rng).after
            ships = ships[ships[:, 1] > 0]
        error = 100 * np.concatenate(errors)
        print(
            f"Two ships, sails {sails}: {error.mean():.2f} points off on average, "
            f"{error.max():.1f} at most"
        )


def with_search(scale: float, rng) -> None:
    for players in (2, 4):
        play = partial(heckmeck_games, players, "", True, rng, searches=True)
        match = in_parts(play, round(400 * scale))
        print(f"Heckmeck, one of {players} with the search: {share(match)}", flush=True)


PARTS = {
    part.__name__: part
    for part in (
        heckmeck_strength,
        heckmeck_calibration,
        tasban_strength,
        tasban_calibration,
        two_ships,
        with_search,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--scale", type=float, default=1, help="the share of the games to play")
    arguments = parser.parse_args()
    for name in arguments.parts or PARTS:
        PARTS[name](arguments.scale, np.random.default_rng([SEED, list(PARTS).index(name)]))
